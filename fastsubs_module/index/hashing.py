"""The index's hash tables, one an order, in which scoring finds an n-gram by a single look-up.

An n-gram's key is a one-to-one mix of its prefix's slot and its last word, so equal keys are equal n-grams.
Keys rise through a table, each at or just after its home slot. A unigram's slot is its id.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index.file import ENTRY, HASH_MULTIPLIER, Entries
from fastsubs_module.ngrams.tables import Ngrams
from fastsubs_module.system.kernels import kernel, prefetch, step

FREE = np.uint64(2**64 - 1)  # no n-gram's key: it would take a word id past the limit
_HALF = np.uint64(32)
_AHEAD = 16  # look-ups in flight


def make_tables(orders: list[Ngrams], prefixes: list[NDArray[np.int32]]) -> Iterator[tuple[int, Entries]]:
    """Each order's count of home slots, and its entries. `prefixes` are rows of the order below."""
    slots = np.arange(len(orders[0].logp))
    for ngrams, prefix in zip(orders, prefixes, strict=True):
        homes, keys = len(slots), np.uint64(0)
        if ngrams.ids.shape[1] > 1:
            homes = len(prefix) * 3 // 2 + 1
            keys = _key(slots[prefix], ngrams.ids[:, -1])
            by_key, ranks = np.argsort(keys), np.arange(len(prefix))
            slots = np.empty(len(prefix), np.int64)
            slots[by_key] = np.maximum.accumulate(_home(keys, homes)[by_key] - ranks) + ranks
        entries = np.zeros(max(homes, slots.max(initial=0) + 1), ENTRY)
        entries["key"] = FREE
        entries["key"][slots], entries["logp"][slots] = keys, ngrams.logp
        entries["backoff"][slots] = ngrams.backoff
        yield homes, entries


def score_tokens(
    entries: Entries, tables: NDArray[np.int64], tokens: NDArray[np.int32]
) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """Each token's log10 probability after those before it, and the length of the n-gram that gave it."""
    logp, lengths = np.zeros(len(tokens) + 1), np.ones(len(tokens), np.int8)
    ends, slots, keys = np.empty((3, len(tokens)), np.uint64)
    _back_off(entries, tables, tokens, ends, slots, keys, logp, lengths)
    return logp[:-1], lengths


@step
def _key(slot: Any, word: Any) -> Any:
    mixed = (np.uint64(slot) << _HALF | np.uint64(word)) * HASH_MULTIPLIER
    return (mixed ^ mixed >> _HALF) * HASH_MULTIPLIER


@step
def _home(key: Any, homes: int) -> Any:
    return np.int64((key >> _HALF) * np.uint64(homes) >> _HALF)


@kernel
def _back_off(
    entries: Entries,
    tables: NDArray[np.int64],
    tokens: NDArray[np.int32],
    ends: NDArray[np.uint64],
    slots: NDArray[np.uint64],
    keys: NDArray[np.uint64],
    logp: NDArray[np.float64],
    lengths: NDArray[np.int8],
) -> None:
    """Order by order, each listed n-gram lends its back-off to the next token, or grows to take it in.

    `ends` and `slots` are those of the text's n-grams of the order reached. A negative token is in none.
    """
    one, count = np.uint64(1), 0
    for i in range(len(tokens)):
        if tokens[i] >= 0:
            ends[count], slots[count], logp[i] = i, tokens[i], entries[np.uint32(tokens[i])]["logp"]
            count += 1
    for order in range(1, len(tables)):
        homes, start, stop = tables[order, 0], tables[order, 1], tables[order, 2]
        shorter, asked = np.uint64(tables[order - 1, 1]), np.uint64(0)
        for row in range(count):
            following = ends[row] + one
            logp[following] += entries[shorter + slots[row]]["backoff"]
            if following < np.uint64(len(tokens)) and tokens[following] >= 0:
                ends[asked], keys[asked] = following, _key(slots[row], tokens[following])
                slots[asked] = start + _home(keys[asked], homes)
                asked += one
        count = 0
        for row in range(np.int64(asked)):
            if row + _AHEAD < np.int64(asked):
                prefetch(entries, np.int64(slots[row + _AHEAD]))
                prefetch(entries, np.int64(slots[row + _AHEAD]) + 2)
            slot, key = slots[row], keys[row]
            while entries[slot]["key"] < key and slot + one < np.uint64(stop):
                slot += one
            if entries[slot]["key"] == key:
                logp[ends[row]], lengths[ends[row]] = entries[slot]["logp"], order + 1
                ends[count], slots[count] = ends[row], slot - np.uint64(start)
                count += 1
