"""The stretches of a window that are worth reading for numbers, which is slow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from polywer_metric.matchers.numerals.reader import Reader
from polywer_metric.reference.graph import EMPTY
from polywer_metric.reference.lattice import Lattice

MOST_PATHS = 16
_CONTEXT = 3  # shared words that a number or its unit may take in, as `million` in `$5 million`
_APART = 8  # so many shared words in a row are part of no number
# In these scripts a short number word is known by its neighbours: 一起 is "together".
_SAYS_WHAT_IS_COUNTED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


class Stretch(NamedTuple):
    start: int  # in the reference
    first: int  # in the prediction
    reference: tuple[str, ...]
    prediction: tuple[str, ...]


def covering_paths(lattice: Lattice, first: int, last: int) -> Iterator[np.ndarray]:
    """Paths between two nodes, as their arcs less the empty ones, until each arc has been on one."""
    entering = lattice.entering[first + 1 : last + 2]
    arcs = np.arange(entering[0], entering[-1]) if last > first else entering[:0]
    if len(arcs) == last - first:  # a chain
        yield arcs[lattice.words[arcs] != EMPTY]
        return
    sources, targets = ((nodes[arcs] - first).tolist() for nodes in (lattice.sources, lattice.targets))
    unused = set(range(len(arcs)))
    for _ in range(MOST_PATHS):
        gains, best = [0] + [-1] * (last - first), [0] * (last - first + 1)
        for arc, (source, target) in enumerate(zip(sources, targets, strict=True)):
            if (gain := gains[source] + (arc in unused)) > gains[target]:
                gains[target], best[target] = gain, arc
        path = [best[-1]]
        while sources[path[-1]]:
            path.append(best[sources[path[-1]]])
        taken = arcs[path[::-1]]
        yield taken[lattice.words[taken] != EMPTY]
        if not (unused := unused - set(path)):
            return


class Stretches:
    """Cuts each stretch as short as it can be, as short ones recur and are then read only once."""

    def __init__(self, words: list[str], numeric: set[int], reader: Reader) -> None:
        self._words, self._numeric, self._reader = words, numeric, reader

    def of(self, said: list[int], heard: list[int]) -> Iterator[Stretch]:
        """Where two texts differ at or near a `numeric` word."""
        for start, end, first, last in self._differences(said, heard):
            near = said[max(start - _CONTEXT, 0) : end + 1]
            if self._numeric.isdisjoint(near) and self._numeric.isdisjoint(heard[first:last]):
                continue
            ours, theirs = (
                self._trimmed(said, start, end, heard[first:last]),
                self._trimmed(heard, first, last, said[start:end]),
            )
            reference, prediction = self._spelt(said[ours]), self._spelt(heard[theirs])
            if reference and prediction and not self._numeric.isdisjoint(said[ours] + heard[theirs]):
                yield Stretch(ours.start, theirs.start, reference, prediction)

    def _trimmed(self, text: list[int], start: int, end: int, other: list[int]) -> slice:
        """One side of a difference, less the words at its ends that are in no number, plus its context."""
        # A word can also be what stands against a number on the other side: `covid` in `covid19`.
        numbers = " ".join(self._spelt([word for word in other if self._takes_part(word)]))
        kept = [
            place
            for place in range(start, end)
            if self._reader.without_a_table
            or self._takes_part(text[place])
            or self._spelt([text[place]])[0] in numbers
        ]
        start, end = (kept[0], kept[-1] + 1) if kept else (start, end)
        before = self._context(text[max(start - _CONTEXT, 0) : start][::-1])
        return slice(start - before, end + self._context(text[end : end + _CONTEXT]))

    def _differences(self, said: list[int], heard: list[int]) -> list[list[int]]:
        """Each one's place in both texts. Two are one if a number can run from the first to the second."""
        found: list[list[int]] = []
        for tag, start, end, first, last in Levenshtein.opcodes(said, heard).as_list():
            if tag == "equal":
                continue
            between = said[found[-1][1] : start] if found else []
            # One shared word may have been paired by chance.
            if found and (
                len(between) < 2 or (len(between) < _APART and all(map(self._takes_part, between)))
            ):
                found[-1][1], found[-1][3] = end, last
            else:
                found.append([start, end, first, last])
        return found

    def _context(self, outwards: list[int]) -> int:
        """How many of the words beside a number bear on it."""
        for count, word in enumerate(outwards):
            if not self._takes_part(word):
                return count + (word >= 0 and _SAYS_WHAT_IS_COUNTED.match(self._words[word]) is not None)
        return len(outwards)

    def _takes_part(self, word: int) -> bool:
        return word in self._numeric or (word >= 0 and self._reader.may_take_part(self._words[word]))

    def _spelt(self, ids: list[int]) -> tuple[str, ...]:
        return tuple([self._words[word] if word >= 0 else "*" for word in ids])
