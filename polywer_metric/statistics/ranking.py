"""One column of a table: some systems' rates on the same rows, and which differ by more than chance."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from math import isnan, nan

import numpy as np

from polywer_metric.results.moments import Interval, moments_over
from polywer_metric.results.rates import Rate, share
from polywer_metric.statistics.randomization import differences, holm, paired_test

_RESAMPLES = 10_000
_RESAMPLES_A_PAIR = 50  # with fewer, no p-value could be small enough once it is adjusted

Units = tuple[np.ndarray, np.ndarray]  # each row's or group's errors, and its words


@dataclass(frozen=True)
class Cell:
    """One system's rate. The comparator is the baseline if there is one, and else the best."""

    value: float
    interval: Interval
    best: bool
    p_value: float  # against the comparator, with Holm's adjustment; NaN for the comparator itself
    verdict: str  # "better", "worse", "not significant", or "" for the comparator


def ranked(
    systems: Mapping[str, Units], rate: Rate, baseline: str | None, confidence: float, seed: int
) -> dict[str, Cell]:
    values = {name: share(int(e.sum()), rate.scale * int(w.sum())) for name, (e, w) in systems.items()}
    losses = {name: -value if rate.higher_is_better else value for name, value in values.items()}
    rated = [name for name in systems if not isnan(values[name])]
    best = min(rated, key=losses.__getitem__, default=None)
    comparator = best if baseline is None else baseline
    # The best was picked by its result, so any pair could have been tested, and all count in the adjustment.
    pairs = [pair for pair in combinations(rated, 2) if baseline is None or baseline in pair]

    def tested(a: str, b: str) -> float:
        changes, _ = differences(systems[a], systems[b])
        resamples = max(_RESAMPLES, _RESAMPLES_A_PAIR * len(pairs) * (comparator in (a, b)))
        return paired_test(changes, np.ones(len(changes)), confidence, resamples, seed).p_value

    adjusted = holm(np.array([tested(*pair) for pair in pairs])).tolist()
    p_values = {
        pair[pair[0] == comparator]: p for pair, p in zip(pairs, adjusted, strict=True) if comparator in pair
    }

    def verdict(name: str) -> str:
        if comparator is None or name not in p_values:
            return ""
        if p_values[name] > round(1 - confidence, 9):
            return "not significant"
        return "better" if losses[name] < losses[comparator] else "worse"

    return {
        name: Cell(
            values[name],
            rate.interval(moments_over(*units), confidence),
            best is not None and values[name] == values[best],
            p_values.get(name, nan),
            verdict(name),
        )
        for name, units in systems.items()
    }
