"""Looking a text up in the index: its own n-grams, and the lists that apply to each position."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index import hashing
from fastsubs_module.index.file import HASH_MULTIPLIER, RANKED_FROM, Cells, Index, Shapes
from fastsubs_module.ngrams.vocabulary import BOUNDARY, Positions
from fastsubs_module.system.kernels import greater, inlined, kernel, lesser, prefetch

Integers = NDArray[np.int64]
Records = NDArray[np.void]

# A list: where its words, its weights and its order by weight (or 0) start in the cells.
SPAN = np.dtype([("words", np.int64), ("weights", np.int64), ("length", np.int64), ("ranking", np.int64)])
# A stretch of the cells: first a pattern's bucket, and then its list's words.
FOUND = np.dtype([("start", np.int64), ("size", np.int64)])
# The n-gram of some order that ends at a token.
OWN = np.dtype([("gain", np.int64), ("backoff", np.int64), ("listed", np.int64)])
AHEAD = 12  # look-ups in flight: each waits on memory, and they can wait together
_HALF = np.uint64(32)


class Lists(NamedTuple):
    """score(word) = constant + the word's unigram weight + its weight in each list that has it."""

    spans: Records  # [positions, most lists], longest first; the unused ones are zero
    counts: Integers  # lists in use
    constants: Integers
    most_entries: int  # in the lists of any one position


def find_lists(index: Index, positions: Positions) -> Lists:
    order, vocabulary, places = len(index.counts), index.vocabulary, positions.at
    first, last = (int(places.min()), int(places.max())) if len(places) > 1 else (int(places[0]),) * 2
    start = max(first - order + 1, 0)
    tokens, at = positions.tokens[start : last + order], places - start
    own = _own_ngrams(index, order - 1, tokens, vocabulary.begin, vocabulary.end)
    found = _found(index, index.shapes, tokens, at, vocabulary.begin, vocabulary.end)
    spans = np.zeros((len(at), len(index.shapes) + order), SPAN)  # the last is never used
    counts, constants = np.zeros(len(at), np.int64), np.zeros(len(at), np.int64)
    words = vocabulary.end, vocabulary.candidates
    entries = _make_lists(index.cells, index.shapes, tokens, at, *words, own, found, spans, counts, constants)
    return Lists(spans, counts, constants, entries)


def score_tokens(index: Index, tokens: Cells) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """Each token's log10 probability after those before it, and the length of the n-gram that gave it."""
    if len(index.tables):
        return hashing.score_tokens(index.entries, index.tables, tokens)
    # The lists hold the same, and take several times as long to ask.
    own = _own_ngrams(index, len(index.counts), tokens, BOUNDARY, BOUNDARY)
    gains = own["gain"].sum(axis=0)
    gains[1:] += own["backoff"].sum(axis=0)[:-1]  # the top order's are all 0
    lengths = own["listed"] * np.arange(1, len(own) + 1)[:, None]
    return gains * index.unit, lengths.max(axis=0).astype(np.int8)


def _own_ngrams(index: Index, orders: int, tokens: Cells, begin: int, end: int) -> Records:
    """By order, the n-gram that ends at each token."""
    shapes, own = index.forward_shapes[:orders], np.zeros((orders, len(tokens)), OWN)
    _read_ngrams(
        index.cells, shapes, tokens, _found(index, shapes, tokens, np.arange(len(tokens)), begin, end), own
    )
    return own


def _found(index: Index, shapes: Shapes, tokens: Cells, at: Integers, begin: int, end: int) -> Records:
    found = np.zeros(len(shapes) * len(at) + AHEAD, FOUND)
    _find_records(index.cells, shapes, tokens, at, begin, end, found)
    return found


