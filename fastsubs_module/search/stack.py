"""What the bulk kernel is told, and the arrays that it works in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index.file import Cells
from fastsubs_module.search.lookup import Integers

BINS = 512  # scores are sorted into at least this many

LEVEL = np.dtype(
    [
        ("first", np.uint64),  # the level's part of the pool
        ("last", np.uint64),
        ("floor", np.int64),
        ("journal", np.uint64),  # entries written by this level and those under it
        ("mass", np.float64),  # the sum of 2 ** score
        ("moment", np.float64),  # the sum of score * 2 ** score
        ("peak", np.float64),  # the largest mass so far, to tell how much has cancelled
    ]
)


class Job(NamedTuple):
    cells: Cells
    own: Cells  # the word at each position
    visits: Integers  # the positions, ordered by their longest lists
    shared: Integers  # how many of its lists each visit has in common with the next
    held: int  # how many of the first visit's lists are on the stack already
    wanted: int  # best words to find, hidden ones included
    keep: int  # words to keep in a pool, so that `wanted` of them will very likely stay above its floor
    hidden: tuple[int, ...]  # always two; -1 for none
    fraction_bits: int
    unit: float
    ids: Cells  # to be filled, as in `Best`
    scores: NDArray[np.float64]


class Statistics(NamedTuple):
    """The rest of `Best`, and what it takes to fill it."""

    total: NDArray[np.float64]
    entropy: NDArray[np.float64]
    own_score: NDArray[np.float64]
    own_rank: Cells
    ranks_wanted: bool
    unigrams: Cells


class Stack(NamedTuple):
    row: Cells  # each candidate's score, less the constant
    levels: NDArray[np.void]
    pool: NDArray[np.uint32]
    words: NDArray[np.uint32]  # the journal: each list entry's word, and its score before and after
    before: Cells
    after: Cells


class Sorter(NamedTuple):
    found: Integers  # keys: the score above, the complement of the id below, so greater is better
    best: Integers
    bins: Cells
