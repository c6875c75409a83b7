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
        from fastsubs_module.search import bulk, lookup, workspace

        lists = lookup.find_lists(self.index, positions)
        job = workspace.plan(self.index, lists, positions.tokens[positions.at], request)
        bulk.search(job, lists, *workspace.allocate(job, lists, self._unigram_sums), best)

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
