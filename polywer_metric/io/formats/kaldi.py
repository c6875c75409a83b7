"""Kaldi's text: `utt_1 the cat sat`."""

from collections.abc import Iterator

from polywer_metric.io.formats.transcript import Format, Reading, Utterance, numbered_lines
from polywer_metric.io.text import File


def read(file: File, reading: Reading) -> Iterator[Utterance]:
    for number, line in numbered_lines(file):
        if line:
            key, *text = line.split(maxsplit=1)
            yield Utterance(number, "".join(text), id=key)


KALDI = Format("kaldi", "Kaldi text", read, whole=False)
