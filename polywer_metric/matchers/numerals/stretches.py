"""The stretches of a window that are worth reading for numbers, which is slow."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Levenshtein

from polywer_metric.reference.graph import EMPTY
from polywer_metric.reference.lattice import Lattice

MOST_PATHS = 16
_CONTEXT = 3  # shared words that a number or its unit may take in, as `million` in `$5 million`
_APART = 8  # so many shared words in a row are part of no number


def covering_paths(lattice: Lattice, first: int, last: int) -> Iterator[np.ndarray]:
    """Paths between two nodes, as their arcs less the empty ones, until each arc has been on one."""
    entering = lattice.entering[first + 1 : last + 2]
    arcs = np.arange(entering[0], entering[-1]) if last > first else entering[:0]
    if len(arcs) == last - first:  # a chain
        yield arcs[lattice.words[arcs] != EMPTY]
        return
    sources, targets = ((nodes[arcs] - first).tolist() for nodes in (lattice.sources, lattice.targets))
    unused = set(range(len(arcs)))
    for _ in range(MOST_PATHS):
        gains, best = [0] + [-1] * (last - first), [0] * (last - first + 1)
        for arc, (source, target) in enumerate(zip(sources, targets, strict=True)):
            if (gain := gains[source] + (arc in unused)) > gains[target]:
                gains[target], best[target] = gain, arc
        path = [best[-1]]
        while sources[path[-1]]:
            path.append(best[sources[path[-1]]])
        taken = arcs[path[::-1]]
        yield taken[lattice.words[taken] != EMPTY]
        if not (unused := unused - set(path)):
            return


def differing(said: np.ndarray, heard: np.ndarray, numeric: np.ndarray) -> Iterator[tuple[slice, slice]]:
    """Each stretch where two texts differ at or beside a `numeric` word, with some words around it."""
    ours, theirs = said.tolist(), heard.tolist()
    stretches: list[list[int]] = []
    for tag, start, end, first, last in Levenshtein.opcodes(ours, theirs).as_list():
        if tag == "equal":
            continue
        if stretches and start - stretches[-1][1] < _APART:
            stretches[-1][1], stretches[-1][3] = end, last
        else:
            stretches.append([start, end, first, last, False])
        near = ours[max(start - 2, 0) : end + 1] + theirs[first:last]
        stretches[-1][4] |= any(word >= 0 and numeric.item(word) for word in near)
    for start, end, first, last, has_number in stretches:
        here, there = (
            slice(max(low - _CONTEXT, 0), high + _CONTEXT) for low, high in ((start, end), (first, last))
        )
        if has_number and ours[here] and theirs[there]:
            yield here, there
