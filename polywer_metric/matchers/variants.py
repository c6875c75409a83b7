"""One word in two standard spellings: colour and color, 們 and 们, コンピューター and コンピュータ."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version

import numpy as np

from polywer_metric.matchers.equivalents import Equivalents, Group, Groups
from polywer_metric.matchers.keys import equal_keys
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.text import han
from polywer_metric.text.languages import Language, tables_of, with_english
from polywer_metric.text.orthography import SPLIT_CLITIC, Phrase, listed_phrases
from polywer_metric.text.spellings import spelt_alike
from polywer_metric.text.vocabulary import HAN, HIRAGANA, KATAKANA, LATIN, SCRIPTS, Vocabulary
from polywer_metric.text.words import Tokenizer

# A final -er, -or, -ar or -y may lose its long mark once the word has three kana without it (JIS Z 8301).
_STEM, _LONG_MARK = 3, "ー"
_MAY_LOSE_LONG_MARK = re.compile("[アカガサザタダナハバパマヤラワァャキギシジチニヒビピミリィ]ー")
_HYP_END = 3  # a column of `Matches.table`

_version = cache(version)


class Variants:
    kind = Kind("variant", "variant", "Another standard spelling of the same word. It costs nothing.")

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on, self._language = options.variants, options.language
        self.signature = {"variants": f"opencc-{_version('opencc')}" if self._on else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if not self._on:
            return
        corpus = windows.corpus
        yield from corpus.cached(self._spellings).matches(self.kind, windows)
        if corpus.vocabulary.has(HAN):
            yield from self._characters(windows)
        if _LONG_MARK in corpus.vocabulary.numbers:
            yield from self._long_marks(windows)

    def _spellings(self, corpus: Corpus) -> Equivalents:
        vocabulary = corpus.vocabulary
        words = _words_in(vocabulary, LATIN)
        groups = _listed(self._language).near(vocabulary)
        groups += (group for word in words if "'" in word for group in _without_apostrophe(word))
        for table in tables_of(with_english(self._language)):
            own = words if table.spellings_script == "Latin" else _words_of(vocabulary, table)
            groups += (tuple((word,) for word in alike) for alike in spelt_alike(own, table))
        return Equivalents(groups, vocabulary)

    def _characters(self, windows: Windows) -> Iterator[Matches]:
        """In Japanese, 機 and 机 are two words. So unless Chinese is named, text with kana is left out."""
        named = {table.code for table in tables_of(self._language)}
        if "zh" not in named and "ja" in named:
            return
        if "zh" not in named and windows.corpus.vocabulary.has(HIRAGANA | KATAKANA):
            ours, theirs = windows.bits(windows.corpus.vocabulary.spellings.traits)
            windows = windows.where((ours | theirs) & (HIRAGANA | KATAKANA) == 0)
        yield from windows.corpus.cached(_han_variants).matches(self.kind, windows)

    def _long_marks(self, windows: Windows) -> Iterator[Matches]:
        vocabulary = windows.corpus.vocabulary
        katakana = vocabulary.spellings.traits & SCRIPTS == KATAKANA
        ours, theirs = windows.bits(1 * (np.arange(len(vocabulary)) == vocabulary.numbers[_LONG_MARK]))
        if len(windows := windows.where(ours | theirs > 0)):
            found = equal_keys(self.kind, windows, katakana * (_STEM + 1), _marked_or_not, _not_or_marked)
            following = _katakana_after(found.table[:, _HYP_END], windows.corpus.hypothesis, katakana)
            yield found.where((following == 0) | (following == _STEM))  # the word ends, or another begins


@cache
def _listed(codes: tuple[str, ...]) -> Groups:
    return Groups(listed_phrases(entry, codes) for table in tables_of(codes) for entry in table.variants)


def _words_in(vocabulary: Vocabulary, script: int) -> list[str]:
    numbers = np.flatnonzero(vocabulary.spellings.traits & SCRIPTS == script)
    return [vocabulary.words[number] for number in numbers.tolist()]


def _words_of(vocabulary: Vocabulary, language: Language) -> list[str]:
    script = vocabulary.traits_of_script(language.spellings_script)
    return _words_in(vocabulary, script) if script else []


def _without_apostrophe(word: str) -> Iterator[Group]:
    """Some corpora turn an apostrophe into a space, as in `it s`."""
    parts = tuple(filter(None, word.split("'")))
    if len(parts) > 1 or SPLIT_CLITIC.fullmatch(word):
        yield (word,), parts


def _han_variants(corpus: Corpus) -> Equivalents:
    pairs = {frozenset(pair) for pair in han.variant_pairs(_words_in(corpus.vocabulary, HAN))}
    return Equivalents(([(character,) for character in pair] for pair in pairs), corpus.vocabulary)


def _marked_or_not(kana: Phrase) -> list[tuple[Phrase, bool]]:
    marked = len(kana) > _STEM
    fits = len(kana) >= _STEM and _MAY_LOSE_LONG_MARK.fullmatch(
        "".join((*kana, _LONG_MARK)[_STEM - 1 : _STEM + 1])
    )
    return [(kana[:_STEM], marked)] if fits else []


def _not_or_marked(kana: Phrase) -> list[tuple[Phrase, bool]]:
    return [(stem, not marked) for stem, marked in _marked_or_not(kana)]


def _katakana_after(nodes: np.ndarray, hypothesis: Lattice, katakana: np.ndarray) -> np.ndarray:
    """How many follow each node without a break, counting no further than a stem."""
    ends = hypothesis.starts[np.searchsorted(hypothesis.starts, nodes, "right")]
    ahead = nodes[:, None] + np.arange(1, _STEM + 1)
    words = hypothesis.words[hypothesis.entering[np.minimum(ahead, ends[:, None] - 1)]]
    return np.cumprod(katakana[words] & (ahead < ends[:, None]), axis=1).sum(axis=1)
