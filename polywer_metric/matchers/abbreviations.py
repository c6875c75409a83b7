"""An abbreviation and the words that are said for it: Mr and mister, we'll and we will, HTML and h t m l."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from polywer_metric.matchers.equivalents import Equivalents, Group, Groups
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.matchers.respacing import Respacing
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.languages import tables_of
from polywer_metric.text.orthography import listed_phrases
from polywer_metric.text.words import Tokenizer

_SIGNS = {"+": ("plus",), "++": ("plus", "plus"), "#": ("sharp",)}
_NAME_WITH_SIGN = re.compile(r"^(\w++)(\+\+?|#)$", re.MULTILINE)
_LETTER = re.compile(r"\n(\w|\w?'s)(?=\n)")  # the first line of a vocabulary is a bracket


class Abbreviations:
    kind = Kind(
        "abbreviation",
        "abbreviation",
        "An abbreviation or contraction, and its words or letters in full. It costs nothing.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on, self._language = options.abbreviations, options.language
        self.signature = {"abbreviations": "on" if self._on else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._on:
            yield from windows.corpus.cached(self._listed).matches(self.kind, windows)
            yield from windows.corpus.cached(_spelled_out).matches(self.kind, windows)

    def _listed(self, corpus: Corpus) -> Equivalents:
        vocabulary = corpus.vocabulary
        return Equivalents(
            [*_groups(self._language).near(vocabulary), *_signed(vocabulary.block)], vocabulary
        )


@cache
def _groups(codes: tuple[str, ...]) -> Groups:
    tables = tables_of(dict.fromkeys([*codes, "en"]))
    return Groups(listed_phrases(entry, codes) for table in tables for entry in table.abbreviations)


def _signed(block: str) -> Iterator[Group]:
    for name, sign in _NAME_WITH_SIGN.findall(block) if "+" in block or "#" in block else ():
        yield (name + sign,), (name, *_SIGNS[sign])


def _spelled_out(corpus: Corpus) -> Respacing:
    """Its loose words are the letters of alphabets that have capitals, and their possessives."""
    vocabulary = corpus.vocabulary
    cased = [letter for letter in _LETTER.findall(vocabulary.block) if letter.lower() != letter.upper()]
    letters = np.zeros(len(vocabulary), np.bool_)
    letters[[vocabulary.numbers[letter] for letter in cased]] = True
    return Respacing(corpus, letters, side_by_side=True)
