"""The matches of `robust`. Each one offers a way into a cell of the table; the cheapest offer stands."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Task
from polywer_metric.kernels import inner, view
from polywer_metric.matchers import runs as run
from polywer_metric.matchers.costs import OFF, WHOLE
from polywer_metric.matchers.levenshtein import Scratch, may_be_near
from polywer_metric.matchers.lexicon import Variants
from polywer_metric.matchers.likeness import sounded_like, spelled_like
from polywer_metric.matchers.meanings import UNKNOWN, meaning_cost
from polywer_metric.matchers.runs import Forms, Line, Stretch
from polywer_metric.matchers.sound.distance import may_match
from polywer_metric.reference.phrases import NO_WORD, pairs_of
from polywer_metric.text.vocabulary import DIGIT, UNSPACED
from polywer_metric.text.words import words_of

# The columns of `Grid.offers`.
TOTAL, FROM_REFERENCE, FROM_PREDICTION, KIND = range(4)


class Matchers(NamedTuple):
    """What `robust` reads beyond the task."""

    forms: Forms
    variants: Variants
    highest_spelling: int


class Lines(NamedTuple):
    """One row's texts."""

    reference: Line
    prediction: Line
    respelled: Line  # the reference with its word-for-word transliterations put in
    uneven: Line  # the row's other transliterations, one after another


class Grid(NamedTuple):
    """`totals[i, j]` aligns `i` reference words with `j` predicted ones; `offers` is for the row in hand."""

    totals: np.ndarray
    offers: np.ndarray
    paths: np.ndarray  # for a translation: each path's total, the predicted word where it began, and its kind
    reach: np.ndarray  # for each row, its first and last cell that cost no more than the plain distance
    scratch: Scratch


@inner
def gather_offers(task: Task, matchers: Matchers, row: int, end: int, lines: Lines, grid: Grid) -> None:
    """The cheapest way into each cell of row `end` from the rows above. Of equal offers the first stands."""
    spoken, predicted = words_of(task.references, row)[:end], words_of(task.predictions, row)
    above = grid.totals[end - 1]
    for j in range(len(predicted)):
        diagonal = above[j] + (0 if spoken[end - 1] == predicted[j] else WHOLE)
        grid.offers[j + 1, TOTAL] = min(diagonal, above[j + 1] + WHOLE)
    _offer_respelled(
        task.alternatives.respelled[task.references.starts[row] :], task.highest_cer, end, lines, grid
    )
    _offer_uneven(task, matchers, row, end, lines, grid)
    _offer_variants(matchers.variants, spoken, predicted, grid)
    _offer_alike(task.spellings.trait_of_letter, matchers.highest_spelling, end, lines, grid)
    translated = task.alternatives.translated
    for phrase in range(translated.starts[row], translated.starts[row + 1]):
        if translated.pairs[phrase, 1] == end:
            _offer_translation(task, row, phrase, grid)


@inner
def _offer(grid: Grid, start: int, theirs: Stretch, cost: int, kind: int) -> None:
    total, offer = grid.totals[start, theirs[0]] + cost, grid.offers[theirs[1]]
    if total < offer[TOTAL]:
        offer[TOTAL], offer[FROM_REFERENCE], offer[FROM_PREDICTION], offer[KIND] = (
            total,
            start,
            theirs[0],
            kind,
        )


@view
def _partners(ours: np.ndarray, prediction: Line, grid: Grid) -> np.ndarray:
    """The predicted runs that could begin within reach of where our run begins."""
    low, high, last = (
        grid.reach[ours[run.START], 0],
        grid.reach[ours[run.START], 1],
        len(prediction.ending) - 1,
    )
    end = min(high + 2, last)
    while end < last and prediction.runs[prediction.ending[end + 1] - 1, run.START] <= high:
        end += 1
    return prediction.runs[prediction.ending[low + 1] : prediction.ending[end]]


@inner
def _stretch(of: np.ndarray) -> Stretch:
    return of[run.START], of[run.END]


@inner
def _width(of: np.ndarray) -> int:
    return of[run.END] - of[run.START]


