"""Aligning through the lattice: ask each matcher for its arcs, then find the best path."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment import lattice_distance
from polywer_metric.alignment.charged import charged_stretches
from polywer_metric.alignment.edits import Alignment
from polywer_metric.alignment.lattice_distance import END_TOKEN, HYP_END, KIND, TARGET, Task
from polywer_metric.jit import SmallJobs
from polywer_metric.kernels import in_shares
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.matchers.protocol import ANYWHERE, MAX_MATCHES, Kind, Matcher, Matches, Stretch, Windows
from polywer_metric.matchers.translation import LOWER_BOUND
from polywer_metric.messages import Fault, Message, Problem
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import HYP_FIRST, HYP_LAST, LONG_RUN, ROW, cells_of

MAX_UNCUT_WORDS = 20_000
_MAX_CELLS = (MAX_UNCUT_WORDS + 1) ** 2
_TABLE_CELLS = 2**29  # 2 GB, for all threads together
_CELLS_AT_ONCE = 2_000_000  # the phrases of this many stay in the processor's cache

_UNRELATED = Problem(
    "unrelated-texts",
    f"runs for {{words:,}} words without {LONG_RUN} in a row that its reference has too, and such a stretch "
    f"is limited to {MAX_UNCUT_WORDS:,} on each side",
    "Check that the two belong together, or split them into shorter rows.",
)
_TOO_MANY_MATCHES = (
    f"Row {{row:,}} of this batch matches its reference in over {MAX_MATCHES:,} ways, which is the limit. "
    "Split it into shorter rows."
)


@dataclass(frozen=True)
class LatticeAligner:
    matchers: Sequence[Matcher]  # of equally cheap matches, the earlier matcher's is taken
    kinds: Sequence[Kind]
    looks_again: bool  # whether a matcher waits for the errors of a first alignment

    @property
    def small_jobs(self) -> SmallJobs:
        return lattice_distance.SMALL_JOBS

    def check(self, corpus: Corpus) -> list[Fault]:
        large = corpus.windows[
            (cells_of(corpus.windows) > _MAX_CELLS) & corpus.given[0, corpus.windows[:, ROW]]
        ]
        words = dict(
            zip(large[:, ROW].tolist(), (large[:, HYP_LAST] - large[:, HYP_FIRST]).tolist(), strict=True)
        )
        return [_UNRELATED.at(row, "prediction", words=words[row]) for row in words]

    def plain(self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray) -> Alignment:
        return exactly(corpus, *corpus.single(0), rows)

    def best(
        self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray, meanings: Meanings
    ) -> Alignment:
        return self._with_matches(corpus, rows, meanings, {})

    def improved(self, corpus: Corpus, best: Alignment, meanings: Meanings) -> Alignment:
        if not (self.looks_again and (stretches := charged_stretches(corpus, best))):
            return best
        again = np.zeros(corpus.given.shape[1], np.bool_)
        again[list(stretches)] = True
        return Alignment.of(
            [best.where(~again), self._with_matches(corpus, np.flatnonzero(again), meanings, stretches)]
        )

    def _with_matches(
        self, corpus: Corpus, rows: np.ndarray, meanings: Meanings, stretches: Mapping[int, list[Stretch]]
    ) -> Alignment:
        def propose(table: np.ndarray) -> list[Matches]:
            windows = Windows(corpus, table, meanings, stretches)
            return [matches for matcher in self.matchers for matches in matcher.propose(windows)]

        codes = {kind: code for code, kind in enumerate(self.kinds)} | {LOWER_BOUND: step.LOWER_BOUND}
        return _align(corpus, corpus.lattice, corpus.windows, rows, propose, codes)


def exactly(corpus: Corpus, lattice: Lattice, windows: np.ndarray, rows: np.ndarray) -> Alignment:
    """The best alignment with no matches."""
    return _align(corpus, lattice, windows, rows, lambda _: [], {})


def _align(
    corpus: Corpus,
    lattice: Lattice,
    windows: np.ndarray,
    rows: np.ndarray,
    propose: Callable[[np.ndarray], list[Matches]],
    codes: dict[Kind, int],
) -> Alignment:
    if not len(rows):
        return step.NOTHING
    wanted = np.zeros(corpus.given.shape[1], np.bool_)
    wanted[rows] = True
    windows = windows[wanted[windows[:, ROW]]]
    cells, hypothesis = cells_of(windows), corpus.hypothesis
    batch_of = (np.cumsum(cells) // _CELLS_AT_ONCE)[np.searchsorted(windows[:, ROW], windows[:, ROW])]
    starts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(windows)]
    batches = [windows[start:end] for start, end in pairwise(starts)]

    def align(batch: np.ndarray) -> Alignment:
        proposed = propose(batch)
        if any(len(matches.table) > MAX_MATCHES for matches in proposed):
            row = batch.item(cells_of(batch).argmax(), ROW)
            raise ValueError(Message("too-many-matches", _TOO_MANY_MATCHES, row=row))
        first_other = corpus.references.starts.item(corpus.given.shape[1])
        matches, tokens = _merged(proposed, codes)
        task = Task(lattice, hypothesis, matches, tokens, first_other, _optional(matches, hypothesis))
        return lattice_distance.align(task, batch)

    weights, threads = np.add.reduceat(cells, starts[:-1]), max(_TABLE_CELLS // cells.max(), 1)
    shares = in_shares(
        lambda some: list(map(align, batches[some])), weights, worthwhile=500_000, most=threads
    )
    return Alignment.of([part for share in shares for part in share])


def _merged(proposed: list[Matches], codes: dict[Kind, int]) -> tuple[np.ndarray, np.ndarray]:
    """All matches as the kernel reads them, and their tokens."""
    tables, tokens, offset = [np.empty((0, END_TOKEN + 1), np.int32)], [np.empty(0, np.int32)], 0
    for kind, table, taken, starts in proposed:
        slices = offset + starts[:-1], offset + starts[1:]
        tables.append(np.column_stack([table, np.full(len(table), codes[kind]), *slices]).astype(np.int32))
        tokens.append(taken.astype(np.int32))
        offset += len(taken)
    table = np.concatenate(tables)
    return table[np.argsort(table[:, TARGET], kind="stable")], np.concatenate(tokens)


def _optional(matches: np.ndarray, hypothesis: Lattice) -> np.ndarray:
    if not len(matches) or matches[0, TARGET] != ANYWHERE:
        return np.empty(0, np.int32)
    kinds, anywhere = np.zeros(hypothesis.starts[-1], np.int32), matches[matches[:, TARGET] == ANYWHERE]
    kinds[anywhere[:, HYP_END]] = anywhere[:, KIND]
    return kinds
