"""Reading many ordinary n-gram lines at once, with Arrow. A block with any other line is left to the reader.

Arrays go between Arrow and numpy as bare buffers: Arrow's own conversions import pandas, which is slow.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from fastsubs_module.ngrams.tables import IMPOSSIBLE, Ngrams

_TAB, _NEWLINE, _SPACE = b"\t\n "


def read_block(text: bytes, order: int, most: int, ids: dict[bytes, int]) -> tuple[Ngrams, int] | None:
    """Up to `most` of the whole lines in `text`, and how many bytes they took."""
    letters = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(letters == _NEWLINE)[:most]
    letters = letters[: ends[-1] + 1]
    is_blank = (letters == _SPACE) | (letters == _TAB) | (letters == _NEWLINE)
    edges = np.flatnonzero(np.diff(is_blank, prepend=True)).astype(np.int32)  # where fields start and stop
    stops = edges.searchsorted(ends.astype(np.int32), side="right") // 2  # fields up to each line's end
    widths = np.diff(stops, prepend=0)
    has_backoff = widths == order + 2
    if not (has_backoff | (widths == order + 1)).all():
        return None

    # The fields, and the blanks between them, by turns.
    pieces = pa.Array.from_buffers(pa.binary(), len(edges) - 1, [None, *map(pa.py_buffer, (edges, text))])
    firsts = stops - widths
    words = _fields(pieces, (firsts[:, None] + np.arange(1, order + 1)).ravel()).dictionary_encode()
    try:
        distinct = np.fromiter(map(ids.__getitem__, words.dictionary.to_pylist()), np.int32)
        numbers = pc.cast(_fields(pieces, np.append(firsts, stops[has_backoff] - 1)), pa.float64())
    except (KeyError, pa.ArrowInvalid):
        return None
    values = _as_numpy(numbers, np.float64)
    if not (values <= -IMPOSSIBLE).all():
        return None
    bounded, backoff = np.maximum(values, IMPOSSIBLE).astype(np.float32), np.zeros(len(ends), np.float32)
    backoff[has_backoff] = bounded[len(ends) :]
    word_ids = distinct.take(_as_numpy(words.indices, np.int32)).reshape(-1, order)
    return Ngrams(word_ids, bounded[: len(ends)].copy(), backoff), len(letters)


def _fields(pieces: pa.Array, which: NDArray[np.intp]) -> pa.Array:
    places = (2 * which).astype(np.int32)
    return pieces.take(pa.Array.from_buffers(pa.int32(), len(places), [None, pa.py_buffer(places)]))


def _as_numpy(array: pa.Array, dtype: DTypeLike) -> NDArray:
    return np.frombuffer(array.buffers()[1], dtype, len(array))
