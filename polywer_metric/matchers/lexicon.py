"""The user's accepted variants. All phrases of an entry match each other; entries do not chain."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from polywer_metric.matchers.equivalents import Equivalents, Group, Groups
from polywer_metric.matchers.lexicon_files import read_lexicon
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.messages import Message
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text import clitics
from polywer_metric.text.flaws import Flaw
from polywer_metric.text.orthography import Phrase
from polywer_metric.text.words import Tokenizer


class Lexicon:
    kind = Kind("lexicon", "lexicon", "A variant that your lexicon accepts. It costs nothing.")

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        written = read_lexicon(options.lexicon).variants
        entries = _normalized(written, tokenizer) if written else []
        self._groups = Groups(entries)
        digest = hashlib.sha256(json.dumps(entries).encode()).hexdigest()[:12] if entries else None
        self.signature = {"lexicon": digest}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._groups.with_word:
            yield from windows.corpus.cached(self._equivalents).matches(self.kind, windows)

    def _equivalents(self, corpus: Corpus) -> Equivalents:
        vocabulary = corpus.vocabulary
        with_clitics = (pair for word in vocabulary.words for pair in self._through_clitics(word))
        return Equivalents([*self._groups.near(vocabulary), *with_clitics], vocabulary)

    def _through_clitics(self, word: str) -> Iterator[Group]:
        """Pairs of a phrase that holds this word, and one of its variants with the same clitic."""
        for before, stem, after in clitics.analyses(word):
            for entry in self._groups.with_word.get(stem, ()):
                for phrase in entry:
                    if (not before or phrase[0] == stem) and (not after or phrase[-1] == stem):
                        written = clitics.attached(before, phrase, after)
                        for other in set(entry) - {phrase}:
                            yield from ((written, form) for form in clitics.forms(before, other, after))


def _normalized(entries: list[list[str]], tokenizer: Tokenizer) -> list[list[Phrase]]:
    texts = [variant for entry in entries for variant in entry]
    vocabulary, (column,) = tokenizer.split([texts])
    if erased := [texts[row] for row in np.flatnonzero(column.flaws & int(Flaw.LOST_WORD))]:
        template = "The normaliser erases {entry!r} of the lexicon: use <normalizer=unicode>."
        raise ValueError(Message("erased-lexicon-entry", template, entry=erased[0]))
    words = [vocabulary.words[word] for word in column.ids.tolist()]
    phrases = (tuple(words[start:end]) for start, end in pairwise(column.starts.tolist()))
    distinct = {tuple(sorted({next(phrases) for _ in entry} - {()})) for entry in entries}
    return [list(entry) for entry in sorted(distinct) if len(entry) > 1]
