"""The kernel that reads ordinary n-gram lines. It stops at any other line, and the reader takes that one."""

import secrets
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.compiled import kernel, step
from fastsubs_module.tables import IMPOSSIBLE, Ngrams

Bytes = NDArray[np.uint8]

TAB, NEWLINE, SPACE, MINUS, POINT, ZERO, NINE, SMALL_E, CAPITAL_E = b"\t\n -.09eE"
POWERS_OF_TEN = 10.0 ** np.arange(-64, 65)


class WordTable(NamedTuple):
    """An open-addressed hash table from a word's bytes to its id."""

    text: Bytes  # the words, each followed by a newline
    slots: NDArray[np.int64]  # [size, 2]: where a word starts in `text`, and its id; -1 if free
    multiplier: np.uint64  # random, so that no file can be made to collide


def word_table(words: list[bytes]) -> WordTable:
    text = np.frombuffer(b"\n".join(words) + b"\n", np.uint8)
    slots = np.full((2 << len(words).bit_length(), 2), -1, np.int64)
    table = WordTable(text, slots, np.uint64(secrets.randbits(64) | 1))
    _fill(table, len(words))
    return table


@step
def _word_end(text: Bytes, at: int) -> int:
    while text[at] > SPACE or not (text[at] == SPACE or text[at] == TAB or text[at] == NEWLINE):
        at += 1
    return at


@step
def _slot(table: WordTable, word: Bytes) -> np.int64:
    """The slot that holds this word, or the free one where it would go."""
    mixed = np.uint64(0)
    for byte in word:
        mixed = (mixed + np.uint64(byte) + np.uint64(1)) * table.multiplier
        mixed ^= mixed >> np.uint64(29)
    mask = len(table.slots) - 1
    slot = np.int64(mixed >> np.uint64(8)) & mask
    while table.slots[slot, 0] >= 0:
        start, same = table.slots[slot, 0], 0
        while same < len(word) and table.text[start + same] == word[same]:
            same += 1
        if same == len(word) and table.text[start + same] == NEWLINE:
            break
        slot = (slot + 1) & mask
    return slot


@kernel
def _fill(table: WordTable, count: int) -> None:
    start = count * 0  # not a literal, for which numba would compile the steps a second time
    for word in range(count):
        end = _word_end(table.text, start)
        slot = _slot(table, table.text[start:end])
        table.slots[slot, 0], table.slots[slot, 1] = start, word
        start = end + 1


@step
def _skip_blanks(text: Bytes, at: int) -> int:
    while text[at] == SPACE or text[at] == TAB:
        at += 1
    return at


@step
def _number(text: Bytes, at: int) -> tuple[float, int]:
    """The decimal number at `at`, NaN if it is not a plain one, and where the next field starts."""
    sign = -1.0 if text[at] == MINUS else 1.0
    at += text[at] == MINUS
    value, digits, point = 0.0, 0, -1
    while ZERO <= text[at] <= NINE or (text[at] == POINT and point < 0):
        if text[at] == POINT:
            point = digits
        else:
            value, digits = value * 10 + (text[at] - ZERO), digits + 1
        at += 1
    exponent = 0 if point < 0 else point - digits
    if (text[at] == SMALL_E or text[at] == CAPITAL_E) and text[at + 1] == MINUS:
        at, power = at + 2, 0
        digits *= ZERO <= text[at] <= NINE
        while ZERO <= text[at] <= NINE and power < 64:
            at, power = at + 1, power * 10 + (text[at] - ZERO)
        exponent -= power
    ended = text[at] == SPACE or text[at] == TAB or text[at] == NEWLINE
    if not ended or digits == 0 or exponent < -64:
        return np.nan, at
    return max(sign * value * POWERS_OF_TEN[64 + exponent], IMPOSSIBLE), _skip_blanks(text, at)


@kernel
def scan(text: Bytes, start: int, table: WordTable, into: Ngrams, row: int) -> tuple[int, int]:
    """Read lines from `start` into rows from `row`; return how far both got. `text` ends in a newline."""
    while start < len(text) and row < len(into.logp):
        logp, at = _number(text, _skip_blanks(text, start))
        if not logp <= -IMPOSSIBLE:
            break
        for column in range(into.ids.shape[1]):
            end = _word_end(text, at)
            word = table.slots[_slot(table, text[at:end]), 1]
            if word < 0:
                return start, row
            into.ids[row, column] = word
            at = _skip_blanks(text, end)
        backoff = 0.0
        if text[at] != NEWLINE:
            backoff, at = _number(text, at)
        if text[at] != NEWLINE or not backoff <= -IMPOSSIBLE:
            break
        into.logp[row], into.backoff[row] = logp, backoff
        start, row = at + 1, row + 1
    return start, row
