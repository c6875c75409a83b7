"""Both searches over an index. Their kernels are imported on first use, so that opening a model is quick."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.index.file import Index, open_index
from fastsubs_module.search.base import Best, Request, Search
from fastsubs_module.search.lazy import Queue, best_first
from fastsubs_module.vocabulary import Positions


class IndexSearch(Search):
    positions_at_once = 1 << 15

    def __init__(self, index: Index) -> None:
        self.index = index
        self.vocabulary = index.vocabulary
        self.counts = index.counts

    def reference(self) -> Callable[[], Search]:
        return partial(_reopen, str(self.index.path), self.index.checksum)

    def scores(self, tokens: NDArray[np.int32], at: int) -> NDArray[np.float64]:
        spans, constant = self._lists(tokens, at)
        cells, row = self.index.cells, self.index.unigram_weights.copy()
        for words, weights, length, _ in spans:
            row[cells[words : words + length].clip(0, len(row) - 1)] += cells[weights : weights + length]
        return (row + float(constant)) * self.index.unit

    def ranked(self, tokens: NDArray[np.int32], at: int) -> Iterator[tuple[int, float]]:
        spans, constant = self._lists(tokens, at)
        cells, unit, queues = self.index.cells, self.index.unit, []
        for words, weights, length, ranking in spans:
            values = cells[weights : weights + length]
            places = cells[ranking : ranking + weights - words] if ranking else np.argsort(~values)
            queues.append(Queue(cells[words : words + length], values, places))
        for word, score in best_first(self.index.unigram_weights, queues):
            yield word, (constant + score) * unit

    def fill(self, positions: Positions, request: Request, best: Best) -> None:
        from fastsubs_module.search import bulk, lookup

        index, unigrams = self.index, self.index.unigram_weights
        lists = lookup.find_lists(index, positions)
        job = bulk.Job(
            index.cells,
            unigrams,
            own=positions.tokens[positions.at],
            visits=np.lexsort(lists.spans[:, 2::-1, lookup.WEIGHTS].T),
            hidden=(*request.hidden, -1, -1)[:2],
            statistics=request.statistics,
            fraction_bits=index.fraction_bits,
            unit=index.unit,
        )
        # These are sized for the worst case, and cost only the pages that are touched.
        size, depth = len(unigrams), lists.spans.shape[1]
        entries = int(lists.spans[:, :, lookup.LENGTH].sum(axis=1).max())
        pool = np.empty(2 * entries + (depth + 2) * size + 1, np.uint32)
        journal = np.empty((2, entries), np.int32)
        stack = bulk.Stack(unigrams.copy(), np.zeros(depth + 1, bulk.LEVEL), pool, *journal)
        found, shortlist = np.empty((2, size + 1), np.int64)
        sorter = bulk.Sorter(found, shortlist, np.empty(size + bulk.BINS, np.int32))

        floor = unigrams[min(2 * (request.n + 2), size) - 1]
        first_words = size - np.searchsorted(self._rising_unigrams, floor)
        pool[:first_words] = np.arange(first_words)
        mass, moment = self._unigram_sums
        stack.levels[0] = (0, first_words, floor, 0, mass, moment, mass)
        bulk.search(job, lists, stack, sorter, best)

    @cached_property
    def _rising_unigrams(self) -> NDArray[np.int32]:
        return self.index.unigram_weights[::-1].copy()

    @cached_property
    def _unigram_sums(self) -> tuple[float, float]:
        from fastsubs_module.search.bulk import weigh

        return weigh(self.index.unigram_weights.copy(), 0, self.index.fraction_bits)

    def _lists(self, tokens: NDArray[np.int32], at: int) -> tuple[list[list[int]], int]:
        from fastsubs_module.search.lookup import find_lists

        lists = find_lists(self.index, Positions(tokens, np.array([at])))
        return lists.spans[0, : lists.counts[0]].tolist(), int(lists.constants[0])


def _reopen(path: str, checksum: str) -> IndexSearch:
    index = open_index(Path(path))
    if index.checksum != checksum:
        raise ModelError(f"{path} now holds another model than the one that was pickled")
    return IndexSearch(index)
