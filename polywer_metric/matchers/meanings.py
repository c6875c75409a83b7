"""The cost of a word standing for a word of a translation, as far as embeddings are known."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import inner, lean_kernel
from polywer_metric.matchers.costs import WHOLE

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
    hopeful: bool  # whether a pair not yet compared is taken to be free, or wrong


@partial(lean_kernel, fastmath={"reassoc", "contract"})
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for index in range(len(first)):
        total += np.float64(first[index]) * second[index]
    return total


@inner
def meaning_cost(meanings: Meanings, meaning: int, word: int, embedded: bool) -> int:
    """One less the rounded cosine if that passes the threshold, else WHOLE; UNKNOWN for a hopeful guess."""
    if meaning == word:
        cosine = WHOLE
    elif embedded:
        vectors, vector_of_word = meanings.vectors, meanings.vector_of_word
        cosine = round(WHOLE * _dot(vectors[vector_of_word[meaning]], vectors[vector_of_word[word]]))
    else:
        return UNKNOWN if meanings.hopeful else WHOLE
    return WHOLE - cosine if cosine >= meanings.lowest_cosine else WHOLE
