"""What a corpus adds up to under one choice of main script, and under every choice while that is open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from polywer_metric.reference.switching import system_of
from polywer_metric.results.analysis import Analysis, Tallies
from polywer_metric.results.highlights import Highlights
from polywer_metric.results.rows import ScoredRows
from polywer_metric.results.switches import switched_tokens
from polywer_metric.results.totals import Totals

Groups = Mapping[str, Mapping[str, Totals]]


@dataclass(frozen=True)
class Sums:
    totals: Totals = field(default_factory=Totals)
    groups: Groups = field(default_factory=dict)
    tallies: Tallies = field(default_factory=Counter)

    @classmethod
    def of(cls, part: ScoredRows, main_script: str | None, analysis: Analysis | None = None) -> Sums:
        switched = switched_tokens(part.alignments, main_script)
        columns = part.columns(switched)
        groups = {name: _by_label(columns, labels) for name, labels in part.segments.labels.items()}
        return cls(Totals._of(columns)[0], groups, analysis.tallies(switched) if analysis else Counter())

    def __add__(self, other: Sums) -> Sums:
        groups = {column: dict(totals) for column, totals in self.groups.items()}
        for column, by_label in other.groups.items():
            merged = groups.setdefault(column, {})
            merged |= {
                label: merged[label] + new if label in merged else new for label, new in by_label.items()
            }
        return Sums(self.totals + other.totals, groups, self.tallies + other.tallies)


def _by_label(columns: Mapping[str, np.ndarray], labels: Sequence[str]) -> dict[str, Totals]:
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)
    return dict(zip(numbers, Totals._of(columns, groups), strict=True))


@dataclass(frozen=True)
class Streamed:
    """All that is kept of rows that were thrown away. Its size does not grow with their number."""

    highlights: Highlights = field(default_factory=Highlights)
    script_words: Counter[str] = field(default_factory=Counter)
    # Under None are the sums for a main script that these rows do not have, which a later shard may.
    by_main_script: Mapping[str | None, Sums] = field(default_factory=lambda: {None: Sums()})

    def including(self, part: ScoredRows) -> Streamed:
        analysis = Analysis(part)
        scripts = set(map(system_of, part.scripts_in(-1))) - {""} if part.waits_for_main_script else ()
        sums = {script: Sums.of(part, script, analysis) for script in (None, *scripts)}
        return self._with(Streamed(self.highlights.including(part), part.script_words, sums))

    def under(self, main_script: str | None) -> Sums:
        return self.by_main_script.get(main_script, self.by_main_script[None])

    def __add__(self, other: Streamed) -> Streamed:
        return self._with(replace(other, highlights=self.highlights + other.highlights))

    def _with(self, other: Streamed) -> Streamed:
        """The sums of both, and the other's highlights."""
        scripts = self.by_main_script.keys() | other.by_main_script.keys()
        return Streamed(
            other.highlights,
            self.script_words + other.script_words,
            {script: self.under(script) + other.under(script) for script in scripts},
        )
