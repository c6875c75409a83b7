"""Numbers that are equal in value, and words that differ only in a space beside a digit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from itertools import islice

import numpy as np
import regex

from polywer_metric.matchers.joins import Joins
from polywer_metric.matchers.numerals.languages import WITH_A_TABLE
from polywer_metric.matchers.numerals.pairs import Pair, equal_numbers
from polywer_metric.matchers.numerals.reader import Reader, table_code
from polywer_metric.matchers.numerals.stretches import covering_paths, differing
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.words import Tokenizer

_NUMERIC = regex.compile(r"[0-9\p{Sc}%‰°]")
_SPACE_BY_A_LETTER = re.compile(r"(?<![0-9]) | (?![0-9])")

Finder = Callable[[tuple[str, ...], tuple[str, ...]], set[Pair]]
_finders: dict[tuple[object, ...], Finder] = {}  # tables take longer to index than a few rows to score


class Numerals:
    kind = Kind(
        "numeral",
        "same number",
        "The same value in digits and in words, or written in two ways. It costs nothing.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on, self._joins = options.numerals, options.joins
        self._languages = tuple(map(table_code, options.language))
        self._normalize = partial(_normalized, tokenizer.token_steps)
        self._normalizer = None if callable(options.normalizer) else options.normalizer, options.language
        uses_cldr = set(self._languages) - set(WITH_A_TABLE)
        on = f"rbnf-{version('unicode-rbnf')}" if uses_cldr else "on"
        self.signature = {"numerals": on if options.numerals else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        found: dict[Kind, set[tuple[int, ...]]] = {self.kind: set(), Joins.kind: set()}
        for is_join, match in self._matches(windows, self._languages) if self._on else ():
            if self._joins or not is_join:
                found[Joins.kind if is_join else self.kind].add(match)
        for kind, matches in found.items():
            if lines := sorted(matches):
                table = np.array([(*line[:4], 0) for line in lines])
                starts = np.cumsum([0, *(len(line) - 4 for line in lines)])
                yield Matches(kind, table, np.array([token for line in lines for token in line[4:]]), starts)

    def _matches(
        self, windows: Windows, languages: tuple[str, ...]
    ) -> Iterator[tuple[bool, tuple[int, ...]]]:
        """Whether each is a join; and its four nodes, then its tokens."""
        corpus = windows.corpus
        if not (numeric := corpus.cached(_numeric_words)).any():
            return
        ours, theirs = windows.bits(numeric)
        lattice, hypothesis, words = corpus.lattice, corpus.hypothesis, corpus.vocabulary.words
        find = self._finder(languages)
        for _, first, last, start, end in windows.table[ours | theirs > 0].tolist():
            heard = hypothesis.words[hypothesis.entering[start + 1] : hypothesis.entering[end + 1]]
            for arcs in covering_paths(lattice, first, last):
                said = lattice.words[arcs]
                for here, there in differing(said, heard, numeric):
                    reference = tuple(words[word] if word >= 0 else "*" for word in said[here].tolist())
                    prediction = tuple(words[word] for word in heard[there].tolist())
                    for pair in find(reference, prediction):
                        taken, node = arcs[here][pair.start : pair.end], start + there.start
                        nodes = lattice.sources.item(taken[0]), lattice.targets.item(taken[-1])
                        yield (
                            _joined(reference[pair.start : pair.end])
                            == _joined(prediction[pair.first : pair.last]),
                            (*nodes, node + pair.first, node + pair.last, *lattice.tokens[taken].tolist()),
                        )

    def _finder(self, languages: tuple[str, ...]) -> Finder:
        key = (self._normalizer, languages)
        if key not in _finders:
            _finders[key] = partial(equal_numbers, reader=Reader(languages, self._normalize))
        return _finders[key]


def _numeric_words(corpus: Corpus) -> np.ndarray:
    """1 for each word with a digit or a unit's symbol."""
    spellings = corpus.vocabulary.spellings
    letters = np.zeros(len(spellings.trait_of_letter), np.int8)
    used = np.flatnonzero(np.bincount(spellings.letters)).tolist()
    letters[[code for code in used if _NUMERIC.match(chr(code))]] = 1
    return np.maximum.reduceat(letters[spellings.letters], spellings.starts[:-1]).astype(np.int64)


def _joined(words: Sequence[str]) -> str:
    return _SPACE_BY_A_LETTER.sub("", " ".join(words))


def _normalized(steps: Sequence[Callable[[str], str]], texts: Sequence[str]) -> list[list[str]]:
    """A table's words, folded as the rows' are. A user's own normaliser is left out: it may write digits."""
    tokens = [text.split() for text in texts]
    block = "".join(f"{token}\n" for text in tokens for token in text)
    for step in steps:
        block = step(block)
    lines = iter(block.split("\n"))
    return [" ".join(islice(lines, len(text))).split() for text in tokens]
