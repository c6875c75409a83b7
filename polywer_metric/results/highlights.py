"""What is worth keeping of rows that will be thrown away. Its size does not grow with their number."""

from __future__ import annotations

import heapq
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.results.rows import OpenRow, ScoredRows

WORST_ROWS = 1_000
_WORST_WORDS = 100_000  # fewer rows are kept when they are very long
_CONFUSIONS = 50_000


@dataclass(frozen=True)
class Highlights:
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)  # "" is a word left out or added
    worst: list[OpenRow] = field(default_factory=list)

    def including(self, part: ScoredRows) -> Highlights:
        """These highlights and some later rows. Only the rows that will be kept are turned into objects."""
        errors, words = part.count("errors")[part.scored], part.count("words")[part.scored]
        is_full = len(self.worst) == WORST_ROWS or sum(each.row.words for each in self.worst) >= _WORST_WORDS
        to_beat = round(WHOLE * self.worst[-1].row.errors) if is_full else -1
        order = np.argsort(-errors, kind="stable")[:WORST_ROWS]
        order = order[(errors[order] > to_beat) & (np.cumsum(words[order]) - words[order] < _WORST_WORDS)]
        worst = [part.row(position) for position in part.scored[order].tolist()]
        return self + Highlights(_confusions(part), worst)

    def commonest(self, n: int) -> list[tuple[str, str, int]]:
        ranked = heapq.nsmallest(n, self.confusions.items(), key=lambda item: (-item[1], item[0]))
        return [(said, heard, count) for (said, heard), count in ranked]

    def __add__(self, other: Highlights) -> Highlights:
        confusions = self.confusions.copy()
        confusions.update(other.confusions)
        if len(confusions) > 2 * _CONFUSIONS:
            confusions = Counter(dict(confusions.most_common(_CONFUSIONS)))
        worst = sorted(self.worst + other.worst, key=lambda kept: (-kept.row.errors, kept.row.index))[
            :WORST_ROWS
        ]
        words = np.array([row.words for row, _ in worst], np.int64)
        kept = np.searchsorted(np.cumsum(words) - words, _WORST_WORDS)
        return Highlights(confusions, worst[:kept])


def _confusions(part: ScoredRows) -> Counter[tuple[str, str]]:
    found = part.alignments
    edits = found.edits[found.edits[:, step.KIND] <= step.INSERTION]
    sides = []
    for ids, starts, start, end in (
        (found.references[found.path_tokens], found.path_starts, step.REF_START, step.REF_END),
        (found.predictions, found.prediction_starts, step.HYP_START, step.HYP_END),
    ):
        present = edits[:, end] > edits[:, start]
        words = np.full(len(edits), -1)  # the vocabulary's last line is empty
        words[present] = ids[(starts[edits[:, step.ROW]] + edits[:, start])[present]]
        sides.append(map(part.words.__getitem__, words.tolist()))
    return Counter(zip(sides[0], sides[1], strict=True))
