"""Whether one system is better than another on the same rows."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field
from math import copysign, isinf
from typing import Any

import numpy as np

from polywer_metric.report import Report
from polywer_metric.results.moments import Interval, ceiling
from polywer_metric.results.rates import RATES, Rate, share
from polywer_metric.results.rows import Row, ScoredRows
from polywer_metric.segments import Segments
from polywer_metric.statistics.intervals import check_several, few_units, grouped_by
from polywer_metric.statistics.randomization import differences, paired_test


@dataclass(frozen=True)
class Comparison:
    """One rate of two systems, on the rows that both scored. `difference` is b - a."""

    a: float
    b: float
    difference: float
    interval: Interval
    p_value: float
    rows: int
    unpaired: int  # rows that only one of the two scored
    better: int  # rows where b did better than a
    worse: int
    confidence: float
    signature: str
    moved: list[tuple[Row, Row]] = field(repr=False)  # as a and as b has them, the largest change first
    figure: str = "polywer"

    def to_dict(self) -> dict[str, Any]:
        names = (
            "figure",
            "a",
            "b",
            "difference",
            "p_value",
            "confidence",
            "rows",
            "unpaired",
            "better",
            "worse",
        )
        return {name: getattr(self, name) for name in names} | self.interval._asdict()


class _System:
    """A report's scored rows, as columns."""

    def __init__(self, report: Report, rate: Rate) -> None:
        self.parts: tuple[ScoredRows, ...] = report._summary.kept_parts()
        self.rows = report.rows
        self.errors, self.words = (
            column[report._summary.column("rows") > 0]
            for column in map(report._summary.column, (rate.numerator, rate.denominator))
        )
        self.places = [(part, position) for part in self.parts for position in part.scored.tolist()]
        self.ids = [part.segments.id_of(position) for part, position in self.places]
        self.has_ids = all(self.ids) and len(set(self.ids)) == len(self.ids)
        self.indices = [part.segments.first_row + position for part, position in self.places]

    def labels(self, column: str) -> np.ndarray:
        of_part = {part: grouped_by(part.segments.labels, column) for part in self.parts}
        return np.array([of_part[part][position] for part, position in self.places], object)


def compare(
    report_a: Report,
    report_b: Report,
    *,
    by: str | None = None,
    confidence: float = 0.95,
    resamples: int = 10_000,
    seed: int = 0,
    moved: int = 10,
    figure: str = "polywer",
    group: tuple[str, str] | None = None,
) -> Comparison:
    """Compare two reports on the same references, paired by id if both have ids and otherwise by position.

    The p-value and the interval come from one paired randomisation test, over rows or over the groups of the
    column `by`. `figure` names the rate. `group`, a column and one of its values, keeps to those rows.
    """
    if not (isinstance(report_a, Report) and isinstance(report_b, Report)):
        raise ValueError("compare needs each row's result: give two Reports, from score or score_dataset.")
    signature = report_a._summary.signature.shared_with(report_b._summary.signature)
    report_a._summary.check_figures([figure])
    rate = RATES[figure]
    a, b = _System(report_a, rate), _System(report_b, rate)
    by_id = a.has_ids and b.has_ids
    if not by_id and report_a._summary.length != report_b._summary.length:
        lengths = f"{report_a._summary.length:,} and {report_b._summary.length:,}"
        raise ValueError(
            f"The systems have {lengths} rows, and no distinct ids to pair them by: add an id column."
        )
    in_a, in_b = _pair(a, b, by_id)

    unpaired = len(a.rows) + len(b.rows) - 2 * len(in_a)
    if group:
        wanted = a.labels(group[0])[in_a] == str(group[1])
        if not wanted.any():
            raise ValueError(
                f"No row has {group[1]!r} as its {group[0]!r}: see Report.groups for the values."
            )
        in_a, in_b = in_a[wanted], in_b[wanted]

    ours, theirs = (a.errors[in_a], a.words[in_a]), (b.errors[in_b], b.words[in_b])
    units = changes, _ = differences(ours, theirs)
    if by is not None:
        units = summed_by(a.labels(by)[in_a], by, *units)
    for note in few_units(np.count_nonzero(units[1]), by):
        warnings.warn(note, stacklevel=2)
    p_value, (low, high) = paired_test(*units, confidence, resamples, seed)
    rate_a, rate_b = (
        share(int(errors.sum()), rate.scale * int(words.sum())) for errors, words in (ours, theirs)
    )
    widest = ceiling(rate_a, rate_b)
    gains = changes if rate.higher_is_better else -changes
    return Comparison(
        a=rate_a,
        b=rate_b,
        difference=rate_b - rate_a,
        interval=Interval(_finite(low / rate.scale, widest), _finite(high / rate.scale, widest)),
        p_value=p_value,
        rows=len(in_a),
        unpaired=unpaired,
        better=int((gains > 0).sum()),
        worse=int((gains < 0).sum()),
        confidence=confidence,
        signature=str(signature),
        moved=_largest(a, b, in_a, in_b, changes, moved),
        figure=figure,
    )


