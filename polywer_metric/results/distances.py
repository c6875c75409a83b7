"""The counts that are plain distances: those of WER, CER and MR-WER, and of PolyCER."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Alignment
from polywer_metric.alignment.multi_reference import multi_reference_counts
from polywer_metric.alignment.plain import CHARACTER_ERRORS, PLAIN_COUNTS, plain_distances
from polywer_metric.configs.robust import KINDS
from polywer_metric.matchers.protocol import ranges
from polywer_metric.matchers.spelling import Spelling
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Paths, Texts
from polywer_metric.results.counts import COLUMN, COUNTS

_MISSPELT = KINDS.index(Spelling.kind)


def count_plainly(
    corpus: Corpus, align: Callable[[np.ndarray, np.ndarray], Alignment]
) -> tuple[np.ndarray, Paths]:
    """A line of COUNTS for each row, with all that exact matches decide; and WER's path through each."""
    lattice, valid = corpus.first_lattice, corpus.given[0]
    chosen = align(np.flatnonzero(lattice.forked & valid), np.empty(0, np.int64))
    paths = Paths.through(lattice, chosen.taken)
    said, heard = corpus.texts_along(paths)
    heard = _replaced(said, heard, chosen.edits[chosen.edits[:, step.KIND] == step.ABSORBED])
    distances = plain_distances(said, heard, corpus.vocabulary.spellings, corpus.rows)

    counts = np.zeros((len(valid), len(COUNTS)), np.int32)
    counts[:, COLUMN[PLAIN_COUNTS[0]] :][:, : len(PLAIN_COUNTS)] = distances
    counts[:, COLUMN["rows"]], counts[:, COLUMN["skipped"]] = valid, ~valid
    counts[:, COLUMN["words"]] = counts[:, COLUMN["mr_words"]] = np.diff(paths.starts) * valid
    counts[:, COLUMN["mr_errors"]] = counts[:, COLUMN["word_errors"]]
    if len(corpus.given) > 1:
        counts[:, COLUMN["more_references"]] = corpus.given[1:].sum(axis=0)
        if len(rows := np.flatnonzero(counts[:, COLUMN["more_references"]])):
            columns = [COLUMN["mr_errors"], COLUMN["mr_words"]]
            counts[rows[:, None], columns] = np.column_stack(multi_reference_counts(corpus, rows))
    return counts, paths


def count_charged_characters(corpus: Corpus, said: Texts, edits: np.ndarray, counts: np.ndarray) -> None:
    """The character errors that are left once each accepted match is replaced by its reference words.

    A misspelling is no accepted form, whatever it costs as a word. Forgiving never adds an error.
    """
    charged = counts[:, COLUMN["charged_characters"]]
    charged[:] = counts[:, COLUMN["character_errors"]]
    accepted = edits[(edits[:, step.KIND] > step.INSERTION) & (edits[:, step.KIND] != _MISSPELT)]
    changed = corpus.lattice.forked & corpus.given[0]
    changed[accepted[:, step.ROW]] = True
    if len(rows := np.flatnonzero(changed)):
        heard = _replaced(said, Texts(*corpus.hypotheses[:2]), accepted)
        left = plain_distances(said, heard, corpus.vocabulary.spellings, rows)[rows, CHARACTER_ERRORS]
        charged[rows] = np.minimum(charged[rows], left)


def _replaced(said: Texts, heard: Texts, edits: np.ndarray) -> Texts:
    """The hypotheses, with the reference's words in the place of theirs at these edits."""
    if not len(edits):
        return heard
    rows = edits[:, step.ROW]
    first, end = (heard.starts[rows] + edits[:, column] for column in (step.HYP_START, step.HYP_END))
    _, removed = ranges(first, end)
    owners, added = ranges(
        *(said.starts[rows] + edits[:, column] for column in (step.REF_START, step.REF_END))
    )
    places = (first - np.searchsorted(removed, first))[owners]
    growth = np.bincount(rows[owners] + 1, minlength=len(heard.starts))
    starts = heard.starts - np.searchsorted(removed, heard.starts) + np.cumsum(growth)
    return Texts(np.insert(np.delete(heard.ids, removed), places, said.ids[added]), starts)
