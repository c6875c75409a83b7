"""The index file: its layout, writing it, and opening it with checks. docs/fastsubs-algorithm.md draws it."""

import json
import math
import mmap
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.index.digests import digest
from fastsubs_module.ngrams.tables import MAX_ORDER
from fastsubs_module.ngrams.vocabulary import Vocabulary

MAGIC = b"FASTSUBS"
VERSION = 2  # format 1 lacks only the hash tables and the notes
SUFFIX = ".fastsubs"
RANKED_FROM = 32  # lists this long also store their order by weight
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_HEAD = struct.Struct("<8sQ")  # magic, version
_LENGTH = struct.Struct("<Q")  # of the description, which stands just before it
_CHECKSUM_BYTES = 16

Cells = NDArray[np.int32]
Entries = NDArray[np.void]
ENTRY = np.dtype([("key", "<u8"), ("logp", "<f4"), ("backoff", "<f4")])

# The patterns of one order with the hole in one place. The last three fields are places in the cells.
Shapes = NDArray[np.void]
_SHAPE_FIELDS = "order", "hole", "columns", "buckets", "directory", "records", "stop"
SHAPE = np.dtype([(name, np.int64) for name in _SHAPE_FIELDS])


@dataclass(frozen=True, eq=False)
class Index:
    path: Path
    checksum: str
    vocabulary: Vocabulary
    counts: list[int]  # listed n-grams of each order
    notes: tuple[str, ...]  # what was odd about the model's file
    fraction_bits: int
    shapes: Shapes
    cells: Cells
    tables: NDArray[np.int64]  # home slots, start and stop of each; none if some prefix is not listed
    entries: Entries
    content: mmap.mmap

    @cached_property
    def unit(self) -> float:
        return unit_of(self.fraction_bits)

    @cached_property
    def unigram_weights(self) -> Cells:
        """Of the candidates, falling."""
        start = self.shapes[0]["records"] + 1 + len(self.vocabulary.words)
        return self.cells[start : start + self.vocabulary.candidates]

    @cached_property
    def forward_shapes(self) -> Shapes:
        """Those whose hole is last, one an order: they list the words that follow each context."""
        return self.shapes[self.shapes["hole"] == self.shapes["order"] - 1]


def unit_of(fraction_bits: int) -> float:
    """One step of a stored weight, in log10. Weights are fixed-point log2, so that sums are exact."""
    return math.log10(2) / (1 << fraction_bits)


def shapes_of(top_order: int) -> list[tuple[int, int, int]]:
    """Each shape's order, hole and columns: words, weights, and endings where the sentence can end there."""
    orders = range(1, top_order + 1)
    return [(k, hole, 3 if hole == k - 1 and k < top_order else 2) for k in orders for hole in range(k)]


def write_index(
    file: BinaryIO,
    vocabulary: Vocabulary,
    counts: list[int],
    notes: Iterable[str],
    fraction_bits: int,
    shapes: Iterable[tuple[NDArray[np.uint32], Cells]],
    tables: Iterable[tuple[int, Entries]],
) -> None:
    """Write each shape and each table as it comes, so that only one is ever in memory."""
    checksum = xxhash.xxh3_128()

    def write(data: Any) -> None:
        checksum.update(data)
        file.write(data)

    write(_HEAD.pack(MAGIC, VERSION))
    sizes = []
    for directory, records in shapes:
        write(directory.astype("<u4", copy=False).data)
        write(records.astype("<i4", copy=False).data)
        sizes.append([len(directory) - 1, len(records)])
        del directory, records
    write(bytes(-4 * sum(buckets + 1 + cells for buckets, cells in sizes) % ENTRY.itemsize))
    table_sizes = []
    for homes, entries in tables:
        write(entries.view(np.uint8).data)
        table_sizes.append([homes, len(entries)])
        del entries
    write("\n".join(vocabulary.words).encode(errors="surrogateescape"))
    facts = {"counts": counts, "candidates": vocabulary.candidates, "fraction_bits": fraction_bits}
    description = json.dumps({**facts, "shapes": sizes, "tables": table_sizes, "notes": list(notes)}).encode()
    write(description + _LENGTH.pack(len(description)))
    file.write(checksum.digest())


