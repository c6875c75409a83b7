"""The direct scan as a back end of `FastSubs`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.index.weights import standardise
from fastsubs_module.kenlm.binary import Binary
from fastsubs_module.kenlm.scan import NO_WORD, Scanner
from fastsubs_module.search.base import Search
from fastsubs_module.tables import Ngrams, NgramTables
from fastsubs_module.vocabulary import Vocabulary


class ScanSearch(Search):
    def __init__(self, binary: Binary, reopen: Callable[[], Search]) -> None:
        self._reopen = reopen
        self.counts = [len(binary.words), *binary.header.counts[1:]]
        while len(self.counts) > 1 and not self.counts[-1]:
            self.counts.pop()
        self.vocabulary = _number_as_an_index_would(binary, len(self.counts))
        known = dict(zip(binary.words, binary.word_ids.tolist(), strict=True))
        self._kenlm_ids = np.array([known.get(word, NO_WORD) for word in self.vocabulary.words])
        self._scanner = Scanner(binary.store, len(self.counts))

    def reference(self) -> Callable[[], Search]:
        return self._reopen

    def scores(self, tokens: NDArray[np.int32], at: int) -> NDArray[np.float64]:
        vocabulary, reach = self.vocabulary, len(self.counts) - 1
        start = stop = at
        while start > at - reach and tokens[start] != vocabulary.begin:
            start -= 1
        while stop < at + reach and tokens[stop] != vocabulary.end:
            stop += 1
        scores = self._scanner.scores(self._kenlm_ids[tokens[start : stop + 1]].tolist(), at - start)
        return scores[self._kenlm_ids[: vocabulary.candidates]]


def _number_as_an_index_would(binary: Binary, order: int) -> Vocabulary:
    """So that ids and ties are the same under both searches, and one can take over from the other."""
    # The numbering rests on the unigrams alone, but their back-offs count only if some bigram exists.
    any_bigram = Ngrams(np.zeros((1, 2), np.int32), np.zeros(1, np.float32), np.zeros(1, np.float32))
    return standardise(NgramTables(binary.words, [binary.unigrams(), any_bigram][:order]))[0]
