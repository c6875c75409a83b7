"""Sorting and matching rows of word ids, exactly, with no hashing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Columns = Sequence[NDArray[np.integer]] | NDArray[np.integer]


def lexical_order(columns: Columns) -> NDArray[np.int64]:
    """The stable order of rows by these non-negative columns, the first column counting most.

    Several times faster than `np.lexsort`: each pass packs as many columns as fit, and the row's place,
    into one integer, and numpy sorts plain integers on vectors.
    """
    size = len(columns[0])
    place_bits = size.bit_length()
    waiting = [(column, int(column.max(initial=0)).bit_length()) for column in columns]
    order = None
    while waiting:
        keys, used = np.zeros(size, np.uint64), place_bits
        while waiting and used + waiting[-1][1] <= 64:
            column, bits = waiting.pop()
            keys |= column.astype(np.uint64) << np.uint64(used)
            used += bits
        if order is not None:
            keys = keys[order]
        keys |= np.arange(size, dtype=np.uint64)
        keys.sort()
        keys &= np.uint64((1 << place_bits) - 1)
        order = keys.view(np.int64) if order is None else order[keys.view(np.int64)]
    assert order is not None
    return order


def run_starts(rows: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Which rows differ from the row above."""
    starts = np.zeros(len(rows), bool)
    starts[:1] = True
    for column in rows.T:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def find_rows(table: NDArray[np.int32], wanted: NDArray[np.int32]) -> NDArray[np.int64]:
    """For each wanted row, the first row of `table` that equals it, or -1."""
    both = np.concatenate([table, wanted])
    order = lexical_order(both.T)
    starts = run_starts(both.take(order, axis=0))
    first = np.empty(len(both), np.int64)
    first[order] = order[starts][np.cumsum(starts) - 1]
    found = first[len(table) :]
    return np.where(found < len(table), found, -1)
