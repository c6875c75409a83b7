"""ARPA files into n-gram tables."""

import re
from pathlib import Path

import numpy as np

from fastsubs_module.errors import printable
from fastsubs_module.formats.arpa.lines import BLOCK_BYTES, Lines, open_lines
from fastsubs_module.ngrams.tables import (
    CAPITAL_UNKNOWN,
    IMPOSSIBLE,
    MAX_NGRAMS,
    MAX_ORDER,
    MAX_WORDS,
    REPEATED_END,
    UNKNOWN,
    Ngrams,
    NgramTables,
    is_copy_of_begin,
)

_COUNT = re.compile(rb"ngram[ \t]+(\d{1,9})[ \t]*=[ \t]*(\d{1,30})", re.IGNORECASE)
_NUMBER = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|-inf(inity)?", re.IGNORECASE)
_FIELD = re.compile(rb"[^ \t]+")
_UNKNOWN, _CAPITAL_UNKNOWN = UNKNOWN.encode(), CAPITAL_UNKNOWN.encode()


def read_arpa(path: Path, name: str | None = None, max_bytes: int | None = None) -> NgramTables:
    """Read a model, compressed or not. Errors call it `name`; `max_bytes` limits its unpacked size."""
    with open_lines(path, name or str(path), max_bytes) as lines:
        counts, heading = _read_header(lines)
        _expect(lines, heading, b"\\1-grams:")
        words, unigrams, notes = _read_unigrams(lines, counts[0])
        ids, orders = {word: row for row, word in enumerate(words)}, [unigrams]
        if _UNKNOWN in ids:
            ids[_CAPITAL_UNKNOWN] = ids[_UNKNOWN]
        heading = _next_heading(lines, 1, counts[0])
        for order, count in enumerate(counts[1:], 2):
            title = b"\\%d-grams:" % order
            if count or (heading or b"").lower() == title:
                _expect(lines, heading, title)
                orders.append(_read_ngrams(lines, order, count, ids))
                heading = _next_heading(lines, order, count)
            else:
                orders.append(_as_ngrams([], order))
        _expect(lines, heading, b"\\end\\")
        lines.finish()
    while not len(orders[-1].logp):
        orders.pop()
    # Bytes that are not UTF-8 survive the trip to text and back, so any encoding works in the command.
    return NgramTables([word.decode(errors="surrogateescape") for word in words], orders, notes)


def read_counts(path: Path, name: str | None = None) -> list[int]:
    """How many n-grams of each order the file claims to hold."""
    with open_lines(path, name or str(path), None) as lines:
        return _read_header(lines)[0]


def _read_header(lines: Lines) -> tuple[list[int], bytes | None]:
    """The counts, and the line that follows them."""
    line: bytes | None = _skip_preamble(lines)
    counts: list[int] = []
    while line and (match := _COUNT.fullmatch(line)):
        order, count = int(match[1]), int(match[2])
        limit = MAX_WORDS if order == 1 else MAX_NGRAMS
        if order != len(counts) + 1:
            raise lines.error(f"expected the count of {len(counts) + 1}-grams, found {_quote(line)}")
        if count > limit:
            raise lines.error(
                f"the header counts {count:,} {order}-grams, past the limit of {limit:,}; "
                "correct the count, or prune the model"
            )
        if order > MAX_ORDER:
            raise lines.error(f"the model's order is past the limit of {MAX_ORDER}")
        if order == 1 and not count:
            raise lines.error("the header counts no 1-grams, so the model has no words")
        counts.append(count)
        line = lines.take()
    return counts, line


def _skip_preamble(lines: Lines) -> bytes:
    """The first count. Text before it may mention `\\data\\`, even on a line of its own."""
    first = previous = b""
    skipped = 0
    while skipped < BLOCK_BYTES and (line := lines.take()):
        if previous.lower() == b"\\data\\" and _COUNT.fullmatch(line):
            return line
        first, previous, skipped = first or line, line, skipped + len(line) + 1
    lines.number = 1
    if not first:
        raise lines.error("the file is empty; fetch or build the model again")
    if first.startswith(b"version https://git-lfs"):
        raise lines.error("this is a Git LFS pointer, not the model; run `git lfs pull` to fetch it")
    if b"\0" in first:
        raise lines.error("this is binary data or UTF-16 text, not an ARPA model in UTF-8")
    if b"\r" in first:
        raise lines.error("its lines end in a bare CR; save it with LF or CRLF line ends")
    raise lines.error(
        f"not an ARPA model: it starts {_quote(first)}, and no `\\data\\` line with `ngram 1=COUNT` "
        "below it comes in the first MiB"
    )


def _expect(lines: Lines, line: bytes | None, heading: bytes) -> None:
    if line is None:
        raise lines.error(f"the file ends before {_quote(heading)}: it is cut short; fetch it again")
    if line.lower() != heading:
        raise lines.error(f"expected {_quote(heading)}, found {_quote(line)}")


