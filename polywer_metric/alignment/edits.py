"""An alignment is kept as its edits: the steps that are not hits, a line each in one table of integers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import inner
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.reference.phrases import Alternatives
from polywer_metric.text.vocabulary import Spellings
from polywer_metric.text.words import Words

# Columns. Positions count within the row; an end is one past the last word.
ROW, REF_START, REF_END, HYP_START, HYP_END, COST, KIND = range(7)

MATCHES = ("transliterated", "translated", "lexicon", "sound", "joined", "spelling")
KINDS = (*MATCHES, "substitution", "deletion", "insertion", "absorbed", "hit")
TRANSLITERATED, TRANSLATED, LEXICON, SOUND, JOINED, SPELLING = range(6)
SUBSTITUTION, DELETION, INSERTION, ABSORBED, HIT = range(6, 11)
GUESSED = -1  # a translation taken to be right before its words are embedded


class Task(NamedTuple):
    """What an alignment kernel reads."""

    references: Words
    predictions: Words
    alternatives: Alternatives
    spellings: Spellings
    meanings: Meanings
    highest_cer: int
    word_errors: np.ndarray  # each row's plain distance, which no better alignment can exceed


@inner
def record(edits: np.ndarray, count: int, edit: tuple[int, ...]) -> int:
    for column in range(len(edit)):
        edits[count, column] = edit[column]
    return count + 1
