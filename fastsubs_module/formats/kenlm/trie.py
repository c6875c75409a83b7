"""The four trie types: bit-packed records, one run of them per order.

N-grams are stored last word first. A record holds an n-gram's first word, its two values, and the row
in the next order at which its extensions to the left begin; they end where the next record's begin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.formats.kenlm.header import Header, Sections, check_values, check_version, damaged
from fastsubs_module.formats.kenlm.matches import Matches
from fastsubs_module.ngrams.tables import Ngrams
from fastsubs_module.system.kernels import kernel, step

Integers = NDArray[np.int64]

_MAX_QUANTISED_BITS = 25
_WIDEST_FIELD = 57  # what one eight-byte read holds, at any bit offset


class Field(NamedTuple):
    """A place in a record, in bits."""

    offset: int
    width: int


class Level(NamedTuple):
    """The records of one order."""

    packed: NDArray[np.uint8]
    size: int
    stride: int  # bits per record
    word: Field
    logp: Field
    backoff: Field
    pointer: Field
    logp_bins: NDArray[np.float32]  # the bins are empty unless the values are quantised
    backoff_bins: NDArray[np.float32]
    carries: NDArray[np.uint64]  # array types: each row at which the pointers' high bits step up by one


class Trie:
    def __init__(self, sections: Sections, header: Header, word_count: int) -> None:
        self.name = sections.name
        self._word_count = word_count
        self._levels = _read_levels(sections, header)
        unigrams = self._levels[0].packed.view(np.float32).reshape(-1, 4)[:word_count]
        self.unigram_logp, self.unigram_backoff = unigrams[:, 0].copy(), unigrams[:, 1].copy()

    def extend_left(self, order: int, nodes: NDArray[np.uint64], words: Integers) -> Matches:
        """Look up the n-grams of `order` made by putting each word before its node's n-gram."""
        level = self._levels[order - 1]
        rows, lasts = np.empty((2, len(nodes)), np.int64)
        if not _find_children(self._levels[order - 2], level, nodes.view(np.int64), words, rows, lasts):
            raise damaged(self.name, f"its pointers to the {order}-grams are out of order")
        asked = np.flatnonzero(rows >= 0)
        _, logp, backoff = _read_records(level, rows[asked])
        return Matches(asked, lasts[asked].view(np.uint64), logp, backoff)

    def list_ngrams(self) -> list[Ngrams]:
        """Every n-gram above the unigrams, by following every pointer."""
        orders = []
        ids = np.arange(self._levels[0].size, dtype=np.int32)[:, None]
        for order, (parents, level) in enumerate(zip(self._levels, self._levels[1:], strict=False), 2):
            pointers = np.empty(parents.size + 1, np.int64)
            _read_pointers(parents, pointers)
            children = np.diff(pointers)
            if pointers[0] != 0 or pointers[-1] != level.size or (children < 0).any():
                raise damaged(self.name, f"its pointers to the {order}-grams are out of order")
            words, logp, backoff = _read_records(level, np.arange(level.size))
            check_values(self.name, order, logp, backoff)
            ids = np.column_stack([words, ids.repeat(children, axis=0)])

            rise = np.diff(words, prepend=np.int32(0))
            rise[pointers[:-1][children > 0]] = 1  # each record's extensions start afresh
            if (rise < 0).any() or (ids.view(np.uint32) >= self._word_count).any():
                raise damaged(self.name, f"the words of its {order}-grams are out of order or range")
            orders.append(Ngrams(ids, logp, backoff))
        return orders


