"""From a word's spelling to its sound codes."""

import re
import unicodedata
from functools import cache

from polywer_metric.matchers.sound.phonemes import ORIGIN, STARTS_WORD
from polywer_metric.matchers.sound.rules import Reader
from polywer_metric.matchers.sound.scripts import SCRIPTS

MAX_LETTERS = 64

_NAMES = list(dict.fromkeys(script.name for script in SCRIPTS))
_match_run = re.compile("|".join(f"({script.run})" for script in SCRIPTS)).match


def pronounce(word: str) -> bytes:
    """The sound codes of one normalised word, or b"" if any of it cannot be sounded.

    The codes of neighbouring words, concatenated, are the codes of their join.
    """
    if len(word) > MAX_LETTERS:
        return b""
    letters = unicodedata.normalize("NFD", word)
    codes = bytearray()
    position = 0
    while position < len(letters):
        run = _match_run(letters, position)
        if not (run and run.lastindex and (sounds := _reader(run.lastindex - 1).read(run[0]))):
            return b""
        codes += sounds
        if position == 0 and SCRIPTS[run.lastindex - 1].tokens_are_words:
            codes[ORIGIN] |= STARTS_WORD
        position = run.end()
    return bytes(codes)


@cache
def _reader(index: int) -> Reader:
    script = SCRIPTS[index]
    return Reader(script, _NAMES.index(script.name))
