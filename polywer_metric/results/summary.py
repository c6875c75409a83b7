"""Everything known of a scored corpus. Summaries of its parts add up to the summary of the whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np

from polywer_metric.configs.signature import Signature
from polywer_metric.messages import Fault, Message
from polywer_metric.reference.switching import commonest
from polywer_metric.results.analysis import Analysis, as_tables
from polywer_metric.results.counts import COLUMN
from polywer_metric.results.highlights import Highlights
from polywer_metric.results.rates import rate_named
from polywer_metric.results.rows import OpenRow, Row, Rows, ScoredRows
from polywer_metric.results.speakers import SpeakerScore
from polywer_metric.results.sums import Groups, Streamed, Sums
from polywer_metric.results.switches import switch_counts, switched_tokens
from polywer_metric.results.totals import Totals

STREAMED_FAULTS = 1_000

_PLAIN_WER = (
    "There are no transliterations or translations, so the published config gives plain WER. To credit "
    "other scripts without them, choose <config=robust>."
)
_SILENCES = Message(
    "no-words",
    "The references hold no words, so there are counts and no rates. If they are not silences, check that "
    "they are the right column.",
)


@dataclass(frozen=True, eq=False)
class Summary:
    """Holds either its rows, in `parts`, or only what is `streamed` from them."""

    signature: Signature
    faults: Sequence[Fault] = ()
    noted: Sequence[Message] = ()
    parts: tuple[ScoredRows, ...] = ()
    streamed: Streamed | None = None
    speakers: Sequence[SpeakerScore] = ()
    origins: Sequence[str] = ()  # the files and columns that were read
    facts: frozenset[str] = frozenset()

    @cached_property
    def main_script(self) -> str | None:
        """The commonest one, for the words that neither markup nor an option has settled."""
        if self.streamed:
            return commonest(self.streamed.script_words)
        needed = any(part.waits_for_main_script for part in self.parts)
        return commonest(sum((part.script_words for part in self.parts if needed), Counter()))

    @cached_property
    def _sums(self) -> Sums:
        if self.streamed:
            return self.streamed.under(self.main_script)
        return reduce(add, [Sums.of(part, self.main_script) for part in self.parts] or [Sums()])

    @property
    def totals(self) -> Totals:
        return self._sums.totals

    @cached_property
    def headline(self) -> Totals:
        """The totals but for what needs the main script or an interval, which most calls never ask for."""
        return self.totals if self.streamed else Totals._quick(part.alignments.counts for part in self.parts)

    @property
    def groups(self) -> Groups:
        return self._sums.groups

    @cached_property
    def highlights(self) -> Highlights:
        return (
            self.streamed.highlights
            if self.streamed
            else reduce(Highlights.including, self.parts, Highlights())
        )

    def worst(self, n: int | None = None) -> list[Row]:
        return [row.under(self.main_script) for row in self.highlights.worst[:n]]

    def rows(self) -> Rows:
        return Rows(self.kept_parts(), self.main_script)

    def table_of(self, part: ScoredRows, *, alignments: bool = False) -> dict[str, list[Any]]:
        """Some of these rows as a results file shows them."""
        table = part.table()
        if alignments:
            table["alignment"] = [[] for _ in range(len(part.segments))]
            for position in part.scored.tolist():
                steps = part.row(position).under(self.main_script).alignment
                table["alignment"][position] = [
                    {name: value for name, value in vars(step).items() if value is not None} for step in steps
                ]
        return table

    def check_figures(self, figures: Iterable[str]) -> None:
        for figure in figures:
            rate = rate_named(figure)
            if rate.needs and not self.headline._sum(rate.given_with):
                raise ValueError(Message("no-figure", f"There is no {figure} without {rate.needs}."))

    def column(self, name: str) -> np.ndarray:
        """One count of every row that came in."""
        if name in COLUMN:
            return np.concatenate([part.count(name) for part in self.kept_parts()])
        found = (part.alignments for part in self.kept_parts())
        return np.concatenate(
            [switch_counts(of, switched_tokens(of, self.main_script))[name] for of in found]
        )

    def analysis(self) -> dict[str, Any]:
        tallies = (
            Analysis(part).tallies(switched_tokens(part.alignments, self.main_script)) for part in self.parts
        )
        return as_tables(sum(tallies, self._sums.tallies), self.totals.errors)

    @property
    def notes(self) -> Sequence[Message]:
        """Those of its parts, and what only the whole can show."""
        count, notes = self.headline._sum, list(self.noted)
        if self.signature.config == "published" and "annotations" not in self.facts:
            could_matter = count("word_errors") and "switching" in self.facts
            notes.append(Message("no-annotations", _PLAIN_WER, quiet=not could_matter))
        return (*notes, *[_SILENCES] * (not count("words")))

    @property
    def length(self) -> int:
        """How many rows came in, valid or not."""
        if self.streamed:
            return self.totals._sum("rows") + self.totals._sum("skipped")
        return sum(len(part.segments) for part in self.parts)

    def including(self, part: ScoredRows) -> Summary:
        later = Summary(
            replace(self.signature, commit=part.commit),
            part.faults,
            part.notes,
            speakers=part.speakers,
            facts=part.facts,
        )
        if self.streamed:
            return self._merged(later, (), self.streamed.including(part))
        return self._merged(later, (*self.parts, part), None)

    def __add__(self, other: Summary) -> Summary:
        """The other's rows are numbered on from these."""
        if self._grouped_by() != other._grouped_by():
            raise ValueError(
                "These reports are broken down by different columns: score both with the same by=."
            )
        later = other._starting_at(self.length)
        if self.streamed or later.streamed:
            return self._merged(later, (), self._as_streamed() + later._as_streamed())
        return self._merged(later, self.parts + later.parts, None)

    def noting(self, notes: Iterable[Message]) -> Summary:
        by_subject: dict[str, Message] = {}
        for note in (*self.noted, *notes):
            earlier = by_subject.get(note.subject)
            by_subject[note.subject] = earlier.merged(note) if earlier else note
        return replace(self, noted=tuple(by_subject.values()))

    def kept_parts(self) -> tuple[ScoredRows, ...]:
        if self.streamed:
            raise ValueError(
                "A streamed report does not keep its rows. Write them to a file as they pass, with "
                'score_dataset(..., rows_to="rows.csv"), or score a Dataset.'
            )
        return self.parts

    def _grouped_by(self) -> set[str]:
        return set(self.parts[0].segments.labels if self.parts else self.groups)

    def _as_streamed(self) -> Streamed:
        return self.streamed or reduce(Streamed.including, self.parts, Streamed())

    def _merged(self, later: Summary, parts: tuple[ScoredRows, ...], streamed: Streamed | None) -> Summary:
        faults = (*self.faults, *later.faults)[: STREAMED_FAULTS if streamed else None]
        signature = self.signature.shared_with(later.signature)
        speakers = (*self.speakers, *later.speakers)
        origins = tuple(dict.fromkeys((*self.origins, *later.origins)))
        return Summary(
            signature, faults, self.noted, parts, streamed, speakers, origins, self.facts | later.facts
        ).noting(later.noted)

    def _starting_at(self, first: int) -> Summary:
        def moved(faults: Sequence[Fault]) -> list[Fault]:
            return [replace(fault, row=first + fault.row) for fault in faults]

        parts = tuple(
            replace(
                part,
                segments=replace(part.segments, first_row=first + part.segments.first_row),
                faults=moved(part.faults),
            )
            for part in self.parts
        )
        streamed = self.streamed
        if streamed:
            worst = [
                OpenRow(replace(row, index=first + row.index), of) for row, of in streamed.highlights.worst
            ]
            streamed = replace(streamed, highlights=replace(streamed.highlights, worst=worst))
        return replace(self, faults=moved(self.faults), parts=parts, streamed=streamed)
