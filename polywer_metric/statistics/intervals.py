"""The interval of a corpus's rate, from its rows or its groups."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from polywer_metric.results.summary import Summary
from polywer_metric.statistics import bootstrap

Group = TypeVar("Group")


def interval_of(
    summary: Summary, confidence: float = 0.95, by: str | None = None, resamples: int = 1_000, seed: int = 0
) -> bootstrap.Interval:
    if by is None:
        return bootstrap.interval(summary.highlights.outcomes, confidence, resamples, seed)
    scored = (totals for totals in grouped_by(summary.groups, by).values() if totals._sum("rows"))
    outcomes = Counter((totals._sum("errors"), totals.words) for totals in scored)
    return bootstrap.interval(several_groups(outcomes, by), confidence, resamples, seed)


def grouped_by(columns: Mapping[str, Group], by: str) -> Group:
    for name, group in sorted(columns.items(), key=lambda column: column[0] != by):
        if name.casefold() == by.casefold():
            return group
    raise ValueError(f"The report is not broken down by {by!r}: score with score_dataset(..., by={by!r}).")


def several_groups(outcomes: bootstrap.Outcomes, by: str) -> bootstrap.Outcomes:
    if outcomes.total() < 2:
        raise ValueError(f"All rows have the same {by!r}, so there is nothing to resample: resample by row.")
    return outcomes
