"""Each pair of speakers is scored as a row, and a recording's rows are then joined into one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.messages import Fault, Message, Problem
from polywer_metric.reference.corpus import Corpus
from polywer_metric.results.counts import COLUMN
from polywer_metric.results.rows import ScoredRows
from polywer_metric.results.speakers import SpeakerScore
from polywer_metric.segments import Segments
from polywer_metric.speakers.attribution import reattributed
from polywer_metric.speakers.forgivable import forgivable
from polywer_metric.speakers.merging import joined_alignments, joined_segments, summed_counts
from polywer_metric.speakers.pairing import Meeting, Search
from polywer_metric.turns import Turn, Turns, joined_text

MAX_SPEAKERS = 1_000
_TEXT_AT_ONCE = 4_000_000  # characters

_NO_TURNS = Problem(
    "no-segments",
    "is not the text of any segments, which <speakers=True> needs",
    "Give subtitles or timed files as <ref=> and <hyp=>. In Python, give them to read_paired, or give each "
    "text as a list of dicts with a speaker and a text.",
)
_PART = Problem(
    "part-of-recording",
    "is one segment of a recording, and <speakers=True> needs the whole",
    "Pass speakers=True to read_paired too.",
)
_TOO_MANY = Problem(
    "too-many-speakers",
    f"has over {MAX_SPEAKERS:,} speakers, which is the limit",
    "Check that the labels name speakers, and not utterances.",
)
_ONE_TRANSCRIPT = "<speakers=True> takes one transcript: annotations and more references name no speakers."
_UNNAMED = "No speaker is named in the {side}, first of {first}. All its words count as one speaker's."
_TWO_PAIRINGS = (
    "WER is least under another pairing of speakers than PolyWER, first in {first}. Each rate is under "
    "its own. The speakers' figures are under PolyWER's."
)
_NO_ATTRIBUTION = (
    "The recording is too long to score whole, first {first}, so its attribution errors are not counted."
)


@dataclass(frozen=True)
class SpeakerScorer:
    read: Callable[[Segments], Corpus]
    score_rows: Callable[[Segments], ScoredRows]  # gives the faults, and does not raise for them

    def score(self, segments: Segments) -> ScoredRows:
        if segments.more_references or any(segments.transliterations) or any(segments.translations):
            raise ValueError(Message("one-transcript", _ONE_TRANSCRIPT))
        if not len(segments):
            return self.score_rows(segments)
        meetings, faults = _meetings(segments)
        firsts = np.cumsum([0, *map(len, meetings)])
        searches = list(self._searches(segments, meetings, firsts))
        plain = self.score_rows(_paired(segments, meetings, [search.plain for search in searches]))
        errors = np.split(plain.count("errors"), firsts[1:-1])
        unlabelled = self.score_rows(Segments.of(segments.predictions, segments.references))
        pairings = [
            search.best(errors[row], partial(self._forgivable, unlabelled, row, segments, meetings[row]))
            for row, search in enumerate(searches)
        ]
        moved = [row for row, search in enumerate(searches) if (search.plain != pairings[row]).any()]
        best = self.score_rows(_paired(segments, meetings, pairings)) if moved else plain

        for fault in (*plain.faults, *best.faults):
            fault = replace(fault, row=int(firsts.searchsorted(fault.row, "right")) - 1)
            faults += [fault] * (fault not in faults)
        counts = summed_counts(plain, best, firsts)
        unattributed = self._unattributed(unlabelled, meetings, pairings)
        counts[:, COLUMN["attribution_errors"]] = np.nan_to_num(
            counts[:, COLUMN["errors"]] - unattributed
        ).clip(0)
        counts[[fault.row for fault in faults]] = 0
        valid = counts[:, COLUMN["rows"]] > 0
        counts[:, COLUMN["skipped"]] = ~valid

        whole = joined_segments(segments, meetings, pairings)
        differ = np.add.reduceat(best.count("word_errors") - plain.count("word_errors"), firsts[:-1]) > 0
        return replace(
            best,
            segments=whole,
            alignments=joined_alignments(plain, best, firsts, counts),
            faults=[whole.locate(fault) for fault in sorted(faults, key=lambda fault: fault.row)],
            notes=[
                *best.notes,
                *_notes(whole, meetings, differ, np.isnan(unattributed) & valid),
            ],
            speakers=list(_speaker_scores(whole, meetings, pairings, best, valid)),
        )

    def _searches(
        self, segments: Segments, meetings: Sequence[Meeting], firsts: np.ndarray
    ) -> Iterator[Search]:
        corpus = self.read(_paired(segments, meetings, [np.arange(len(meeting)) for meeting in meetings]))
        said, heard = (
            [words.ids[start:end].tolist() for start, end in pairwise(words.starts.tolist())]
            for words in (corpus.references, corpus.hypotheses)
        )
        for meeting, (first, end) in zip(meetings, pairwise(firsts), strict=True):
            yield Search(
                meeting, said[first:end], heard[first:end], corpus.lattice.forked[first:end], self._measure
            )

    def _forgivable(
        self, unlabelled: ScoredRows, row: int, segments: Segments, meeting: Meeting
    ) -> np.ndarray | None:
        if not (segments.turns and unlabelled.count("rows")[row]):
            return None
        turns, place = segments.turns[row].reference, {each.name: at for at, each in enumerate(meeting.said)}
        lengths = self.read(_as_rows([(turn.text, "") for turn in turns])).references.lengths
        return forgivable(unlabelled.alignments, row, [place[turn.speaker or ""] for turn in turns], lengths)

    def _measure(self, texts: Sequence[tuple[str, str]]) -> np.ndarray:
        """A pair that cannot be aligned counts as wholly wrong."""
        found = self._errors(texts)
        for row in np.flatnonzero(np.isnan(found[:, 0])).tolist():
            found[row] = np.array([WHOLE, 1]) * max(map(len, texts[row]))
        return found

    def _errors(self, texts: Sequence[tuple[str, str]]) -> np.ndarray:
        """PolyWER's and WER's for each pair, or NaN where it has a fault."""
        places = {pair: place for place, pair in enumerate(dict.fromkeys(texts))}
        distinct = list(places)
        batch_of = np.cumsum([len(said) + len(heard) for said, heard in distinct]) // _TEXT_AT_ONCE
        found = np.empty((len(distinct), 2))
        for start, end in pairwise([0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(distinct)]):
            part = self.score_rows(_as_rows(distinct[start:end]))
            found[start:end] = np.column_stack([part.count("errors"), part.count("word_errors")])
            found[start:end][part.count("rows") == 0] = np.nan
        return found[[places[pair] for pair in texts]]

    def _unattributed(
        self, unlabelled: ScoredRows, meetings: Sequence[Meeting], pairings: Sequence[np.ndarray]
    ) -> np.ndarray:
        """The fewest errors found for each recording when the predicted labels are set aside."""
        by_time = [reattributed(*each) for each in zip(meetings, pairings, strict=True)]
        whole = np.where(unlabelled.count("rows"), unlabelled.count("errors"), np.nan)
        texts = [pair for pairs in by_time for pair in pairs]
        errors = self._errors(texts)[:, 0] if texts else np.empty(0)
        parts = np.split(errors, np.cumsum(list(map(len, by_time)))[:-1])
        return np.fmin(whole, [part.sum() if len(part) else np.nan for part in parts])


def _meetings(segments: Segments) -> tuple[list[Meeting], list[Fault]]:
    meetings, faults = [], list(segments.faults)
    for row, turns in enumerate(segments.turns or [Turns()] * len(segments)):
        sides = {
            "reference": (turns.reference, segments.references[row]),
            "prediction": (turns.prediction, segments.predictions[row]),
        }
        found = [_PART.at(row, "reference")] * (turns.recording not in (None, segments.id_of(row)))
        for role, (side, text) in sides.items():
            if joined_text(side) != text and (side or not (turns.reference or turns.prediction)):
                found.append(_NO_TURNS.at(row, role))
            if len({turn.speaker for turn in side}) > MAX_SPEAKERS:
                found.append(_TOO_MANY.at(row, role))
        # A side that is plain text is one speaker's.
        said, heard = (side or [Turn(text)] * bool(text) for side, text in sides.values())
        faults += found[:1]
        meetings.append(Meeting.of(Turns() if found else Turns(said, heard)))
    return meetings, faults


def _as_rows(texts: Sequence[tuple[str, str]]) -> Segments:
    return Segments.of([heard for _, heard in texts], [said for said, _ in texts])


def _paired(segments: Segments, meetings: Sequence[Meeting], pairings: Sequence[np.ndarray]) -> Segments:
    each = zip(meetings, pairings, strict=True)
    rows = _as_rows([pair for meeting, partners in each for pair in meeting.texts(list(enumerate(partners)))])
    numbers = [segments.number_of(row) for row, meeting in enumerate(meetings) for _ in meeting.said]
    return replace(rows, numbers=numbers)


def _speaker_scores(
    whole: Segments,
    meetings: Sequence[Meeting],
    pairings: Sequence[np.ndarray],
    best: ScoredRows,
    valid: np.ndarray,
) -> Iterator[SpeakerScore]:
    lines = iter(np.column_stack([best.count(name) for name in ("errors", "word_errors", "words")]).tolist())
    for row, (meeting, partners) in enumerate(zip(meetings, pairings, strict=True)):
        for speaker, partner, line in zip(meeting.said, partners, lines, strict=False):
            names = speaker.name, meeting.heard[partner].name
            if valid[row] and names != (None, None):
                yield SpeakerScore(_name(whole, row), *names, line[0] / WHOLE, line[1], line[2])


def _name(segments: Segments, row: int) -> str:
    return segments.id_of(row) or f"row {segments.number_of(row)}"


def _notes(
    whole: Segments, meetings: Sequence[Meeting], differ: np.ndarray, too_long: np.ndarray
) -> Iterator[Message]:
    for row, meeting in enumerate(meetings):
        for side, speakers in (("reference", meeting.said), ("prediction", meeting.heard)):
            if {speaker.name for speaker in speakers} - {None} == {""}:
                yield Message("unnamed-speakers", _UNNAMED, side=side, first=_name(whole, row))
        if differ[row]:
            yield Message("two-pairings", _TWO_PAIRINGS, first=_name(whole, row))
        if too_long[row]:
            yield Message("no-attribution", _NO_ATTRIBUTION, first=_name(whole, row))
