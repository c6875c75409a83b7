"""ARPA files into n-gram tables."""

import re
import warnings
from pathlib import Path

import numpy as np

from fastsubs_module.arpa.lines import BLOCK_BYTES, Lines, open_lines
from fastsubs_module.arpa.scanner import WordTable, scan, word_table
from fastsubs_module.tables import IMPOSSIBLE, MAX_NGRAMS, MAX_ORDER, MAX_WORDS, UNKNOWN, Ngrams, NgramTables

_COUNT = re.compile(rb"ngram[ \t]+(\d{1,9})[ \t]*=[ \t]*(\d{1,30})", re.IGNORECASE)
_NUMBER = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|-inf(inity)?", re.IGNORECASE)
_FIELD = re.compile(rb"[^ \t]+")
_ROWS_AT_ONCE = 1 << 18  # tables grow by this much: the header's counts are only claims


def read_arpa(path: Path, name: str | None = None, max_bytes: int | None = None) -> NgramTables:
    """Read a model, compressed or not. Errors call it `name`; `max_bytes` limits its unpacked size."""
    with open_lines(path, name or str(path), max_bytes) as lines:
        counts, heading = _read_header(lines)
        _expect(lines, heading, b"\\1-grams:")
        ids, unigrams = _read_unigrams(lines, counts[0])
        table, orders = word_table(list(ids)), [unigrams]
        heading = _next_heading(lines, 1, counts[0])
        for order, count in enumerate(counts[1:], 2):
            title = b"\\%d-grams:" % order
            if count or (heading or b"").lower() == title:
                _expect(lines, heading, title)
                orders.append(_read_ngrams(lines, order, count, ids, table))
                heading = _next_heading(lines, order, count)
            else:
                orders.append(_empty(0, order))
        _expect(lines, heading, b"\\end\\")
        lines.finish()
    while not len(orders[-1].logp):
        orders.pop()
    # Bytes that are not UTF-8 survive the trip to text and back, so any encoding works in the command.
    words = [word.decode(errors="surrogateescape") for word in ids]
    if b"<UNK>" in ids and b"<unk>" not in ids:
        words[ids[b"<UNK>"]] = UNKNOWN
    return NgramTables(words, orders)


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


def _read_unigrams(lines: Lines, count: int) -> tuple[dict[bytes, int], Ngrams]:
    values: dict[bytes, tuple[float, float]] = {}
    repeats = 0
    for row in range(count):
        logp, (word,), backoff = _read_entry(lines, 1, row, count)
        if word not in values:
            values[word] = logp, backoff
            continue
        repeats += 1
        if repeats == 1:
            place = f"{lines.name}, line {lines.number}"
            warnings.warn(f"{place}: the unigram {_quote(word)} is repeated; the first counts.", stacklevel=2)
        if repeats > 1000 + len(values):
            raise lines.error("most of the unigrams are repeats; build the model again")
    logps, backoffs = np.array(list(values.values()), np.float32).T.copy()
    ids = np.arange(len(values), dtype=np.int32)[:, None]
    return {word: row for row, word in enumerate(values)}, Ngrams(ids, logps, backoffs)


def _read_ngrams(lines: Lines, order: int, count: int, ids: dict[bytes, int], table: WordTable) -> Ngrams:
    parts = [_empty(0, order)]
    for done in range(0, count, _ROWS_AT_ONCE):
        part, row = _empty(min(_ROWS_AT_ONCE, count - done), order), 0
        while row < len(part.logp):
            if lines.fill():
                before = row
                lines.at, row = scan(np.frombuffer(lines.block, np.uint8), lines.at, table, part, row)
                lines.number += row - before
                if row > before:
                    continue
            part.logp[row], words, part.backoff[row] = _read_entry(lines, order, done + row, count)
            if missing := [word for word in words if word not in ids]:
                raise lines.error(f"the word {_quote(missing[0])} has no unigram; add it to the 1-grams")
            part.ids[row] = [ids[word] for word in words]
            row += 1
        parts.append(part)
    return Ngrams(*(np.concatenate(column) for column in zip(*parts, strict=True)))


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


def _empty(rows: int, order: int) -> Ngrams:
    return Ngrams(np.empty((rows, order), np.int32), np.empty(rows, np.float32), np.empty(rows, np.float32))


def _quote(text: bytes) -> str:
    shown = text[:60].decode(errors="replace").replace("\t", " ")
    return "`" + "".join(letter if letter.isprintable() else "?" for letter in shown) + "`"
