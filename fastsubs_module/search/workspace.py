"""Running the bulk kernel, in arrays that are kept between jobs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fastsubs_module.index.file import Cells, Index
from fastsubs_module.search import bulk
from fastsubs_module.search.base import Best, Detail, Request
from fastsubs_module.search.lookup import Integers, Lists
from fastsubs_module.search.stack import BINS, LEVEL, Job, Sorter, Stack, Statistics

_HELD_FROM = 1024  # entries
_KEPT_SCORES = 1 << 24  # in the rows of all the kept workspaces together: 64 MB
_MOST_KEPT = 128
_ZERO, _ONE = np.zeros(1, np.int64), np.ones(1, np.int64)


class Workspace(NamedTuple):
    keep: int
    stack: Stack
    sorter: Sorter

    def suits(self, keep: int, lists: Lists) -> bool:
        """A pool that is somewhat too large costs less than a new workspace."""
        return keep <= self.keep <= keep + 256 and len(self.stack.before) >= lists.most_entries


class Workspaces:
    """Those that no thread is using. The kernel leaves one as it found it, so it serves many jobs in turn.

    A single position has no batch to share its longest list with. So a long one is left on the stack, and
    the workspace is kept for the next position that has that list.
    """

    def __init__(self, index: Index) -> None:
        self._index, self._candidates = index, index.vocabulary.candidates
        self._idle: dict[int, Workspace] = {}  # by the list on the stack, or 0
        self._most = min(_KEPT_SCORES // self._candidates, _MOST_KEPT)
        self._held_from = max(self._candidates // 24, _HELD_FROM)

    def search(self, lists: Lists, own: Cells, request: Request, best: Best) -> None:
        index, longest = self._index, 0
        if len(own) > 1:
            visits, shared = _plan_visits(lists)
        else:
            longest = self._list_to_hold(lists) if request.detail else 0
            visits, shared = _ZERO, _ONE if longest else _ZERO
        wanted = min(request.n + 2, self._candidates)
        keep = min(wanted * 3 // 2 + 16, self._candidates)
        workspace, held = self._idle.pop(longest, None), int(longest > 0)
        if not (workspace and workspace.suits(keep, lists)):
            workspace, held = self._allocate(keep, lists), 0
        job = Job(
            index.cells,
            own,
            visits,
            shared,
            held,
            wanted,
            keep,
            hidden=(*request.hidden, -1, -1)[:2],
            fraction_bits=index.fraction_bits,
            unit=index.unit,
            ids=best.ids,
            scores=best.scores,
        )
        statistics = Statistics(*best[2:], request.detail == Detail.ORIGINAL, index.unigram_weights)
        bulk.search(job, lists, workspace.stack, workspace.sorter, statistics if request.detail else None)
        self._idle[longest] = workspace

    def _list_to_hold(self, lists: Lists) -> int:
        """None is ever let go: the lists that are met first are mostly those that are met most."""
        _, name, length, _ = lists.spans[0, 0].tolist()
        return (
            name if length >= self._held_from and (name in self._idle or len(self._idle) < self._most) else 0
        )

    def _allocate(self, keep: int, lists: Lists) -> Workspace:
        """With the unigrams as level 0. Sized for the worst case: only the pages touched cost memory."""
        unigrams, depth = self._index.unigram_weights, lists.spans.shape[1]
        entries = 3 * lists.most_entries  # with some to spare for later jobs
        pool = np.empty(2 * entries + (depth + 2) * len(unigrams) + 1, np.uint32)
        words, (before, after) = np.empty(entries, np.uint32), np.empty((2, entries), np.int32)
        stack = Stack(unigrams.copy(), np.zeros(depth + 1, LEVEL), pool, words, before, after)

        floor = unigrams[keep - 1]
        above = np.count_nonzero(unigrams >= floor)
        pool[:above] = np.arange(above)
        mass, moment = self._unigram_sums
        stack.levels[0] = (0, above, floor, 0, mass, moment, mass)
        found, best = np.empty((2, len(unigrams) + 1), np.int64)
        return Workspace(keep, stack, Sorter(found, best, np.empty(len(unigrams) + BINS, np.int32)))

    @cached_property
    def _unigram_sums(self) -> tuple[float, float]:
        return bulk.weigh_row(self._index.unigram_weights, 0, self._index.fraction_bits)


def _plan_visits(lists: Lists) -> tuple[Integers, Integers]:
    """The positions by their longest lists, and how many lists each has in common with the next."""
    names = lists.spans["weights"] + (lists.spans["length"] << 37)  # equal only for the same list
    visits = np.lexsort(names[:, 2::-1].T)
    names, shared = names[visits], np.zeros(len(visits), np.int64)
    shared[:-1] = np.argmin((names[:-1] == names[1:]) & (names[1:] != 0), axis=1)
    return visits, shared
