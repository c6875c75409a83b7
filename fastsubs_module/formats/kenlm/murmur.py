"""The hash by which KenLM knows a word: Austin Appleby's MurmurHash64A, with seed 0."""

import numpy as np
from numpy.typing import NDArray

_FACTOR = np.uint64(0xC6A4A7935BD1E995)
_SHIFT = np.uint64(47)


def hash_words(words: list[bytes]) -> NDArray[np.uint64]:
    """Words with as many whole blocks of eight bytes are hashed together."""
    lengths = np.fromiter(map(len, words), np.uint64, len(words))
    spellings, hashes = np.fromiter(words, object, len(words)), np.empty(len(words), np.uint64)
    for whole in np.unique(lengths // 8).tolist():
        rows = np.flatnonzero(lengths // 8 == whole)
        *blocks, tail = spellings[rows].astype(f"S{8 * whole + 8}").view("<u8").reshape(len(rows), -1).T
        state = lengths[rows] * _FACTOR
        for block in blocks:
            state = (state ^ _fold(block * _FACTOR) * _FACTOR) * _FACTOR
        state = np.where(lengths[rows] % 8, (state ^ tail) * _FACTOR, state)
        hashes[rows] = _fold(_fold(state) * _FACTOR)
    return hashes


def _fold(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return values ^ values >> _SHIFT
