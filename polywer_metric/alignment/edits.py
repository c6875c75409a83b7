"""An alignment is kept as its edits: the steps that are not hits, a line each in one table of integers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from polywer_metric.jit import SmallJobs
from polywer_metric.kernels import inner
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.matchers.protocol import Kind
from polywer_metric.messages import Fault
from polywer_metric.reference.corpus import Corpus

# Columns. Positions count within the row, on the reference's side along the path taken.
ROW, REF_START, REF_END, HYP_START, HYP_END, COST, KIND = range(7)

# The steps that the aligners take by themselves. The kinds of match are numbered on from these.
STEPS = (
    Kind("hit", "right", "The same word. It costs nothing.", "right", "hits"),
    Kind(
        "substitution", "substituted", "Another word in its place. It costs\xa01.", "wrong", "substitutions"
    ),
    Kind(
        "deletion", "deleted", "A word that the prediction leaves out. It costs\xa01.", "wrong", "deletions"
    ),
    Kind("insertion", "inserted", "A word that the prediction adds. It costs\xa01.", "wrong", "insertions"),
    Kind(
        "absorbed",
        "absorbed",
        "An extra word that is free, as a filler or in a wildcard, or that published discounts in a match.",
    ),
    Kind("other_reference", "other reference", "The word that another reference has. It costs nothing."),
)
HIT, SUBSTITUTION, DELETION, INSERTION, ABSORBED, OTHER_REFERENCE = range(len(STEPS))
LOWER_BOUND = -1  # a translation taken to be right before its words are embedded


class Alignment(NamedTuple):
    """Of some rows. Both tables are in the order of their rows."""

    edits: np.ndarray
    taken: np.ndarray  # a row and a token for each word on the path through a forked row

    def errors(self, rows: int) -> np.ndarray:
        return np.bincount(self.edits[:, ROW], self.edits[:, COST], rows)

    def where(self, wanted: np.ndarray) -> Alignment:
        """The part of the rows that are `wanted`."""
        return Alignment(*(table[wanted[table[:, ROW]]] for table in self))

    @classmethod
    def of(cls, parts: Sequence[Alignment]) -> Alignment:
        """From the alignments of different rows."""
        tables = (np.concatenate(each) for each in zip(NOTHING, *parts, strict=True))
        return cls(*(table[np.argsort(table[:, ROW], kind="stable")] for table in tables))


NOTHING = Alignment(np.empty((0, KIND + 1), np.int32), np.empty((0, 2), np.int32))


class Aligner(Protocol):
    @property
    def small_jobs(self) -> SmallJobs: ...

    def check(self, corpus: Corpus) -> list[Fault]:
        """The rows that are too large to align."""

    def plain(self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray) -> Alignment:
        """The alignment behind WER: with the first reference, by exact matches only."""

    def best(
        self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray, meanings: Meanings
    ) -> Alignment:
        """The cheapest alignment. No row's can cost more than its `word_errors`."""

    def improved(self, corpus: Corpus, best: Alignment, meanings: Meanings) -> Alignment:
        """With the matches that are too slow to look for anywhere but among the errors of `best`."""


@inner
def record(edits: np.ndarray, count: int, edit: tuple[int, ...]) -> int:
    line = edits[count]
    line[ROW], line[REF_START], line[REF_END], line[HYP_START], line[HYP_END], line[COST], line[KIND] = edit
    return count + 1