@inner
def _may_be_spelled(ours: np.ndarray, theirs: np.ndarray, highest: int) -> bool:
    """Numbers are right or wrong, and the letters of an unspaced script are scored one by one already."""
    traits = ours[run.TRAITS] | theirs[run.TRAITS]
    if highest <= 0 or traits & (DIGIT | UNSPACED):
        return highest != OFF and ours[run.FINGERPRINT] == theirs[run.FINGERPRINT]
    return may_be_near(
        ours[run.LENGTH], ours[run.ALPHABET], theirs[run.LENGTH], theirs[run.ALPHABET], highest
    )


@inner
def _tolerance(traits: int, highest: int) -> int:
    return 0 if traits & DIGIT else highest


@inner
def _offer_alike(traits_of: np.ndarray, highest_spelling: int, end: int, lines: Lines, grid: Grid) -> None:
    """Joins, near spellings and sounds: a run on one side against a word on the other."""
    reference, prediction = lines.reference, lines.prediction
    for ours in reference.runs[reference.ending[end] : reference.ending[end + 1]]:
        for theirs in _partners(ours, prediction, grid):
            if _width(ours) > 1 and _width(theirs) > 1:
                continue
            traits = ours[run.TRAITS] | theirs[run.TRAITS]
            joined = _width(ours) + _width(theirs) > 2 and not traits & UNSPACED
            highest = max(highest_spelling, 0) if joined else highest_spelling
            if _may_be_spelled(ours, theirs, highest):
                highest = _tolerance(traits, highest)
                cost = spelled_like(
                    reference, _stretch(ours), prediction, _stretch(theirs), highest, grid.scratch
                )
                if cost < WHOLE:
                    _offer(
                        grid,
                        ours[run.START],
                        _stretch(theirs),
                        cost,
                        step.JOINED if joined else step.SPELLING,
                    )
            audible = (
                ours[run.HEARD_IN] and theirs[run.HEARD_IN] and ours[run.HEARD_IN] != theirs[run.HEARD_IN]
            )
            if audible and may_match(ours[run.SKETCH], theirs[run.SKETCH]):
                cost = sounded_like(reference, _stretch(ours), prediction, _stretch(theirs), traits_of)
                if cost < WHOLE:
                    _offer(
                        grid, ours[run.START], _stretch(theirs), cost, step.JOINED if joined else step.SOUND
                    )


@inner
def _offer_respelled(
    transliterations: np.ndarray, highest_cer: int, end: int, lines: Lines, grid: Grid
) -> None:
    """Word-for-word transliterations, alone or joined with their neighbours."""
    respelled, prediction, changed = lines.respelled, lines.prediction, False
    for ours in respelled.runs[respelled.ending[end] : respelled.ending[end + 1]]:
        changed |= transliterations[ours[run.START]] != NO_WORD  # runs come shortest first
        if not changed:
            continue
        for theirs in _partners(ours, prediction, grid):
            if min(_width(ours), _width(theirs)) == 1 and _may_be_spelled(ours, theirs, highest_cer):
                highest = _tolerance(ours[run.TRAITS] | theirs[run.TRAITS], highest_cer)
                cost = spelled_like(
                    respelled, _stretch(ours), prediction, _stretch(theirs), highest, grid.scratch
                )
                if cost < WHOLE:
                    _offer(grid, ours[run.START], _stretch(theirs), cost * _width(ours), step.TRANSLITERATED)


@inner
def _offer_uneven(task: Task, matchers: Matchers, row: int, end: int, lines: Lines, grid: Grid) -> None:
    """A transliteration with more or fewer words than its span, against runs of about its own length."""
    phrases, predicted, first = task.alternatives.transliterated, words_of(task.predictions, row), 0
    for pair in pairs_of(phrases, row):
        start, size = pair[0], pair[3] - pair[2]
        first += size
        if pair[1] != end:
            continue
        traits = _traits(task, phrases.ids[pair[2] : pair[3]])
        slack = run.MAX_JOINED - 1 if traits & UNSPACED else matchers.forms.most_joined - 1
        for j in range(grid.reach[start, 0], grid.reach[start, 1] + 1):
            for last in range(j + max(size - slack, 1), min(j + size + slack, len(predicted)) + 1):
                both = traits | _traits(task, predicted[j:last])
                if last - j == size or not both & DIGIT:
                    ours, highest = (first - size, first), _tolerance(both, task.highest_cer)
                    cost = spelled_like(
                        lines.uneven, ours, lines.prediction, (j, last), highest, grid.scratch
                    )
                    if cost < WHOLE:
                        _offer(grid, start, (j, last), cost * (end - start), step.TRANSLITERATED)


