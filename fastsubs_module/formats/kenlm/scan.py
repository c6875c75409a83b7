"""Scoring the whole vocabulary at one position straight from a binary, with no index.

This is the back-off rule itself, applied to every word at once. KenLM stores the prefix and the suffix
of each n-gram, so only the two bigrams next to the hole are looked up for all words. Each longer n-gram
is looked up for the few words that got that far.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.formats.kenlm.header import check_values
from fastsubs_module.formats.kenlm.probing import ProbingTables
from fastsubs_module.formats.kenlm.trie import Trie
from fastsubs_module.ngrams.tables import IMPOSSIBLE, UNLISTED

NO_WORD = -1  # the id of a marker that the model lacks

_EVERY_WORD = slice(None)


class _Listed(NamedTuple):
    """The n-grams that a stretch of the sentence makes, as each word fills the hole."""

    fillers: NDArray[np.int64] | slice  # a stretch that misses the hole is one n-gram, for every word
    nodes: NDArray[np.uint64]
    logp: NDArray[np.floating]
    backoff: NDArray[np.floating]


class Scanner:
    """All ids are KenLM's."""

    def __init__(self, store: ProbingTables | Trie, order: int) -> None:
        self._store, self._order = store, order
        self._words = np.arange(len(store.unigram_logp))
        logp, backoff = (_bounded(values) for values in (store.unigram_logp, store.unigram_backoff))
        self._unigrams = _Listed(_EVERY_WORD, self._words.view(np.uint64), logp, backoff)

    def scores(self, window: list[int], hole: int) -> NDArray[np.float64]:
        """For each word in the hole, the sum of log10 P over the window's words from the hole on."""
        total = np.zeros(len(self._words))
        contexts = self._ending_at(hole - 1, window, hole, [])
        for end in range(hole, len(window)):
            ngrams = self._ending_at(end, window, hole, contexts)
            logp = np.full(len(total), ngrams[0].logp if ngrams else UNLISTED, np.float64)
            for length, context in enumerate(contexts[: self._order - 1], 1):
                logp[context.fillers] += context.backoff
                if length < len(ngrams):
                    logp[ngrams[length].fillers] = ngrams[length].logp
            total += logp
            contexts = ngrams
        return total

    def token_scores(self, words: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
        """Each word's log10 probability after those before it, and the length of the n-gram that gave it."""
        ends = np.flatnonzero(words != NO_WORD)
        nodes, backoff = words[ends].view(np.uint64), self._unigrams.backoff[words[ends]]
        logp, lengths = np.full(len(words) + 1, UNLISTED), np.ones(len(words), np.int8)
        logp[ends] = self._unigrams.logp[words[ends]]
        for length in range(2, self._order + 1):
            logp[ends + 1] += backoff
            firsts = np.where(ends >= length - 1, words[np.maximum(ends - length + 1, 0)], NO_WORD)
            found = self._store.extend_left(length, nodes[firsts != NO_WORD], firsts[firsts != NO_WORD])
            check_values(self._store.name, length, found.logp, found.backoff)
            ends, nodes, backoff = ends[firsts != NO_WORD][found.asked], found.nodes, _bounded(found.backoff)
            logp[ends], lengths[ends] = _bounded(found.logp), length
        return logp[:-1], lengths

    def _ending_at(self, end: int, window: list[int], hole: int, contexts: list[_Listed]) -> list[_Listed]:
        """What is listed of each length, from 1. `contexts` is the same for the word before."""
        if end == hole:
            ngrams = [self._unigrams]
        elif end < 0 or window[end] == NO_WORD:
            return []
        else:
            _, nodes, logp, backoff = self._unigrams
            word = slice(window[end], window[end] + 1)
            ngrams = [_Listed(_EVERY_WORD, nodes[word], logp[word], backoff[word])]

        for start in range(end - 1, max(end - self._order, -1), -1):
            length = end - start + 1
            if start == hole and length - 1 <= len(contexts):
                fillers = contexts[length - 2].fillers
                words = self._words[fillers]
            elif start != hole and window[start] != NO_WORD:
                fillers, words = ngrams[-1].fillers, np.array([window[start]])
            else:
                break
            found = self._store.extend_left(length, *_same_length(ngrams[-1].nodes, words))
            if not len(found.asked):
                break
            check_values(self._store.name, length, found.logp, found.backoff)
            if start <= hole <= end:
                fillers = self._words[fillers][found.asked]
            ngrams.append(_Listed(fillers, found.nodes, _bounded(found.logp), _bounded(found.backoff)))
        return ngrams


def _same_length(*columns: NDArray) -> list[NDArray]:
    return [column.copy() for column in np.broadcast_arrays(*columns)]


def _bounded(values: NDArray[np.float32]) -> NDArray[np.float64]:
    return np.maximum(values, IMPOSSIBLE, dtype=np.float64)
