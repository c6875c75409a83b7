"""A binary's words. KenLM knows a word by its hash; the spellings end the file, or lie in unigrams.txt."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.compiled import kernel
from fastsubs_module.errors import ModelError
from fastsubs_module.kenlm.header import Header, Sections, check_version, damaged
from fastsubs_module.kenlm.probing import bucket_count
from fastsubs_module.tables import BEGIN, END, UNKNOWN

WORD_LIST = "unigrams.txt"

Beside = Callable[[str], Path | None]  # finds a file that lies beside the model

_MURMUR = np.uint64(0xC6A4A7935BD1E995)
_MURMUR_SHIFT = np.uint64(47)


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


def read_words(sections: Sections, header: Header, hashes: NDArray[np.uint64], beside: Beside) -> list[bytes]:
    """Every id's spelling, each checked against its hash."""
    if not header.has_words:
        return _words_from_list(sections.name, hashes, beside(WORD_LIST))
    words = sections.rest().tobytes().split(b"\0", len(hashes) + 1)
    if len(words) < len(hashes) + 2:
        raise ModelError(
            f"{sections.name}: this KenLM binary is truncated: it ends after {len(words) - 1:,} of its "
            f"{len(hashes) + 1:,} words. Download or copy it again."
        )
    words.pop()
    if words[0] != UNKNOWN.encode() or (hash_words(words[1:]) != hashes).any():
        raise damaged(sections.name, "the words at its end are not those of its vocabulary")
    return words


def _words_from_list(name: str, hashes: NDArray[np.uint64], word_list: Path | None) -> list[bytes]:
    problem = f"{name}: this KenLM binary was built without its words (build_binary -v)"
    if word_list is None:
        raise ModelError(f"{problem}. Put them, one a line, in a file named {WORD_LIST} beside it.")
    # Only a word with the right hash is taken, so order, extra words and extra columns do no harm.
    offered = word_list.read_bytes().removeprefix(codecs.BOM_UTF8).split()
    offered += [BEGIN.encode(), END.encode()]
    spellings = dict(zip(hash_words(offered).tolist(), offered, strict=True))
    wanted = hashes.tolist()
    if missing := sum(key not in spellings for key in wanted):
        raise ModelError(
            f"{problem}, and the {WORD_LIST} beside it lacks {missing:,} of the {len(wanted):,}. "
            "It must list every unigram of the model, one a line, in UTF-8, spelled exactly."
        )
    return [UNKNOWN.encode(), *(spellings[key] for key in wanted)]


def hash_words(words: list[bytes]) -> NDArray[np.uint64]:
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    hashes = np.empty(len(words), np.uint64)
    _murmur(np.frombuffer(b"".join(words), np.uint8), lengths, hashes)
    return hashes


@kernel
def _murmur(text: NDArray[np.uint8], lengths: NDArray[np.int64], hashes: NDArray[np.uint64]) -> None:
    """Austin Appleby's MurmurHash64A, with seed 0, of each consecutive piece of `text`."""
    start = 0
    for word in range(len(lengths)):
        length = lengths[word]
        state = np.uint64(length) * _MURMUR
        for offset in range(0, length, 8):
            size = min(8, length - offset)
            block = np.uint64(0)
            for byte in range(size):
                block |= np.uint64(text[start + offset + byte]) << np.uint64(8 * byte)
            if size == 8:
                block *= _MURMUR
                block = (block ^ (block >> _MURMUR_SHIFT)) * _MURMUR
            state = (state ^ block) * _MURMUR
        state = (state ^ (state >> _MURMUR_SHIFT)) * _MURMUR
        hashes[word] = state ^ (state >> _MURMUR_SHIFT)
        start += length