def _finite(end: float, widest: float) -> float:
    """With under six units the test rejects nothing, and the interval spans all that rates can differ by."""
    return copysign(widest, end) if isinf(end) else end


def moved_most(report_a: Report, report_b: Report, n: int) -> list[tuple[Row, Row]]:
    """Of two reports whose rows are in one order."""
    a, b = (_System(report, RATES["polywer"]) for report in (report_a, report_b))
    _, in_a, in_b = np.intersect1d(a.indices, b.indices, return_indices=True)
    return _largest(a, b, in_a, in_b, b.errors[in_b] - a.errors[in_a], n)


def _largest(
    a: _System, b: _System, in_a: np.ndarray, in_b: np.ndarray, changes: np.ndarray, n: int
) -> list[tuple[Row, Row]]:
    largest = [pair for pair in np.argsort(-abs(changes), kind="stable")[:n] if changes[pair]]
    return [(a.rows[int(in_a[pair])], b.rows[int(in_b[pair])]) for pair in largest]


def summed_by(labels: np.ndarray, by: str, *columns: np.ndarray) -> Any:
    distinct, groups = np.unique(labels, return_inverse=True)
    check_several(len(distinct), by)
    return tuple(np.bincount(groups, column) for column in columns)


def _pair(a: _System, b: _System, by_id: bool) -> tuple[np.ndarray, np.ndarray]:
    in_b: dict[Any, int] = {key: row for row, key in enumerate(b.ids if by_id else b.indices)}
    pairs = [(row, in_b[key]) for row, key in enumerate(a.ids if by_id else a.indices) if key in in_b]
    if not pairs:
        raise ValueError("The systems have no scored row in common: check that their ids are the same.")
    for ours, theirs in pairs:
        (part, position), (other, other_position) = a.places[ours], b.places[theirs]
        written_alike = part.segments.references[position] == other.segments.references[other_position]
        if not written_alike and part.reference_words(position) != other.reference_words(other_position):
            raise ValueError(
                f"Row {a.indices[ours]} has a different reference in each system. Score both against the "
                "same references, in the same order or with an id column."
            )
        if part.segments.more_references_of(position) != other.segments.more_references_of(other_position):
            raise ValueError(
                f"Row {a.indices[ours]} has other further references in each system, which would favour one "
                "of them. Give both the same."
            )
        if _annotations(part.segments, position) != _annotations(other.segments, other_position):
            raise ValueError(
                f"Row {a.indices[ours]} has a different transliteration or translation in each system, which "
                "would favour one of them. Give both the same annotation columns, or neither."
            )
    return np.array(pairs)[:, 0], np.array(pairs)[:, 1]


def _annotations(segments: Segments, position: int) -> list[list[str]]:
    """An annotation that only repeats its reference is as good as none."""
    cells = segments.transliterations[position], segments.translations[position]
    return [[] if cell == segments.references[position] else cell.split() for cell in cells]
