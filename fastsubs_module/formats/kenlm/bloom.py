"""A Bloom filter that takes one load to ask: most keys tried are absent, and it fits the cache."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.system.kernels import kernel, prefetch, step

_BITS_PER_KEY = 12  # at least; up to twice as many
_BITS_SET = 4
_LOOK_AHEAD = np.uint64(24)
_KEYS_AT_ONCE = 1 << 16


class Filter(NamedTuple):
    words: NDArray[np.uint64]
    shift: np.uint64  # takes a key to its word


def make_filter(keys: NDArray[np.uint64], distinct: int) -> Filter:
    """`keys` may be a column of a mapped table, which is never copied whole."""
    bits = max(1, (distinct * _BITS_PER_KEY // 64).bit_length())
    bloom = Filter(np.zeros(1 << bits, np.uint64), np.uint64(64 - bits))
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        _add_keys(bloom, keys[start : start + _KEYS_AT_ONCE].copy())
    return bloom


def sift(bloom: Filter, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    """The places of the keys that may be held."""
    everything = np.array([0], np.uint64), np.array([0]), np.array([len(keys)])
    return sift_pairs(bloom, *everything, keys)[1].astype(np.int64)


def sift_pairs(
    bloom: Filter,
    prefix_terms: NDArray[np.uint64],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    suffix_terms: NDArray[np.uint64],
) -> NDArray[np.int32]:
    """Pair each prefix with a run of suffixes. Returns the two places of each pair whose xor may be held."""
    passed = np.empty(((stops - starts).sum(), 2), np.int32)  # costs only the pages that are touched
    return passed[: _sift(prefix_terms, starts, stops, suffix_terms, bloom, passed)].T


@step
def _filter_bit(key: np.uint64, which: int) -> np.uint64:
    return (key >> np.uint64(6 * which)) & np.uint64(63)


@kernel
def _add_keys(bloom: Filter, keys: NDArray[np.uint64]) -> None:
    for key in keys:
        for which in range(_BITS_SET):
            bloom.words[key >> bloom.shift] |= np.uint64(1) << _filter_bit(key, which)


@step
def _may_hold(bloom: Filter, key: np.uint64) -> bool:
    word, all_set = bloom.words[key >> bloom.shift], np.uint64(1)
    for which in range(_BITS_SET):
        all_set &= word >> _filter_bit(key, which)
    return all_set != 0


@kernel
def _sift(
    prefix_terms: NDArray[np.uint64],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    suffix_terms: NDArray[np.uint64],
    bloom: Filter,
    passed: NDArray[np.int32],
) -> int:
    count, last = 0, np.uint64(len(suffix_terms) - 1)
    for prefix in range(len(prefix_terms)):
        term = prefix_terms[prefix]
        for suffix in range(np.uint64(starts[prefix]), np.uint64(stops[prefix])):
            ahead = term ^ suffix_terms[min(np.uint64(suffix) + _LOOK_AHEAD, last)]
            prefetch(bloom.words, np.int64(ahead >> bloom.shift))
            if _may_hold(bloom, term ^ suffix_terms[suffix]):
                passed[count, 0], passed[count, 1] = prefix, suffix
                count += 1
    return count