@kernel
def _find_records(
    cells: Cells, shapes: Shapes, tokens: Cells, at: Integers, begin: int, end: int, found: Records
) -> None:
    """For each shape, and its pattern around each place: the words of its list.

    No pattern reaches past a `begin` on its left or an `end` on its right.
    """
    row = 0
    for shape in shapes:  # first each pattern's bucket
        for hole in at:
            place, mixed = hole - shape["hole"], np.uint64(0)
            first, stop = place, place + shape["order"]
            while (place >= 0) & (place < stop) & (place < len(tokens)):
                token = tokens[place]
                if ((token == begin) & (place > first)) | ((token == end) & (place < stop - 1)):
                    break
                if place != hole:
                    mixed = ((mixed ^ mixed >> _HALF) + np.uint64(token)) * HASH_MULTIPLIER
                place += 1
            if place == stop:
                slot = shape["directory"] + np.int64((mixed >> _HALF) * np.uint64(shape["buckets"]) >> _HALF)
                bucket, start = found[row], shape["records"] + np.uint32(cells[slot])
                stop = lesser(shape["records"] + np.uint32(cells[slot + 1]), shape["stop"])
                bucket["start"], bucket["size"] = start, stop - start
            row += 1
    row = 0
    for shape in shapes:  # then its record
        order = shape["order"]
        for hole in at:
            prefetch(cells, found[row + AHEAD]["start"])
            bucket, row = found[row], row + 1
            record, stop, bucket["size"] = bucket["start"], bucket["start"] + bucket["size"], 0
            while record < stop:
                length = np.int64(cells[record])
                following = record + order + length * (shape["columns"] + (length >= RANKED_FROM))
                if (length <= 0) | (following > stop):  # a forged file
                    break
                same, first = 1, hole - shape["hole"]
                while same < order and cells[record + same] == tokens[first + same - (same <= shape["hole"])]:
                    same += 1
                if same == order:
                    bucket["start"], bucket["size"] = record + order, length
                    break
                record = following


@kernel
def _read_ngrams(cells: Cells, shapes: Shapes, tokens: Cells, found: Records, own: Records) -> None:
    """Order by order, find each token in the list of the words that follow its context."""
    for shorter in range(len(shapes)):
        for i in range(len(tokens)):
            words, token = found[shorter * len(tokens) + i], np.int64(tokens[i])
            place, size = words["start"], words["size"]
            left = lesser(size, token + 1)  # ids rise, so no word stands later than its id
            half = left - 1  # and among the unigrams, each stands just there
            while left > 1:
                is_past = cells[place + half] <= token
                place, left = place + half * is_past, left - half if is_past else half
                half = left >> 1
            if left > 0 and cells[place] == token:
                ending = np.int64(cells[place + 2 * size]) if shapes[shorter]["columns"] == 3 else 0
                ngram = own[shorter, i]
                ngram["gain"], ngram["backoff"], ngram["listed"] = cells[place + size] + ending, -ending, 1


@kernel
def _make_lists(
    cells: Cells,
    shapes: Shapes,
    tokens: Cells,
    at: Integers,
    end: int,
    candidates: int,
    own: Records,
    found: Records,
    spans: Records,
    counts: Integers,
    constants: Integers,
) -> int:
    """Fill the `Lists`. Returns the most entries that any position has."""
    most = 0
    for i in range(len(at)):
        hole, count, entries = at[i], 0, 0
        for shape in range(len(shapes)):
            listed, columns = found[shape * len(at) + i], shapes[shape]["columns"]
            words, size, used = listed["start"], listed["size"], listed["size"]
            while used > 0 and cells[words + used - 1] >= candidates:  # <s> can only be last
                used -= 1
            # The unigrams' weights are where every search starts. The endings are one more list.
            column, stop = 1 + (shape == 0), columns if tokens[hole] == end else 2
            while (used > 0) & (column < stop):
                place = count
                while place > 0 and spans[i, place - 1]["length"] < used:
                    spans[i, place], place = spans[i, place - 1], place - 1
                span = spans[i, place]
                span["words"], span["weights"], span["length"] = words, words + column * size, used
                span["ranking"] = (words + columns * size) * (size >= RANKED_FROM) * (column == 1)
                count, entries, column = count + 1, entries + used, column + 1
        counts[i], constants[i], most = count, _constant(tokens, hole, end, own), greater(most, entries)
    return most


@inlined
def _constant(tokens: Cells, hole: int, end: int, own: Records) -> int:
    """The terms of a score that do not involve the hole: those of the text's n-grams beside it."""
    constant = farthest = 0
    while farthest < len(own) and tokens[hole + farthest] != end:
        farthest += 1
    for shorter in range(len(own)):
        constant += own[shorter, hole - 1]["backoff"]
        distance = farthest
        while distance > shorter:
            ngram = own[shorter, hole + distance]
            constant += ngram["gain"] + ngram["backoff"] * (distance < farthest)
            distance -= 1
    return constant
