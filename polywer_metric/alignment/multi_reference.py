"""MR-WER, the multi-reference word error rate of Ali, Magdy, Bell and Renals (ASRU 2015).

The hypothesis is aligned with each reference separately. A word of it is correct if any alignment says so,
else substituted if any says so, else inserted. A deletion counts only where every alignment has it:
as the authors count, at the same place in the hypothesis, and after as many others in its row.
"""

from __future__ import annotations

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.lattice_aligner import exactly
from polywer_metric.matchers.protocol import ranges
from polywer_metric.reference.corpus import Corpus

_CORRECT, _ABSORBED, _SUBSTITUTED, _INSERTED = range(4)  # a word gets the lowest that any alignment gives it
_VERDICTS = {step.SUBSTITUTION: _SUBSTITUTED, step.INSERTION: _INSERTED, step.ABSORBED: _ABSORBED}


def multi_reference_counts(corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """S + D + I, and S + D + C, for each of `rows`."""
    nodes = corpus.hypothesis.starts
    # By hypothesis node: the verdict on the word that leaves it, and which of the row's deletions are there.
    verdicts = np.full(nodes[-1], _INSERTED)
    first, end = np.zeros(nodes[-1], np.int64), np.full(nodes[-1], np.iinfo(np.int32).max)
    for version, given in enumerate(corpus.given):
        edits = exactly(corpus, *corpus.single(version), rows[given[rows]]).edits
        starts, ends = (nodes[edits[:, step.ROW]] + edits[:, at] for at in (step.HYP_START, step.HYP_END))
        own = np.full(nodes[-1], _CORRECT)
        for kind, verdict in _VERDICTS.items():
            own[ranges(starts[edits[:, step.KIND] == kind], ends[edits[:, step.KIND] == kind])[1]] = verdict
        deleted = np.bincount(starts[edits[:, step.KIND] == step.DELETION], minlength=nodes[-1])
        counts = np.repeat(given, np.diff(nodes))
        np.minimum(verdicts, own, out=verdicts, where=counts)
        earlier = np.cumsum(deleted) - deleted
        earlier -= np.repeat(earlier[nodes[:-1]], np.diff(nodes))
        np.maximum(first, earlier, out=first, where=counts)
        np.minimum(end, earlier + deleted, out=end, where=counts)
    deletions = np.maximum(end - first, 0)
    verdicts[nodes[1:] - 1] = _ABSORBED  # no word leaves a row's last node
    errors = deletions + (verdicts >= _SUBSTITUTED)
    words = deletions + np.isin(verdicts, (_CORRECT, _SUBSTITUTED))
    return np.add.reduceat(errors, nodes[:-1])[rows], np.add.reduceat(words, nodes[:-1])[rows]
