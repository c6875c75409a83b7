"""The plain distances that come with every result: word errors for WER, character errors for CER."""

from __future__ import annotations

import numpy as np
from rapidfuzz.distance import Levenshtein

from polywer_metric.kernels import in_shares, inner, lean_kernel
from polywer_metric.matchers.levenshtein import Scratch, deletions, levenshtein, new_scratch
from polywer_metric.reference.lattice import Texts
from polywer_metric.text.vocabulary import UNSPACED, Spellings

PLAIN_COUNTS = ("word_errors", "word_deletions", "word_insertions", "character_errors", "characters")
_WORD_ERRORS, _DELETIONS, _INSERTIONS, CHARACTER_ERRORS, _CHARACTERS = range(len(PLAIN_COUNTS))

_SPACE = ord(" ")
_LONG = 4_096  # characters, past which rapidfuzz's banded distance beats our whole table
_LEFT_OUT = -1


def plain_distances(said: Texts, heard: Texts, spellings: Spellings, rows: np.ndarray) -> np.ndarray:
    """A line of PLAIN_COUNTS for each row. Rows not listed get zeros."""
    distances = np.zeros((len(said.starts) - 1, len(PLAIN_COUNTS)), np.int64)

    def measure(share: slice) -> None:
        of_words = new_scratch(len(spellings.traits), _LONG, keep_table=True)
        of_letters, buffers = (
            new_scratch(len(spellings.trait_of_letter), _LONG),
            np.empty((2, _LONG), np.int32),
        )
        _measure(said, heard, spellings, rows[share], buffers, of_words, of_letters, distances)

    in_shares(measure, np.diff(said.starts)[rows], worthwhile=50_000)
    for row in np.flatnonzero(distances[:, _WORD_ERRORS] == _LEFT_OUT).tolist():
        words = [texts.ids[texts.starts[row] : texts.starts[row + 1]] for texts in (said, heard)]
        ours, theirs = (_as_text(each, spellings) for each in words)
        kinds = [kind for kind, *_ in Levenshtein.editops(*(each.tolist() for each in words)).as_list()]
        characters = Levenshtein.distance(ours, theirs, score_hint=3 * len(kinds))
        distances[row] = len(kinds), kinds.count("delete"), kinds.count("insert"), characters, len(ours)
    return distances


def _as_text(words: np.ndarray, spellings: Spellings) -> str:
    buffer = np.empty((spellings.starts[words + 1] - spellings.starts[words]).sum() + 1, np.int32)
    return str(buffer[: _spell_out_long(words, spellings, buffer)].data, "utf-32-le", "surrogatepass")


@lean_kernel
def _spell_out_long(words: np.ndarray, spellings: Spellings, buffer: np.ndarray) -> int:
    return _spell_out(words, spellings, buffer)


@lean_kernel
def _measure(
    said: Texts,
    heard: Texts,
    spellings: Spellings,
    rows: np.ndarray,
    buffers: np.ndarray,
    of_words: Scratch,
    of_letters: Scratch,
    distances: np.ndarray,
) -> None:
    for row in rows:
        reference = said.ids[said.starts[row] : said.starts[row + 1]]
        hypothesis = heard.ids[heard.starts[row] : heard.starts[row + 1]]
        ours, theirs = (
            _spell_out(reference, spellings, buffers[0]),
            _spell_out(hypothesis, spellings, buffers[1]),
        )
        if min(ours, theirs) == _LEFT_OUT:
            distances[row, _WORD_ERRORS] = _LEFT_OUT
            continue
        line = distances[row]
        line[_WORD_ERRORS], line[_CHARACTERS] = levenshtein(reference, hypothesis, of_words), ours
        if line[_WORD_ERRORS]:
            line[_DELETIONS] = deletions(reference, hypothesis, of_words.table)
            line[_INSERTIONS] = line[_DELETIONS] + len(hypothesis) - len(reference)
            line[CHARACTER_ERRORS] = levenshtein(buffers[0][:ours], buffers[1][:theirs], of_letters)


@inner
def _spell_out(words: np.ndarray, spellings: Spellings, buffer: np.ndarray) -> int:
    """Write the words with a space between them, but none beside an unspaced script's; return the size."""
    size, after_spaced = 0, False
    for word in words:
        start, end = spellings.starts[word], spellings.starts[word + 1] - 1
        if size + end - start >= len(buffer):
            return _LEFT_OUT
        spaced = not spellings.traits[word] & UNSPACED
        buffer[size] = _SPACE
        size += after_spaced and spaced
        for at in range(start, end):
            buffer[np.uint64(size)] = spellings.letters[np.uint64(at)]
            size += 1
        after_spaced = spaced
    return size
