"""Looking a text up in the index: its own n-grams, and the lists that apply to each position."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index import hashing
from fastsubs_module.index.file import (
    BUCKETS,
    COLUMNS,
    DIRECTORY,
    HASH_MULTIPLIER,
    HOLE,
    ORDER,
    RANKED_FROM,
    RECORDS,
    STOP,
    Cells,
    Index,
)
from fastsubs_module.ngrams.vocabulary import BOUNDARY, Positions
from fastsubs_module.system.kernels import kernel, prefetch, step

Integers = NDArray[np.int64]

# A span describes one list: where its words, its weights and its order by weight (or 0) start in the cells.
WORDS, WEIGHTS, LENGTH, RANKING = range(4)
START, SIZE = range(2)  # of a list that was found
GAIN, BACKOFF = range(2)
ABSENT = -1
AHEAD = 12  # look-ups in flight: each waits on memory, and they can wait together


class Lists(NamedTuple):
    """score(word) = constant + the word's unigram weight + its weight in each list that has it."""

    spans: Integers  # [positions, most lists, 4], longest first; the unused ones are zero
    counts: Integers  # lists in use
    constants: Integers
    most_entries: int  # in the lists of any one position


def find_lists(index: Index, positions: Positions) -> Lists:
    order, vocabulary, places = len(index.counts), index.vocabulary, positions.at
    first, last = (int(places.min()), int(places.max())) if len(places) > 1 else (int(places[0]),) * 2
    start = max(first - order + 1, 0)
    tokens, at = positions.tokens[start : last + order], places - start
    own, _ = _own_ngrams(index, order - 1, tokens, vocabulary.begin, vocabulary.end)
    found = np.empty((len(index.shapes) * len(at), 2), np.int64)
    spans = np.zeros((len(at), len(index.shapes) + order, 4), np.int64)  # the last is never used
    counts, constants = np.zeros(len(at), np.int64), np.zeros(len(at), np.int64)
    words = vocabulary.begin, vocabulary.end, vocabulary.candidates
    entries = _find_lists(index.cells, index.shapes, tokens, at, *words, own, found, spans, counts, constants)
    return Lists(spans, counts, constants, entries)


def score_tokens(index: Index, tokens: Cells) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """Each token's log10 probability after those before it, and the length of the n-gram that gave it."""
    if len(index.tables):
        return hashing.score_tokens(index.entries, index.tables, tokens)
    # The lists hold the same, and take several times as long to ask.
    own, lengths = _own_ngrams(index, len(index.counts), tokens, BOUNDARY, BOUNDARY)
    gains, backoffs = own.sum(axis=0)  # the top order's back-offs are all 0
    gains[1:] += backoffs[:-1]
    return gains * index.unit, lengths


def _own_ngrams(
    index: Index, orders: int, tokens: Cells, begin: int, end: int
) -> tuple[Integers, NDArray[np.int8]]:
    """By order, the GAIN and BACKOFF of the n-gram that ends at each token; and the longest listed."""
    own, lengths = np.zeros((orders, 2, len(tokens)), np.int64), np.zeros(len(tokens), np.int8)
    at, found = np.arange(len(tokens)), np.empty((orders * len(tokens), 2), np.int64)
    _read_ngrams(index.cells, index.forward_shapes, tokens, begin, end, at, found, own, lengths)
    return own, lengths


@step
def _find_records(
    cells: Cells, shapes: Integers, tokens: Cells, at: Integers, begin: int, end: int, found: Integers
) -> None:
    """For each shape, and its pattern around each place: where the list's words START, and its SIZE.

    No pattern reaches past a `begin` on its left or an `end` on its right.
    """
    rows = len(shapes) * len(at)
    for shape in range(len(shapes)):  # first each pattern's place in the directory
        order, hole = shapes[shape, ORDER], shapes[shape, HOLE]
        for i in range(len(at)):
            place, mixed = at[i] - hole, np.uint64(0)
            first, stop = place, place + order
            while 0 <= place < stop and place < len(tokens):
                token = tokens[place]
                if (token == begin and place > first) or (token == end and place < stop - 1):
                    break
                if place != at[i]:
                    mixed = ((mixed ^ mixed >> np.uint64(32)) + np.uint64(token)) * HASH_MULTIPLIER
                place += 1
            bucket = (mixed >> np.uint64(32)) * np.uint64(shapes[shape, BUCKETS]) >> np.uint64(32)
            found[shape * len(at) + i, START] = shapes[shape, DIRECTORY] + np.int64(bucket)
            found[shape * len(at) + i, SIZE] = shape if place == stop else ABSENT
    for row in range(-AHEAD, rows):  # then its bucket's bounds
        if row + AHEAD < rows:
            prefetch(cells, found[row + AHEAD, START])
        if row >= 0 and found[row, SIZE] != ABSENT:
            slot, shape = found[row, START], found[row, SIZE]
            found[row, START] = shapes[shape, RECORDS] + np.uint32(cells[slot])
            found[row, SIZE] = min(shapes[shape, RECORDS] + np.uint32(cells[slot + 1]), shapes[shape, STOP])
    for shape in range(len(shapes)):  # then its record
        order, hole, columns = shapes[shape, ORDER], shapes[shape, HOLE], shapes[shape, COLUMNS]
        for i in range(len(at)):
            row = shape * len(at) + i
            if row + AHEAD < rows:
                prefetch(cells, found[row + AHEAD, START])
            record, stop, found[row, SIZE] = found[row, START], found[row, SIZE], 0
            while record < stop:
                length = np.int64(cells[record])
                following = record + order + length * (columns + (length >= RANKED_FROM))
                if length <= 0 or following > stop:  # a forged file
                    break
                same = 1
                while same < order and cells[record + same] == tokens[at[i] - hole + same - (same <= hole)]:
                    same += 1
                if same == order:
                    found[row, START], found[row, SIZE] = record + order, length
                    break
                record = following


