"""Which reference words are switched: those in marked spans or, without markup, outside the main script."""

from __future__ import annotations

import numpy as np

from polywer_metric.kernels import allocating, inner, kernel, lean_kernel
from polywer_metric.text.vocabulary import JAPANESE, LATIN, SCRIPTS, Vocabulary
from polywer_metric.text.words import Words, spans_of, words_of

_COMMONEST = -1


def in_spans(references: Words, vocabulary: Vocabulary) -> np.ndarray:
    switched = np.zeros(len(references.ids), np.bool_)
    _mark_spans(references, switched)
    return switched


def in_spans_or_other_scripts(
    main_script: str | None, references: Words, vocabulary: Vocabulary
) -> np.ndarray:
    switched = in_spans(references, vocabulary)
    main = vocabulary.traits_of_script(main_script) if main_script else _COMMONEST
    _mark_other_scripts(references, vocabulary.spellings.traits, main, switched)
    return switched


@lean_kernel
def _mark_spans(references: Words, switched: np.ndarray) -> None:
    for row in range(len(references.flaws)):
        spans, first = spans_of(references, row), references.starts[row]
        for span in range(len(spans)):
            for position in range(first + spans[span, 0], first + spans[span, 1]):
                switched[position] = True


@inner
def _writing_system(scripts: int) -> int:
    """Han and kana are written together, so a change between them is no switch."""
    return scripts | JAPANESE if scripts & JAPANESE else scripts


@allocating
def _commonest_script(words: np.ndarray, traits: np.ndarray) -> int:
    """The non-Latin script with the most words, the first to get there on a tie; or else Latin."""
    tallies, best, most = np.zeros(64, np.int64), LATIN, 0
    for word in words:
        scripts = _writing_system(traits[word] & SCRIPTS & ~LATIN)
        if scripts:
            lowest = int(np.log2(scripts & -scripts))
            tallies[lowest] += 1
            if tallies[lowest] > most:
                best, most = 1 << lowest, tallies[lowest]
    return best


@kernel
def _mark_other_scripts(references: Words, traits: np.ndarray, main: int, switched: np.ndarray) -> None:
    for row in range(len(references.flaws)):
        words, first = words_of(references, row), references.starts[row]
        if not switched[first : first + len(words)].any():
            usual = _writing_system(_commonest_script(words, traits) if main == _COMMONEST else main)
            for index in range(len(words)):
                switched[first + index] = traits[words[index]] & SCRIPTS & ~usual != 0
