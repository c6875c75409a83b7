"""N-gram tables into an ARPA file."""

from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xopen import xopen

from fastsubs_module.ngrams.tables import IMPOSSIBLE, Ngrams, NgramTables
from fastsubs_module.system.atomic import atomic_write
from fastsubs_module.system.progress import progress

_ROWS_AT_ONCE = 1 << 17
_COMPRESSIONS: dict[str, Literal["gz", "bz2", "xz"]] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz"}


def save_arpa(tables: NgramTables, path: Path) -> None:
    """Write atomically, compressed if the name ends in .gz, .bz2 or .xz."""
    compression = _COMPRESSIONS.get(path.suffix.lower())
    with atomic_write(path) as file:
        if compression is None:
            write_arpa(tables, file)
        else:
            with xopen(file, "wb", threads=0, format=compression) as packed:
                write_arpa(tables, packed)


def write_arpa(tables: NgramTables, file: BinaryIO) -> None:
    words = pa.array([word.encode(errors="surrogateescape") for word in tables.words], pa.binary())
    counts = [len(ngrams.logp) for ngrams in tables.orders]
    file.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % line for line in enumerate(counts, 1)))
    with progress("Writing the model", sum(counts)) as report:
        for order, ngrams in enumerate(tables.orders, 1):
            file.write(b"\n\\%d-grams:\n" % order)
            for start in range(0, len(ngrams.logp), _ROWS_AT_ONCE):
                part = ngrams.rows(slice(start, start + _ROWS_AT_ONCE))
                file.write(_lines(words, part, with_backoff=order < len(counts)))
                report(sum(counts[: order - 1]) + start)
    file.write(b"\n\\end\\\n")


def _lines(words: pa.Array, ngrams: Ngrams, with_backoff: bool) -> bytes:
    phrases = pc.binary_join_element_wise(*(words.take(column) for column in ngrams.ids.T), b" ")
    fields = [_numbers(ngrams.logp), phrases, *([_numbers(ngrams.backoff)] if with_backoff else [])]
    return b"\n".join(pc.binary_join_element_wise(*fields, b"\t").to_pylist()) + b"\n"


def _numbers(values: NDArray[np.float32]) -> pa.Array:
    """The shortest decimals that read back as the same float32."""
    return pa.array(np.maximum(values, np.float32(IMPOSSIBLE))).cast(pa.string()).cast(pa.binary())
