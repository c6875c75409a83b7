"""Rows made ready to align: split, checked, and paired with their annotations."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polywer_metric.faults import Fault
from polywer_metric.kernels import lean_kernel
from polywer_metric.options import Options
from polywer_metric.reference import published, robust
from polywer_metric.reference.phrases import Alternatives, Phrases, no_alternatives
from polywer_metric.reference.switching import switched_words
from polywer_metric.segments import MAX_WORDS, ROLES, TOO_LONG_REMEDY, Texts
from polywer_metric.text.vocabulary import Vocabulary
from polywer_metric.text.words import Flaw, Words, split_words, words_of

_KEEP_LETTERS = 'Use the "robust" config, or normalizer="unicode", which keep every script.'
_BRACKET_FAULTS = {
    Flaw.NESTED: ("opens a span inside a span", "Close each [ with ] before the next opens."),
    Flaw.UNOPENED: ("closes a bracket that was never opened", "Add the [ or remove the ]."),
    Flaw.UNCLOSED: ("has an unclosed bracket", "Close the span, or remove its opening mark."),
}
_ERASED = (
    "has words in letters that the published normaliser erases, as it does all but basic Latin and Arabic"
)
_WHOLE_SENTENCES = (
    "The translations change most words outside the switched spans, so a system that translates everything "
    'scores as right. If they translate whole sentences, leave them out: --translation-column "" does.'
)


@dataclass(frozen=True)
class Corpus:
    vocabulary: Vocabulary
    predictions: Words
    references: Words
    alternatives: Alternatives
    switched: np.ndarray
    faults: list[Fault]
    notes: list[str]
    most_letters: int  # no text of any row, with a space after each word, is longer


def read_corpus(texts: Texts, options: Options, *, allow_erasure: bool = False) -> Corpus:
    """Split and pair the rows. Faults are collected, in the order of their rows, and never raised."""
    annotations = [
        _without_copies(column, texts.references) for column in (texts.transliterations, texts.translations)
    ]
    vocabulary, columns = split_words([texts.predictions, texts.references, *annotations], options)
    predictions, references = columns[:2]

    faults, losses = list(texts.faults), []
    for role, column in zip(ROLES, columns, strict=True):
        faults += _length_faults(role, column)
        tolerated = Flaw.LOST_LETTER | Flaw.LOST_WORD
        if role != "prediction":
            faults += _bracket_faults(role, column)
            if not allow_erasure:
                faults += [
                    Fault(row, role, _ERASED, _KEEP_LETTERS) for row in _flawed(column, Flaw.LOST_WORD)
                ]
                tolerated = Flaw.LOST_LETTER
        losses += [(row, role) for row in _flawed(column, tolerated)[:1]]

    alternatives, unpaired = (robust if options.robust else published).pair(*columns[1:])
    # A text that could not be read cannot be paired either, and saying so too would only mislead.
    unread = {(fault.row, fault.column) for fault in faults}
    faults += [f for f in unpaired if unread.isdisjoint([(f.row, "reference"), (f.row, f.column)])]
    faults.sort(key=lambda fault: fault.row)

    notes = [
        f"The published normaliser erased letters, first from the {role} of row {texts.first_row + row}. "
        + _KEEP_LETTERS
        for row, role in sorted(losses)[:1]
    ]
    switched = switched_words(references, vocabulary, options)
    sizes = np.diff(vocabulary.spellings.starts)
    # A reference with its transliterations put in may be as long as both together.
    most_letters = 1 + 2 * max(_longest_row(column, sizes) for column in columns)
    alternatives = _switched_on(alternatives, options)
    if _translates_everything(references, alternatives.translated, switched):
        notes.append(_WHOLE_SENTENCES)
    return Corpus(vocabulary, predictions, references, alternatives, switched, faults, notes, most_letters)


@lean_kernel
def _longest_row(column: Words, word_sizes: np.ndarray) -> int:
    longest = 0
    for row in range(len(column.flaws)):
        size = 0
        for word in words_of(column, row):
            size += word_sizes[word]
        longest = max(longest, size)
    return longest


def _without_copies(annotations: list[str], references: list[str]) -> list[str]:
    """Most rows have no span, and then their annotation repeats the reference and adds nothing."""
    if not any(annotations):
        return annotations
    return [
        "" if text == same and "[" not in text else text
        for text, same in zip(annotations, references, strict=True)
    ]


def _flawed(column: Words, flaws: Flaw) -> list[int]:
    return np.flatnonzero(column.flaws & int(flaws)).tolist()


def _length_faults(role: str, column: Words) -> list[Fault]:
    lengths = column.lengths
    return [
        Fault(row, role, f"has {lengths[row]:,} words, over the limit of {MAX_WORDS:,}", TOO_LONG_REMEDY)
        for row in np.flatnonzero(lengths > MAX_WORDS).tolist()
    ]


def _bracket_faults(role: str, column: Words) -> list[Fault]:
    return [
        Fault(
            row, role, *next(advice for flaw, advice in _BRACKET_FAULTS.items() if column.flaws[row] & flaw)
        )
        for row in _flawed(column, Flaw.NESTED | Flaw.UNOPENED | Flaw.UNCLOSED)
    ]


def _translates_everything(references: Words, translated: Phrases, switched: np.ndarray) -> bool:
    """Whether most unswitched words have a translation, as in a corpus for speech translation."""
    if not len(translated.pairs):
        return False
    before = np.concatenate([[0], np.cumsum(~switched)])
    stretches = (
        np.repeat(references.starts[:-1], np.diff(translated.starts))[:, None] + translated.pairs[:, :2]
    )
    return 2 * np.diff(before[stretches]).sum() > before[-1]


def _switched_on(alternatives: Alternatives, options: Options) -> Alternatives:
    """Annotations are checked even when the options then leave them out."""
    nothing = no_alternatives(len(alternatives.translated.starts) - 1, len(alternatives.respelled))
    spellings = nothing if options.cer_threshold is None else alternatives
    meanings = nothing if options.cosine_threshold is None else alternatives
    return Alternatives(spellings.respelled, spellings.transliterated, meanings.translated)
