"""A binary's vocabulary: the hashes by which KenLM knows its words, in the order of their ids."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.formats.kenlm.header import Header, Sections, check_version, damaged
from fastsubs_module.formats.kenlm.probing import bucket_count


class WordHashes(NamedTuple):
    hashes: NDArray[np.uint64]  # of words 1, 2, ...; word 0 is <unk>, which has none
    reachable: NDArray[np.bool_]  # False for the copies of a repeated word that KenLM never finds


def read_probing_hashes(sections: Sections, header: Header) -> WordHashes:
    version, size = sections.take(2, np.uint32, "vocabulary").tolist()
    check_version(sections.name, "vocabulary", version, 0)
    buckets = bucket_count(header.counts[0], header.multiplier)
    table = sections.take(buckets, [("hash", "<u8"), ("id", "<u4")], "vocabulary")
    entries = table[table["hash"] != 0]
    entries = entries[np.argsort(entries["id"])]
    if not size - 1 == len(entries) <= header.counts[0] or (entries["id"] != np.arange(1, size)).any():
        raise damaged(sections.name, "its vocabulary does not number the words in turn")
    hashes = np.ascontiguousarray(entries["hash"])
    reachable = np.zeros(len(hashes), bool)
    reachable[np.unique(hashes, return_index=True)[1]] = True
    return WordHashes(hashes, reachable)


def read_trie_hashes(sections: Sections, header: Header) -> WordHashes:
    size = int(sections.take(1, np.uint64, "vocabulary")[0])
    hashes = sections.take(header.counts[0], np.uint64, "vocabulary")[:size]
    if size >= header.counts[0] or (hashes[1:] < hashes[:-1]).any():
        raise damaged(sections.name, "its vocabulary is out of order")
    repeated = np.unique(hashes[1:][hashes[1:] == hashes[:-1]])
    reachable = ~np.isin(hashes, repeated)
    reachable[[_interpolation_search(hashes, key) for key in repeated.tolist()]] = True
    return WordHashes(hashes, reachable)


def _interpolation_search(hashes: NDArray[np.uint64], key: int) -> int:
    """Which of several equal hashes KenLM lands on, which depends on its single-precision guesses."""
    start, stop, low, high = 0, len(hashes), 0, 2**64 - 1
    while True:
        offset, span, width = np.array([key - low, high - low, stop - start], np.uint64).astype(np.float32)
        guess = min(start + int(offset / span * width), stop - 1)
        found = int(hashes[guess])
        if found == key:
            return guess
        if found < key:
            start, low = guess + 1, found
        else:
            stop, high = guess, found
