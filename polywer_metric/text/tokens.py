"""Splitting text at white space and numbering the distinct tokens, with no Python object for any token."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.cores import inner, kernel

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])  # no white space lies higher
_NEWLINE = ord("\n")
_FREE = -1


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


def split_texts(texts: list[str], lengths: np.ndarray) -> Tokens:
    """Tokenise texts whose lengths are known."""
    numbering = _Numbering(len(texts), int(lengths.sum()))
    # Joined a few hundred at a time, the characters stay in the processor's cache.
    for first in range(0, len(texts), 512):
        chunk = slice(first, first + 512)
        numbering.add(code_points("".join(texts[chunk])), np.cumsum(lengths[chunk]))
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
        most = (characters + texts) // 2 + 1  # room that is never touched takes no memory
        self._found = Tokens(
            np.empty(most, np.int32),
            np.zeros(texts + 1, np.int64),
            np.empty(characters + most, np.int32),
            np.zeros(most + 1, np.int64),
        )
        self._slots = np.full(256, _FREE, np.int32)
        self._texts = self._distinct = 0

    def add(self, codes: np.ndarray, ends: np.ndarray) -> None:
        self._slots, self._distinct = _number(
            codes, ends, self._found, self._slots, self._texts, self._distinct
        )
        self._texts += len(ends)

    def tokens(self) -> Tokens:
        ids, starts, spellings, spelling_starts = self._found
        spelling_starts = spelling_starts[: self._distinct + 1]
        return Tokens(ids[: starts[-1]], starts, spellings[: spelling_starts[-1]], spelling_starts)


@inner
def _is_space(code: int) -> bool:
    return code < len(_IS_SPACE) and _IS_SPACE[np.uint32(code)]


@inner
def _mix(digest: int, code: int) -> int:
    return (digest + code) * 0x2545F4914F6CDD1D


@inner
def _first_slot(digest: int, slots: np.ndarray) -> int:
    return (digest >> 32) & (len(slots) - 1)


@kernel
def _larger_table(found: Tokens, distinct: int, size: int) -> np.ndarray:
    slots = np.full(size, _FREE, np.int32)
    for token in range(distinct):
        digest = 0
        for at in range(found.spelling_starts[token], found.spelling_starts[token + 1] - 1):
            digest = _mix(digest, found.spellings[at])
        slot = _first_slot(digest, slots)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (size - 1)
        slots[slot] = token
    return slots


@kernel
def _number(
    codes: np.ndarray, ends: np.ndarray, found: Tokens, slots: np.ndarray, text: int, distinct: int
) -> tuple[np.ndarray, int]:
    start = 0
    for end in ends:
        while 2 * distinct + (end - start + 1) > len(slots):  # at most half full, whatever this text holds
            slots = _larger_table(found, distinct, 4 * len(slots))
        distinct = _number_text(codes[start:end], found, slots, text, distinct)
        start, text = end, text + 1
    return slots, distinct


@inner
def _number_text(codes: np.ndarray, found: Tokens, slots: np.ndarray, text: int, distinct: int) -> int:
    ids, starts, spellings, spelling_starts = found
    count, length, digest = starts[text], 0, 0
    for end in range(len(codes) + 1):
        if end < len(codes) and not _is_space(codes[end]):
            digest, length = _mix(digest, codes[end]), length + 1
        elif length:
            token = codes[end - length : end]
            slot = _first_slot(digest, slots)
            while slots[slot] != _FREE:
                known = slots[slot]
                if same(token, spellings[spelling_starts[known] : spelling_starts[known + 1] - 1]):
                    break
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] == _FREE:
                slots[slot], at = distinct, spelling_starts[distinct]
                for offset in range(length):
                    spellings[at + offset] = token[offset]
                spellings[at + length] = _NEWLINE
                distinct += 1
                spelling_starts[distinct] = at + length + 1
            ids[count] = slots[slot]
            count, length, digest = count + 1, 0, 0
    starts[text + 1] = count
    return distinct


@inner
def same(first: np.ndarray, second: np.ndarray) -> bool:
    if len(first) != len(second):
        return False
    for index in range(len(first)):  # noqa: SIM110 (numba compiles no generators)
        if first[index] != second[index]:
            return False
    return True
