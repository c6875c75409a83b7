"""Whether one system is better than another on the same rows."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.report import Report
from polywer_metric.results.rows import Row, ScoredRows
from polywer_metric.segments import Segments
from polywer_metric.statistics import bootstrap
from polywer_metric.statistics.bootstrap import Interval
from polywer_metric.statistics.intervals import grouped_by, several_groups


@dataclass(frozen=True)
class Comparison:
    """PolyWER of two systems on the rows that both scored. A negative `difference`, b - a, favours b."""

    a: float
    b: float
    difference: float
    interval: Interval
    p_value: float
    rows: int
    unpaired: int  # rows that only one of the two scored
    better: int  # rows where b has fewer errors than a
    worse: int
    confidence: float
    signature: str
    moved: list[tuple[Row, Row]] = field(repr=False)  # as a and as b has them, the largest change first

    def to_dict(self) -> dict[str, Any]:
        names = ("a", "b", "difference", "p_value", "confidence", "rows", "unpaired", "better", "worse")
        return {name: getattr(self, name) for name in names} | self.interval._asdict()


class _System:
    """A report's scored rows, as columns."""

    def __init__(self, report: Report) -> None:
        self.parts: tuple[ScoredRows, ...] = report._summary.kept_parts()
        self.rows = report.rows
        self.errors = np.concatenate([part.count("errors")[part.scored] for part in self.parts])
        self.words = np.concatenate([part.count("words")[part.scored] for part in self.parts])
        self.places = [(part, position) for part in self.parts for position in part.scored.tolist()]
        self.ids = [part.segments.id_of(position) for part, position in self.places]
        self.has_ids = all(self.ids) and len(set(self.ids)) == len(self.ids)
        self.indices = [part.segments.first_row + position for part, position in self.places]


def compare(
    report_a: Report,
    report_b: Report,
    *,
    by: str | None = None,
    confidence: float = 0.95,
    resamples: int = 10_000,
    seed: int = 0,
    moved: int = 10,
) -> Comparison:
    """Compare two reports on the same references, paired by id if both have ids and otherwise by position.

    The interval is a paired bootstrap and the p-value a paired randomisation test, over rows or over the
    groups of the column `by`.
    """
    if not (isinstance(report_a, Report) and isinstance(report_b, Report)):
        raise ValueError("compare needs each row's result: give two Reports, from score or score_dataset.")
    signature = report_a._summary.signature.shared_with(report_b._summary.signature)
    a, b = _System(report_a), _System(report_b)
    by_id = a.has_ids and b.has_ids
    if not by_id and report_a._summary.length != report_b._summary.length:
        lengths = f"{report_a._summary.length:,} and {report_b._summary.length:,}"
        raise ValueError(
            f"The systems have {lengths} rows, and no distinct ids to pair them by: add an id column."
        )
    in_a, in_b = _pair(a, b, by_id)

    changes, words = b.errors[in_b] - a.errors[in_a], a.words[in_a]
    outcomes = Counter(zip(changes.tolist(), words.tolist(), strict=True))
    if by is not None:
        outcomes = several_groups(_by_group([a.places[row] for row in in_a], by, changes, words), by)
    total = WHOLE * max(int(words.sum()), 1)
    largest = [pair for pair in np.argsort(-abs(changes), kind="stable")[:moved] if changes[pair]]
    return Comparison(
        a=int(a.errors[in_a].sum()) / total,
        b=int(b.errors[in_b].sum()) / total,
        difference=int(changes.sum()) / total,
        interval=bootstrap.interval(outcomes, confidence, resamples, seed),
        p_value=bootstrap.p_value(outcomes, resamples, seed),
        rows=len(in_a),
        unpaired=len(a.rows) + len(b.rows) - 2 * len(in_a),
        better=int((changes < 0).sum()),
        worse=int((changes > 0).sum()),
        confidence=confidence,
        signature=str(signature),
        moved=[(a.rows[in_a[pair]], b.rows[in_b[pair]]) for pair in largest],
    )


def _pair(a: _System, b: _System, by_id: bool) -> tuple[list[int], list[int]]:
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
    return [ours for ours, _ in pairs], [theirs for _, theirs in pairs]


def _annotations(segments: Segments, position: int) -> list[list[str]]:
    """An annotation that only repeats its reference is as good as none."""
    cells = segments.transliterations[position], segments.translations[position]
    return [[] if cell == segments.references[position] else cell.split() for cell in cells]


def _by_group(
    places: list[tuple[ScoredRows, int]], by: str, changes: np.ndarray, words: np.ndarray
) -> bootstrap.Outcomes:
    labels = {part: grouped_by(part.segments.labels, by) for part in {part for part, _ in places}}
    sums: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for (part, position), change, count in zip(places, changes.tolist(), words.tolist(), strict=True):
        group = sums[labels[part][position]]
        group[:] = group[0] + change, group[1] + count
    return Counter((change, count) for change, count in sums.values())
