"""SubRip subtitles."""

from collections.abc import Iterator

from polywer_metric.io.formats.cues import TIMES, cue_lines, read_cues
from polywer_metric.io.formats.transcript import Format, Reading, Utterance
from polywer_metric.io.text import File


def read(file: File, reading: Reading) -> Iterator[Utterance]:
    return read_cues(file, cue_lines(file), reading, named=False)


SRT = Format("srt", "SRT subtitles", read, lambda top: top.has(TIMES), (".srt",))