@inner
def _traits(task: Task, words: np.ndarray) -> int:
    traits = 0
    for word in words:
        traits |= task.spellings.traits[word]
    return traits


@inner
def _offer_variants(variants: Variants, spoken: np.ndarray, predicted: np.ndarray, grid: Grid) -> None:
    """Lexicon phrases that end `spoken`, against each other phrase of their entry."""
    words, starts, entries, by_last_word, last_word_starts = variants
    for phrase in by_last_word[last_word_starts[spoken[-1]] : last_word_starts[spoken[-1] + 1]]:
        start = len(spoken) - (starts[phrase + 1] - starts[phrase])
        if start < 0 or not _same(spoken[start:], words[starts[phrase] : starts[phrase + 1]]):
            continue
        for other in range(entries[phrase, 0], entries[phrase, 1]):
            variant = words[starts[other] : starts[other + 1]]
            for j in range(grid.reach[start, 0], grid.reach[start, 1] + 1):
                if _same(predicted[j : j + len(variant)], variant):
                    _offer(grid, start, (j, j + len(variant)), 0, step.LEXICON)


@inner
def _same(first: np.ndarray, second: np.ndarray) -> bool:
    if len(first) != len(second):
        return False
    for index in range(len(first)):  # noqa: SIM110 (numba compiles no generators)
        if first[index] != second[index]:
            return False
    return True


@inner
def _offer_translation(task: Task, row: int, phrase: int, grid: Grid) -> None:
    """Align a span's translation with every run at once, by an edit distance that starts from the span's row.

    Each word of the translation carries an equal share of the span. A missing word costs its share, a like
    one that times its meaning cost, and a wrong one its share but never less than a whole error, as an extra
    word does. Totals are multiplied by the translation's length to keep them whole.
    """
    translated, meanings, first = task.alternatives.translated, task.meanings, task.predictions.starts[row]
    start, span = translated.pairs[phrase, 0], translated.pairs[phrase, 1] - translated.pairs[phrase, 0]
    words = translated.ids[translated.pairs[phrase, 2] : translated.pairs[phrase, 3]]
    size, low = len(words), grid.reach[start, 0]
    high = min(grid.reach[start, 1] + size + task.word_errors[row], grid.totals.shape[1] - 1)
    paths = grid.paths
    for j in range(low, high + 1):
        _keep(paths[j], (size * np.int64(grid.totals[start, j]), j, step.TRANSLATED))
    for meaning in words:
        diagonal = _step(paths[low], 0)
        paths[low, 0] += WHOLE * span
        for j in range(low + 1, high + 1):
            word = task.predictions.ids[first + j - 1]
            embedded = meanings.embedded_phrases[phrase] and meanings.embedded_predictions[first + j - 1]
            numeric = (task.spellings.traits[meaning] | task.spellings.traits[word]) & DIGIT
            cost = WHOLE if numeric and meaning != word else meaning_cost(meanings, meaning, word, embedded)
            weighted = WHOLE * max(span, size) if cost == WHOLE else max(cost, 0) * span
            best = diagonal[0] + weighted, diagonal[1], step.GUESSED if cost == UNKNOWN else diagonal[2]
            for other in (_step(paths[j], WHOLE * span), _step(paths[j - 1], WHOLE * size)):
                best = other if other[0] < best[0] else best
            diagonal = _step(paths[j], 0)
            _keep(paths[j], best)
    for j in range(low + 1, high + 1):
        total, began, kind = _step(paths[j], size - 1)  # rounded up
        _offer(grid, start, (began, j), total // size - grid.totals[start, began], kind)


@inner
def _step(path: np.ndarray, cost: int) -> tuple[int, int, int]:
    return path[0] + cost, path[1], path[2]


@inner
def _keep(path: np.ndarray, values: tuple[int, int, int]) -> None:
    path[0], path[1], path[2] = values
