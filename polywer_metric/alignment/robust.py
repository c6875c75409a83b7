"""The robust distance: an ordinary edit distance with more kinds of match, using each word exactly once."""

from __future__ import annotations

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Task, record
from polywer_metric.alignment.offers import (
    FROM_PREDICTION,
    FROM_REFERENCE,
    KIND,
    TOTAL,
    Grid,
    Lines,
    Matchers,
    gather_offers,
)
from polywer_metric.kernels import ZERO, inner, kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.levenshtein import Scratch
from polywer_metric.matchers.runs import Forms, lay_out
from polywer_metric.reference.phrases import NO_WORD, Alternatives, pairs_of
from polywer_metric.text.words import Words, words_of

BYTES_PER_CELL = 4  # a match may reach far back, so every total is kept


def align(
    matchers: Matchers, task: Task, rows: np.ndarray, cells: int, scratch: Scratch, edits: np.ndarray
) -> int:
    """Write the edits of `rows` into `edits`, last first, and return their number."""
    offers, paths, reach = np.empty((3, len(scratch.carries) + 1, 4), np.int64)
    room = Grid(np.empty((1, cells), np.int32), offers, paths, reach, scratch)
    return _align(task, matchers, rows, room, edits)


@kernel
def _align(task: Task, matchers: Matchers, rows: np.ndarray, room: Grid, edits: np.ndarray) -> int:
    count = ZERO
    for row in rows[::-1]:
        height, width = len(words_of(task.references, row)) + 1, len(words_of(task.predictions, row)) + 1
        totals = room.totals[0, : height * width].reshape(height, width)
        grid = Grid(totals, room.offers, room.paths, room.reach, room.scratch)
        lines = _lay_out_row(task.references, task.predictions, task.alternatives, matchers.forms, row)
        _fill(task, matchers, row, lines, grid)
        count = _trace(task, matchers, row, lines, grid, edits, count)
    return count


@kernel
def _lay_out_row(
    references: Words, predictions: Words, alternatives: Alternatives, forms: Forms, row: int
) -> Lines:
    words, first = words_of(references, row), references.starts[row]
    respelled, changed = words.copy(), False
    for index in range(len(words)):
        if alternatives.respelled[first + index] != NO_WORD:
            respelled[index], changed = alternatives.respelled[first + index], True
    phrases, size = alternatives.transliterated, 0
    pairs = pairs_of(phrases, row)
    uneven = np.empty(pairs[-1, 3] - pairs[0, 2] if len(pairs) else 0, np.int32)
    for pair in pairs:
        for word in phrases.ids[pair[2] : pair[3]]:
            uneven[size], size = word, size + 1
    reference = lay_out(words, forms)
    return Lines(
        reference,
        lay_out(words_of(predictions, row), forms),
        lay_out(respelled, forms) if changed else reference,
        lay_out(uneven[:size], forms) if size else reference,
    )


@inner
def _fill(task: Task, matchers: Matchers, row: int, lines: Lines, grid: Grid) -> None:
    totals, bound = grid.totals, WHOLE * task.word_errors[row]
    for j in range(totals.shape[1]):
        totals[0, j] = WHOLE * j
    _note_reach(grid, ZERO, bound)
    for i in range(1, len(totals)):
        gather_offers(task, matchers, row, i, lines, grid)
        totals[i, 0] = left = WHOLE * i
        for j in range(1, totals.shape[1]):
            totals[i, j] = left = min(grid.offers[j, TOTAL], left + WHOLE)
        _note_reach(grid, i, bound)


@inner
def _note_reach(grid: Grid, i: int, bound: int) -> None:
    """No best alignment passes through a cell dearer than the plain distance, so no match starts at one."""
    low, high = 0, grid.totals.shape[1] - 1
    while low < high and grid.totals[i, low] > bound:
        low += 1
    while low < high and grid.totals[i, high] > bound:
        high -= 1
    grid.reach[i, 0], grid.reach[i, 1] = low, high


@inner
def _trace(
    task: Task, matchers: Matchers, row: int, lines: Lines, grid: Grid, edits: np.ndarray, count: int
) -> int:
    """A match is taken only where no ordinary step is as cheap."""
    reference, prediction, totals = (
        words_of(task.references, row),
        words_of(task.predictions, row),
        grid.totals,
    )
    i, j = len(reference), len(prediction)
    while i or j:
        equal = i > 0 and j > 0 and reference[i - 1] == prediction[j - 1]
        if i and j and totals[i, j] == totals[i - 1, j - 1] + (0 if equal else WHOLE):
            start, first, kind = i - 1, j - 1, step.HIT if equal else step.SUBSTITUTION
        elif i and totals[i, j] == totals[i - 1, j] + WHOLE:
            start, first, kind = i - 1, j, step.DELETION
        elif j and totals[i, j] == totals[i, j - 1] + WHOLE:
            start, first, kind = i, j - 1, step.INSERTION
        else:
            gather_offers(task, matchers, row, i, lines, grid)
            offer = grid.offers[j]
            start, first, kind = offer[FROM_REFERENCE], offer[FROM_PREDICTION], offer[KIND]
        if kind != step.HIT:
            cost = np.int64(totals[i, j] - totals[start, first])
            count = record(edits, count, (row, start, i, first, j, cost, kind))
        i, j = start, first
    return count
