"""What the bulk kernel is told, and the arrays that it works in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index.file import Cells, Index
from fastsubs_module.search.base import Request
from fastsubs_module.search.lookup import LENGTH, WEIGHTS, Integers, Lists

BINS = 512  # scores are sorted into at least this many

LEVEL = np.dtype(
    [
        ("first", np.int64),  # the level's part of the pool
        ("last", np.int64),
        ("floor", np.int64),
        ("journal", np.int64),  # entries written by this level and those under it
        ("mass", np.float64),  # the sum of 2 ** score
        ("moment", np.float64),  # the sum of score * 2 ** score
        ("peak", np.float64),  # the largest mass so far, to tell how much has cancelled
    ]
)


class Job(NamedTuple):
    cells: Cells
    unigrams: Cells
    own: Cells  # the word at each position
    visits: Integers  # the positions, ordered by their longest lists
    shared: Integers  # how many of its lists each visit has in common with the next
    wanted: int  # best words to find, hidden ones included
    keep: int  # words to keep in a pool, so that `wanted` of them will very likely stay above its floor
    hidden: tuple[int, ...]  # always two; -1 for none
    statistics: bool
    fraction_bits: int
    unit: float


class Stack(NamedTuple):
    row: Cells  # each candidate's score, less the constant
    levels: NDArray[np.void]
    pool: NDArray[np.uint32]
    before: Cells  # the journal: each list entry's score before and after it was added
    after: Cells


class Sorter(NamedTuple):
    found: Integers  # keys: the score above, the complement of the id below, so greater is better
    best: Integers
    bins: Cells


def plan(index: Index, lists: Lists, own: Cells, request: Request) -> Job:
    names = lists.spans[:, :, WEIGHTS] + (lists.spans[:, :, LENGTH] << 37)  # equal only for the same list
    visits = np.lexsort(names[:, 2::-1].T)
    names = names[visits]
    shared = np.zeros(len(visits), np.int64)
    shared[:-1] = np.argmin((names[:-1] == names[1:]) & (names[1:] != 0), axis=1)
    wanted = min(request.n + 2, index.vocabulary.candidates)
    keep = min(wanted * 3 // 2 + 16, index.vocabulary.candidates)
    hidden = (*request.hidden, -1, -1)[:2]
    scale = index.fraction_bits, index.unit
    return Job(
        index.cells,
        index.unigram_weights,
        own,
        visits,
        shared,
        wanted,
        keep,
        hidden,
        request.statistics,
        *scale,
    )


def allocate(job: Job, lists: Lists, unigram_sums: tuple[float, float]) -> tuple[Stack, Sorter]:
    """With the unigrams as level 0. Sized for the worst case: only the pages that are touched cost memory."""
    size, depth = len(job.unigrams), lists.spans.shape[1]
    entries = int(lists.spans[:, :, LENGTH].sum(axis=1).max())
    pool = np.empty(2 * entries + (depth + 2) * size + 1, np.uint32)
    before, after = np.empty((2, entries), np.int32)
    stack = Stack(job.unigrams.copy(), np.zeros(depth + 1, LEVEL), pool, before, after)

    floor = job.unigrams[job.keep - 1]
    above = np.count_nonzero(job.unigrams >= floor)
    pool[:above] = np.arange(above)
    mass, moment = unigram_sums
    stack.levels[0] = (0, above, floor, 0, mass, moment, mass)
    found, best = np.empty((2, size + 1), np.int64)
    return stack, Sorter(found, best, np.empty(size + BINS, np.int32))
