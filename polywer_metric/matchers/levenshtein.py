"""Edit distance between arrays of letters or of word numbers, and the CER as a cost."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from polywer_metric.jit import Intrinsic
from polywer_metric.kernels import inner, view
from polywer_metric.matchers.costs import WHOLE

# Python rounds a float, so which way k + 0.5 hundredths goes depends on its binary form.
_ROUNDED_HALVES = np.array([round(WHOLE * round((2 * k + 1) / (2 * WHOLE), 2)) for k in range(WHOLE)])


class Scratch(NamedTuple):
    """One thread's working memory: a zeroed mask for each symbol, and a carry for each position of a text."""

    masks: np.ndarray
    carries: np.ndarray
    table: np.ndarray  # if it is wanted: the rises and the falls of each block and column


def new_scratch(symbols: int, longest: int, *, keep_table: bool = False) -> Scratch:
    table = np.empty((-(-longest // 64) * longest * keep_table, 2), np.uint64)
    return Scratch(np.zeros(symbols, np.uint64), np.empty(longest, np.uint8), table)


def _population_count(context: object, bits: object) -> tuple[object, object]:
    from numba import types

    return types.int64(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@partial(Intrinsic, definition=_population_count)
def bit_count(bits: int) -> int:
    """How many of 64 bits are set."""
    return (int(bits) % 2**64).bit_count()


@view
def _differing(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Less what the two share at either end."""
    start, shorter = 0, min(len(first), len(second))
    while start < shorter and first[start] == second[start]:
        start += 1
    tail = 0
    while start + tail < shorter and first[len(first) - 1 - tail] == second[len(second) - 1 - tail]:
        tail += 1
    return first[start : len(first) - tail], second[start : len(second) - tail]


@inner
def levenshtein(first: np.ndarray, second: np.ndarray, scratch: Scratch) -> int:
    """Myers' bit-parallel algorithm (1999), over 64 symbols of `first` at a time."""
    first, second = _differing(first, second)
    masks, carries, table = scratch
    one, top, distance = np.uint64(1), np.uint64(63), len(second)
    for column in range(len(second)):
        carries[column] = 1  # bit 0: the table grows by one along this edge; bit 1: it shrinks
    for block_start in range(0, len(first), 64):
        block = first[block_start : block_start + 64]
        for bit in range(len(block)):
            masks[np.uint32(block[bit])] |= one << np.uint64(bit)
        rises, falls = ~np.uint64(0), np.uint64(0)  # from each cell to the one below it
        for column in range(len(second)):
            grew, shrank = np.uint64(carries[column] & 1), np.uint64(carries[column] >> 1)
            equal = masks[np.uint32(second[column])] | shrank
            level = (((equal & rises) + rises) ^ rises) | equal | falls
            grows, shrinks = falls | ~(level | rises), rises & level
            carries[column] = (grows >> top) | (shrinks >> top << one)
            grows, shrinks = grows << one | grew, shrinks << one | shrank
            rises, falls = shrinks | ~(level | grows), grows & level
            if len(table):
                at = block_start // 64 * len(second) + column
                table[at, 0], table[at, 1] = rises, falls
        used = ~np.uint64(0) >> np.uint64(64 - len(block))
        distance += bit_count(rises & used) - bit_count(falls & used)
        for symbol in block:
            masks[np.uint32(symbol)] = 0
    return distance


@inner
def deletions(first: np.ndarray, second: np.ndarray, table: np.ndarray) -> int:
    """Those on the way back through the table that `levenshtein` has just kept. Ties go as in jiwer."""
    first, second = _differing(first, second)
    i, j, count = len(first), len(second), 0
    while i and j:
        at, bit = (i - 1) // 64 * len(second) + j - 1, np.uint64(1) << np.uint64((i - 1) % 64)
        if table[at, 0] & bit:
            i, count = i - 1, count + 1
        else:
            j -= 1
            i -= 0 if j and table[at - 1, 1] & bit else 1
    return count + i


@inner
def may_be_near(length: int, alphabet: int, other_length: int, other_alphabet: int, highest: int) -> bool:
    """False only if lengths or letter sets alone put the CER above `highest`."""
    fewest = max(abs(length - other_length), bit_count(alphabet & ~other_alphabet))
    return 2 * WHOLE * max(fewest, bit_count(other_alphabet & ~alphabet)) <= (2 * highest + 1) * length


@inner
def cer_cost(target: np.ndarray, written: np.ndarray, scratch: Scratch) -> int:
    """`round(levenshtein / len(target), 2)` exactly as Python gives it, and at most WHOLE."""
    distance = levenshtein(target, written, scratch)
    if distance >= len(target):
        return WHOLE
    halves, remainder = divmod(2 * WHOLE * distance, len(target))
    return _ROUNDED_HALVES[halves // 2] if halves % 2 and not remainder else (halves + 1) // 2
