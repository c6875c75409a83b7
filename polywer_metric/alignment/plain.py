"""The plain distances that come with every result: word errors for WER, character errors for CER."""

from __future__ import annotations

import numpy as np

from polywer_metric.kernels import in_shares, lean_kernel, view
from polywer_metric.matchers.levenshtein import Scratch, levenshtein, new_scratch
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.vocabulary import UNSPACED, Spellings
from polywer_metric.text.words import Words, words_of

_SPACE = ord(" ")


def scratch_for(corpus: Corpus) -> Scratch:
    """Working memory that suits any words or letters of these rows."""
    spellings = corpus.vocabulary.spellings
    return new_scratch(max(len(spellings.traits), len(spellings.trait_of_letter)), corpus.most_letters)


def plain_distances(corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    """For each row: word errors, character errors and reference characters. Rows not listed get zeros."""
    references, predictions = corpus.references, corpus.predictions
    distances = np.zeros((len(references.flaws), 3), np.int64)

    def measure(share: slice) -> None:
        buffers = np.empty((2, corpus.most_letters), np.int32)
        spellings, scratch = corpus.vocabulary.spellings, scratch_for(corpus)
        _measure(references, predictions, spellings, rows[share], buffers, scratch, distances)

    in_shares(measure, references.lengths[rows], worthwhile=50_000)
    return distances


@lean_kernel
def _measure(
    references: Words,
    predictions: Words,
    spellings: Spellings,
    rows: np.ndarray,
    buffers: np.ndarray,
    scratch: Scratch,
    distances: np.ndarray,
) -> None:
    for row in rows:
        reference, prediction = words_of(references, row), words_of(predictions, row)
        said = _spell_out(reference, spellings, buffers[0])
        distances[row, 0], distances[row, 2] = levenshtein(reference, prediction, scratch), len(said)
        if distances[row, 0]:
            distances[row, 1] = levenshtein(said, _spell_out(prediction, spellings, buffers[1]), scratch)


@view
def _spell_out(words: np.ndarray, spellings: Spellings, buffer: np.ndarray) -> np.ndarray:
    """The words with one space between them, but none beside a character of an unspaced script."""
    size, after_spaced = 0, False
    for word in words:
        spaced = not spellings.traits[word] & UNSPACED
        buffer[size] = _SPACE
        size += after_spaced and spaced
        for at in range(spellings.starts[word], spellings.starts[word + 1] - 1):
            buffer[np.uint64(size)] = spellings.letters[np.uint64(at)]
            size += 1
        after_spaced = spaced
    return buffer[:size]
