"""A corpus as it is heard: the units that can be sounded alone, and their codes.

A unit is a word, and keeps that word's number. Only Thai differs: its tokens are letters, which are not
written in the order spoken, so a few of them make a unit together.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import kernel
from polywer_metric.matchers.sound.distance import sketch
from polywer_metric.matchers.sound.scripts import thai
from polywer_metric.matchers.sound.spelling import MAX_LETTERS, pronounce_all
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.text.vocabulary import DIGIT, SCRIPTS, UNSPACED, Vocabulary
from polywer_metric.text.words import Words


class Units(NamedTuple):
    codes: np.ndarray
    starts: np.ndarray
    sketches: np.ndarray
    traits: np.ndarray  # none if it cannot be sounded
    words: np.ndarray  # the word of its last token
    widths: np.ndarray  # in tokens. Those before a unit's last stand as a silent unit of no width.


class Heard(NamedTuple):
    """The units, and the corpus's two lattices with units in the place of words."""

    units: Units
    reference: Lattice
    hypothesis: Lattice


def heard_in(corpus: Corpus, rows: np.ndarray) -> Heard:
    """Only the words of the rows that are flagged get codes."""
    vocabulary, sides = corpus.vocabulary, (corpus.references, corpus.hypotheses)
    traits, lattices = vocabulary.spellings.traits, [corpus.lattice, corpus.hypothesis]
    in_rows = [np.repeat(np.resize(rows, len(texts.flaws)), texts.lengths) for texts in sides]
    needed = np.zeros(len(vocabulary), np.bool_)
    for texts, tokens in zip(sides, in_rows, strict=True):
        needed[texts.ids[tokens]] = True
    needed &= (traits & DIGIT == 0) & (np.diff(vocabulary.spellings.starts) <= MAX_LETTERS)

    is_thai, pieces = _thai_among(vocabulary, needed), _ThaiPieces(vocabulary)
    for side, texts in enumerate(sides if is_thai.any() else ()):
        units = pieces.units_of(texts, np.flatnonzero(in_rows[side] & is_thai[texts.ids]))
        tokens, words = lattices[side].tokens, lattices[side].words.copy()
        words[words >= 0] = units[tokens[words >= 0]]
        lattices[side] = lattices[side]._replace(words=words)

    codes, starts = pronounce_all(_block_of(vocabulary, needed & ~is_thai) + pieces.block)
    words = np.concatenate([np.arange(len(vocabulary)), pieces.last_words])
    widths = np.concatenate([np.ones(len(vocabulary), np.int64), pieces.widths])
    audible = (np.diff(starts) > 0) | (widths == 0)
    traits = (traits[words] & (SCRIPTS | UNSPACED)) * audible
    return Heard(Units(codes, starts, _sketches(codes, starts), traits, words, widths), *lattices)


def _block_of(vocabulary: Vocabulary, wanted: np.ndarray) -> str:
    """A line for each word, empty unless it is wanted."""
    letters, starts = vocabulary.spellings.letters, vocabulary.spellings.starts
    kept = letters[np.repeat(wanted, np.diff(starts)) | (letters == ord("\n"))]
    return kept.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _thai_among(vocabulary: Vocabulary, wanted: np.ndarray) -> np.ndarray:
    is_thai = wanted & (vocabulary.spellings.traits & UNSPACED > 0)
    for word in np.flatnonzero(is_thai).tolist():
        is_thai[word] = bool(thai.TOKEN.fullmatch(vocabulary.words[word]))
    return is_thai


class _ThaiPieces:
    """The units after the words. The first is the silent one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self.last_words = self.widths = np.empty(0, np.int64)

    @property
    def block(self) -> str:
        return "".join(f"{piece}\n" for piece in self._numbers)

    def units_of(self, texts: Words, tokens: np.ndarray) -> np.ndarray:
        """The unit of every token of some texts, given which tokens are Thai."""
        ends_run = ~np.isin(tokens + 1, tokens) | np.isin(tokens + 1, texts.starts)
        letters = np.array(self._vocabulary.words, object)[texts.ids[tokens]]
        letters[ends_run] += " "
        silent = self._numbers[""]
        pieces = np.fromiter(map(self._numbers.__getitem__, thai.pieces("".join(letters))), np.int64)
        self.widths = np.array([len(thai.TOKEN.findall(piece)) for piece in self._numbers])
        lasts = tokens[np.cumsum(self.widths[pieces]) - 1]
        self.last_words = np.pad(self.last_words, (0, len(self.widths) - len(self.last_words)))
        self.last_words[pieces] = texts.ids[lasts]
        self.last_words[silent] = self.last_words[-1]  # any Thai letter gives it its script
        units = texts.ids.copy()
        units[tokens] = len(self._vocabulary) + silent
        units[lasts] += pieces.astype(units.dtype)
        return units


@kernel
def _sketches(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    sketches = np.empty(len(starts) - 1, np.int64)
    for unit in range(len(sketches)):
        sketches[unit] = sketch(codes[starts[unit] : starts[unit + 1]])
    return sketches
