"""Choosing, among alignments of equal cost, the one that pairs the words that are most alike.

Such alignments differ only within a cluster of errors. So each cluster is aligned again by itself, and of
its cheapest paths the one with the greatest sum of likeness is taken. No cost changes.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import record
from polywer_metric.kernels import ZERO, in_shares, inner, lean_kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.levenshtein import Scratch, levenshtein, new_scratch
from polywer_metric.reference.lattice import Texts
from polywer_metric.text.vocabulary import SCRIPTS, Spellings, letters_of

MAX_CELLS = 2**16  # a larger cluster is two unrelated texts, and is left as it is
_MOST_HITS_WITHIN = 2
_COMPARED_LETTERS = 64
_OFF_THE_PATHS = -1


class _Table(NamedTuple):
    """For `i` reference words and `j` predicted ones, each is at `i * (len(heard) + 1) + j`."""

    remaining: np.ndarray  # the fewest errors from there to the end
    ways: np.ndarray  # to make that few, counted up to 2
    likeness: np.ndarray  # the greatest up to there, on a cheapest path
    steps: np.ndarray  # the kind of step that gives it


def pair_alike(edits: np.ndarray, said: Texts, heard: Texts, spellings: Spellings) -> None:
    """Rewrite `edits` in place: a cluster has as many after as before."""
    bounds = np.searchsorted(edits[:, step.ROW], np.arange(len(said.starts)))

    def pair(rows: slice) -> None:
        scratch = new_scratch(len(spellings.trait_of_letter), _COMPARED_LETTERS)
        table = _Table(*np.empty((len(_Table._fields), MAX_CELLS), np.int64))
        _pair_alike(edits[bounds[rows.start] : bounds[rows.stop]], said, heard, spellings, table, scratch)

    if len(edits) > 1:
        in_shares(pair, np.diff(bounds), worthwhile=20_000)


@lean_kernel
def _pair_alike(
    edits: np.ndarray, said: Texts, heard: Texts, spellings: Spellings, table: _Table, scratch: Scratch
) -> None:
    first = ZERO
    for end in range(1, len(edits) + 1):
        if end < len(edits) and _are_neighbours(edits[end - 1], edits[end]):
            continue
        if end - first > 1:
            start, last, row = edits[first], edits[end - 1], edits[first, step.ROW]
            ours = said.ids[said.starts[row] :][start[step.REF_START] : last[step.REF_END]]
            theirs = heard.ids[heard.starts[row] :][start[step.HYP_START] : last[step.HYP_END]]
            fits = (len(ours) + 1) * (len(theirs) + 1) <= MAX_CELLS
            if fits and _count_remaining(ours, theirs, table) == end - first and table.ways[0] > 1:
                _weigh(ours, theirs, spellings, table, scratch)
                _trace(len(ours), len(theirs), table.steps, edits[first:end])
        first = end


@inner
def _are_neighbours(edit: np.ndarray, following: np.ndarray) -> bool:
    return (
        edit[step.ROW] == following[step.ROW]
        and max(edit[step.KIND], following[step.KIND]) <= step.INSERTION
        and following[step.REF_START] - edit[step.REF_END] <= _MOST_HITS_WITHIN
    )


@inner
def _count_remaining(said: np.ndarray, heard: np.ndarray, table: _Table) -> int:
    remaining, ways, width = table.remaining, table.ways, len(heard) + 1
    for i in range(len(said), -1, -1):
        for j in range(len(heard), -1, -1):
            at = i * width + j
            if i == len(said) or j == len(heard):
                remaining[at], ways[at] = len(said) - i + len(heard) - j, 1
                continue
            paired = remaining[at + width + 1] + (said[i] != heard[j])
            deleted, inserted = remaining[at + width] + 1, remaining[at + 1] + 1
            least = remaining[at] = min(paired, deleted, inserted)
            through_gaps = ways[at + width] * (deleted == least) + ways[at + 1] * (inserted == least)
            ways[at] = min(ways[at + width + 1] * (paired == least) + through_gaps, 2)
    return remaining[0]


@inner
def _weigh(
    said: np.ndarray, heard: np.ndarray, spellings: Spellings, table: _Table, scratch: Scratch
) -> None:
    """Of equally alike paths, one that ends in a pair is kept, and then one that ends in a deletion."""
    remaining, likeness, width = table.remaining, table.likeness, len(heard) + 1
    likeness[: (len(said) + 1) * width] = _OFF_THE_PATHS
    likeness[0] = 0
    for i in range(len(said) + 1):
        for j in range(width):
            at = i * width + j
            if likeness[at] == _OFF_THE_PATHS:
                continue
            if i < len(said) and j < len(heard):
                differ = int(said[i] != heard[j])
                if remaining[at + width + 1] + differ == remaining[at]:
                    alike = _likeness(spellings, said[i], heard[j], scratch)
                    _offer(table, at + width + 1, likeness[at] + alike, step.SUBSTITUTION * differ)
            if i < len(said) and remaining[at + width] < remaining[at]:
                _offer(table, at + width, likeness[at], ZERO + step.DELETION)
            if j < len(heard) and remaining[at + 1] < remaining[at]:
                _offer(table, at + 1, likeness[at], ZERO + step.INSERTION)


@inner
def _offer(table: _Table, at: int, likeness: int, kind: int) -> None:
    if likeness > table.likeness[at]:
        table.likeness[at], table.steps[at] = likeness, kind


@inner
def _likeness(spellings: Spellings, said: int, heard: int, scratch: Scratch) -> int:
    """The share of letters in common, squared, so that one close pair outweighs several chance ones.

    With none in common, a script in common still counts a little.
    """
    ours, theirs = letters_of(spellings, said), letters_of(spellings, heard)
    ours, theirs = ours[:_COMPARED_LETTERS], theirs[:_COMPARED_LETTERS]
    share = WHOLE - WHOLE * levenshtein(ours, theirs, scratch) // max(len(ours), len(theirs))
    return share * share + int(spellings.traits[said] & spellings.traits[heard] & SCRIPTS != 0)


@inner
def _trace(i: int, j: int, steps: np.ndarray, edits: np.ndarray) -> None:
    row, ours, theirs = (
        ZERO + edits[0, step.ROW],
        ZERO + edits[0, step.REF_START],
        ZERO + edits[0, step.HYP_START],
    )
    width, count = j + 1, len(edits)
    while i or j:
        kind = steps[i * width + j]
        start, first = i - int(kind != step.INSERTION), j - int(kind != step.DELETION)
        if kind != step.HIT:
            count -= 1
            record(edits, count, (row, ours + start, ours + i, theirs + first, theirs + j, WHOLE, kind))
        i, j = start, first
