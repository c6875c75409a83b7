"""The edit distance from a lattice to a hypothesis, in which each word of a path is used exactly once.

With D[v, j] the least cost of reaching reference node `v` with `j` hypothesis words, D[v, j] is the least of

    D[u, j - 1] + (0 if w is word j, else 1)    for an arc from u with the word w: a hit or a substitution
    D[u, j] + 1                                 for the same arc: a deletion
    D[u, j]                                     for an empty arc from u
    D[u, k] for any k <= j                      for a wildcard from u
    D[v, j - 1] + 1                             an insertion
    D[u, k] + c                                 for a match of the path from u to v with words k + 1 to j
    D[v, j - 1]                                 for a word j that a match lets stand anywhere

The whole table of each window is filled. Of equally cheap steps, the one listed first is taken.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Alignment, record
from polywer_metric.jit import SmallJobs
from polywer_metric.kernels import ZERO, inner, lean_kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.reference.graph import EMPTY, WILDCARD
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import HYP_FIRST, HYP_LAST, REF_FIRST, REF_LAST, ROW, cells_of

# The columns of a table of matches: those of `Matches.table`, its kind, and its slice of the tokens.
SOURCE, TARGET, HYP_START, HYP_END, COST, KIND, FIRST_TOKEN, END_TOKEN = range(8)
_UNREACHED = 2**30


class Task(NamedTuple):
    reference: Lattice
    hypothesis: Lattice
    matches: np.ndarray  # sorted by TARGET
    tokens: np.ndarray
    other_references: int  # the first token that is not of a first reference
    optional: np.ndarray  # if any word may stand anywhere: by hypothesis node, the kind of match, or else 0


class _Window(NamedTuple):
    """Here `v` counts from the node `first`, and `j` from the hypothesis's node `offset`."""

    row: int
    first: int
    offset: int
    heard: np.ndarray
    matches: np.ndarray
    optional: np.ndarray  # by `j`, or empty
    totals: np.ndarray  # D[v, j] is `totals[v * (len(heard) + 1) + j]`


def align(task: Task, windows: np.ndarray) -> Alignment:
    """The best alignment of whole rows, given as their windows in order."""
    most = (windows[:, [REF_LAST, HYP_LAST]] - windows[:, [REF_FIRST, HYP_FIRST]]).sum()
    found = Alignment(np.empty((most, step.KIND + 1), np.int32), np.empty((most, 2), np.int32))
    slices = np.searchsorted(task.matches[:, TARGET], windows[:, REF_FIRST : REF_LAST + 1], "right")
    edits, taken = _align(task, windows, slices, np.empty(cells_of(windows).max(), np.int32), found)
    return Alignment(found.edits[:edits][::-1], found.taken[:taken][::-1])


@lean_kernel
def _align(
    task: Task, windows: np.ndarray, slices: np.ndarray, totals: np.ndarray, found: Alignment
) -> tuple[int, int]:
    """Paths are traced backwards, so all is written last first, and positions are turned as a row ends."""
    edits = taken = row_edits = words = ZERO
    for index in range(len(windows) - 1, -1, -1):
        bounds, arcs = windows[index], task.hypothesis.entering
        heard = task.hypothesis.words[arcs[bounds[HYP_FIRST] + 1] : arcs[bounds[HYP_LAST] + 1]]
        matches = task.matches[slices[index, 0] : slices[index, 1]]
        optional = task.optional[bounds[HYP_FIRST] : bounds[HYP_LAST] + 1]
        window = _Window(bounds[ROW], bounds[REF_FIRST], bounds[HYP_FIRST], heard, matches, optional, totals)
        _fill(task.reference, window, bounds[REF_LAST])
        edits, taken, words = _trace(task, window, bounds[REF_LAST], found, edits, taken, words)
        if index == 0 or windows[index - 1, ROW] != window.row:
            for edit in range(row_edits, edits):
                found.edits[edit, step.REF_START] += words
                found.edits[edit, step.REF_END] += words
            row_edits, words = edits, ZERO
    return edits, taken


SMALL_JOBS = SmallJobs(_align)


