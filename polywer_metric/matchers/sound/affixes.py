"""Telling a change of script from a change of affix. Sound forgives the first and never the second."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import inner
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.vocabulary import HIRAGANA, KATAKANA, SCRIPTS

KANA = HIRAGANA | KATAKANA
_BETWEEN_KANA = ord("ア") - ord("あ")
# Unicode lays out the blocks from Devanagari to Malayalam alike.
_BLOCK = 0x80
_INDIC_BLOCKS = range(0x900, 0xD80, _BLOCK)
_FULL_VOWELS = slice(ord("आ") % _BLOCK, ord("औ") % _BLOCK + 1)
_TO_VOWEL_SIGN = ord("ा") - ord("आ")


class Alphabet(NamedTuple):
    """By code point: its script, and its form in a suffix."""

    scripts: np.ndarray
    bound_forms: np.ndarray


def alphabet_of(corpus: Corpus) -> Alphabet:
    """An Indic suffix may be only a sign (`computerों`), or after a Latin stem a full vowel (`ओं`)."""
    scripts = corpus.vocabulary.spellings.trait_of_letter & SCRIPTS
    bound_forms = np.arange(len(scripts))
    for start in _INDIC_BLOCKS:
        block = slice(start, start + _BLOCK)
        scripts[block] = np.bitwise_or.reduce(scripts[block])
        bound_forms[block][_FULL_VOWELS] += _TO_VOWEL_SIGN
    return Alphabet(scripts, bound_forms)


@inner
def changes_script(first: np.ndarray, second: np.ndarray, alphabet: Alphabet) -> bool:
    """Less the affixes that they share, two spellings have no script in common: `الbad` is not `bed`."""
    while len(first) and len(second) and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while len(first) and len(second) and alphabet.bound_forms[first[-1]] == alphabet.bound_forms[second[-1]]:
        first, second = first[:-1], second[:-1]
    ours, theirs = _scripts(first, alphabet), _scripts(second, alphabet)
    if ours | theirs == KANA:  # they spell alike, so any other difference is another syllable
        return len(first) == len(second) == 1 and abs(np.int64(first[0]) - second[0]) == _BETWEEN_KANA
    return ours != 0 and theirs != 0 and not ours & theirs


@inner
def _scripts(letters: np.ndarray, alphabet: Alphabet) -> int:
    scripts = 0
    for letter in letters:
        scripts |= alphabet.scripts[letter]
    return scripts
