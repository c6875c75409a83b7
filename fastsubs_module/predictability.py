"""How well a model finds each word of a text from its neighbours on both sides."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastsubs_module.model import FastSubs
from fastsubs_module.results import Substitute

_POSITIONS_AT_ONCE = 1 << 17
_LOG10_OF_TINIEST = -307  # the smallest float, so that the perplexity stays finite


def measure(
    lm: FastSubs, sentences: list[list[str]], n: int, threads: int | None, return_substitutes: bool
) -> dict[str, Any]:
    """All but `oov_rate` and `words` cover known words only, and are NaN if there are none."""
    words = known = first = within_n = 0
    reciprocal_ranks = log10_probability = 0.0
    substitutes: list[list[list[Substitute]]] = []
    for part in _parts(sentences):
        # Ranks are exact whatever the length of the lists, so they are kept short unless they are wanted.
        batch = lm.batch(part, n=n if return_substitutes else 1, threads=threads)
        ranks = batch.actual_ranks[~batch.unknown]
        probabilities = np.maximum(batch.actual_probabilities[~batch.unknown], 10.0**_LOG10_OF_TINIEST)
        words, known = words + len(batch), known + len(ranks)
        first, within_n = first + int((ranks == 1).sum()), within_n + int((ranks <= n).sum())
        reciprocal_ranks += float((1 / ranks).sum())
        log10_probability += float(np.log10(probabilities).sum())
        if return_substitutes:
            rows = iter(batch)
            substitutes += [[next(rows) for _ in sentence] for sentence in part]
    share = 1 / known if known else math.nan
    result: dict[str, Any] = {
        "top_1_accuracy": first / known if known else math.nan,
        "top_n_accuracy": within_n / known if known else math.nan,
        "mean_reciprocal_rank": reciprocal_ranks * share,
        "pseudo_perplexity": 10 ** (-log10_probability * share),
        "oov_rate": (words - known) / words if words else math.nan,
        "words": words,
    }
    return result | ({"substitutes": substitutes} if return_substitutes else {})


def _parts(sentences: list[list[str]]) -> Iterator[list[list[str]]]:
    start = size = 0
    for stop, sentence in enumerate(sentences, 1):
        size += len(sentence)
        if size >= _POSITIONS_AT_ONCE or stop == len(sentences):
            yield sentences[start:stop]
            start, size = stop, 0
