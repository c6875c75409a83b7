"""Which reference words are switched: those in marked spans or, without markup, outside the main script.

A corpus has one main script. Unless the options name it, that is the commonest of all its references, so a
word is here left BY_SCRIPT, and settled once all rows are in.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from polywer_metric.text.vocabulary import JAPANESE, SCRIPTS, Vocabulary
from polywer_metric.text.words import Words

BY_SCRIPT = -1  # beside 0 for a word that is not switched, and 1 for one that is


def in_spans(references: Words, vocabulary: Vocabulary) -> np.ndarray:
    first, end = np.repeat(references.starts[:-1], np.diff(references.span_starts)) + references.spans.T
    lengths, switched = end - first, np.zeros(len(references.ids), np.int8)
    switched[np.arange(lengths.sum()) + np.repeat(end - np.cumsum(lengths), lengths)] = 1
    return switched


def in_spans_or_other_scripts(
    main_scripts: Sequence[str], references: Words, vocabulary: Vocabulary
) -> np.ndarray:
    switched, spans = in_spans(references, vocabulary), references.spans
    marked_before = np.concatenate([[0], np.cumsum(spans[:, 1] > spans[:, 0])])[references.span_starts]
    switched[np.repeat(np.diff(marked_before) == 0, references.lengths)] = BY_SCRIPT
    if not main_scripts:
        return switched
    usual = int(np.bitwise_or.reduce([vocabulary.traits_of_script(name) for name in main_scripts]))
    if usual & JAPANESE or {"han", "hani", "hiragana", "katakana"} & set(map(str.lower, main_scripts)):
        usual |= JAPANESE
    return settled(switched, references.ids, vocabulary.spellings.traits & SCRIPTS, usual).view(np.int8)


def settled(switched: np.ndarray, words: np.ndarray, scripts: np.ndarray, usual: int) -> np.ndarray:
    """Whether each word is switched, given the scripts of each in the vocabulary and the `usual` ones."""
    waiting = switched == BY_SCRIPT
    return (switched > 0) | waiting & (scripts & ~usual != 0)[words] if waiting.any() else switched > 0


def system_of(script: str) -> str:
    """Han and kana are written together, so a change between them is no switch."""
    return "Han" if script in ("Hiragana", "Katakana") else script


def bits_of(system: str | None, names: Sequence[str]) -> int:
    return sum(1 << bit for bit, name in enumerate(names) if system_of(name) == system)


def words_by_script(words: np.ndarray, scripts: np.ndarray, names: Sequence[str]) -> Counter[str]:
    times, tally = np.bincount(words, minlength=len(scripts)), Counter[str]()
    for bit, name in enumerate(names):
        tally[system_of(name)] += int(times[scripts >> bit & 1 > 0].sum()) if name else 0
    return +tally


def commonest(tally: Mapping[str, int]) -> str | None:
    """On a tie, Latin is taken for the script that was switched into."""
    return min(tally, key=lambda name: (-tally[name], name == "Latin", name), default=None)
