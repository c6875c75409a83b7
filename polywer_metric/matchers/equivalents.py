"""Groups of phrases that match each other at no cost, as a lexicon's entries do. Groups do not chain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from polywer_metric.matchers.keys import equal_keys
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.text.orthography import Phrase
from polywer_metric.text.vocabulary import Vocabulary

Group = tuple[Phrase, ...]


class Groups:
    """Many groups, indexed so that a few rows need look at few of them."""

    def __init__(self, groups: Iterable[Iterable[Phrase]]) -> None:
        self.with_word: dict[str, list[Group]] = {}
        for group in map(tuple, groups):
            for word in {end for phrase in group for end in (phrase[0], phrase[-1])}:
                self.with_word.setdefault(word, []).append(group)

    def near(self, vocabulary: Vocabulary) -> list[Group]:
        """Those with a phrase that begins or ends with one of these words."""
        words = sorted(self.with_word.keys() & vocabulary.numbers.keys())
        return list(dict.fromkeys(group for word in words for group in self.with_word[word]))


class Equivalents:
    """Those of some groups of which a vocabulary can write two phrases or more."""

    def __init__(self, groups: Iterable[Iterable[Phrase]], vocabulary: Vocabulary) -> None:
        numbers = vocabulary.numbers
        self._groups_of: dict[Phrase, list[int]] = {}
        for index, group in enumerate(groups):
            written = {phrase for phrase in group if all(word in numbers for word in phrase)}
            for phrase in written if len(written) > 1 else ():
                self._groups_of.setdefault(phrase, []).append(index)
        self._widest = widest_among(self._groups_of, vocabulary)

    def matches(self, kind: Kind, windows: Windows) -> Iterator[Matches]:
        if self._groups_of:
            ours, theirs = windows.bits(self._widest)
            if len(windows := windows.where((ours > 0) & (theirs > 0))):
                yield equal_keys(kind, windows, self._widest, lambda phrase: self._groups_of.get(phrase, ()))


def widest_among(phrases: Iterable[Phrase], vocabulary: Vocabulary) -> np.ndarray:
    """For each word, the length of the longest of these phrases that holds it."""
    widest = np.zeros(len(vocabulary), np.int64)
    for phrase in phrases:
        for word in phrase:
            if (number := vocabulary.numbers.get(word)) is not None:
                widest[number] = max(widest[number], len(phrase))
    return widest
