"""A window is a stretch of a reference and of its hypothesis that is aligned by itself.

Aligning takes time and memory by the product of the two lengths. So a short row is one window, and a long
one is cut in the middle of each long run of exact hits, which no better alignment is likely to leave.
"""

from __future__ import annotations

import numpy as np
from rapidfuzz.distance import Levenshtein

from polywer_metric.reference.lattice import Lattice

# Columns: the row, and the first and last node on each side.
ROW, REF_FIRST, REF_LAST, HYP_FIRST, HYP_LAST = range(5)

LONG_ROW = 500  # words on both sides
LONG_RUN = 8  # exact hits


def windows_of(reference: Lattice, hypothesis: Lattice, uncut: np.ndarray | None = None) -> np.ndarray:
    """The windows of every row, in order. No cut falls within the pairs of reference nodes in `uncut`."""
    ours, theirs = reference.starts, hypothesis.starts
    table = np.stack([np.arange(len(ours) - 1), ours[:-1], ours[1:] - 1, theirs[:-1], theirs[1:] - 1], axis=1)
    long = np.minimum(np.diff(ours), np.diff(theirs)) > LONG_ROW + 1
    if not long.any():
        return table
    stretches = np.stack([reference.sources, reference.targets], axis=1)
    starts, ends = (stretches if uncut is None else np.concatenate([stretches, uncut])).T
    depth = np.cumsum(np.bincount(starts + 1, None, ours[-1]) - np.bincount(ends, None, ours[-1]))
    table = np.concatenate(
        [table[~long], *(_cut(row, reference, hypothesis, depth == 0) for row in table[long])]
    )
    return table[np.argsort(table[:, ROW], kind="stable")]


def cells_of(windows: np.ndarray) -> np.ndarray:
    heights, widths = (windows[:, first + 1] - windows[:, first] + 1 for first in (REF_FIRST, HYP_FIRST))
    return heights * widths


def _cut(whole: np.ndarray, reference: Lattice, hypothesis: Lattice, on_every_path: np.ndarray) -> np.ndarray:
    row, first, last, start, end = whole.tolist()
    spine = _spine(reference, first, last)
    heard = hypothesis.words[hypothesis.entering[start] : hypothesis.entering[end + 1]]
    edits = Levenshtein.editops(reference.words[spine].tolist(), heard.tolist(), score_hint=len(heard) // 8)
    runs = np.array([tuple(run) for run in edits.as_matching_blocks()])
    runs = runs[runs[:, 2] >= LONG_RUN]
    middles = runs[:, :2] + runs[:, 2:] // 2
    cuts = np.stack([reference.sources[spine[middles[:, 0]]], start + middles[:, 1]], axis=1)
    ours, theirs = np.concatenate([[[first, start]], cuts[on_every_path[cuts[:, 0]]], [[last, end]]]).T
    return np.stack([np.full(len(ours) - 1, row), ours[:-1], ours[1:], theirs[:-1], theirs[1:]], axis=1)


def _spine(lattice: Lattice, first: int, last: int) -> np.ndarray:
    """The word arcs of the path that takes the first arc into each node."""
    entering = lattice.entering[first + 1 : last + 1]
    sources, arcs, node = (lattice.sources[entering] - first).tolist(), [], last - first
    while node:
        arcs.append(node - 1)
        node = sources[node - 1]
    spine = entering[arcs[::-1]]
    return spine[lattice.words[spine] >= 0]
