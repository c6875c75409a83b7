"""Stretches of any length that have the same letters and no space in the same place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import ZERO, inner, kernel
from polywer_metric.matchers.letters import Letters, letters_in
from polywer_metric.matchers.protocol import MAX_MATCHES, Kind, Matches, Windows, as_table
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.graph import EMPTY
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import HYP_FIRST, HYP_LAST, REF_FIRST, REF_LAST, ROW

MAX_STEPS = 64  # reference words tried from one place, over all paths
_DIGITS = ord("0"), ord("9")


class _Texts(NamedTuple):
    reference: Lattice
    hypothesis: Lattice
    letters: Letters
    loose: np.ndarray


class Respacing:
    """Finds the matches in which all the words of one side are `loose`.

    With `side_by_side`, only rows with two loose words in a row are searched.
    """

    def __init__(self, corpus: Corpus, loose: np.ndarray, *, side_by_side: bool = False) -> None:
        self._loose, self._rows = loose, np.zeros(corpus.given.shape[1], np.bool_)
        for lattice in (corpus.lattice, corpus.hypothesis) if loose.any() else ():
            arcs = np.flatnonzero(loose[np.maximum(lattice.words, 0)])
            nodes = lattice.targets[arcs]
            if side_by_side:
                nodes = nodes[:-1][nodes[:-1] == lattice.sources[arcs[1:]]]
            self._rows[np.searchsorted(lattice.starts, nodes, "right") - 1] = True
            self._rows |= lattice.forked  # where neighbours on a path need not be so among the arcs

    def matches(self, kind: Kind, windows: Windows) -> Iterator[Matches]:
        if len(searched := windows.table[self._rows[windows.table[:, ROW]]]):
            corpus = windows.corpus
            texts = _Texts(corpus.lattice, corpus.hypothesis, corpus.cached(letters_in), self._loose)
            table, tokens = _find(texts, searched)
            yield Matches(kind, table[:, :-1], tokens.ravel(), np.concatenate([[0], table[:, -1]]))


@kernel
def _find(texts: _Texts, windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A line for each match, as in `Matches.table` and with the end of its tokens; and those tokens."""
    reference, hypothesis, letters, _ = texts
    found, tokens = [0][:0], [0][:0]
    stack, path = np.empty((MAX_STEPS, 5), np.int64), np.empty(MAX_STEPS, np.int64)
    for window in windows:
        offset = window[HYP_FIRST]
        heard = hypothesis.words[hypothesis.entering[offset + 1] : hypothesis.entering[window[HYP_LAST] + 1]]
        last_letters = letters.codes[letters.starts[heard + 1] - 1]
        for arc in range(reference.entering[window[REF_FIRST] + 1], reference.entering[window[REF_LAST] + 1]):
            word = reference.words[arc]
            last_letter = letters.codes[letters.starts[word + 1] - 1] if word >= 0 else -1
            for end in range(1, len(heard) + 1):
                if last_letters[end - 1] != last_letter or heard[end - 1] == word:
                    continue
                width, start = _walk_back(texts, window[REF_FIRST], arc, heard[:end], stack, path)
                if width and len(found) <= 6 * MAX_MATCHES:
                    for index in range(width - 1, -1, -1):
                        tokens.append(ZERO + reference.tokens[path[index]])
                    nodes = ZERO + reference.sources[path[width - 1]], ZERO + reference.targets[arc]
                    found.extend((*nodes, offset + start, offset + end, 0, len(tokens)))
    return as_table(found, 6), as_table(tokens, 1)


@inner
def _walk_back(
    texts: _Texts, first_node: int, arc: int, heard: np.ndarray, stack: np.ndarray, path: np.ndarray
) -> tuple[int, int]:
    """Read both sides backwards until they reach a space together: the arcs in `path`, and the first word.

    Each line of `stack` is an arc to try, the hypothesis's word and its unread letters, the arcs taken so
    far, and whether all of those are loose.
    """
    reference, loose = texts.reference, texts.loose
    top, pushed = _push(stack, 0, (arc, len(heard), 0, 0, 1)), 1
    while top:
        top -= 1
        arc, j, left, width, all_loose = (
            stack[top, 0],
            stack[top, 1],
            stack[top, 2],
            stack[top, 3],
            stack[top, 4],
        )
        word = reference.words[arc]
        if word >= 0:
            j, left = _read_back(texts.letters, word, heard, j, left)
            path[width], width, all_loose = arc, width + 1, all_loose & loose[word]
        if j < 0 or (word < 0 and word != EMPTY):
            continue
        if left == 0:
            if all_loose or _all(loose, heard[j:]):
                return width, j
        elif reference.sources[arc] > first_node:
            node = reference.sources[arc]
            for earlier in range(reference.entering[node], reference.entering[node + 1]):
                if pushed < MAX_STEPS:
                    top, pushed = _push(stack, top, (earlier, j, left, width, all_loose)), pushed + 1
    return 0, 0


@inner
def _read_back(letters: Letters, word: int, heard: np.ndarray, j: int, left: int) -> tuple[int, int]:
    """Where the hypothesis stands before this word's letters, or -1 if it has others. 1 2 is never 12."""
    codes, last = letters.codes, letters.starts[word + 1] - 1
    for at in range(last, letters.starts[word] - 1, -1):
        if left == 0:
            if j == 0 or (at < last and _inside_number(codes, at)):
                return -1, 0
            j, left = j - 1, letters.lengths[heard[j - 1]]
        elif at == last and _inside_number(codes, letters.starts[heard[j]] + left - 1):
            return -1, 0
        left -= 1
        if codes[at] != codes[letters.starts[heard[j]] + left]:
            return -1, 0
    return j, left


@inner
def _inside_number(codes: np.ndarray, at: int) -> bool:
    return _DIGITS[0] <= codes[at] <= _DIGITS[1] and _DIGITS[0] <= codes[at + 1] <= _DIGITS[1]


@inner
def _all(mask: np.ndarray, words: np.ndarray) -> bool:
    every = True
    for word in words:
        every &= mask[word]
    return every


@inner
def _push(stack: np.ndarray, top: int, values: tuple[int, ...]) -> int:
    stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3], stack[top, 4] = values
    return top + 1
