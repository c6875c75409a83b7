"""Everything known of a scored corpus. Summaries of its parts add up to the summary of the whole."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from polywer_metric.configs.signature import Signature
from polywer_metric.messages import Fault, Message
from polywer_metric.results.highlights import Highlights
from polywer_metric.results.rows import ScoredRows
from polywer_metric.results.speakers import SpeakerScore
from polywer_metric.results.totals import Totals

STREAMED_FAULTS = 1_000

Groups = Mapping[str, Mapping[str, Totals]]


@dataclass(frozen=True, eq=False)
class Summary:
    """Holds either its rows, in `parts`, or only their highlights, in `streamed`."""

    signature: Signature
    totals: Totals = field(default_factory=Totals)
    groups: Groups = field(default_factory=dict)
    faults: Sequence[Fault] = ()
    notes: Sequence[Message] = ()
    parts: tuple[ScoredRows, ...] = ()
    streamed: Highlights | None = None
    speakers: Sequence[SpeakerScore] = ()

    @cached_property
    def highlights(self) -> Highlights:
        return self.streamed or reduce(Highlights.including, self.parts, Highlights())

    @property
    def length(self) -> int:
        """How many rows came in, valid or not."""
        return self.totals._sum("rows") + self.totals._skipped

    def including(self, part: ScoredRows) -> Summary:
        counts = part.alignments.counts
        groups = {
            column: {label: Totals._of(counts[positions]) for label, positions in _positions(labels).items()}
            for column, labels in part.segments.labels.items()
        }
        signature = replace(self.signature, commit=part.commit)
        later = Summary(
            signature, Totals._of(counts), groups, part.faults, part.notes, speakers=part.speakers
        )
        if self.streamed:
            return self._merged(later, (), self.streamed.including(part))
        return self._merged(later, (*self.parts, part), None)

    def __add__(self, other: Summary) -> Summary:
        """The other's rows are numbered on from these."""
        if self.groups.keys() != other.groups.keys():
            raise ValueError(
                "These reports are broken down by different columns: score both with the same by=."
            )
        later = other._starting_at(self.length)
        if self.streamed or later.streamed:
            return self._merged(later, (), self.highlights + later.highlights)
        return self._merged(later, self.parts + later.parts, None)

    def noting(self, notes: Iterable[Message]) -> Summary:
        by_subject: dict[str, Message] = {}
        for note in (*self.notes, *notes):
            earlier = by_subject.get(note.subject)
            by_subject[note.subject] = earlier.merged(note) if earlier else note
        return replace(self, notes=tuple(by_subject.values()))

    def kept_parts(self) -> tuple[ScoredRows, ...]:
        if self.streamed:
            raise ValueError(
                "A streamed report does not keep its rows. Write them to a file as they pass, with "
                'score_dataset(..., rows_to="rows.csv"), or score a Dataset.'
            )
        return self.parts

    def _merged(self, later: Summary, parts: tuple[ScoredRows, ...], streamed: Highlights | None) -> Summary:
        groups = {column: dict(totals) for column, totals in self.groups.items()}
        for column, by_label in later.groups.items():
            merged = groups.setdefault(column, {})
            merged |= {
                label: merged[label] + new if label in merged else new for label, new in by_label.items()
            }
        faults = (*self.faults, *later.faults)[: STREAMED_FAULTS if streamed else None]
        signature, totals = self.signature.shared_with(later.signature), self.totals + later.totals
        speakers = (*self.speakers, *later.speakers)
        return Summary(signature, totals, groups, faults, self.notes, parts, streamed, speakers).noting(
            later.notes
        )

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
        streamed = self.streamed and replace(
            self.streamed, worst=[replace(row, index=first + row.index) for row in self.streamed.worst]
        )
        return replace(self, faults=moved(self.faults), parts=parts, streamed=streamed)


def _positions(labels: Sequence[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, label in enumerate(labels):
        positions[label].append(position)
    return positions
