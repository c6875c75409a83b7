"""Phrases: the short paths through a lattice that a matcher compares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import allocating, inner, kernel, lean_kernel
from polywer_metric.reference.graph import EMPTY
from polywer_metric.reference.lattice import Lattice

# Columns. A phrase is an earlier one, its PREFIX, and one more WORD. It may grow to LIMIT words.
START, END, WORD, TOKEN, PREFIX, WIDTH, LIMIT = range(7)
NO_PREFIX = -1

# Groups of alternatives side by side multiply the paths. Past this many at a node, none is made longer.
MOST_AT_A_NODE = 256


class Phrases(NamedTuple):
    """Window `w` has `table[starts[w]:starts[w + 1]]`, by END node and then shortest first."""

    table: np.ndarray
    starts: np.ndarray

    def summed(self, of_word: np.ndarray) -> np.ndarray:
        """For each phrase, the sum of some number over its words."""
        return _accumulate(self.table, of_word, WORD, False)

    def united(self, of_word: np.ndarray, column: int = WORD) -> np.ndarray:
        """For each phrase, the union of some bits over its words, or over its tokens."""
        return _accumulate(self.table, of_word, column, True)


def phrases_in(
    lattice: Lattice, bounds: np.ndarray, widest: np.ndarray, groups: np.ndarray | None = None
) -> Phrases:
    """Every phrase between each pair of nodes.

    `widest[word]` is the most words of a phrase that holds it: 0 keeps it out of all. If `groups` is given,
    the words of a phrase all have the same entry there.
    """
    bounds, groups = np.ascontiguousarray(bounds), widest[:0] if groups is None else groups
    sizes = bounds[:, 1] - bounds[:, 0]
    starts, ending = np.zeros(len(bounds) + 1, np.int64), np.empty(sizes.max(initial=0) + 2, np.int64)
    capacity = 3 * sizes.sum() + 4 * MOST_AT_A_NODE
    while True:
        found = Phrases(np.empty((capacity, LIMIT + 1), np.int32), starts)
        if _list_phrases(lattice, bounds, widest, groups, found, ending):
            return Phrases(found.table[: starts[-1]], starts)
        capacity *= 8


@lean_kernel
def _list_phrases(
    lattice: Lattice,
    bounds: np.ndarray,
    widest: np.ndarray,
    groups: np.ndarray,
    found: Phrases,
    ending: np.ndarray,
) -> bool:
    """False if `found` is too small. `ending` says where the phrases that end at each node begin."""
    table, count = found.table, 0
    for window in range(len(bounds)):
        first = bounds[window, 0]
        ending[0] = ending[1] = count
        for node in range(first + 1, bounds[window, 1] + 1):
            for arc in range(lattice.entering[node], lattice.entering[node + 1]):
                if count + MOST_AT_A_NODE >= len(table):
                    return False
                word, token, source = lattice.words[arc], lattice.tokens[arc], lattice.sources[arc]
                limit = widest[word] if word >= 0 else 0
                if limit > 0:
                    count = _put(table, count, (source, node, word, token, NO_PREFIX, 1, limit))
                for index in range(ending[source - first], ending[source - first + 1]):
                    old = table[index]
                    if count - ending[node - first] >= MOST_AT_A_NODE:
                        break
                    if word == EMPTY:
                        same = old[WORD], old[TOKEN], old[PREFIX], old[WIDTH], old[LIMIT]
                        count = _put(table, count, (old[START], node, *same))
                    elif old[WIDTH] < min(old[LIMIT], limit) and (
                        len(groups) == 0 or groups[word] == groups[old[WORD]]
                    ):
                        longer = word, token, index, old[WIDTH] + 1, min(old[LIMIT], limit)
                        count = _put(table, count, (old[START], node, *longer))
            ending[node - first + 1] = count
        found.starts[window + 1] = count
    return True


@inner
def _put(table: np.ndarray, index: int, values: tuple[int, ...]) -> int:
    line = table[index]
    line[START], line[END], line[WORD], line[TOKEN], line[PREFIX], line[WIDTH], line[LIMIT] = values
    return index + 1


@kernel
def _accumulate(table: np.ndarray, values: np.ndarray, column: int, as_bits: bool) -> np.ndarray:
    totals = np.empty(len(table), np.int64)
    for phrase in range(len(table)):
        before = 0 if table[phrase, PREFIX] == NO_PREFIX else totals[table[phrase, PREFIX]]
        own = values[table[phrase, column]]
        totals[phrase] = before | own if as_bits else before + own
    return totals


@allocating
def words_in(table: np.ndarray, phrase: int) -> np.ndarray:
    words = np.empty(table[phrase, WIDTH], np.int32)
    for index in range(len(words) - 1, -1, -1):
        words[index], phrase = table[phrase, WORD], table[phrase, PREFIX]
    return words


@allocating
def end_to_end(words: np.ndarray, items: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The letters or the sounds of some words as one array, where each word has a slice of `items`."""
    size = 0
    for word in words:
        size += starts[word + 1] - starts[word]
    joined, size = np.empty(size, items.dtype), 0
    for word in words:
        for at in range(starts[word], starts[word + 1]):
            joined[size] = items[at]
            size += 1
    return joined


@kernel
def unrolled(table: np.ndarray, phrases: np.ndarray, column: int) -> tuple[np.ndarray, np.ndarray]:
    """The words or the tokens of some phrases, one after another, and where those of each begin."""
    starts = np.zeros(len(phrases) + 1, np.int64)
    for index in range(len(phrases)):
        starts[index + 1] = starts[index] + table[phrases[index], WIDTH]
    items = np.empty(starts[-1], np.int32)
    for index in range(len(phrases)):
        phrase = phrases[index]
        for at in range(starts[index + 1] - 1, starts[index] - 1, -1):
            items[at], phrase = table[phrase, column], table[phrase, PREFIX]
    return items, starts
