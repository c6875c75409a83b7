"""Splitting text at white space and numbering the distinct tokens, with no Python object for any token."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import ZERO, inlined, lean_kernel

# A mask for each character: no bits for white space, which lies no higher than U+3000, and else all.
_INSIDE = np.array([0 if chr(code).isspace() else -1 for code in range(0x3002)], np.int8)
_NEWLINE = ord("\n")
_FREE = -1
_CHUNK = 1 << 16  # characters at a time, which stay in the processor's cache
_END, _LENGTH, _DIGEST = range(3)  # the columns of a table of places


class Tokens(NamedTuple):
    """Text `t` is `ids[starts[t]:starts[t + 1]]`. Token `k` is line `k` of `spellings`."""

    ids: np.ndarray
    starts: np.ndarray
    spellings: np.ndarray
    spelling_starts: np.ndarray

    @property
    def distinct(self) -> int:
        return len(self.spelling_starts) - 1

    @property
    def block(self) -> str:
        """The distinct tokens, each followed by a newline."""
        return str(self.spellings.data, "utf-32-le", "surrogatepass")


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def lengths_of(texts: list[str]) -> np.ndarray:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def split_texts(texts: list[str]) -> Tokens:
    ends = np.concatenate([[0], np.cumsum(lengths_of(texts) + 1)])
    numbering = _Numbering(len(texts), int(ends[-1]))
    cuts = np.searchsorted(ends, np.arange(0, ends[-1], _CHUNK)).tolist()
    for first, last in pairwise(dict.fromkeys([*cuts, len(texts)])):
        codes = code_points("\n".join([*texts[first:last], ""]))
        numbering.add(codes, ends[first + 1 : last + 1] - ends[first] - 1)
    return numbering.tokens()


def split_lines(block: str) -> Tokens:
    """Tokenise each line of a block that ends with a newline."""
    codes = code_points(block)
    ends = np.flatnonzero(codes == _NEWLINE)
    numbering = _Numbering(len(ends), len(codes))
    numbering.add(codes, ends)
    return numbering.tokens()


class _Numbering:
    """Tokens in the making, and an open-addressing table of the distinct ones."""

    def __init__(self, texts: int, characters: int) -> None:
        most = characters // 2 + 1  # room that is never touched takes no memory
        self._found = Tokens(
            np.empty(most, np.int32),
            np.zeros(texts + 1, np.int64),
            np.empty(characters, np.int32),
            np.zeros(most + 1, np.int64),
        )
        self._digests = np.empty(most, np.uint32)
        self._slots = np.empty(0, np.int32)
        self._texts = self._distinct = 0

    def add(self, codes: np.ndarray, newlines: np.ndarray) -> None:
        """Add texts, given where the newline after each one stands."""
        places = np.empty((len(codes) // 2 + 1, 3), np.uint32)
        places = places[: _find_tokens(codes, places)]
        needed = 2 * (self._distinct + len(places))  # at most half full, whatever these texts hold
        if needed > len(self._slots):
            self._slots = np.full(1 << needed.bit_length(), _FREE, np.int32)
            _fill_table(self._slots, self._digests[: self._distinct])
        starts = self._found.starts[self._texts :]
        starts[1 : len(newlines) + 1] = starts[0] + np.searchsorted(places[:, _END], newlines, "right")
        found = self._found._replace(ids=self._found.ids[starts[0] :])
        self._distinct = _number(codes, places, found, self._digests, self._slots, self._distinct)
        self._texts += len(newlines)

    def tokens(self) -> Tokens:
        ids, starts, spellings, spelling_starts = self._found
        spelling_starts = spelling_starts[: self._distinct + 1]
        return Tokens(ids[: starts[-1]], starts, spellings[: spelling_starts[-1]], spelling_starts)


@lean_kernel
def _find_tokens(codes: np.ndarray, places: np.ndarray) -> int:
    """No branch depends on the text, as the processor would guess wrong at the end of every token."""
    count, length, digest = np.uint64(0), ZERO, ZERO
    for at in range(len(codes)):
        places[count, _END], places[count, _LENGTH], places[count, _DIGEST] = (
            at,
            length,
            np.uint32(digest >> 32),
        )
        inside = _INSIDE[min(np.uint32(codes[at]), np.uint32(len(_INSIDE) - 1))]
        count += np.uint64(length & ~inside != 0)
        length, digest = (length + 1) & inside, ((digest + codes[at]) * 0x2545F4914F6CDD1D) & inside
    return int(count)


@lean_kernel
def _fill_table(slots: np.ndarray, digests: np.ndarray) -> None:
    for token in range(len(digests)):
        slot = digests[token] & (len(slots) - 1)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = token


@lean_kernel
def _number(
    codes: np.ndarray,
    places: np.ndarray,
    found: Tokens,
    digests: np.ndarray,
    slots: np.ndarray,
    distinct: int,
) -> int:
    ids, _, spellings, spelling_starts = found
    for index in range(len(places)):  # these reads overlap, and leave what the next loop needs in the cache
        ids[index] = spellings[spelling_starts[max(slots[places[index, _DIGEST] & (len(slots) - 1)], 0)]]
    for index in range(len(places)):
        length, digest = places[index, _LENGTH], places[index, _DIGEST]
        start, slot = places[index, _END] - length, digest & (len(slots) - 1)
        while slots[slot] != _FREE and not _spells(found, slots[slot], codes, start, length):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == _FREE:
            slots[slot], digests[distinct], at = distinct, digest, spelling_starts[distinct]
            for offset in range(length):
                spellings[at + offset] = codes[start + offset]
            spellings[at + length] = _NEWLINE
            distinct += 1
            spelling_starts[distinct] = at + length + 1
        ids[index] = slots[slot]
    return distinct


@inlined
def _spells(found: Tokens, token: int, codes: np.ndarray, start: int, length: int) -> bool:
    """By unsigned offsets: comparing slices makes numbering an eighth slower."""
    at = np.uint64(found.spelling_starts[np.uint32(token)])
    for offset in range(length):
        if found.spellings[at + np.uint64(offset)] != codes[np.uint64(start + offset)]:
            return False
    return found.spellings[at + length] == _NEWLINE
