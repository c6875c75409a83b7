"""Keeps graded matchers from taking one number word for another, such as `ten` for `तीन`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from polywer_metric.matchers.numerals.reader import Reader
from polywer_metric.matchers.protocol import Matcher, Matches, Windows, ranges
from polywer_metric.reference.corpus import Corpus

_UNKNOWN = -1


class WithoutWrongNumbers:
    """A matcher, less each match that has numbers on both sides and no value in common."""

    def __init__(self, matcher: Matcher, reader: Reader) -> None:
        self.kind, self.signature = matcher.kind, matcher.signature
        self._matcher, self._reader = matcher, reader
        self._values = lru_cache(maxsize=100_000)(reader.values)

    def propose(self, windows: Windows) -> Iterator[Matches]:
        for matches in self._matcher.propose(windows):
            wrong = list(self._wrong(matches, windows.corpus))
            yield matches.where(~np.isin(np.arange(len(matches.table)), wrong)) if wrong else matches

    def _wrong(self, matches: Matches, corpus: Corpus) -> Iterator[int]:
        hypothesis, words = corpus.hypothesis, corpus.vocabulary.words if len(matches.table) else []
        sides = (
            (corpus.references.ids[matches.tokens], matches.starts[:-1], matches.starts[1:]),
            (hypothesis.words, *(hypothesis.entering[matches.table[:, node] + 1] for node in (2, 3))),
        )
        suspects = np.arange(len(matches.table))
        for ids, firsts, ends in sides:
            owners, places = ranges(firsts[suspects], ends[suspects])
            suspects = suspects[np.unique(owners[self._may_be_numbers(ids[places], corpus)])]
        for match in suspects.tolist():
            ours, theirs = (
                self._values(tuple(words[word] for word in ids[firsts[match] : ends[match]].tolist()))
                for ids, firsts, ends in sides
            )
            if ours and theirs and ours.isdisjoint(theirs):
                yield match

    def _may_be_numbers(self, ids: np.ndarray, corpus: Corpus) -> np.ndarray:
        answers = corpus.cached(_no_answers)
        for word in np.unique(ids[answers[ids] == _UNKNOWN]).tolist():
            answers[word] = self._reader.may_be_a_number(corpus.vocabulary.words[word])
        return answers[ids] > 0


def _no_answers(corpus: Corpus) -> np.ndarray:
    return np.full(len(corpus.vocabulary), _UNKNOWN, np.int8)