def _next_heading(lines: Lines, order: int, count: int) -> bytes | None:
    line = lines.take()
    if line and not line.startswith(b"\\"):
        raise lines.error(f"more {order}-grams than the {count:,} that the header counts; correct the count")
    return line


def _read_unigrams(lines: Lines, count: int) -> tuple[list[bytes], Ngrams, tuple[str, ...]]:
    """Each word once, with a note on the first case of each kind of repeat."""
    values: dict[bytes, tuple[float, float]] = {}
    notes: dict[str, str] = {}
    spellings_of_unknown = set()
    for row in range(count):
        logp, (spelling,), backoff = _read_entry(lines, 1, row, count)
        word = _UNKNOWN if spelling == _CAPITAL_UNKNOWN else spelling
        if word not in values:
            values[word] = logp, backoff
        elif word == _UNKNOWN and spelling not in spellings_of_unknown:
            values[word] = logp, backoff
            notes["unknown"] = (
                f"line {lines.number}: `<unk>` and `<UNK>` are one word; as in KenLM, the later counts"
            )
        elif is_copy_of_begin(word.decode(errors="replace"), values[word][0]) and logp:
            values[word] = logp, backoff
            notes["end"] = f"line {lines.number}: {REPEATED_END}"
        else:
            notes.setdefault(
                "", f"line {lines.number}: the unigram {_quote(word)} is repeated; the first counts"
            )
            if row > 1000 + 2 * len(values):
                raise lines.error("most of the unigrams are repeats; build the model again")
        if word == _UNKNOWN:
            spellings_of_unknown.add(spelling)
    logps, backoffs = np.array(list(values.values()), np.float32).T.copy()
    ids = np.arange(len(values), dtype=np.int32)[:, None]
    return list(values), Ngrams(ids, logps, backoffs), tuple(notes.values())


def _read_ngrams(lines: Lines, order: int, count: int, ids: dict[bytes, int]) -> Ngrams:
    """The table grows a block at a time: the header's count is only a claim."""
    from fastsubs_module.formats.arpa.blocks import read_block

    parts, done = [_as_ngrams([], order)], 0
    while done < count:
        if lines.fill() and (block := read_block(lines.block[lines.at :], order, count - done, ids)):
            part, size = block
            lines.at, lines.number = lines.at + size, lines.number + len(part.logp)
        else:
            part = _read_line_by_line(lines, order, done, count, ids)
        parts.append(part)
        done += len(part.logp)
    return Ngrams(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _read_line_by_line(lines: Lines, order: int, done: int, count: int, ids: dict[bytes, int]) -> Ngrams:
    """To the end of the block, or of the section."""
    rows, block = [], lines.block
    for row in range(done, count):
        logp, words, backoff = _read_entry(lines, order, row, count)
        if missing := [word for word in words if word not in ids]:
            raise lines.error(f"the word {_quote(missing[0])} has no unigram; add it to the 1-grams")
        rows.append([logp, backoff, *(ids[word] for word in words)])
        if lines.block is not block:
            break
    return _as_ngrams(rows, order)


def _read_entry(lines: Lines, order: int, row: int, count: int) -> tuple[float, list[bytes], float]:
    line = lines.take()
    if line is None:
        raise lines.error(
            f"the file ends after {row:,} of {count:,} {order}-grams: it is cut short; fetch it again"
        )
    if line.startswith(b"\\"):
        raise lines.error(
            f"the header counts {count:,} {order}-grams but {row:,} are listed; correct the count"
        )
    fields = _FIELD.findall(line)
    if not order < len(fields) <= order + 2:
        raise lines.error(
            f"expected a log probability, {order} word(s) and an optional back-off, found {_quote(line)}"
        )
    backoff = _number(lines, fields[-1]) if len(fields) == order + 2 else 0.0
    return _number(lines, fields[0]), fields[1 : order + 1], backoff


def _number(lines: Lines, field: bytes) -> float:
    if not _NUMBER.fullmatch(field):
        raise lines.error(f"{_quote(field)} is not a number; write log10 values like -0.45")
    if (value := float(field)) > -IMPOSSIBLE:
        raise lines.error(f"{_quote(field)} is too large for a log10 value; the limit is 99")
    return max(value, IMPOSSIBLE)


def _as_ngrams(rows: list[list[float]], order: int) -> Ngrams:
    """From rows of a log probability, a back-off and word ids."""
    table = np.array(rows, np.float64).reshape(-1, 2 + order)
    return Ngrams(
        table[:, 2:].astype(np.int32), table[:, 0].astype(np.float32), table[:, 1].astype(np.float32)
    )


def _quote(text: bytes) -> str:
    return "`" + printable(text[:60].decode(errors="replace").replace("\t", " ")) + "`"
