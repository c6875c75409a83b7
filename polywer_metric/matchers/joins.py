"""Up to three words on one side, and the one word that they make on the other; in Korean, any spacing."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.kernels import inner, lean_kernel, view
from polywer_metric.matchers.costs import highest_cer
from polywer_metric.matchers.letters import MAX_JOINED, letters_in, spelled_alike
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.matchers.respacing import Respacing
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import HYP_FIRST, REF_FIRST, ROW
from polywer_metric.text.languages import tables_of
from polywer_metric.text.orthography import listed_phrases
from polywer_metric.text.words import Tokenizer

_SLOTS = 2**15


def most_joined(options: Options) -> int:
    return MAX_JOINED if options.joins else 1


class Joins:
    kind = Kind(
        "joined",
        "joined",
        "One word on one side, and several on the other. It costs what the joined forms do.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on, self._highest = options.joins, max(highest_cer(options.spelling_threshold), 0)
        self._free_spacing = any(table.free_spacing for table in tables_of(options.language))
        main = tables_of(options.language[:1])
        self._apart = [
            word for table in main for (word,) in listed_phrases(table.never_joined, options.language)
        ]
        self.signature = {"joins": "on" if options.joins else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._on:
            corpus, letters = windows.corpus, windows.corpus.cached(letters_in)
            if likely := windows if self._highest else windows.where(_may_join(corpus, windows.table)):
                ours, theirs = likely.phrases(self._widest(corpus))
                wanted = np.ones(len(ours.table), np.bool_)
                pairs = spelled_alike(letters, ours, theirs, wanted, self._highest, 3)
                yield Matches.of_phrases(self.kind, ours, theirs, pairs)
            if self._free_spacing:
                yield from windows.corpus.cached(_in_hangul).matches(self.kind, windows)

    def _widest(self, corpus: Corpus) -> np.ndarray:
        widest = corpus.cached(letters_in).widest(MAX_JOINED)
        for word in self._apart:
            if word in corpus.vocabulary.numbers:
                widest[corpus.vocabulary.numbers[word]] = 1
        return widest


def _may_join(corpus: Corpus, windows: np.ndarray) -> np.ndarray:
    """False only for a window in which no words together have the letters of one on the other side."""
    fingerprints, seen = corpus.cached(letters_in).fingerprints, np.zeros(_SLOTS, np.int32)
    likely = corpus.lattice.forked[windows[:, ROW]]  # there, neighbours are not simply the next arcs
    _mark_likely(corpus.lattice, corpus.hypothesis, windows, fingerprints, seen, likely)
    return likely


@lean_kernel
def _mark_likely(
    reference: Lattice,
    hypothesis: Lattice,
    windows: np.ndarray,
    fingerprints: np.ndarray,
    seen: np.ndarray,
    likely: np.ndarray,
) -> None:
    for index in range(len(windows)):
        said, heard = (
            _words_between(reference, windows[index, REF_FIRST:]),
            _words_between(hypothesis, windows[index, HYP_FIRST:]),
        )
        likely[index] = (
            likely[index]
            or _has_sum(said, heard, fingerprints, seen, 2 * index + 1)
            or _has_sum(heard, said, fingerprints, seen, 2 * index + 2)
        )


@view
def _words_between(lattice: Lattice, nodes: np.ndarray) -> np.ndarray:
    return lattice.words[lattice.entering[nodes[0] + 1] : lattice.entering[nodes[1] + 1]]


@inner
def _has_sum(
    singles: np.ndarray, parts: np.ndarray, fingerprints: np.ndarray, seen: np.ndarray, turn: int
) -> bool:
    for word in singles:
        seen[fingerprints[word] & (_SLOTS - 1)] = turn
    for start in range(len(parts)):
        total = fingerprints[parts[start]]
        for end in range(start + 1, min(start + MAX_JOINED, len(parts))):
            total += fingerprints[parts[end]]
            if seen[total & (_SLOTS - 1)] == turn:
                return True
    return False


def _in_hangul(corpus: Corpus) -> Respacing:
    vocabulary = corpus.vocabulary
    return Respacing(corpus, vocabulary.spellings.traits & vocabulary.traits_of_script("Hangul") != 0)
