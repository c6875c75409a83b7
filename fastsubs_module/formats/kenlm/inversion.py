"""Running the n-gram hash backwards.

Both of its factors are odd, so they have inverses modulo 2**64. Given a key and a guess at one of its
two parts, one multiplication gives the other part. A wrong guess gives 64 bits of noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.formats.kenlm.probing import SUFFIX_FACTOR, WORD_FACTOR, word_terms
from fastsubs_module.ngrams.tables import IMPOSSIBLE
from fastsubs_module.system.kernels import kernel, step

_SUFFIX_INVERSE = np.uint64(pow(int(SUFFIX_FACTOR), -1, 2**64))
_WORD_INVERSE = np.uint64(pow(int(WORD_FACTOR), -1, 2**64))
_BLOCK = 128


class Guesses(NamedTuple):
    """The vocabulary in blocks, likeliest words first."""

    words: NDArray[np.int64]
    as_first: NDArray[np.uint32]  # the low half of what each word adds to a bigram that it starts
    as_last: NDArray[np.uint32]  # and to one that it ends
    word_count: int


def rank_guesses(unigram_logp: NDArray[np.float32]) -> Guesses:
    # <s> starts many bigrams, though its own probability is often given as nil.
    ranked = np.argsort(np.where(unigram_logp <= IMPOSSIBLE, 0, -unigram_logp), kind="stable")
    words = np.resize(ranked, (-(-len(ranked) // _BLOCK), _BLOCK))
    as_last = words.astype(np.uint64) * SUFFIX_FACTOR
    return Guesses(words, word_terms(words).astype(np.uint32), as_last.astype(np.uint32), len(ranked))


def suffix_keys(key: np.uint64, first_words: NDArray[np.int64]) -> NDArray[np.uint64]:
    """The key that the rest of the n-gram must have, for each guess at its first word."""
    return (key ^ word_terms(first_words)) * _SUFFIX_INVERSE


@kernel
def invert_bigrams(keys: NDArray[np.uint64], guesses: Guesses, pairs: NDArray[np.int32]) -> bool:
    """Write each key's two words to `pairs`. Returns False at a key that no two words have.

    A key takes as many guesses as the rank of its commoner word. By Zipf's law that is nearly always
    small, however large the vocabulary.
    """
    for row in range(len(keys)):
        key = keys[row]
        for block in range(len(guesses.words)):
            if _may_solve(key, guesses, block) and _solve(key, guesses, block, pairs[row]):
                break
        else:
            return False
    return True


@step
def _may_solve(key: np.uint64, guesses: Guesses, block: int) -> bool:
    """The test of `_solve` on the low 32 bits alone, without branches, so that it runs in vector lanes."""
    low = np.uint32(key)
    least = np.uint32(0xFFFFFFFF)
    for lane in range(_BLOCK):
        last = np.uint32((low ^ guesses.as_first[block, lane]) * np.uint32(_SUFFIX_INVERSE))
        first = np.uint32((low ^ guesses.as_last[block, lane]) * np.uint32(_WORD_INVERSE))
        least = min(least, min(last, first))
    return bool(least <= guesses.word_count)


@step
def _solve(key: np.uint64, guesses: Guesses, block: int, pair: NDArray[np.int32]) -> bool:
    one, limit = np.uint64(1), np.uint64(guesses.word_count)
    for lane in range(_BLOCK):
        guess = np.uint64(guesses.words[block, lane])
        last = (key ^ (guess + one) * WORD_FACTOR) * _SUFFIX_INVERSE
        if last < limit:
            pair[0], pair[1] = guess, last
            return True
        first = (key ^ guess * SUFFIX_FACTOR) * _WORD_INVERSE - one
        if first < limit:
            pair[0], pair[1] = first, guess
            return True
    return False
