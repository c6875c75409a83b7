"""The arcs of one row that has inline alternatives or more references."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from polywer_metric.text.alternatives import ANYTHING, CLOSE, CLOSE_OPTIONAL, OPEN, OR

# What an arc may carry in place of a token and its word.
EMPTY, WILDCARD = -1, -2

Open = list[tuple[int, int]]  # arcs that have a source and a token, and as yet no target


class Item(NamedTuple):
    """A word, a wildcard, or a group with its branches. Items that are written alike have equal keys."""

    key: Hashable
    token: int = EMPTY
    branches: Sequence[Sequence[Item]] = ()


def parse(words: Sequence[int], first_token: int, *, marked: bool) -> list[Item]:
    """The items of a text whose groups are well formed."""
    groups: list[list[list[Item]]] = [[[]]]
    for token, word in enumerate(words, first_token):
        if not marked or word > ANYTHING:
            groups[-1][-1].append(Item(word, token))
        elif word == ANYTHING:
            groups[-1][-1].append(Item(word, WILDCARD))
        elif word == OPEN:
            groups.append([[]])
        elif word == OR:
            groups[-1].append([])
        elif word in (CLOSE, CLOSE_OPTIONAL):
            branches = groups.pop() + [[]] * (word == CLOSE_OPTIONAL)
            groups[-1][-1].append(Item(tuple(map(_keys, branches)), branches=branches))
    return groups[0][0]


def arcs_of(spine: list[Item], others: Sequence[list[Item]]) -> list[tuple[int, int, int]]:
    """Source, target and token of each arc, by target. Node 0 starts the row, and the last node ends it.

    Of the arcs that enter a node the spine's come first, so that they win a tie.
    """
    detours: dict[int, dict[Hashable, tuple[int, list[Item]]]] = defaultdict(dict)
    for other in others:
        for start, end, items in _differences(spine, other):
            detours[start][end, _keys(items)] = end, items
    graph, node = _Graph(), 0
    arriving: dict[int, Open] = defaultdict(list)
    for position in range(len(spine) + 1):
        leaving = detours[position].values()
        if added := [items for end, items in leaving if end == position]:
            node = graph.close([arc for items in ([], *added) for arc in graph.lay(items, node)])
        if position < len(spine):
            for end, items in leaving:
                arriving[end] += graph.lay(items, node) if end > position else []
            node = graph.close(graph.lay([spine[position]], node) + arriving.pop(position + 1, []))
    return graph.arcs


class _Graph:
    """A node is numbered once all its arcs are known, so every arc leads to a higher number."""

    def __init__(self) -> None:
        self.arcs: list[tuple[int, int, int]] = []
        self._last = 0

    def lay(self, items: Sequence[Item], node: int) -> Open:
        """Add a path from `node`, and return its last arcs."""
        last = [(node, EMPTY)]
        for index, item in enumerate(items):
            node = self.close(last) if index else node
            last = [arc for branch in item.branches for arc in self.lay(branch, node)] or [(node, item.token)]
        return last

    def close(self, arcs: Open) -> int:
        self._last += 1
        self.arcs += [(source, self._last, token) for source, token in dict.fromkeys(arcs)]
        return self._last


def _differences(spine: list[Item], other: list[Item]) -> Iterator[tuple[int, int, list[Item]]]:
    """Each stretch of the spine that lies between shared items, with what `other` has there."""
    start = first = 0
    for end, last, shared in Levenshtein.editops(_keys(spine), _keys(other)).as_matching_blocks():
        if (start, first) != (end, last):
            yield start, end, other[first:last]
        start, first = end + shared, last + shared


def _keys(items: Sequence[Item]) -> tuple[Hashable, ...]:
    return tuple(item.key for item in items)
