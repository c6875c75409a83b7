"""The stretches of an alignment that hold nothing but errors."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Alignment
from polywer_metric.matchers.protocol import Stretch
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Paths


def unbroken_errors(edits: np.ndarray) -> np.ndarray:
    """A line for each run of errors: its row, and its four ends as an edit has them."""
    errors = edits[edits[:, step.KIND] <= step.INSERTION, : step.COST]
    starts, ends = [step.ROW, step.REF_START, step.HYP_START], [step.ROW, step.REF_END, step.HYP_END]
    opens = np.ones(len(errors), np.bool_)
    opens[1:] = (errors[1:, starts] != errors[:-1, ends]).any(axis=1)
    runs = errors[opens]
    runs[:, ends] = errors[np.roll(opens, -1)][:, ends]
    return runs


def charged_stretches(corpus: Corpus, alignment: Alignment) -> dict[int, list[Stretch]]:
    """By row, those that have words on both sides."""
    paths, arc_of = Paths.through(corpus.lattice, alignment.taken), corpus.arc_of_token
    stretches = defaultdict(list)
    for row, start, end, first, last in unbroken_errors(alignment.edits).tolist():
        if end > start and last > first:
            arcs = arc_of[paths.tokens[paths.starts[row] :][start:end]]
            heard = corpus.hypotheses.ids[corpus.hypotheses.starts[row] :][first:last]
            stretches[row].append(Stretch(arcs, heard, corpus.hypothesis.starts.item(row) + first))
    return stretches
