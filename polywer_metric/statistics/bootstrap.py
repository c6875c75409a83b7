"""Seeded resampling of units, which are rows or groups.

A rate depends only on how many units of each outcome (errors and words) are drawn. Drawing those numbers
directly is the ordinary bootstrap, needs no rows kept, and does not depend on their order or sharding.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polywer_metric.matchers.costs import WHOLE

MAX_RESAMPLES = 1_000_000
_DRAWS_AT_ONCE = 1_000_000

Outcomes = Counter[tuple[int, int]]


class Interval(NamedTuple):
    low: float
    high: float


def interval(outcomes: Outcomes, confidence: float, resamples: int, seed: int) -> Interval:
    """The percentile interval of the sum of errors over the sum of words."""
    if not 0 < confidence < 1:
        raise ValueError(f"confidence is {confidence!r}: give a fraction, such as 0.95.")
    values, counts = _as_arrays(outcomes)
    random, units = np.random.default_rng(seed), counts.sum()
    draws = (random.multinomial(units, counts / units, size) for size in _portions(resamples, len(counts)))
    errors, words = np.concatenate([drawn @ values for drawn in draws]).T
    low, high = np.quantile(
        errors / (WHOLE * np.maximum(words, 1)), [(1 - confidence) / 2, (1 + confidence) / 2]
    )
    return Interval(float(low), float(high))


def p_value(differences: Outcomes, resamples: int, seed: int) -> float:
    """Two-sided paired randomisation: how often swapping the systems on random units gives as large a gap."""
    values, counts = _as_arrays(differences)
    random, observed = np.random.default_rng(seed), abs(counts @ values[:, 0])
    kept = (random.binomial(counts, 0.5, (size, len(counts))) for size in _portions(resamples, len(counts)))
    as_large = sum(
        int((abs((2 * unswapped - counts) @ values[:, 0]) >= observed).sum()) for unswapped in kept
    )
    return (as_large + 1) / (resamples + 1)


def _as_arrays(outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    values, counts = zip(*sorted(outcomes.items()), strict=True)
    return np.array(values, np.int64), np.array(counts, np.int64)


def _portions(resamples: int, outcomes: int) -> Iterator[int]:
    if not isinstance(resamples, int) or not 1 <= resamples <= MAX_RESAMPLES:
        raise ValueError(f"resamples is {resamples!r}: give a whole number from 1 to {MAX_RESAMPLES:,}.")
    size = max(_DRAWS_AT_ONCE // outcomes, 1)
    return (min(size, resamples - done) for done in range(0, resamples, size))
