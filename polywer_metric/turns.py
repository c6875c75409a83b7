"""Who said which part of a row's text, and when."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

_AS_JSON = '[{"'


class Turn(NamedTuple):
    """A cue, a segment or a timed word. Times are seconds, and what is not known is None."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None


class Turns(NamedTuple):
    """Of one row. Each side's turns, with spaces between them, are its text; or there are none."""

    reference: Sequence[Turn] = ()
    prediction: Sequence[Turn] = ()
    recording: str | None = None  # that the row is, or is a part of
    paired: bool = False  # the predicted speakers bear the names of their partners in the reference


def joined_text(turns: Sequence[Turn]) -> str:
    return " ".join(turn.text for turn in turns)


def turns_of(cell: Any) -> list[Turn] | None:
    """From a list of segments, with the keys of Whisper's or of SegLST. None for any other cell."""
    cell = cell.tolist() if getattr(cell, "ndim", 0) else cell
    if not isinstance(cell, list | tuple) or not all(isinstance(each, dict | Mapping) for each in cell):
        return None
    turns = []
    for segment in cell:
        get = segment.get
        text, speaker = get("text", get("words")), get("speaker")
        if not isinstance(text, str):
            return None
        try:
            start, end = _seconds(get("start", get("start_time"))), _seconds(get("end", get("end_time")))
        except (TypeError, ValueError):
            return None
        if text := text.strip():
            turns.append(Turn(text, start, end, None if speaker is None else str(speaker)))
    return turns


def as_json(turns: Sequence[Turn]) -> str:
    return json.dumps([turn._asdict() for turn in turns])


def from_json(cell: Any) -> Any:
    """Where only text can be stored, a list of segments has become JSON. Any other cell is left as it is."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if isinstance(cell, str) and cell.startswith(_AS_JSON) else cell
    return cell


def in_time_order(turns: Sequence[Turn]) -> list[Turn]:
    is_timed = all(turn.start is not None for turn in turns)
    return sorted(turns, key=lambda turn: turn.start or 0) if is_timed else list(turns)


def _seconds(time: Any) -> float | None:
    return float(time) if time is not None and abs(float(time)) < 1e15 else None  # NaN fails the test too