@kernel
def _read_ngrams(
    cells: Cells,
    shapes: Integers,
    tokens: Cells,
    begin: int,
    end: int,
    everywhere: Integers,
    found: Integers,
    own: Integers,
    lengths: NDArray[np.int8],
) -> None:
    """Order by order, find each token in the list of the words that follow its context."""
    _find_records(cells, shapes[: len(own)], tokens, everywhere, begin, end, found)
    for shorter in range(len(own)):
        for i in range(len(tokens)):
            place, size = found[shorter * len(tokens) + i, START], found[shorter * len(tokens) + i, SIZE]
            left = min(size, np.int64(tokens[i]) + 1)  # ids rise, so no word stands later than its id
            if left > 0 and cells[place + left - 1] <= tokens[i]:  # as among the unigrams
                place, left = place + left - 1, 1
            while left > 1:
                half = left >> 1
                place += half * (cells[place + half] <= tokens[i])
                left -= half
            if left > 0 and cells[place] == tokens[i]:
                ending = np.int64(cells[place + 2 * size]) if shapes[shorter, COLUMNS] == 3 else 0
                own[shorter, GAIN, i], own[shorter, BACKOFF, i] = cells[place + size] + ending, -ending
                lengths[i] = shorter + 1


@kernel
def _find_lists(
    cells: Cells,
    shapes: Integers,
    tokens: Cells,
    at: Integers,
    begin: int,
    end: int,
    candidates: int,
    own: Integers,
    found: Integers,
    spans: Integers,
    counts: Integers,
    constants: Integers,
) -> int:
    """Fill the `Lists`. Returns the most entries that any position has."""
    _find_records(cells, shapes, tokens, at, begin, end, found)
    most = 0
    for i in range(len(at)):
        entries = 0
        for shape in range(len(shapes)):
            words, size = found[shape * len(at) + i, START], found[shape * len(at) + i, SIZE]
            used, columns = size, shapes[shape, COLUMNS]
            while used and cells[words + used - 1] >= candidates:  # <s> can only be last
                used -= 1
            # The unigrams' weights are where every search starts. The endings are one more list.
            column = 1 if shape else 2
            while used and column < (columns if tokens[at[i]] == end else 2):
                place = counts[i]
                while place and spans[i, place - 1, LENGTH] < used:
                    for field in range(4):
                        spans[i, place, field] = spans[i, place - 1, field]
                    place -= 1
                spans[i, place, WORDS], spans[i, place, WEIGHTS] = words, words + column * size
                spans[i, place, LENGTH] = used
                spans[i, place, RANKING] = (words + columns * size) * (size >= RANKED_FROM) * (column == 1)
                counts[i], entries, column = counts[i] + 1, entries + used, column + 1
        most = max(most, entries)
        constants[i] = _constant(tokens, at[i], end, own)
    return most


@step
def _constant(tokens: Cells, hole: int, end: int, own: Integers) -> int:
    """The terms of a score that do not involve the hole: those of the text's n-grams beside it."""
    constant = farthest = 0
    while farthest < len(own) and tokens[hole + farthest] != end:
        farthest += 1
    for shorter in range(len(own)):
        constant += own[shorter, BACKOFF, hole - 1]
        distance = farthest
        while distance > shorter:
            constant += own[shorter, GAIN, hole + distance]
            constant += own[shorter, BACKOFF, hole + distance] * (distance < farthest)
            distance -= 1
    return constant
