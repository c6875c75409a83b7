"""Running a kernel over many rows, and embedding only the words on which a best alignment depends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from polywer_metric.alignment import published
from polywer_metric.alignment.edits import COST, GUESSED, HYP_END, HYP_START, KIND, REF_END, ROW, Task
from polywer_metric.alignment.plain import scratch_for
from polywer_metric.kernels import in_shares
from polywer_metric.matchers.costs import highest_cer, lowest_cosine
from polywer_metric.matchers.lexicon import Lexicon
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.phrases import no_alternatives

TABLE_BYTES = 2 * 2**30  # for all threads together
_ROUNDS = 12  # of guessing, before a row's remaining words are embedded all at once

Embed = Callable[[list[str]], np.ndarray]


@dataclass(frozen=True)
class _Kernel:
    align: Callable[..., int]
    bytes_per_cell: int


_PUBLISHED = _Kernel(published.align, published.BYTES_PER_CELL)


class Aligner:
    """Aligns the rows of one corpus."""

    def __init__(self, corpus: Corpus, word_errors: np.ndarray, options: Options, lexicon: Lexicon) -> None:
        self._corpus = corpus
        self._kernel = _robust_kernel(corpus, options, lexicon) if options.robust else _PUBLISHED
        meanings = Meanings(
            np.empty((0, 0), np.float32),
            np.full(len(corpus.vocabulary), -1, np.int32),
            np.zeros(len(corpus.alternatives.translated.pairs), np.bool_),
            np.zeros(len(corpus.predictions.ids), np.bool_),
            lowest_cosine(options.cosine_threshold),
            hopeful=False,
        )
        self._task = Task(
            corpus.references,
            corpus.predictions,
            corpus.alternatives,
            corpus.vocabulary.spellings,
            meanings,
            highest_cer(options.cer_threshold),
            np.ascontiguousarray(word_errors),
        )

    @property
    def vectors(self) -> np.ndarray:
        """Those of the words that had to be embedded."""
        return self._task.meanings.vectors

    def plain_edits(self, rows: np.ndarray) -> np.ndarray:
        """The alignment behind WER."""
        nothing = no_alternatives(len(self._task.word_errors), len(self._task.references.ids))
        return self._run(_PUBLISHED, self._task._replace(alternatives=nothing), rows)

    def best_edits(self, embed: Embed) -> np.ndarray:
        """The best alignment of every row.

        Rows are first aligned with no model, and then hopefully, with every meaning cost not yet known taken
        as 0. That is a lower bound. If it is no lower than the first alignment, the first stands. If it rests
        on no guess, it is the true best. Otherwise the words guessed at are embedded, and the row goes again.
        """
        first = self._run(self._kernel, self._task, np.flatnonzero(self._task.word_errors))
        errors, improved = self._errors(first), []
        rows = np.flatnonzero((errors > 0) & (np.diff(self._task.alternatives.translated.starts) > 0))
        for attempt in count(1):
            if not len(rows):
                break
            hopeful = self._task._replace(meanings=self._task.meanings._replace(hopeful=True))
            edits = self._run(self._kernel, hopeful, rows)
            edits = edits[(self._errors(edits) < errors)[edits[:, ROW]]]
            guesses = edits[edits[:, KIND] == GUESSED]
            rows = np.unique(guesses[:, ROW]).astype(np.int64)
            improved.append(edits[~np.isin(edits[:, ROW], rows)])
            if attempt < _ROUNDS:
                self._mark(guesses)
            else:
                self._mark_whole(rows)
            self._embed_marked(embed)
        if not improved:
            return first
        better = np.concatenate(improved)
        edits = np.concatenate([first[~np.isin(first[:, ROW], better[:, ROW])], better])
        return edits[np.argsort(edits[:, ROW], kind="stable")]

    def _run(self, kernel: _Kernel, task: Task, rows: np.ndarray) -> np.ndarray:
        heights, widths = task.references.lengths[rows] + 1, task.predictions.lengths[rows] + 1
        cells = heights * widths

        def align(share: slice) -> np.ndarray:
            edits = np.empty(((heights[share] + widths[share]).sum(), 7), np.int32)
            found = kernel.align(
                task, rows[share], cells[share].max(initial=0), scratch_for(self._corpus), edits
            )
            return edits[:found][::-1]

        most = max(TABLE_BYTES // int(kernel.bytes_per_cell * cells.max(initial=1)), 1)
        return np.ascontiguousarray(np.concatenate(in_shares(align, cells, worthwhile=500_000, most=most)))

    def _errors(self, edits: np.ndarray) -> np.ndarray:
        return np.bincount(edits[:, ROW], edits[:, COST], len(self._task.word_errors))

    def _phrase_rows(self) -> np.ndarray:
        starts = self._task.alternatives.translated.starts
        return np.repeat(np.arange(len(starts) - 1), np.diff(starts))

    def _mark(self, guesses: np.ndarray) -> None:
        task, rows = self._task, guesses[:, ROW]
        phrase_ends = task.references.starts[self._phrase_rows()] + task.alternatives.translated.pairs[:, 1]
        phrases = np.searchsorted(phrase_ends, task.references.starts[rows] + guesses[:, REF_END])
        task.meanings.embedded_phrases[phrases] = True
        for start, end in (task.predictions.starts[rows, None] + guesses[:, [HYP_START, HYP_END]]).tolist():
            # A step down uses no predicted word, yet owes its discount to the one before it.
            task.meanings.embedded_predictions[min(start, end - 1) : end] = True

    def _mark_whole(self, rows: np.ndarray) -> None:
        meanings, starts = self._task.meanings, self._task.predictions.starts
        meanings.embedded_phrases[np.isin(self._phrase_rows(), rows)] = True
        for row in rows:
            meanings.embedded_predictions[starts[row] : starts[row + 1]] = True

    def _embed_marked(self, embed: Embed) -> None:
        meanings, translated = self._task.meanings, self._task.alternatives.translated
        marked = [
            translated.ids[first:last] for first, last in translated.pairs[meanings.embedded_phrases, 2:]
        ]
        words = np.unique(
            np.concatenate([self._task.predictions.ids[meanings.embedded_predictions], *marked])
        )
        words = words[meanings.vector_of_word[words] < 0]
        if len(words):
            meanings.vector_of_word[words] = len(meanings.vectors) + np.arange(len(words))
            vectors = embed([self._corpus.vocabulary.words[word] for word in words.tolist()])
            vectors = np.concatenate([meanings.vectors.reshape(-1, vectors.shape[1]), vectors])
            self._task = self._task._replace(meanings=meanings._replace(vectors=vectors))


def _robust_kernel(corpus: Corpus, options: Options, lexicon: Lexicon) -> _Kernel:
    # Imported here so that `published` never loads the sound tables.
    from polywer_metric.alignment import robust
    from polywer_metric.alignment.offers import Matchers
    from polywer_metric.matchers.runs import forms_of

    forms, variants = forms_of(corpus.vocabulary, options), lexicon.variants(corpus.vocabulary)
    matchers = Matchers(forms, variants, highest_cer(options.spelling_threshold))
    return _Kernel(partial(robust.align, matchers), robust.BYTES_PER_CELL)
