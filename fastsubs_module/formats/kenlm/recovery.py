"""Recovering every n-gram of a probing model from its hashes, order by order.

Recovery succeeds only when every occupied bucket is explained, which proves that nothing was missed.
"""

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.formats.kenlm.header import check_values, damaged
from fastsubs_module.formats.kenlm.inversion import invert_bigrams, rank_guesses, suffix_keys
from fastsubs_module.formats.kenlm.join import Join, Recovered, Rows
from fastsubs_module.formats.kenlm.probing import (
    ABSENT,
    ProbingTables,
    bucket_keys,
    bucket_values,
    ngram_keys,
)
from fastsubs_module.ngrams.tables import Ngrams
from fastsubs_module.system.progress import progress
from fastsubs_module.system.threads import map_in_threads

_KEYS_PER_JOB = 1 << 14
_PAIRS_PER_LOOKUP = 20  # a look-up in a table costs about as much as this many pairs of a join


def recover(model: ProbingTables) -> list[Ngrams]:
    """Every n-gram above the unigrams."""
    orders = []
    known = None
    for order, table in model.tables.items():
        buckets = _occupied_buckets(model, order)
        keys = bucket_keys(table)[buckets]
        logp, backoff = bucket_values(table, buckets)
        check_values(model.name, order, logp, backoff)
        if known is None:
            ids = parts = _recover_bigrams(model, keys)
        else:
            parts = _recover_longer(model, known, keys, buckets)
            ids = np.column_stack([known.ids[parts[:, 0], 0], known.ids.take(parts[:, 1], axis=0)])
        known = Recovered(ids, logp, backoff, keys, buckets, parts[:, 0], parts[:, 1])
        orders.append(Ngrams(ids, logp, backoff))
    return orders


def _occupied_buckets(model: ProbingTables, order: int) -> Rows:
    keys = bucket_keys(model.tables[order])
    buckets = np.flatnonzero(keys != 0)
    # Below the top order, KenLM adds entries of its own for missing suffixes.
    listed = model.counts[order - 1]
    if len(buckets) < listed or (order == len(model.counts) and len(buckets) > listed):
        raise damaged(model.name, f"it holds {len(buckets):,} {order}-grams, but its header says {listed:,}")
    found = model.find(order, keys[buckets])
    if (found == ABSENT).any():
        raise damaged(model.name, f"one of its {order}-grams is not where its hash belongs")
    return buckets[found == buckets]  # of an n-gram that the ARPA file repeats, KenLM sees the first


def _recover_bigrams(model: ProbingTables, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
    guesses = rank_guesses(model.unigram_logp)
    pairs = np.empty((len(keys), 2), np.int32)

    def invert(start: int) -> int:
        part = slice(start, start + _KEYS_PER_JOB)
        if not invert_bigrams(keys[part], guesses, pairs[part]):
            raise _unexplained(model, 2)
        return part.stop

    with progress("Recovering the 2-grams", len(keys)) as report:
        for done in map_in_threads(invert, range(0, len(keys), _KEYS_PER_JOB)):
            report(done)
    return pairs


def _recover_longer(
    model: ProbingTables, lower: Recovered, keys: NDArray[np.uint64], buckets: Rows
) -> NDArray[np.int32]:
    """Each key's prefix and suffix, as rows of `lower`."""
    order = lower.ids.shape[1] + 1
    join = Join(model, lower, keys, buckets)
    with progress(f"Recovering the {order}-grams", join.pairs_untried()) as report:
        join.run(short_cut=True, report=report)

    # The short cut passes over n-grams that hold next to no mass. Fetch them the cheaper way.
    missed, untried = join.unexplained(), join.pairs_untried()
    if len(missed) * len(model.unigram_logp) * _PAIRS_PER_LOOKUP < untried:
        for row in missed:
            join.parts[buckets[row]] = _guess_first_word(model, lower, keys[row])
    else:
        with progress(f"Recovering the last {order}-grams", untried) as report:
            join.run(short_cut=False, report=report)

    parts = join.parts.take(buckets, axis=0)
    if (parts < 0).any():
        raise _unexplained(model, order)
    return parts


def _guess_first_word(model: ProbingTables, lower: Recovered, key: np.uint64) -> Rows:
    """One key's prefix and suffix, by trying each word as the first."""
    order = lower.ids.shape[1]
    suffixes = model.find(order, suffix_keys(key, np.arange(len(model.unigram_logp))))
    for first in np.flatnonzero(suffixes != ABSENT):
        suffix = lower.ids[lower.buckets.searchsorted(suffixes[first])]
        prefix = model.find(order, ngram_keys(np.array([[first, *suffix[:-1]]])))[0]
        if prefix != ABSENT:
            return lower.buckets.searchsorted([prefix, suffixes[first]])
    raise _unexplained(model, order + 1)


def _unexplained(model: ProbingTables, order: int) -> ModelError:
    return damaged(model.name, f"one hash among its {order}-grams is that of no {order}-gram of its words")
