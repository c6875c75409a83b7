"""When each step of an alignment was said, and by whom."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple

from polywer_metric.text.places import offsets_of
from polywer_metric.turns import Turn, Turns, joined_text


class _Moment(NamedTuple):
    doubt: float  # the length of the turn, within which the time is an estimate
    time: float | None
    speaker: str | None


def timed(steps: Iterable[Any], turns: Turns | None) -> Iterable[Any]:
    """Each `Step` with its speaker, and its time by the side that is cut more finely."""
    return _timed(list(steps), turns) if turns else steps


def _timed(steps: Sequence[Any], turns: Turns) -> Iterator[Any]:
    said = _moments([step.reference for step in steps], turns.reference)
    heard = _moments([step.prediction for step in steps], turns.prediction)
    named = {turn.speaker for turn in turns.reference} - {None}
    time, speaker = None, next((turn.speaker for turn in turns.reference), None)
    for step, ours, theirs in zip(steps, said, heard, strict=True):
        finer = min(filter(None, (ours, theirs)), key=lambda moment: moment.doubt, default=None)
        before = speaker
        if ours and named:
            speaker = ours.speaker
        elif theirs and (turns.paired or not named):
            speaker = theirs.speaker
        if finer and finer.time is not None:
            time = finer.time
        elif turns.paired and speaker != before:  # the last time was in another speaker's text
            time = None
        yield replace(step, time=time, speaker=speaker)


def _moments(phrases: Sequence[str], turns: Sequence[Turn]) -> Iterator[_Moment | None]:
    """That of each phrase's first word. Within a turn, speech is taken to run at an even pace."""
    words = [phrase.split() for phrase in phrases]
    offsets = offsets_of([word for phrase in words for word in phrase], joined_text(turns))
    starts = list(accumulate((len(turn.text) + 1 for turn in turns), initial=0))
    for phrase, first in zip(words, accumulate(map(len, words), initial=0), strict=False):
        if not (phrase and turns):
            yield None
            continue
        place = bisect_right(starts, offsets[first]) - 1
        text, start, end, speaker = turns[place]
        if start is None:
            yield _Moment(inf, None, speaker)
        else:
            length = 0 if end is None else end - start
            time = round(start + length * (offsets[first] - starts[place]) / len(text), 2)
            yield _Moment(length or 1e9, time, speaker)
