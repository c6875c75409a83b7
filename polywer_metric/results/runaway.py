"""Rows where a recogniser ran away: it looped on a phrase, or wrote a long stretch that nobody said."""

from __future__ import annotations

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.charged import unbroken_errors
from polywer_metric.matchers.protocol import ranges
from polywer_metric.results.counts import COLUMN
from polywer_metric.results.found import Alignments

LONG_RUN = 8  # words added within one unbroken stretch of errors
LONGEST_PHRASE = 12
FEWEST_REPEATED = 4  # words in the needless copies of a phrase, of which there are at least two


def runaway_rows(found: Alignments) -> np.ndarray:
    rows, errors = len(found.counts), found.edits[found.edits[:, step.KIND] <= step.INSERTION]
    row, start, end, first, last = unbroken_errors(found.edits).T
    runaway = np.bincount(row[(last - first) - (end - start) >= LONG_RUN], minlength=rows) > 0
    runaway &= (
        found.counts[:, COLUMN["by_speaker"]] == 0
    )  # there, such a run is a turn given to another speaker

    written_wrongly = np.bincount(errors[errors[:, step.KIND] != step.DELETION, step.ROW], minlength=rows)
    suspects = np.flatnonzero((written_wrongly >= FEWEST_REPEATED) & ~runaway)
    heard, said = (
        _repeated(ids, starts, suspects)
        for ids, starts in (
            (found.predictions, found.prediction_starts),
            (found.references, found.reference_starts),
        )
    )
    runaway[suspects[heard - said >= FEWEST_REPEATED]] = True
    return np.flatnonzero(runaway)


def _repeated(ids: np.ndarray, starts: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each of `rows`, the most words in a row that repeat a phrase for the second time or later."""
    owners, places = ranges(starts[rows], starts[rows + 1])
    words, most = ids[places], np.zeros(len(rows), np.int64)
    for period in range(1, LONGEST_PHRASE + 1):
        echoes = (words[period:] == words[:-period]) & (owners[period:] == owners[:-period])
        first, end = np.flatnonzero(np.diff(echoes, prepend=False, append=False)).reshape(-1, 2).T
        np.maximum.at(most, owners[first], (end - first) * (end - first >= 2 * period))
    return most
