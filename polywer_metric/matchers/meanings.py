"""The cost of a word standing for a word of a translation, as far as embeddings are known."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from polywer_metric.jit import Jitted
from polywer_metric.kernels import inner
from polywer_metric.matchers.costs import WHOLE, lowest_cosine
from polywer_metric.reference.corpus import Corpus

UNKNOWN = -1


class Meanings(NamedTuple):
    """Unit vectors for some words. A pair is compared only if its phrase and its position are marked.

    Marking positions, not words, keeps a row's result independent of the rows beside it.
    """

    vectors: np.ndarray
    vector_of_word: np.ndarray
    embedded_phrases: np.ndarray
    embedded_predictions: np.ndarray
    lowest_cosine: int
    optimistic: bool = False  # whether a pair not yet compared is taken to be free, or wrong

    @classmethod
    def unknown(cls, corpus: Corpus, threshold: float | None) -> Meanings:
        return cls(
            np.empty((0, 0), np.float32),
            np.full(len(corpus.vocabulary), -1, np.int32),
            np.zeros(len(corpus.annotations.translated.pairs), np.bool_),
            np.zeros(len(corpus.hypotheses.ids), np.bool_),
            lowest_cosine(threshold),
        )

    @property
    def in_use(self) -> bool:
        return self.lowest_cosine <= WHOLE


@partial(Jitted, fastmath={"reassoc", "contract"})
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for index in range(len(first)):
        total += np.float64(first[index]) * second[index]
    return total


@inner
def meaning_cost(meanings: Meanings, meaning: int, word: int, embedded: bool) -> int:
    """One less the rounded cosine if that passes the threshold, else WHOLE; UNKNOWN if still to learn."""
    if meaning == word:
        cosine = WHOLE
    elif embedded:
        vectors, vector_of_word = meanings.vectors, meanings.vector_of_word
        cosine = round(WHOLE * _dot(vectors[vector_of_word[meaning]], vectors[vector_of_word[word]]))
    else:
        return UNKNOWN if meanings.optimistic else WHOLE
    return WHOLE - cosine if cosine >= meanings.lowest_cosine else WHOLE
