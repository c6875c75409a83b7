"""Numbers that are equal in value, and words that differ only in a space beside a digit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
import regex

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.joins import Joins
from polywer_metric.matchers.numerals.pairs import equal_numbers
from polywer_metric.matchers.numerals.reader import reader_for
from polywer_metric.matchers.numerals.spellers import library_of
from polywer_metric.matchers.numerals.stretches import Stretches, covering_paths
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.words import Tokenizer

_NUMERIC = regex.compile(r"[0-9\p{Sc}%‰°]")
_SPACE_BY_A_LETTER = re.compile(r"(?<![0-9]) | (?![0-9])")
_COLUMNS = 5  # of `Matches.table`


class Numerals:
    kind = Kind(
        "numeral",
        "same number",
        "The same value in digits and in words, or written in two ways. Free, unless a unit is missing.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on, self._joins = options.numerals, options.joins
        self._reader = reader_for(options, tokenizer)
        self._pairs = lru_cache(maxsize=50_000)(partial(equal_numbers, reader=self._reader))
        libraries = ",".join(sorted({library_of(code) for code in self._reader.without_a_table}))
        self.signature = {"numerals": libraries or "on" if options.numerals else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        found: dict[Kind, set[tuple[int, ...]]] = {self.kind: set(), Joins.kind: set()}
        for is_join, match in self._matches(windows) if self._on else ():
            if self._joins or not is_join:
                found[Joins.kind if is_join else self.kind].add(match)
        for kind, matches in found.items():
            if lines := sorted(matches):
                tokens = np.array([token for line in lines for token in line[_COLUMNS:]])
                starts = np.cumsum([0, *(len(line) - _COLUMNS for line in lines)])
                yield Matches(kind, np.array([line[:_COLUMNS] for line in lines]), tokens, starts)

    def _matches(self, windows: Windows) -> Iterator[tuple[bool, tuple[int, ...]]]:
        """Whether each is a join; and its line of the table, then its tokens."""
        corpus = windows.corpus
        if not (numeric := corpus.cached(_numeric_words)).any():
            return
        ours, theirs = windows.bits(numeric)
        lattice, hypothesis = corpus.lattice, corpus.hypothesis
        stretches = Stretches(corpus.vocabulary.words, corpus.cached(_numeric_set), self._reader)
        for _, first, last, start, end in windows.table[ours | theirs > 0].tolist():
            heard = hypothesis.words[hypothesis.entering[start + 1] : hypothesis.entering[end + 1]].tolist()
            for arcs in covering_paths(lattice, first, last):
                for here, there, reference, prediction in stretches.of(lattice.words[arcs].tolist(), heard):
                    for pair in self._pairs(reference, prediction):
                        taken, node = arcs[here + pair.start : here + pair.end], start + there
                        nodes = lattice.sources.item(taken[0]), lattice.targets.item(taken[-1])
                        line = *nodes, node + pair.first, node + pair.last, WHOLE * pair.errors
                        sides = reference[pair.start : pair.end], prediction[pair.first : pair.last]
                        yield _is_join(*sides), (*line, *lattice.tokens[taken].tolist())


def _numeric_words(corpus: Corpus) -> np.ndarray:
    """1 for each word with a digit or a unit's symbol."""
    spellings = corpus.vocabulary.spellings
    letters = np.zeros(len(spellings.trait_of_letter), np.int8)
    used = np.flatnonzero(np.bincount(spellings.letters)).tolist()
    letters[[code for code in used if _NUMERIC.match(chr(code))]] = 1
    return np.maximum.reduceat(letters[spellings.letters], spellings.starts[:-1]).astype(np.int64)


def _numeric_set(corpus: Corpus) -> set[int]:
    return set(np.flatnonzero(corpus.cached(_numeric_words)).tolist())


def _is_join(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    return "".join(ours) == "".join(theirs) and _joined(ours) == _joined(theirs)


def _joined(words: Sequence[str]) -> str:
    return _SPACE_BY_A_LETTER.sub("", " ".join(words))
