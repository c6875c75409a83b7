"""Embedding only the words on which a best alignment depends.

Rows are first aligned with no model, and then with every meaning cost not yet known taken as 0. That is a
lower bound. If it is no lower than the first alignment, the first stands. If it rests on no unknown cost, it
is the true best. Otherwise the words that it rests on are embedded, and the row goes again.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

import numpy as np

from polywer_metric.alignment.edits import HYP_END, HYP_START, KIND, LOWER_BOUND, REF_END, ROW, Alignment
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.matchers.protocol import ranges
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Paths

_ROUNDS = 12  # before a row's remaining words are embedded all at once

Align = Callable[[np.ndarray, Meanings], Alignment]
Embed = Callable[[list[str]], np.ndarray]


def refined(
    corpus: Corpus, rows: np.ndarray, align: Align, meanings: Meanings, embed: Embed
) -> tuple[Alignment, Meanings]:
    """The best alignment of `rows`, and what had to be learnt of the words' meanings."""
    best, size = align(rows, meanings), corpus.given.shape[1]
    translated = corpus.annotations.translated
    if not (len(translated.pairs) and meanings.in_use):
        return best, meanings
    errors = best.errors(size)
    unsettled = (errors > 0) & (np.diff(translated.starts) > 0)
    for attempt in count(1):
        if not unsettled.any():
            break
        bound = align(np.flatnonzero(unsettled), meanings._replace(optimistic=True))
        lower = unsettled & (bound.errors(size) < errors)
        unknown = bound.edits[(bound.edits[:, KIND] == LOWER_BOUND) & lower[bound.edits[:, ROW]]]
        unsettled = np.bincount(unknown[:, ROW], minlength=size) > 0
        settled = lower & ~unsettled
        best = Alignment.of([best.where(~settled), bound.where(settled)])
        if attempt < _ROUNDS:
            _mark(corpus, bound, unknown, meanings)
        else:
            meanings.embedded_phrases[np.repeat(unsettled, np.diff(translated.starts))] = True
            meanings.embedded_predictions[np.repeat(unsettled, corpus.hypotheses.lengths)] = True
        meanings = _embed_marked(corpus, meanings, embed)
    return best, meanings


def _mark(corpus: Corpus, alignment: Alignment, edits: np.ndarray, meanings: Meanings) -> None:
    paths, rows = Paths.through(corpus.lattice, alignment.taken), edits[:, ROW]
    last_tokens = paths.tokens[paths.starts[rows] + edits[:, REF_END] - 1]
    ends = corpus.tokens_of(corpus.annotations.translated)[:, 1]
    meanings.embedded_phrases[np.searchsorted(ends, last_tokens, "right")] = True
    starts, ends = (corpus.hypotheses.starts[rows] + edits[:, column] for column in (HYP_START, HYP_END))
    # As published, a step down uses no predicted word, yet owes its discount to the one before it.
    meanings.embedded_predictions[ranges(np.minimum(starts, ends - 1), ends)[1]] = True


def _embed_marked(corpus: Corpus, meanings: Meanings, embed: Embed) -> Meanings:
    translated = corpus.annotations.translated
    annotated = translated.ids[ranges(*translated.pairs[meanings.embedded_phrases, 2:].T)[1]]
    words = np.union1d(corpus.hypotheses.ids[meanings.embedded_predictions], annotated)
    words = words[meanings.vector_of_word[words] < 0]
    if not len(words):
        return meanings
    meanings.vector_of_word[words] = len(meanings.vectors) + np.arange(len(words))
    vectors = embed([corpus.vocabulary.words[word] for word in words.tolist()])
    return meanings._replace(
        vectors=np.concatenate([meanings.vectors.reshape(-1, vectors.shape[1]), vectors])
    )
