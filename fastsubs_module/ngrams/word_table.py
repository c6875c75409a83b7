"""Splitting a text and numbering its words in one pass, several times as fast as Python does it."""

import secrets
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.system.kernels import kernel, prefetch, step

Bytes = NDArray[np.uint8]

TAB, RETURN, SPACE = b"\t\r "  # from tab to return, and the space, are ASCII's white space
SENTENCE_END = 0
HEAD, START, ID = range(3)
_BLOCK = 64  # words whose slots are fetched together


class WordTable(NamedTuple):
    """An open-addressed hash table from a word's bytes to its id."""

    text: Bytes  # the words, each followed by a space
    slots: NDArray[np.int64]  # a word's HEAD, where it STARTs in `text`, and its ID; all -1 if free
    multiplier: np.uint64  # random, so that no model can be made to collide


def make_table(words: list[str]) -> WordTable:
    """Of those words that a text in UTF-8, split at white space, could hold."""
    spellings = [word.encode(errors="surrogatepass") for word in words]
    ids = np.flatnonzero([spelling.split() == [spelling] for spelling in spellings])
    text = np.frombuffer(b" ".join([spellings[i] for i in ids.tolist()]) + b" ", np.uint8)
    slots = np.full((2 << len(ids).bit_length(), 3), -1, np.int64)
    table = WordTable(text, slots, np.uint64(secrets.randbits(64) | 1))
    _number_words(table, text, np.empty((_BLOCK, 4), np.int64), ids.astype(np.int32), -1, -1)
    return table


def number_words(
    table: WordTable, sentences: list[str], around: tuple[str, str], unknown: int, between: int
) -> NDArray[np.int32] | None:
    """The ids of each sentence's words, inside those `around` it, and then `between`.

    None if a sentence holds the character that marks their ends.
    """
    opening, closing = f"{around[0]} ", f" {around[1]} {SENTENCE_END:c} "
    text = (opening + (closing + opening).join(sentences) + closing).encode(errors="surrogatepass")
    letters, ids = np.frombuffer(text, np.uint8), np.empty(len(text) // 2 + 1, np.int32)
    if np.count_nonzero(letters == SENTENCE_END) != len(sentences):
        return None
    return ids[: _number_words(table, letters, np.empty((_BLOCK, 4), np.int64), ids, unknown, between)]


@step
def _is_space(byte: np.uint8) -> bool:
    return bool(byte <= SPACE and (byte == SPACE or TAB <= byte <= RETURN))


@kernel
def _number_words(
    table: WordTable,
    text: Bytes,
    block: NDArray[np.int64],
    ids: NDArray[np.int32],
    unknown: int,
    between: int,
) -> int:
    """Write the ids of the words of `text`, which ends in a space, and return how many they are.

    If `unknown` is negative, it is the table that is written: the words are put into it with these ids.
    A word's head is its length and last seven bytes, so most words are matched without reading `table.text`.
    """
    mask, at, count = len(table.slots) - 1, 0, 0
    while at < len(text):
        words = 0
        while words < _BLOCK and at < len(text):
            start, tail, mixed = at, np.uint64(0), np.uint64(0)
            while not _is_space(text[np.uint64(at)]):
                tail = tail << np.uint64(8) | np.uint64(text[np.uint64(at)])
                mixed = (mixed ^ tail) * table.multiplier
                at += 1
            slot = np.int64((mixed ^ mixed >> np.uint64(32)) * table.multiplier >> np.uint64(32)) & mask
            prefetch(table.slots, 3 * slot)
            block[words, 0], block[words, 1], block[words, 2] = start, at - start, slot
            block[words, 3] = np.int64(tail << np.uint64(8) >> np.uint64(8)) | min(at - start, 8) << 56
            words, at = words + (at > start), at + 1
        for word in range(words):
            start, length, slot, head = block[word, 0], block[word, 1], block[word, 2], block[word, 3]
            while table.slots[slot, ID] >= 0:
                if table.slots[slot, HEAD] == head:
                    other, same = table.slots[slot, START], 0
                    while 7 < length > same and table.text[other + same] == text[start + same]:
                        same += 1
                    if length <= 7 or (same == length and table.text[other + same] == SPACE):
                        break
                slot = (slot + 1) & mask
            if unknown < 0:
                table.slots[slot, HEAD], table.slots[slot, START], table.slots[slot, ID] = (
                    head,
                    start,
                    ids[count],
                )
            elif text[start] == SENTENCE_END:
                ids[count] = between
            else:
                ids[count] = unknown if table.slots[slot, ID] < 0 else table.slots[slot, ID]
            count += 1
    return count
