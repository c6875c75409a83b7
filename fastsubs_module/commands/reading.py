"""Text as it arrives, in blocks of lines, and the two forms of the `fastsubs` command's input."""

import codecs
import io
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from fastsubs_module.vocabulary import split_words

MAX_LINE = 1 << 24  # characters
_BLOCK_BYTES = 1 << 18
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class Target(NamedTuple):
    line: str
    name: str
    id: str
    place: int
    words: list[str]


def line_blocks(stream: io.BufferedIOBase, name: str) -> Iterator[tuple[int, list[str]]]:
    """The first line's number, and as many lines as are ready: it never waits for more while it has one."""
    # Bytes that are not UTF-8 pass through, and match the same bytes in a model.
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("surrogateescape"), True)
    number, ended, warned = 1, False, False
    unfinished = io.StringIO()
    while not ended:
        block = stream.read1(_BLOCK_BYTES)
        ended = not block
        text = decoder.decode(block, final=ended)
        if "\0" in text:
            line = number + text.count("\n", 0, text.index("\0"))
            raise ValueError(f"{name}, line {line}: this is binary data or UTF-16; save the text as UTF-8")
        if not warned and (byte := _UNDECODED_BYTE.search(text)):
            line, warned = number + text.count("\n", 0, byte.start()), True
            remedy = "its words will match only a model in the same encoding"
            warnings.warn(f"{name}, line {line}: the text is not UTF-8; {remedy}.", stacklevel=2)
        first, *lines = text.split("\n")
        unfinished.write(first)
        if unfinished.tell() > MAX_LINE:
            raise ValueError(
                f"{name}, line {number}: the line is past the limit of {MAX_LINE:,} characters; "
                "put one sentence on each line"
            )
        if lines or (ended and unfinished.tell()):
            lines.insert(0, unfinished.getvalue())
            unfinished = io.StringIO()
            unfinished.write(lines.pop() if len(lines) > 1 else "")
            yield number, lines
            number += len(lines)


def parse_target(line: str) -> Target:
    fields = line.split("\t", 3)
    if len(fields) < 4:
        raise ValueError(f"-t needs a name, an id, an index and a text, separated by tabs, not {line!r:.80}")
    name, identifier, place, text = fields
    words = split_words(text)
    if not (place.strip().isdecimal() and len(place) < 20 and int(place) <= len(words)):
        raise ValueError(
            f"the third field must be an index from 0 into the text's {len(words)} word(s), "
            f"not {place!r:.40}; -t takes no header and no quotes"
        )
    return Target(line, name, identifier, int(place), words)
