"""The published distance. With D[i, j] the cost of `i` reference words against `j` predicted ones,

    D[i, j] = D[i - 1, j - 1]                                         if the two words are equal
    D[i, j] = min(D[i - 1, j - 1], D[i - 1, j], D[i, j - 1]) + c      otherwise

where c is the least of 1 and the pair's costs as a transliteration and as a translation. So a cheap match
discounts a step down or across too, and this is no edit distance. No cell of a best path costs more than the
row's plain word errors, so only the band of such cells is filled.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import NOTHING, Alignment, record
from polywer_metric.jit import SmallJobs
from polywer_metric.kernels import ZERO, in_shares, inlined, lean_kernel
from polywer_metric.matchers.costs import OFF, WHOLE
from polywer_metric.matchers.levenshtein import Scratch, cer_cost, may_be_near, new_scratch
from polywer_metric.matchers.meanings import UNKNOWN, Meanings, meaning_cost
from polywer_metric.messages import Fault
from polywer_metric.reference.annotations import NO_WORD, Annotations
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.vocabulary import Spellings, letters_of
from polywer_metric.text.words import Words, words_of

_TABLE_CELLS = 2**31  # 2 GB, for all threads together
_DIAGONAL, _DOWN, _ACROSS = range(3)
_OUT_OF_REACH = 1 << 40
_NO_PHRASE = -1


@dataclass(frozen=True)
class PublishedAligner:
    highest_cer: int
    transliterated: int  # the numbers of the two kinds of match
    translated: int

    @property
    def small_jobs(self) -> SmallJobs:
        return _SMALL_JOBS

    def check(self, corpus: Corpus) -> list[Fault]:
        return []

    def plain(self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray) -> Alignment:
        return replace(self, highest_cer=OFF).best(corpus, rows, word_errors, Meanings.unknown(corpus, None))

    def improved(self, corpus: Corpus, best: Alignment, meanings: Meanings) -> Alignment:
        return best

    def best(
        self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray, meanings: Meanings
    ) -> Alignment:
        spellings, costs = (
            corpus.vocabulary.spellings,
            (self.highest_cer, self.transliterated, self.translated),
        )
        texts = corpus.references, corpus.hypotheses, corpus.annotations
        task = Task(*texts, spellings, meanings, meanings.in_use, word_errors, *costs)
        heights, widths = corpus.references.lengths[rows] + 1, corpus.hypotheses.lengths[rows] + 1
        cells, longest = heights * widths, np.maximum(heights, widths).max(initial=0)

        def align(share: slice) -> np.ndarray:
            edits = np.empty(((heights[share] + widths[share]).sum(), step.KIND + 1), np.int32)
            above, current, phrase_at = np.empty((3, longest), np.int64)
            moves, meaning_at = (
                np.empty(cells[share].max(initial=0), np.uint8),
                np.empty((longest, 2), np.int64),
            )
            scratch = new_scratch(len(spellings.trait_of_letter), np.diff(spellings.starts).max())
            table = _Table(above, current, moves, phrase_at, meaning_at, scratch)
            return edits[: _align(task, rows[share], table, edits)][::-1]

        shares = in_shares(
            align, cells, worthwhile=500_000, most=max(_TABLE_CELLS // cells.max(initial=1), 1)
        )
        return NOTHING._replace(edits=np.ascontiguousarray(np.concatenate(shares)))


class Task(NamedTuple):
    references: Words
    predictions: Words
    annotations: Annotations
    spellings: Spellings
    meanings: Meanings
    translates: bool
    word_errors: np.ndarray
    highest_cer: int
    transliterated: int
    translated: int


class _Table(NamedTuple):
    """Two rows of costs, and a byte a cell for the way back."""

    above: np.ndarray
    current: np.ndarray
    moves: np.ndarray
    phrase_at: np.ndarray  # for each reference word of the row
    meaning_at: np.ndarray  # for each predicted word: a phrase and its cost, which that phrase's words share
    scratch: Scratch


@lean_kernel
def _align(task: Task, rows: np.ndarray, table: _Table, edits: np.ndarray) -> int:
    count, translated = ZERO, task.annotations.translated
    for row in rows[::-1]:
        reference, prediction = words_of(task.references, row), words_of(task.predictions, row)
        table.phrase_at[: len(reference)] = _NO_PHRASE
        table.meaning_at[: len(prediction), 0] = _NO_PHRASE
        for phrase in range(translated.starts[row], translated.starts[row + task.translates]):
            table.phrase_at[translated.pairs[phrase, 0] : translated.pairs[phrase, 1]] = phrase
        while len(reference) and len(prediction) and reference[-1] == prediction[-1]:
            reference, prediction = reference[:-1], prediction[:-1]
        _fill(task, row, reference, prediction, table)
        count = _trace(task, row, reference, prediction, table, edits, count)
    return count


_SMALL_JOBS = SmallJobs(_align)


@inlined
def _fill(task: Task, row: int, reference: np.ndarray, prediction: np.ndarray, table: _Table) -> None:
    """Only cells from `low` to `high` cost no more than the plain distance, so the rest are left out."""
    above, current, width = table.above, table.current, len(prediction)
    respelled = task.annotations.respelled[task.references.starts[row] :]
    bound, low, high = WHOLE * task.word_errors[row], 0, min(width, task.word_errors[row])
    for j in range(high + 1):
        above[j] = WHOLE * j
    for i in range(len(reference)):
        annotated = respelled[i] != NO_WORD or table.phrase_at[i] != _NO_PHRASE
        moves, j, left, diagonal = table.moves[i * width :], low, _OUT_OF_REACH, _OUT_OF_REACH
        if low == 0:
            j, left, diagonal = 1, WHOLE * (i + 1), above[0]
            current[0] = left
        while j <= width and (j <= high + 1 or left <= bound):
            up = above[j] if j <= high else _OUT_OF_REACH
            if reference[i] == prediction[j - 1]:
                left, moves[j - 1] = diagonal, _DIAGONAL
            else:
                least = min(diagonal, up, left)
                moves[j - 1] = _DIAGONAL if least == diagonal else _DOWN if least == up else _ACROSS
                left = least + (_cell(task, row, i, j - 1, table)[0] if annotated else WHOLE)
            current[j], diagonal = left, up
            j += 1
        high = j - 1
        while current[low] > bound:
            low += 1
        while current[high] > bound:
            high -= 1
        above, current = current, above


@inlined
def _cell(task: Task, row: int, i: int, j: int, table: _Table) -> tuple[int, int]:
    """The cost and kind of predicted word `j` standing for the different reference word `i`."""
    position, phrase = task.predictions.starts[row] + j, table.phrase_at[i]
    target, word = (
        task.annotations.respelled[task.references.starts[row] + i],
        task.predictions.ids[position],
    )
    spelling = meaning = WHOLE
    if target != NO_WORD and task.highest_cer != OFF:
        spelling = _spelling_cost(task.spellings, target, word, task.highest_cer, table.scratch)
    if phrase != _NO_PHRASE and spelling > 0:
        if table.meaning_at[j, 0] != phrase:
            table.meaning_at[j, 0], table.meaning_at[j, 1] = phrase, _phrase_cost(task, phrase, position)
        meaning = table.meaning_at[j, 1]
    if meaning == UNKNOWN:
        return 0, step.LOWER_BOUND
    if meaning < spelling:
        return meaning, task.translated
    return spelling, task.transliterated


@inlined
def _spelling_cost(spellings: Spellings, target: int, word: int, highest: int, scratch: Scratch) -> int:
    wanted, got, alphabets = letters_of(spellings, target), letters_of(spellings, word), spellings.alphabets
    if not may_be_near(len(wanted), alphabets[target], len(got), alphabets[word], highest):
        return WHOLE
    cost = cer_cost(wanted, got, scratch)
    return cost if cost <= highest else WHOLE


@inlined
def _phrase_cost(task: Task, phrase: int, position: int) -> int:
    """The cost of the nearest word of a translated span."""
    translated, meanings, best = task.annotations.translated, task.meanings, WHOLE
    embedded = meanings.embedded_phrases[phrase] and meanings.embedded_predictions[position]
    for meaning in translated.ids[translated.pairs[phrase, 2] : translated.pairs[phrase, 3]]:
        cost = meaning_cost(meanings, meaning, task.predictions.ids[position], embedded)
        if cost == 0:
            return 0
        best = min(best, cost)
    return best


@inlined
def _trace(
    task: Task,
    row: int,
    reference: np.ndarray,
    prediction: np.ndarray,
    table: _Table,
    edits: np.ndarray,
    count: int,
) -> int:
    i, j = len(reference), len(prediction)
    while i or j:
        move = table.moves[(i - 1) * len(prediction) + j - 1] if i and j else _DOWN if i else _ACROSS
        start, first = i - (move != _ACROSS), j - (move != _DOWN)
        if move != _DIAGONAL or reference[start] != prediction[first]:
            cost, kind = _cell(task, row, i - 1, j - 1, table) if i and j else (WHOLE, step.HIT)
            if cost == WHOLE:
                kind = (step.SUBSTITUTION, step.DELETION, step.INSERTION)[move]
            count = record(edits, count, (row, start, i, first, j, cost, kind))
        i, j = start, first
    return count