@inner
def _fill(reference: Lattice, window: _Window, last: int) -> None:
    heard, matches, totals = window.heard, window.matches, window.totals
    width, match = len(heard) + 1, 0
    for j in range(width):
        totals[j] = WHOLE * j
    _pass_optional(window.optional, totals)
    for node in range(window.first + 1, last + 1):
        here = totals[(node - window.first) * width :][:width]
        here[:] = _UNREACHED
        for arc in range(reference.entering[node], reference.entering[node + 1]):
            before = totals[(reference.sources[arc] - window.first) * width :][:width]
            _take_arc(reference.words[arc], heard, before, here)
        while match < len(matches) and matches[match, TARGET] == node:
            j = matches[match, HYP_END] - window.offset
            here[j] = min(here[j], _through(window, matches[match]))
            match += 1
        left = here[0]
        for j in range(width):
            here[j] = left = min(here[j], left + WHOLE)
        _pass_optional(window.optional, here)


@inner
def _pass_optional(optional: np.ndarray, here: np.ndarray) -> None:
    for j in range(1, len(optional)):
        here[j] = min(here[j], here[j - 1] + (0 if optional[j] else WHOLE))


@inner
def _take_arc(word: int, heard: np.ndarray, before: np.ndarray, here: np.ndarray) -> None:
    if word >= 0:
        here[0] = min(here[0], before[0] + WHOLE)
        for j in range(len(heard)):
            here[j + 1] = min(here[j + 1], before[j] + WHOLE * (word != heard[j]), before[j + 1] + WHOLE)
    else:
        least = before[0]
        for j in range(len(here)):
            least = before[j] if word == EMPTY else min(least, before[j])
            here[j] = min(here[j], least)


@inner
def _total(window: _Window, node: int, j: int) -> int:
    return window.totals[(node - window.first) * (len(window.heard) + 1) + j]


@inner
def _through(window: _Window, match: np.ndarray) -> int:
    return _total(window, match[SOURCE], match[HYP_START] - window.offset) + match[COST]


@inner
def _trace(
    task: Task, window: _Window, node: int, found: Alignment, edits: int, taken: int, words: int
) -> tuple[int, int, int]:
    """`words` counts the path's words from the row's end."""
    j, before = len(window.heard), window.offset - task.hypothesis.starts[window.row]
    while node > window.first or j:
        source, k, kind, matched, first, end = _last_step(task, window, node, j)
        if kind == step.HIT and end > first and task.reference.tokens[first] >= task.other_references:
            kind = step.OTHER_REFERENCE
        if kind != step.HIT:
            cost = _total(window, node, j) - _total(window, source, k)
            stretch = -words - (end - first), -words, before + k, before + j
            edits = record(found.edits, edits, (window.row, *stretch, cost, kind))
        for at in range(end - 1, first - 1 if task.reference.forked[window.row] else end, -1):
            token = task.tokens[at] if matched else task.reference.tokens[at]
            found.taken[taken, 0], found.taken[taken, 1] = window.row, token
            taken += 1
        node, j, words = source, k, words + end - first
    return edits, taken, words


@inner
def _last_step(task: Task, window: _Window, node: int, j: int) -> tuple[int, int, int, bool, int, int]:
    """The cell that D[node, j] came from, the kind of step, and its tokens: a match's, or else an arc's."""
    reference, total = task.reference, _total(window, node, j)
    for arc in range(reference.entering[node], reference.entering[node + (node > window.first)]):
        source, word = ZERO + reference.sources[arc], reference.words[arc]
        if word >= 0:
            equal = j > 0 and word == window.heard[j - 1]
            if j and total == _total(window, source, j - 1) + (0 if equal else WHOLE):
                return source, j - 1, step.HIT if equal else step.SUBSTITUTION, False, arc, arc + 1
            if total == _total(window, source, j) + WHOLE:
                return source, j, step.DELETION, False, arc, arc + 1
        else:
            for k in range(j, -1 if word == WILDCARD else j - 1, -1):
                if total == _total(window, source, k):
                    return source, k, step.HIT if k == j else step.ABSORBED, False, arc, arc
    if j and total == _total(window, node, j - 1) + WHOLE:
        return node, j - 1, step.INSERTION, False, 0, 0
    if 0 < j < len(window.optional) and window.optional[j] and total == _total(window, node, j - 1):
        return node, j - 1, window.optional[j], False, 0, 0
    for index in range(_first_match_into(window.matches, node), len(window.matches)):
        match = window.matches[index]
        if match[HYP_END] - window.offset == j and _through(window, match) == total:
            break
    return (
        match[SOURCE],
        match[HYP_START] - window.offset,
        match[KIND],
        True,
        match[FIRST_TOKEN],
        match[END_TOKEN],
    )


@inner
def _first_match_into(matches: np.ndarray, node: int) -> int:
    low, high = 0, len(matches)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if matches[middle, TARGET] < node else (low, middle)
    return low
