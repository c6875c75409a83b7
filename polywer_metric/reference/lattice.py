"""Texts as graphs of words. A plain text is a chain; alternatives and more references add arcs beside it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polywer_metric.reference.graph import Item, arcs_of, parse
from polywer_metric.text.alternatives import ANYTHING
from polywer_metric.text.words import Words


class Lattice(NamedTuple):
    """The graphs of some rows. Nodes are numbered through all rows, and arcs are sorted by target."""

    sources: np.ndarray
    targets: np.ndarray
    tokens: np.ndarray  # each arc's place among the words of the texts, or EMPTY or WILDCARD
    words: np.ndarray  # its word, or likewise
    entering: np.ndarray  # the arcs into node `v` are `entering[v]:entering[v + 1]`
    starts: np.ndarray  # row `r` has the nodes `starts[r]:starts[r + 1]`
    forked: np.ndarray  # whether each row is more than a chain


def chains(texts: Words, first: int, rows: int) -> Lattice:
    """A chain for each of `rows` texts, from text `first` on."""
    starts = texts.starts[first : first + rows + 1]
    tokens = np.arange(starts[0], starts[-1], dtype=np.int32)
    nodes = starts - starts[0] + np.arange(rows + 1)
    entered = np.ones(nodes[-1], np.bool_)
    entered[nodes[:-1]] = False
    targets = np.flatnonzero(entered).astype(np.int32)
    entering = np.zeros(nodes[-1] + 1, np.int32)
    np.cumsum(entered, out=entering[1:])
    words = texts.ids[starts[0] : starts[-1]]
    return Lattice(targets - 1, targets, tokens, words, entering, nodes, np.zeros(rows, np.bool_))


def lattice_of(texts: Words, given: np.ndarray, versions: Sequence[int], *, marked: bool) -> Lattice:
    """Some versions of each row's reference in one graph, the first of them as its spine.

    Version `k` of row `r` is text `k * rows + r`, and counts if `given[k, r]`.
    """
    rows, (spine, *others) = given.shape[1], versions
    plain = chains(texts, spine * rows, rows)
    forked = np.asarray(given[others].any(axis=0))
    if marked:
        forked[np.searchsorted(plain.starts, plain.sources[plain.words <= ANYTHING], "right") - 1] = True
    if not forked.any():
        return plain

    def items(version: int, row: int) -> list[Item]:
        start, end = texts.starts[version * rows + row : version * rows + row + 2].tolist()
        return parse(texts.ids[start:end].tolist() if given[version, row] else [], start, marked=marked)

    row_of = np.repeat(np.arange(rows), np.diff(plain.starts) - 1)
    first = plain.starts[row_of]
    tables = [np.stack([plain.sources - first, plain.targets - first, plain.tokens], axis=1)[~forked[row_of]]]
    sizes, row_of = np.diff(plain.starts), row_of[~forked[row_of]]
    for row in np.flatnonzero(forked).tolist():
        arcs = arcs_of(items(spine, row), [items(other, row) for other in others if given[other, row]])
        tables.append(np.array(arcs, np.int32).reshape(-1, 3))
        sizes[row] = arcs[-1][1] + 1 if arcs else 1
    row_of = np.concatenate([row_of, np.repeat(np.flatnonzero(forked), list(map(len, tables[1:])))])

    starts, table = np.concatenate([[0], np.cumsum(sizes)]), np.concatenate(tables)
    table[:, :2] += starts[row_of, None]
    sources, targets, tokens = np.array(table[np.argsort(row_of, kind="stable")].T, np.int32, order="C")
    words = tokens.copy()
    words[tokens >= 0] = texts.ids[tokens[tokens >= 0]]
    entering = np.searchsorted(targets, np.arange(starts[-1] + 1)).astype(np.int32)
    return Lattice(sources, targets, tokens, words, entering, starts, forked)


class Texts(NamedTuple):
    """Row `r` has the words `ids[starts[r]:starts[r + 1]]`."""

    ids: np.ndarray
    starts: np.ndarray


class Paths(NamedTuple):
    """One way through each row's lattice: row `r` takes the tokens `tokens[starts[r]:starts[r + 1]]`."""

    tokens: np.ndarray
    starts: np.ndarray

    @classmethod
    def through(cls, lattice: Lattice, taken: np.ndarray) -> Paths:
        """Along each chain, and through the forked rows by `taken`: a row and a token on each line."""
        starts = lattice.entering[lattice.starts].astype(np.int64)
        if not lattice.forked.any():
            return cls(lattice.tokens, starts)
        rows = np.repeat(np.arange(len(lattice.forked)), np.diff(starts))
        plain = ~lattice.forked[rows]
        rows = np.concatenate([rows[plain], taken[:, 0]])
        order = np.argsort(rows, kind="stable")
        tokens = np.concatenate([lattice.tokens[plain], taken[:, 1]])[order]
        return cls(tokens, np.searchsorted(rows[order], np.arange(len(starts))))
