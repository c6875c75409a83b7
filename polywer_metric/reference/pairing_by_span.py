"""Pairing for `robust`: span for span where both sides mark them, and otherwise by what differs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel

from polywer_metric.messages import Fault, Problem, counted
from polywer_metric.reference.annotations import NO_WORD, Annotations, Renderings
from polywer_metric.text.alternatives import MARK_WORDS
from polywer_metric.text.words import Words

# Such a transliteration, like a translation, is compared with every run of about its length.
MAX_UNEVEN_WORDS = 100

Pair = tuple[int, int, int, int]

_LONG_SPAN = Problem(
    "long-uneven-span",
    f"has a span of over {MAX_UNEVEN_WORDS} words that does not go word for word",
    "Split it into shorter spans on both sides.",
)
_SPANS = Problem(
    "uneven-spans",
    "has {found} where the reference has {wanted}",
    "Mark the same spans in both, in the same order.",
)
_GROUPS = Problem(
    "uneven-groups",
    "has a span whose inline alternatives differ from the reference's",
    "Put the brackets inside each alternative, or write the same groups in both.",
)


def pair(references: Words, transliterations: Words, translations: Words) -> tuple[Annotations, list[Fault]]:
    faults: list[Fault] = []
    rows = len(references.flaws)
    spelled = _pair_column(references, transliterations, "transliteration", faults)
    row, start, end, first, last = spelled.T
    even = end - start == last - first
    for too_long in np.unique(row[~even & (last - first > MAX_UNEVEN_WORDS)]).tolist():
        faults.append(_LONG_SPAN.at(too_long, "transliteration"))

    lengths = (end - start)[even]
    within = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    respelled = np.full(len(references.ids), NO_WORD, np.int32)
    positions = np.repeat((references.starts[row] + start)[even], lengths) + within
    respelled[positions] = transliterations.ids[np.repeat(first[even], lengths) + within]
    respelled[respelled == references.ids] = NO_WORD

    meanings = _in_pieces(_pair_column(references, translations, "translation", faults))
    uneven = _renderings(spelled[~even], rows, transliterations)
    return Annotations(respelled, uneven, _renderings(meanings, rows, translations)), faults


def _in_pieces(table: np.ndarray) -> np.ndarray:
    """Cut each translation of over MAX_UNEVEN_WORDS, and its span, into equal shares."""
    row, start, end, first, last = table.T
    counts = np.minimum(-(-(last - first) // MAX_UNEVEN_WORDS), end - start)
    piece = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    row, start, end, first, last, counts = np.repeat([row, start, end, first, last, counts], counts, axis=1)
    sides = ((start, end), (first, last))
    return np.stack([row, *(a + (b - a) * (piece + k) // counts for a, b in sides for k in (0, 1))], axis=1)


def _renderings(table: np.ndarray, rows: int, annotations: Words) -> Renderings:
    starts = np.searchsorted(table[:, 0], np.arange(rows + 1))
    return Renderings(np.ascontiguousarray(table[:, 1:]), starts, annotations.ids)


def _pair_column(references: Words, annotations: Words, role: str, faults: list[Fault]) -> np.ndarray:
    """A line for each pair: its row, its stretch of that reference, and its stretch of `annotations.ids`."""
    table = []
    for row in np.flatnonzero(annotations.lengths).tolist():
        (ours, our_spans), (theirs, their_spans) = _row(references, row), _row(annotations, row)
        if len(our_spans) != len(their_spans):
            our_spans, their_spans = (
                [span for span in of if span[1] > span[0]] for of in (our_spans, their_spans)
            )
        if not (our_spans and their_spans):
            our_spans = their_spans = []
        elif len(our_spans) != len(their_spans):
            faults.append(
                _SPANS.at(row, role, found=counted(len(their_spans), "span"), wanted=len(our_spans))
            )
            continue
        offset, pairs = annotations.starts.item(row), _pair_row(ours, theirs, our_spans, their_spans)
        if min(ours + theirs) in MARK_WORDS:
            pairs = _between_marks(
                pairs, ours, theirs, our_spans, partial(faults.append, _GROUPS.at(row, role))
            )
        table += [
            (row, start, end, offset + first, offset + last)
            for start, end, first, last in pairs
            if end > start and last > first and ours[start:end] != theirs[first:last]
        ]
    return np.array(table, np.int64).reshape(-1, 5)


def _row(column: Words, row: int) -> tuple[list[int], list[list[int]]]:
    ids, starts, spans, span_starts, _ = column
    return ids[starts[row] : starts[row + 1]].tolist(), spans[
        span_starts[row] : span_starts[row + 1]
    ].tolist()


def _pair_row(
    ours: list[int], theirs: list[int], our_spans: list[list[int]], their_spans: list[list[int]]
) -> Iterator[Pair]:
    here = there = 0
    ends = zip([*our_spans, [len(ours)] * 2], [*their_spans, [len(theirs)] * 2], strict=True)
    for (start, end), (first, last) in ends:
        if ours[here:start] != theirs[there:first]:
            yield from _differences(ours[here:start], theirs[there:first], here, there)
        yield start, end, first, last
        here, there = end, last


def _between_marks(
    pairs: Iterator[Pair],
    ours: list[int],
    theirs: list[int],
    spans: list[list[int]],
    refuse: Callable[[], None],
) -> Iterator[Pair]:
    """Split pairs where their inline alternatives do. Outside the spans, an annotation need not have them."""
    for start, end, first, last in pairs:
        here = [at for at in range(start, end) if ours[at] in MARK_WORDS]
        there = [at for at in range(first, last) if theirs[at] in MARK_WORDS]
        if [ours[at] for at in here] == [theirs[at] for at in there]:
            edges = zip([start - 1, *here, end], [first - 1, *there, last], strict=True)
            yield from ((a + 1, b, c + 1, d) for (a, c), (b, d) in pairwise(edges))
        elif [start, end] in spans:
            refuse()


def _differences(ours: list[int], theirs: list[int], here: int, there: int) -> Iterator[Pair]:
    """The stretches between the words that both sides share."""
    start = first = 0
    for end, last, shared in Indel.editops(ours, theirs).as_matching_blocks():
        yield here + start, here + end, there + first, there + last
        start, first = end + shared, last + shared
