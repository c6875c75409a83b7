"""The plain distances that come with every result: word errors for WER, character errors for CER."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from polywer_metric.kernels import in_shares, inner, lean_kernel
from polywer_metric.matchers.levenshtein import Scratch, levenshtein, new_scratch
from polywer_metric.text.vocabulary import UNSPACED, Spellings

_SPACE = ord(" ")
_LONG = 4_096  # characters, past which rapidfuzz's banded distance beats our whole table
_LEFT_OUT = -1


class Texts(NamedTuple):
    """Row `r` has the words `ids[starts[r]:starts[r + 1]]`."""

    ids: np.ndarray
    starts: np.ndarray


def plain_distances(said: Texts, heard: Texts, spellings: Spellings, rows: np.ndarray) -> np.ndarray:
    """For each row: word errors, character errors and reference characters. Rows not listed get zeros."""
    distances = np.zeros((len(said.starts) - 1, 3), np.int64)

    def measure(share: slice) -> None:
        scratch = new_scratch(max(len(spellings.traits), len(spellings.trait_of_letter)), _LONG)
        _measure(said, heard, spellings, rows[share], np.empty((2, _LONG), np.int32), scratch, distances)

    in_shares(measure, np.diff(said.starts)[rows], worthwhile=50_000)
    for row in np.flatnonzero(distances[:, 0] == _LEFT_OUT).tolist():
        words = [texts.ids[texts.starts[row] : texts.starts[row + 1]] for texts in (said, heard)]
        ours, theirs = (_as_text(each, spellings) for each in words)
        errors = Levenshtein.distance(*(each.tolist() for each in words), score_hint=len(words[0]) // 8)
        distances[row] = errors, Levenshtein.distance(ours, theirs, score_hint=3 * errors), len(ours)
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
    scratch: Scratch,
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
            distances[row, 0] = _LEFT_OUT
            continue
        distances[row, 0], distances[row, 2] = levenshtein(reference, hypothesis, scratch), ours
        if distances[row, 0]:
            distances[row, 1] = levenshtein(buffers[0][:ours], buffers[1][:theirs], scratch)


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
