"""The kernel that finds, for each position, the lists that apply to it and the constant of its scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.compiled import kernel, prefetch, step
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
from fastsubs_module.vocabulary import Positions, Vocabulary

Integers = NDArray[np.int64]

# A span describes one list: where its words, its weights and its order by weight (or 0) start in the cells.
WORDS, WEIGHTS, LENGTH, RANKING = range(4)
LEFT, RIGHT = range(2)
AHEAD = 12  # look-ups in flight: each waits on memory, and they can wait together


class Lists(NamedTuple):
    """score(word) = constant + the word's unigram weight + its weight in each list that has it."""

    spans: Integers  # [positions, most lists, 4], longest first; the unused ones are zero
    counts: Integers  # lists in use
    constants: Integers


def find_lists(index: Index, positions: Positions) -> Lists:
    order, vocabulary, cells = len(index.counts), index.vocabulary, index.cells
    start = max(int(positions.at[0]) - order + 1, 0)
    tokens, at = positions.tokens[start : positions.at[-1] + order], positions.at - start
    everywhere, reach, is_end = (
        np.arange(len(tokens)),
        _reach(tokens, vocabulary),
        tokens[at] == vocabulary.end,
    )
    found = np.empty((len(tokens), 2), np.int64)
    gains, backoffs = np.zeros((2, order, len(tokens)), np.int64)
    spans = np.zeros((len(at), len(index.shapes) + order, 4), np.int64)  # the last is never used
    counts, constants = np.zeros((2, len(at)), np.int64)
    for shape in index.shapes:
        if shape[COLUMNS] == 3:  # these also hold the text's own n-grams, which make up the constants
            _find_records(cells, shape, tokens, reach, everywhere, found)
            _read_own_ngrams(cells, tokens, found, gains[shape[ORDER]], backoffs[shape[ORDER]])
            records = found[at]
        else:
            _find_records(cells, shape, tokens, reach, at, records := found[: len(at)])
        _add_lists(cells, shape, vocabulary.candidates, records, is_end, spans, counts)
    _sum_constants(reach, at, gains, backoffs, constants)
    return Lists(spans, counts, constants)


def _reach(tokens: Cells, vocabulary: Vocabulary) -> Integers:
    """How many tokens of its own sentence lie to the LEFT and to the RIGHT of each token."""
    places = np.arange(len(tokens))
    begins = np.maximum.accumulate(np.where(tokens == vocabulary.begin, places, 0))
    ends = np.minimum.accumulate(np.where(tokens == vocabulary.end, places, len(tokens) - 1)[::-1])[::-1]
    return np.array([places - begins, ends - places])


@kernel
def _find_records(
    cells: Cells, shape: Integers, tokens: Cells, reach: Integers, at: Integers, found: Integers
) -> None:
    """For the pattern of this shape around each place: where its words start, and how many they are."""
    order, hole = shape[ORDER], shape[HOLE]
    for i in range(len(at)):  # first each pattern's place in the directory
        found[i, 0] = -1
        if hole <= reach[LEFT, at[i]] and order - 1 - hole <= reach[RIGHT, at[i]]:
            mixed = np.uint64(0)
            for place in range(at[i] - hole, at[i] - hole + order):
                if place != at[i]:
                    mixed ^= mixed >> np.uint64(32)
                    mixed = (mixed + np.uint64(tokens[place])) * HASH_MULTIPLIER
            bucket = (mixed >> np.uint64(32)) * np.uint64(shape[BUCKETS]) >> np.uint64(32)
            found[i, 0] = shape[DIRECTORY] + np.int64(bucket)
    for i in range(len(at)):  # then its bucket's bounds
        prefetch(cells, found[min(i + AHEAD, len(at) - 1), 0])
        slot, found[i, 0], found[i, 1] = found[i, 0], 0, 0
        if slot >= 0:
            found[i, 0] = shape[RECORDS] + np.uint32(cells[slot])
            found[i, 1] = min(shape[RECORDS] + np.uint32(cells[slot + 1]), shape[STOP])
    for i in range(len(at)):  # then its record
        prefetch(cells, found[min(i + AHEAD, len(at) - 1), 0])
        pattern = tokens[at[i] - hole :]
        found[i, 0], found[i, 1] = _search_bucket(cells, shape, pattern, found[i, 0], found[i, 1])


@step
def _search_bucket(cells: Cells, shape: Integers, pattern: Cells, record: int, stop: int) -> tuple[int, int]:
    while record < stop:
        length = np.int64(cells[record])
        following = record + shape[ORDER] + length * (shape[COLUMNS] + (length >= RANKED_FROM))
        if length <= 0 or following > stop:  # a forged file
            break
        same = True
        for place in range(shape[ORDER] - 1):
            same &= cells[record + 1 + place] == pattern[place + (place >= shape[HOLE])]
        if same:
            return record + shape[ORDER], int(length)
        record = following
    return 0, 0


@kernel
def _read_own_ngrams(
    cells: Cells, tokens: Cells, found: Integers, gains: Integers, backoffs: Integers
) -> None:
    """The gain and back-off of the n-gram that ends at each token, where it is listed."""
    for i in range(len(tokens)):
        low, length = found[i, 0], found[i, 1]
        left = length
        if length > tokens[i] and cells[low + tokens[i]] == tokens[i]:  # as among the unigrams
            low, left = low + tokens[i], 1
        while left > 1:
            half = left >> 1
            low += half * (cells[low + half] <= tokens[i])
            left -= half
        if length and cells[low] == tokens[i]:
            backoffs[i] = -cells[low + 2 * length]
            gains[i] = cells[low + length] - backoffs[i]


@kernel
def _add_lists(
    cells: Cells,
    shape: Integers,
    candidates: int,
    found: Integers,
    is_end: NDArray[np.bool_],
    spans: Integers,
    counts: Integers,
) -> None:
    for i in range(len(found)):
        words, length = found[i, 0], found[i, 1]
        used = length
        while used and cells[words + used - 1] >= candidates:  # <s> can only be last
            used -= 1
        ranking = words + shape[COLUMNS] * length if length >= RANKED_FROM else 0
        # The unigrams' weights are where every search starts. The endings are one more list.
        first, last = 1 + (shape[ORDER] == 1), shape[COLUMNS] if is_end[i] else 2
        for column in range(first, last if used else 0):
            place = counts[i]
            while place and spans[i, place - 1, LENGTH] < used:
                for field in range(4):
                    spans[i, place, field] = spans[i, place - 1, field]
                place -= 1
            spans[i, place, WORDS], spans[i, place, WEIGHTS] = words, words + column * length
            spans[i, place, LENGTH], spans[i, place, RANKING] = used, ranking * (column == 1)
            counts[i] += 1


@kernel
def _sum_constants(
    reach: Integers, at: Integers, gains: Integers, backoffs: Integers, constants: Integers
) -> None:
    """The terms of a score that do not involve the hole. Row k of `gains` and `backoffs` is for k-grams."""
    order = len(gains)
    for i in range(len(at)):
        farthest = min(order - 1, reach[RIGHT, at[i]])
        for length in range(1, order):
            constants[i] += backoffs[length, at[i] - 1]
            for distance in range(length, farthest + 1):
                constants[i] += gains[length, at[i] + distance]
                constants[i] += backoffs[length, at[i] + distance] * (distance < farthest)