def _read_levels(sections: Sections, header: Header) -> list[Level]:
    counts = header.counts
    no_bins, no_carries = sections.take(0, np.float32, "trie"), sections.take(0, np.uint64, "trie")
    if "quantised" in header.kind:
        bins = _read_bins(sections, header.order)
    else:
        bins = [(no_bins, no_bins)] * (header.order - 1)

    packed = sections.take((counts[0] + 2) * 16, np.uint8, "1-grams")
    fields = Field(0, 0), Field(0, 31), Field(32, 32), Field(64, _WIDEST_FIELD)
    levels = [Level(packed, counts[0], 128, *fields, no_bins, no_bins, no_carries)]

    word = Field(0, counts[0].bit_length())
    for order, (logp_bins, backoff_bins) in enumerate(bins, 2):
        size, is_top = counts[order - 1], order == header.order
        if len(logp_bins):
            backoff = Field(word.width, max(len(backoff_bins) - 1, 0).bit_length())
            logp = Field(sum(backoff), (len(logp_bins) - 1).bit_length())
        else:
            logp = Field(word.width, 31)
            backoff = Field(sum(logp), 0 if is_top else 32)
        pointer_width, carries = 0 if is_top else counts[order].bit_length(), no_carries
        if "array" in header.kind and not is_top:
            pointer_width, carries = _read_carries(sections, size, counts[order])
        pointer = Field(word.width + logp.width + backoff.width, pointer_width)
        stride = sum(pointer)
        # One more record closes the last pointer range, and eight spare bytes make every read safe.
        packed = sections.take(((size + 1) * stride + 7) // 8 + 8, np.uint8, f"{order}-grams")
        levels.append(
            Level(packed, size, stride, word, logp, backoff, pointer, logp_bins, backoff_bins, carries)
        )
    return levels


def _read_bins(sections: Sections, top: int) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """For each order from 2, the values that quantised probabilities and back-offs stand for."""
    what = "quantisation tables"
    version, logp_bits, backoff_bits = sections.take(8, np.uint8, what)[:3].tolist()
    check_version(sections.name, "quantisation", version, 2)
    if not (0 < logp_bits <= _MAX_QUANTISED_BITS and 0 < backoff_bits <= _MAX_QUANTISED_BITS):
        raise damaged(sections.name, f"it claims values of {logp_bits} and {backoff_bits} bits")
    return [
        (
            sections.take(2**logp_bits, np.float32, what),
            sections.take(2**backoff_bits if order < top else 0, np.float32, what),
        )
        for order in range(2, top + 1)
    ]


def _read_carries(sections: Sections, size: int, next_size: int) -> tuple[int, NDArray[np.uint64]]:
    """How many bits of a pointer stay in its record, and the side table that gives the others."""
    what = "pointer tables"
    start = sections.offset
    version, most_moved = sections.take(2, np.uint8, what).tolist()
    check_version(sections.name, "pointer compression", version, 0)
    # The file does not record the split. It is the one that makes the file smallest.
    width = next_size.bit_length()
    moved = min(
        range(min(width, most_moved) + 1),
        key=lambda bits: 64 * (next_size >> (width - bits)) - (size + 1) * bits,
    )
    sections.offset = start
    padding = sections.align()
    table = sections.take(2 + (next_size >> (width - moved)), np.uint64, what)
    sections.take(7 - padding, np.uint8, what)
    return width - moved, table[2:]


def _read_records(
    level: Level, rows: Integers
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """The rows' first words, log probabilities and back-offs."""
    words, logp, backoff = (np.empty(len(rows), np.uint32) for _ in range(3))
    for field, codes in (level.word, words), (level.logp, logp), (level.backoff, backoff):
        _read_codes(level, field, rows, codes)
    return (
        words.view(np.int32),
        level.logp_bins[logp] if len(level.logp_bins) else -logp.view(np.float32),
        level.backoff_bins[backoff] if len(level.backoff_bins) else backoff.view(np.float32),
    )


@step
def _read(level: Level, row: int, field: Field) -> int:
    bit = row * level.stride + field.offset
    start = np.uint64(bit >> 3)
    window = np.int64(0)
    for byte in range(8):  # compiles to one unaligned load
        window |= np.int64(level.packed[start + np.uint64(byte)]) << (8 * byte)
    return int(window >> (bit & 7)) & ((1 << field.width) - 1)


@step
def _pointer(level: Level, row: int) -> int:
    high, stop = 0, len(level.carries)
    while high < stop:
        middle = (high + stop) >> 1
        if np.int64(level.carries[middle]) <= row:
            high = middle + 1
        else:
            stop = middle
    return (high << level.pointer.width) | _read(level, row, level.pointer)


@kernel
def _read_pointers(level: Level, pointers: Integers) -> None:
    for row in range(len(pointers)):
        pointers[row] = _pointer(level, row)


@kernel
def _read_codes(level: Level, field: Field, rows: Integers, codes: NDArray[np.uint32]) -> None:
    for index in range(len(rows)):
        codes[index] = _read(level, rows[index], field)


@kernel
def _find_children(
    parents: Level, level: Level, nodes: Integers, words: Integers, rows: Integers, lasts: Integers
) -> bool:
    """Fill `rows`, with -1 where there is no such child. Returns False at a pointer that is unsound.

    build_binary keeps a repeated n-gram, and hangs its extensions on the last copy, whose row is in `lasts`.
    """
    row = stop = -1
    for index in range(len(words)):
        parent, word = nodes[index], words[index]
        # A scan asks one parent for every word in turn, so a search goes on from where the last one ended.
        if index == 0 or parent != nodes[index - 1] or word < words[index - 1]:
            row, stop = _pointer(parents, parent), _pointer(parents, parent + 1)
            if not 0 <= row <= stop <= level.size:
                return False
        past = row = _first_at_least(level, row, stop, word)
        while past < stop and _read(level, past, level.word) == word:
            past += 1
        rows[index], lasts[index] = row if past > row else -1, past - 1
    return True


@step
def _first_at_least(level: Level, low: int, high: int, word: int) -> int:
    middle = low  # the likeliest answer is tried first
    while low < high:
        if _read(level, middle, level.word) < word:
            low = middle + 1
        else:
            high = middle
        middle = (low + high) >> 1
    return low
