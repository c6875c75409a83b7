"""The two probing types: for each order, an open-addressed table keyed by a hash of the n-gram.

The words themselves are not stored. A word's key is its id, and a longer n-gram's key is

    (key of the n-gram without its first word) * SUFFIX_FACTOR  xor  (first word + 1) * WORD_FACTOR

modulo 2**64.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.formats.kenlm.bloom import Filter, make_filter, sift
from fastsubs_module.formats.kenlm.header import Header, Sections
from fastsubs_module.formats.kenlm.matches import Matches
from fastsubs_module.system.kernels import kernel, prefetch, step

SUFFIX_FACTOR = np.uint64(8978948897894561157)
WORD_FACTOR = np.uint64(17894857484156487943)

ABSENT = -1
_CROWDED = -2
# In a sound table of the usual load the longest run of full buckets is a few hundred.
_MAX_PROBES = 1 << 16
_LOOK_AHEAD = 16

# A row per bucket: the key's two halves (0 if empty), the log probability, and, below the top order,
# the back-off and perhaps a rest cost.
Table = NDArray[np.uint32]


def bucket_count(entries: int, multiplier: float) -> int:
    return max(entries + 1, int(np.float32(multiplier) * np.float32(entries)))


def word_terms(words: NDArray[np.integer]) -> NDArray[np.uint64]:
    """What each word adds to the key of an n-gram that it starts."""
    return (words + 1).astype(np.uint64) * WORD_FACTOR


def ngram_keys(ids: NDArray[np.integer]) -> NDArray[np.uint64]:
    keys = ids[:, -1].astype(np.uint64)
    for words in ids.T[-2::-1]:
        keys = (keys * SUFFIX_FACTOR) ^ word_terms(words)
    return keys


def bucket_keys(table: Table) -> NDArray[np.uint64]:
    return table[:, :2].view(np.uint64)[:, 0]


def bucket_values(
    table: Table, buckets: NDArray[np.int64]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Log probabilities and back-offs. The stored sign of the first is a flag, not part of the number."""
    values = table.view(np.float32)
    backoff = values[buckets, 3] if table.shape[1] > 3 else np.zeros(len(buckets), np.float32)
    return -np.abs(values[buckets, 2]), backoff


def extends_left(table: Table, buckets: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each n-gram is the suffix of a longer one."""
    return ~np.signbit(table.view(np.float32)[buckets, 2])


def extends_right(backoff: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Whether each n-gram may be the prefix of a longer one. A back-off of minus zero says that it is not."""
    return (backoff != 0) | ~np.signbit(backoff)


class ProbingTables:
    def __init__(self, sections: Sections, header: Header, word_count: int) -> None:
        self.name = sections.name
        self.counts = header.counts
        values = 3 if "rest costs" in header.kind else 2
        unigrams = sections.take((self.counts[0] + 1) * values, np.float32, "1-grams").reshape(-1, values)
        self.unigram_logp = -np.abs(unigrams[:word_count, 0])
        self.unigram_backoff = unigrams[:word_count, 1].copy()
        self.tables: dict[int, Table] = {}
        for order, count in enumerate(self.counts[1:], 2):
            width = 3 if order == header.order else 2 + values
            size = bucket_count(count, header.multiplier) * width
            self.tables[order] = sections.take(size, np.uint32, f"{order}-grams").reshape(-1, width)

    def find(self, order: int, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        """Each key's bucket, or ABSENT."""
        table = self.tables[order]
        size = np.uint64(len(table))
        buckets = (keys - keys // size * size).view(np.int64)  # numpy divides on vectors, but not for `%`
        if not _find_all(table, keys, buckets):
            raise ModelError(
                f"{self.name}: this KenLM binary's table of {order}-grams is too full to search. It is "
                "damaged, or was built with a probing multiplier very near 1. Download it again, or "
                "build it again without -p."
            )
        return buckets

    def extend_left(self, order: int, nodes: NDArray[np.uint64], words: NDArray[np.int64]) -> Matches:
        """Look up the n-grams of `order` made by putting each word before its node's n-gram."""
        keys = (nodes * SUFFIX_FACTOR) ^ word_terms(words)
        is_scan = order == 2 and len(keys) >= len(self.unigram_logp)
        asked = sift(self._bigram_filter, keys) if is_scan else np.arange(len(keys))
        buckets = self.find(order, keys[asked])
        found = buckets != ABSENT
        asked = asked[found]
        return Matches(asked, keys[asked], *bucket_values(self.tables[order], buckets[found]))

    @cached_property
    def _bigram_filter(self) -> Filter:
        """One scan would touch nearly every page of this table anyway."""
        return make_filter(bucket_keys(self.tables[2]), self.counts[1])


@step
def _probe(table: Table, key: np.uint64, bucket: int) -> int:
    for _ in range(min(len(table), _MAX_PROBES)):
        row = np.uint64(bucket)
        stored = np.uint64(table[row, 0]) | np.uint64(table[row, 1]) << np.uint64(32)
        if stored == 0:
            return ABSENT
        if stored == key:
            return bucket
        bucket = bucket + 1 if bucket + 1 < len(table) else 0
    return _CROWDED


@kernel
def _find_all(table: Table, keys: NDArray[np.uint64], buckets: NDArray[np.int64]) -> bool:
    """Move each of `buckets` on from where its key belongs to where it is. False if the table is crowded."""
    for index in range(len(keys)):
        ahead = buckets[min(index + _LOOK_AHEAD, len(keys) - 1)] * table.shape[1]
        prefetch(table, ahead)
        prefetch(table, ahead + 16)  # the next cache line
        buckets[index] = _probe(table, keys[index], buckets[index])
        if buckets[index] == _CROWDED:
            return False
    return True
