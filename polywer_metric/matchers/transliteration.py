"""A span written as its annotated transliteration, or nearly."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.kernels import kernel
from polywer_metric.matchers.costs import OFF, WHOLE, highest_cer
from polywer_metric.matchers.joins import most_joined
from polywer_metric.matchers.letters import (
    MAX_JOINED,
    Letters,
    letters_in,
    spelled_alike,
    spelling_cost,
    traits_of,
)
from polywer_metric.matchers.levenshtein import Scratch
from polywer_metric.matchers.phrases import TOKEN, WIDTH
from polywer_metric.matchers.protocol import MAX_MATCHES, Kind, Matches, Windows, as_table
from polywer_metric.options import Options
from polywer_metric.reference.annotations import NO_WORD, Renderings
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import ROW
from polywer_metric.text.vocabulary import DIGIT, UNSPACED
from polywer_metric.text.words import Tokenizer


class Transliteration:
    kind = Kind(
        "transliterated",
        "transliterated",
        "Spelt as in the transliteration, or nearly. It costs the share of letters that differ.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._highest, self._most_joined = highest_cer(options.cer_threshold), most_joined(options)
        self.signature: dict[str, object] = {}  # both configs sign `cer_threshold`

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._highest != OFF:
            yield from self._word_for_word(windows)
            yield from self._uneven(windows)

    def _word_for_word(self, windows: Windows) -> Iterator[Matches]:
        """Each transliterated word, alone or joined with its neighbours."""
        lattice, changed, rows = windows.corpus.cached(_respelled)
        if windows := windows.where(rows[windows.table[:, ROW]]):
            letters = windows.corpus.cached(letters_in)
            ours, theirs = windows.phrases(letters.widest(self._most_joined), reference=lattice)
            pairs = spelled_alike(letters, ours, theirs, ours.united(changed, TOKEN) > 0, self._highest, 2)
            pairs[:, 2] *= ours.table[pairs[:, 0], WIDTH]
            yield Matches.of_phrases(self.kind, ours, theirs, pairs)

    def _uneven(self, windows: Windows) -> Iterator[Matches]:
        corpus, renderings = windows.corpus, windows.corpus.annotations.transliterated
        if len(renderings.pairs):
            (nodes, tokens), letters = corpus.cached(_stretches), corpus.cached(letters_in)
            stretches, limits = windows.annotated(renderings, nodes), (self._highest, self._most_joined)
            found = _find_uneven(
                letters, renderings, stretches, corpus.hypothesis, *limits, letters.scratch()
            )
            yield Matches.of_stretches(self.kind, nodes, tokens, found)


def _stretches(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    renderings = corpus.annotations.transliterated
    return corpus.nodes_of(renderings), corpus.tokens_of(renderings)


def _respelled(corpus: Corpus) -> tuple[Lattice, np.ndarray, np.ndarray]:
    """The lattice with the word-for-word transliterations put in, and which tokens and rows have one."""
    lattice, respelled = corpus.lattice, corpus.annotations.respelled
    tokens, words = np.flatnonzero(respelled != NO_WORD), lattice.words
    changed, rows = np.zeros(len(corpus.references.ids), np.int64), np.zeros(len(lattice.forked), np.bool_)
    if len(tokens):
        changed[tokens], rows[np.searchsorted(corpus.references.starts, tokens, "right") - 1] = 1, True
        arcs, words = np.flatnonzero((lattice.tokens >= 0) & changed[lattice.tokens.clip(0)]), words.copy()
        words[arcs] = respelled[lattice.tokens[arcs]]
    return lattice._replace(words=words), changed, rows


@kernel
def _find_uneven(
    letters: Letters,
    renderings: Renderings,
    stretches: np.ndarray,
    hypothesis: Lattice,
    highest: int,
    most_joined: int,
    scratch: Scratch,
) -> np.ndarray:
    """Each transliteration with more or fewer words than its span, against runs of about its own length."""
    found = [0][:0]
    for index in range(len(stretches)):
        stretch, first, last = stretches[index, 0], stretches[index, 1], stretches[index, 2]
        pair = renderings.pairs[stretch]
        target = renderings.ids[pair[2] : pair[3]]
        size, traits = len(target), traits_of(letters, target)
        slack = (MAX_JOINED if traits & UNSPACED else most_joined) - 1
        for start in range(first, last if len(found) <= 4 * MAX_MATCHES else first):
            for end in range(start + max(size - slack, 1), min(start + size + slack, last) + 1):
                written = hypothesis.words[hypothesis.entering[start + 1] : hypothesis.entering[end + 1]]
                if len(written) == size or not (traits | traits_of(letters, written)) & DIGIT:
                    cost = spelling_cost(letters, target, written, highest, scratch)
                    if cost < WHOLE:
                        found.extend((stretch, start, end, cost * (pair[1] - pair[0])))
    return as_table(found, 4)
