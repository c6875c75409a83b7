"""A span written as its annotated translation, or in words of like meaning."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.kernels import inner, kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.meanings import UNKNOWN, Meanings, meaning_cost
from polywer_metric.matchers.protocol import MAX_MATCHES, Kind, Matches, Windows, as_table
from polywer_metric.options import Options
from polywer_metric.reference.annotations import Renderings
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.text.vocabulary import DIGIT
from polywer_metric.text.words import Tokenizer

MAX_EXTRA_WORDS = 10  # by which the predicted words may outnumber the translation's
_NEVER = 2**60

LOWER_BOUND = Kind("lower bound", "", "A translation taken to be right before its words are embedded.")


class Translation:
    kind = Kind(
        "translated",
        "translated",
        "The reference's translation, or close to it in meaning. The closer, the less it costs.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on = options.cosine_threshold is not None
        self.signature: dict[str, object] = {}  # both configs sign `cosine_threshold`

    def propose(self, windows: Windows) -> Iterator[Matches]:
        corpus, renderings = windows.corpus, windows.corpus.annotations.translated
        if self._on and len(renderings.pairs):
            (nodes, tokens), traits = corpus.cached(_stretches), corpus.vocabulary.spellings.traits
            stretches = windows.annotated(renderings, nodes)
            found = _find(renderings, stretches, corpus.hypothesis, traits, windows.meanings)
            yield Matches.of_stretches(self.kind, nodes, tokens, found[found[:, 4] == 0])
            yield Matches.of_stretches(LOWER_BOUND, nodes, tokens, found[found[:, 4] == 1])


def _stretches(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    renderings = corpus.annotations.translated
    return corpus.nodes_of(renderings), corpus.tokens_of(renderings)


@kernel
def _find(
    renderings: Renderings, stretches: np.ndarray, hypothesis: Lattice, traits: np.ndarray, meanings: Meanings
) -> np.ndarray:
    """Lines of a stretch, two hypothesis nodes, a cost, and whether that is only a lower bound."""
    found = [0][:0]
    for index in range(len(stretches)):
        stretch, first, last = stretches[index, 0], stretches[index, 1], stretches[index, 2]
        pair, offset = renderings.pairs[stretch], hypothesis.entering[first + 1]
        translation, span = renderings.ids[pair[2] : pair[3]], pair[1] - pair[0]
        size = len(translation)
        costs = np.empty((last - first, size), np.int64)
        for at in range(last - first):
            word = hypothesis.words[offset + at]
            embedded = meanings.embedded_phrases[stretch] and meanings.embedded_predictions[offset + at]
            for place, meaning in enumerate(translation):
                numeric = (traits[meaning] | traits[word]) & DIGIT and meaning != word
                costs[at, place] = WHOLE if numeric else meaning_cost(meanings, meaning, word, embedded)
        column = np.empty(size + 1, np.int64)
        for start in range(last - first if len(found) <= 5 * MAX_MATCHES else 0):
            for place in range(size + 1):
                column[place] = 2 * WHOLE * span * place
            for end in range(start + 1, min(start + size + MAX_EXTRA_WORDS, last - first) + 1):
                with_extra_word = column[size] + 2 * WHOLE * size
                _advance(column, costs[end - 1], span)
                cost = -(-(column[size] // 2) // size)
                if column[size] < with_extra_word and cost < WHOLE * max(span, end - start):
                    found.extend((stretch, first + start, first + end, cost, column[size] % 2))
    return as_table(found, 5)


@inner
def _advance(column: np.ndarray, costs: np.ndarray, span: int) -> None:
    """One more predicted word in an edit distance from the translation, whose words share the span equally.

    A missing word costs its share, a like one that times its meaning cost, and a wrong one its share but
    never less than a whole error, as an extra word does. Totals are multiplied by the translation's length to
    keep them whole, and doubled so that the lowest bit can say that one rests on a cost not yet known.
    """
    size = len(costs)
    diagonal = column[0]
    column[0] = _NEVER  # an extra word before the first is a plain insertion
    for place in range(1, size + 1):
        cost = costs[place - 1]
        paired = (
            diagonal | 1
            if cost == UNKNOWN
            else diagonal + 2 * cost * (max(span, size) if cost == WHOLE else span)
        )
        diagonal = column[place]
        column[place] = min(paired, column[place - 1] + 2 * WHOLE * span, diagonal + 2 * WHOLE * size)
