"""Up to three words on one side, and the one word that they make on the other; in Korean, any spacing."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.matchers.costs import highest_cer
from polywer_metric.matchers.letters import MAX_JOINED, letters_in, spelled_alike
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.matchers.respacing import Respacing
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.languages import tables_of
from polywer_metric.text.words import Tokenizer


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
        self.signature = {"joins": "on" if options.joins else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._on:
            letters = windows.corpus.cached(letters_in)
            ours, theirs = windows.phrases(letters.widest(MAX_JOINED))
            pairs = spelled_alike(letters, ours, theirs, np.ones(len(ours.table), np.bool_), self._highest, 3)
            yield Matches.of_phrases(self.kind, ours, theirs, pairs)
            if self._free_spacing:
                yield from windows.corpus.cached(_in_hangul).matches(self.kind, windows)


def _in_hangul(corpus: Corpus) -> Respacing:
    vocabulary = corpus.vocabulary
    return Respacing(corpus, vocabulary.spellings.traits & vocabulary.traits_of_script("Hangul") != 0)