def open_index(path: Path, name: str | None = None) -> Index:
    """Map an index, after checking its checksum and the frame that the kernels rely on.

    The kernels bound every offset and word id inside that frame as they use it, so even a file
    forged with a right checksum cannot make them read or write outside their arrays.
    """
    name = name or str(path)
    remedy = "fetch it again, or rebuild it with `fastsubs-lm index`"
    with path.open("rb") as file:
        head = file.read(_HEAD.size)
        if len(head) < _HEAD.size or not head.startswith(MAGIC):
            raise ModelError(f"{name} is cut short, or is not a FASTSUBS index; {remedy}")
        if not 1 <= (version := _HEAD.unpack(head)[1]) <= VERSION:
            raise ModelError(
                f"{name} is an index of format {version}, and this release reads up to format {VERSION}; "
                "upgrade, or rebuild it with `fastsubs-lm index`"
            )
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    checksum = data[-_CHECKSUM_BYTES:].hex()
    if digest(path, memoryview(data)[:-_CHECKSUM_BYTES]) != checksum:
        raise ModelError(f"{name} is damaged or cut short: its checksum is wrong; {remedy}")
    try:
        return _parse(path.absolute(), checksum, data)
    except (ValueError, TypeError, KeyError, RecursionError, struct.error) as error:
        raise ModelError(f"{name} is a damaged index ({error}); {remedy}") from error


def _parse(path: Path, checksum: str, data: mmap.mmap) -> Index:
    description_end = len(data) - _CHECKSUM_BYTES - _LENGTH.size
    words_end = description_end - _LENGTH.unpack_from(data, description_end)[0]
    _require(_HEAD.size < words_end > description_end - (1 << 16), "its description")
    facts = json.loads(data[words_end:description_end])
    counts, candidates, bits = facts["counts"], facts["candidates"], facts["fraction_bits"]
    _require(1 <= len(counts) <= MAX_ORDER and all(map(_is_count, [*counts, candidates, bits])), "its counts")
    _require(bits <= 24, "its scale")
    notes = tuple(facts.get("notes", ()))
    _require(all(isinstance(note, str) for note in notes), "its notes")

    layouts, size = [], 0
    for shape, (buckets, cells) in zip(shapes_of(len(counts)), facts["shapes"], strict=True):
        _require(_is_count(buckets) and _is_count(cells) and buckets > 0, "its shapes")
        layouts.append((*shape, buckets, size, size + buckets + 1, size := size + buckets + 1 + cells))
    shapes = np.array(layouts, SHAPE)
    entries_start = _HEAD.size + 4 * (size + -size % 4 * ("tables" in facts))
    tables, slots = [], 0
    for homes, length in facts.get("tables", ()):
        _require(_is_count(homes) and _is_count(length) and 0 < homes <= length, "its tables")
        tables.append((homes, slots, slots := slots + length))
    words_start = entries_start + slots * ENTRY.itemsize
    _require(words_start < words_end, "its size")

    words = data[words_start:words_end].decode(errors="surrogateescape").split("\n")
    _require(0 < candidates <= counts[0] <= len(words) <= candidates + 3, "its words")
    _require(shapes[0]["stop"] - shapes[0]["records"] > shapes[0]["columns"] * len(words), "its unigrams")
    _require(not tables or (len(tables) == len(counts) and tables[0][0] == len(words)), "its tables")
    vocabulary = Vocabulary(words, candidates, counts[0])
    cells = np.frombuffer(data, "<i4", size, _HEAD.size)
    entries = np.frombuffer(data, ENTRY, slots, entries_start)
    arrays = shapes, cells, np.array(tables, np.int64), entries
    index = Index(path, checksum, vocabulary, counts, notes, bits, *arrays, data)
    _require(cells[shapes[0]["records"]] == len(words), "its unigrams")
    weights = index.unigram_weights
    _require(vocabulary.begin >= candidates and (weights[:-1] >= weights[1:]).all(), "its words' order")
    return index


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 1 << 32


def _require(holds: Any, part: str) -> None:
    if not holds:
        raise ValueError(f"{part} cannot be right")
