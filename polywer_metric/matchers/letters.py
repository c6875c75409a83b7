"""Comparing phrases by their letters, as if each were written as one word."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import allocating, inner, kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.levenshtein import Scratch, cer_cost, levenshtein, may_be_near, new_scratch
from polywer_metric.matchers.phrases import PREFIX, WIDTH, WORD, Phrases, end_to_end, words_in
from polywer_metric.matchers.protocol import MAX_MATCHES, as_table
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.vocabulary import DIGIT, FINAL_FORMS, UNSPACED

MAX_JOINED = 3
MAX_LETTERS = 10_000  # of a phrase that is compared; this takes time by the square


class Letters(NamedTuple):
    """Each word's letters as they stand in a join, and what a quick look at them tells."""

    codes: np.ndarray
    starts: np.ndarray
    traits: np.ndarray
    lengths: np.ndarray
    alphabets: np.ndarray  # a 64-bit set of them
    fingerprints: np.ndarray  # a sum over them, so phrases with equal letters have equal sums

    def scratch(self) -> Scratch:
        return new_scratch(self.codes.max() + 1, MAX_LETTERS)

    def widest(self, most: int) -> np.ndarray:
        """Numbers are right or wrong, and an unspaced script has no spaces to mend, so neither joins."""
        return np.where(self.traits & (DIGIT | UNSPACED), 1, most)


def letters_in(corpus: Corpus) -> Letters:
    spellings = corpus.vocabulary.spellings
    codes = spellings.letters[spellings.letters != ord("\n")]
    for final, usual in FINAL_FORMS.items():
        codes[codes == ord(final)] = ord(usual)
    starts, wide = spellings.starts - np.arange(len(spellings.starts)), codes.astype(np.int64)
    alphabets = np.bitwise_or.reduceat(1 << (wide & 63), starts[:-1])
    fingerprints = np.add.reduceat((wide * wide * 0x2545F4914F6CDD1D) >> 32, starts[:-1])
    return Letters(codes, starts, spellings.traits, np.diff(starts), alphabets, fingerprints)


class _Side(NamedTuple):
    table: np.ndarray
    starts: np.ndarray
    fingerprints: np.ndarray
    lengths: np.ndarray
    alphabets: np.ndarray
    traits: np.ndarray


def spelled_alike(
    letters: Letters, ours: Phrases, theirs: Phrases, wanted: np.ndarray, highest: int, fewest: int
) -> np.ndarray:
    """A line for each `wanted` phrase of ours, each of theirs within a CER of `highest`, and that CER.

    One of the two is a single word, and together they have at least `fewest`.
    """

    def side(phrases: Phrases) -> _Side:
        fingerprints = phrases.summed(letters.fingerprints)
        if not highest:
            return _Side(*phrases, fingerprints, fingerprints, fingerprints, fingerprints)
        united = phrases.united(letters.alphabets), phrases.united(letters.traits)
        return _Side(*phrases, fingerprints, phrases.summed(letters.lengths), *united)

    return _pair(letters, side(ours), side(theirs), wanted, highest, fewest, letters.scratch())


@kernel
def _pair(
    letters: Letters,
    ours: _Side,
    theirs: _Side,
    wanted: np.ndarray,
    highest: int,
    fewest: int,
    scratch: Scratch,
) -> np.ndarray:
    found = [0][:0]
    candidates = np.empty(len(theirs.table) + 1, np.int64)
    for window in range(len(ours.starts) - 1):
        for our in range(ours.starts[window], ours.starts[window + 1]):
            if not wanted[our] or len(found) > 3 * MAX_MATCHES:
                continue
            listed = _list_candidates(ours, our, theirs, window, highest, fewest, candidates)
            for their in candidates[:listed]:
                if _share_a_word(ours.table, our, theirs.table, their):  # so any others are idle
                    cost = 0 if ours.table[our, WIDTH] == theirs.table[their, WIDTH] else WHOLE
                else:
                    target, written = words_in(ours.table, our), words_in(theirs.table, their)
                    cost = spelling_cost(letters, target, written, highest, scratch)
                if cost < WHOLE:
                    found.extend((our, their, cost))
    return as_table(found, 3)


@inner
def _list_candidates(
    ours: _Side, our: int, theirs: _Side, window: int, highest: int, fewest: int, out: np.ndarray
) -> int:
    count, fingerprint, width = 0, ours.fingerprints[our], ours.table[our, WIDTH]
    length, alphabet, traits = ours.lengths[our], ours.alphabets[our], ours.traits[our]
    for their in range(np.uint64(theirs.starts[window]), np.uint64(theirs.starts[window + 1])):
        other = theirs.table[their, WIDTH]
        if min(width, other) > 1 or width + other < fewest:
            continue
        if theirs.fingerprints[their] == fingerprint or (
            highest > 0
            and may_be_near(length, alphabet, theirs.lengths[their], theirs.alphabets[their], highest)
            and not (traits | theirs.traits[their]) & UNSPACED
        ):
            out[count], count = their, count + 1
    return count


@inner
def _share_a_word(ours: np.ndarray, our: int, theirs: np.ndarray, their: int) -> bool:
    """Of two phrases, one of which is a single word."""
    while ours[our, WORD] != theirs[their, WORD]:
        if ours[our, WIDTH] > 1:
            our = ours[our, PREFIX]
        elif theirs[their, WIDTH] > 1:
            their = theirs[their, PREFIX]
        else:
            return False
    return True


@allocating
def spelling_cost(
    letters: Letters, target: np.ndarray, written: np.ndarray, highest: int, scratch: Scratch
) -> int:
    """The CER of some words against others if it is at most `highest`, else WHOLE. A number must be exact."""
    wanted, got = (
        end_to_end(target, letters.codes, letters.starts),
        end_to_end(written, letters.codes, letters.starts),
    )
    if max(len(wanted), len(got)) > MAX_LETTERS:
        return WHOLE
    cost = cer_cost(wanted, got, scratch)
    if cost > highest:
        return WHOLE
    distance = levenshtein(wanted, got, scratch)
    if distance == 0:
        return 0
    if (traits_of(letters, target) | traits_of(letters, written)) & DIGIT:
        return WHOLE
    idle = _has_idle_word(letters, target, wanted, got, distance, scratch)
    return WHOLE if idle or _has_idle_word(letters, written, got, wanted, distance, scratch) else cost


@inner
def traits_of(letters: Letters, words: np.ndarray) -> int:
    traits = 0
    for word in words:
        traits |= letters.traits[word]
    return traits


@inner
def _has_idle_word(
    letters: Letters,
    words: np.ndarray,
    joined: np.ndarray,
    other: np.ndarray,
    distance: int,
    scratch: Scratch,
) -> bool:
    """Whether a join is as near without its first or last word: a whole error must not pass as a typo."""
    return len(words) > 1 and (
        levenshtein(joined[letters.lengths[words[0]] :], other, scratch) <= distance
        or levenshtein(joined[: -letters.lengths[words[-1]]], other, scratch) <= distance
    )
