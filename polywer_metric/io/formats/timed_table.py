"""A CSV or TSV of start, end and text, as Whisper and whisper.cpp write it, perhaps with speakers."""

import re
from collections.abc import Iterator, Sequence

from polywer_metric.io.columns import fold
from polywer_metric.io.formats.delimited import open_delimited
from polywer_metric.io.formats.transcript import Format, Reading, Top, Utterance, name_of, span
from polywer_metric.io.text import File

_NAMES = {
    "text": ("text", "words", "transcript"),
    "start": ("start", "starttime", "begin"),
    "end": ("end", "endtime"),
    "speaker": ("speaker", "speakerid"),
    "recording": ("recording", "recordingid", "session", "sessionid"),
    "unused": ("duration", "confidence", "score", "language", "comment", "notes"),
}
_PART_OF = {name: part for part, names in _NAMES.items() for name in names}


def _parts(names: Sequence[str]) -> dict[str | None, str]:
    return {_PART_OF.get(fold(name.strip('" '))): name for name in names if name.strip('" ')}


def _looks_like(top: Top) -> bool:
    """A table with any other column, such as an id, holds utterances."""
    headers = (_parts(re.split(r"[,;\t]", line)).keys() for line in top.lines[:5])
    return any(None not in parts and parts >= {"text", "start", "end"} for parts in headers)


def read(file: File, reading: Reading) -> Iterator[Utterance]:
    table = open_delimited(file, list(_PART_OF))
    columns = {part: name for part, name in _parts(table.columns).items() if part}
    if not columns.keys() >= {"text", "start", "end"}:
        raise ValueError(f"{file.name} needs a header that names the columns start, end and text.")
    times = (batch.cells.values() for batch in table.batches([columns["start"], columns["end"]]))
    in_milliseconds = all(cell.strip().isdigit() for batch in times for column in batch for cell in column)
    for cells, lines in table.batches(list(columns.values())):
        for place, line in enumerate(lines or ()):
            row = {part: cells[name][place] for part, name in columns.items()}
            start, end = span(file, line, row["start"], row["end"], 1_000 if in_milliseconds else 1)
            names = name_of(row.get("speaker")), name_of(row.get("recording"))
            yield Utterance(line, row["text"].strip(), start, end, *names)
    for note in table.notes:
        reading.note("table", "{note}", note=note)


TIMED_TABLE = Format("timed-table", "a table of timed segments", read, _looks_like, names_recordings=True)
