"""Finding the n-grams of one order from those of the order below.

KenLM stores the prefix and the suffix of every n-gram, so each is `a + middle + c` for some known
`a + middle` and `middle + c`. A join tries such pairs against the table's keys.

It need not try them all. The probabilities after a prefix sum to one, and its back-off weight says how
much of that its listed continuations hold. So suffixes are tried in rounds, likeliest first, and a prefix
drops out once that much is found. This is only a short cut: the caller checks that no key is left over.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.formats.kenlm.bloom import Filter, make_filter, sift_pairs
from fastsubs_module.formats.kenlm.probing import (
    ABSENT,
    SUFFIX_FACTOR,
    ProbingTables,
    bucket_values,
    extends_left,
    extends_right,
    word_terms,
)
from fastsubs_module.ngrams.sorting import lexical_order
from fastsubs_module.system.threads import map_in_threads

# Above the rounding of an ARPA file's seven digits, and below the mass of nearly any one n-gram.
_MASS_TOLERANCE = 1e-5
_FIRST_ROUND = 8
_PAIRS_PER_JOB = 1 << 20

Rows = NDArray[np.int64]


class Recovered(NamedTuple):
    """The n-grams of one order. Prefixes and suffixes are rows of the order below."""

    ids: NDArray[np.int32]
    logp: NDArray[np.float32]
    backoff: NDArray[np.float32]
    keys: NDArray[np.uint64]
    buckets: Rows  # rising
    prefixes: NDArray[np.int32]
    suffixes: NDArray[np.int32]


class Join:
    def __init__(
        self, model: ProbingTables, lower: Recovered, keys: NDArray[np.uint64], buckets: Rows
    ) -> None:
        self._model, self._lower, self._keys, self._buckets = model, lower, keys, buckets
        self._order = lower.ids.shape[1] + 1
        # For each bucket, the prefix and the suffix that explain its key.
        self.parts = np.full((len(model.tables[self._order]), 2), -1, np.int32)

        # Both halves are grouped by their middle. The bits of a negative float rise as it falls.
        rows = np.flatnonzero(extends_left(model.tables[self._order - 1], lower.buckets))
        self._suffixes = rows[lexical_order([lower.prefixes[rows], lower.logp[rows].view(np.uint32) >> 16])]
        rows = np.flatnonzero(extends_right(lower.backoff))
        self._prefixes = rows[lexical_order([lower.suffixes[rows]])]
        # A pair's key is its prefix's term xor its suffix's.
        self._prefix_terms = word_terms(lower.ids[self._prefixes, 0])
        self._suffix_terms = lower.keys[self._suffixes] * SUFFIX_FACTOR

        # Each prefix pairs with a run of the suffixes.
        middles = lower.suffixes[self._prefixes]
        sizes = np.bincount(lower.prefixes[self._suffixes], minlength=middles.max(initial=0) + 1)
        self._next, self._stop = (sizes.cumsum() - sizes)[middles], sizes.cumsum()[middles]
        self._weights = _power_of_ten(lower.backoff[self._prefixes])
        self._missing_mass = 1 - self._weights

    def pairs_untried(self) -> int:
        return int((self._stop - self._next).sum())

    def unexplained(self) -> Rows:
        """Rows of `keys`."""
        return np.flatnonzero(self.parts[self._buckets, 0] < 0)

    def run(self, short_cut: bool, report: Callable[[float], None]) -> None:
        """Go on from where each prefix stopped. `report` takes the number of pairs done with."""
        active, width = np.flatnonzero(self._next < self._stop), _FIRST_ROUND
        wanted, pairs = self.unexplained(), self.pairs_untried()
        while len(active) and len(wanted):
            # Most keys are found early, so the long, late rounds have a filter that fits the cache.
            bloom = make_filter(self._keys[wanted], len(wanted))
            left = self._stop[active] - self._next[active]
            so_far = np.minimum(left, width).cumsum()
            cuts = np.unique(so_far.searchsorted(range(_PAIRS_PER_JOB, so_far[-1], _PAIRS_PER_JOB)))
            done = pairs - int(left.sum())
            for tried in map_in_threads(partial(self._try, width, bloom), np.split(active, cuts)):
                report(done := done + tried)
            active = active[left > width]
            if short_cut:
                active = active[np.abs(self._missing_mass[active]) >= _MASS_TOLERANCE]
            wanted = wanted[self.parts[self._buckets[wanted], 0] < 0]
            width = min(2 * width, _PAIRS_PER_JOB)

    def _try(self, width: int, bloom: Filter, active: Rows) -> int:
        """Pair each of these prefixes with its next `width` suffixes. Returns how many pairs that was."""
        starts = self._next[active]
        self._next[active] = stops = np.minimum(starts + width, self._stop[active])
        terms, pairs = self._prefix_terms[active], int((stops - starts).sum())
        which, suffixes = sift_pairs(bloom, terms, starts, stops, self._suffix_terms)

        buckets = self._model.find(self._order, terms[which] ^ self._suffix_terms[suffixes])
        found = buckets != ABSENT
        which, suffixes, buckets = which[found], self._suffixes[suffixes[found]], buckets[found]
        self.parts[buckets, 0], self.parts[buckets, 1] = self._prefixes[active[which]], suffixes

        listed = _power_of_ten(bucket_values(self._model.tables[self._order], buckets)[0])
        backed_off = self._weights[active[which]] * _power_of_ten(self._lower.logp[suffixes])
        self._missing_mass[active] -= np.bincount(which, listed - backed_off, len(active))
        return pairs


def _power_of_ten(log10: NDArray[np.float32]) -> NDArray[np.float64]:
    return np.exp(log10 * np.log(10))
