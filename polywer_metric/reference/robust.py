"""Pairing for `robust`: span for span where both sides mark them, and otherwise by what differs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Indel

from polywer_metric.faults import Fault, counted
from polywer_metric.reference.phrases import NO_WORD, Alternatives, Phrases
from polywer_metric.text.words import Words

# Such a transliteration is compared letter by letter with every run of about its length.
MAX_UNEVEN_WORDS = 100

Pair = tuple[int, int, int, int]


def pair(references: Words, transliterations: Words, translations: Words) -> tuple[Alternatives, list[Fault]]:
    faults: list[Fault] = []
    rows = len(references.flaws)
    spelled = _pair_column(references, transliterations, "transliteration", faults)
    row, start, end, first, last = spelled.T
    even = end - start == last - first
    for too_long in np.unique(row[~even & (last - first > MAX_UNEVEN_WORDS)]).tolist():
        cause = f"has a span of over {MAX_UNEVEN_WORDS} words that does not go word for word"
        faults.append(Fault(too_long, "transliteration", cause, "Split it into shorter spans on both sides."))

    lengths = (end - start)[even]
    within = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    respelled = np.full(len(references.ids), NO_WORD, np.int32)
    positions = np.repeat((references.starts[row] + start)[even], lengths) + within
    respelled[positions] = transliterations.ids[np.repeat(first[even], lengths) + within]
    respelled[respelled == references.ids] = NO_WORD

    meanings = _pair_column(references, translations, "translation", faults)
    uneven = _phrases(spelled[~even], rows, transliterations)
    return Alternatives(respelled, uneven, _phrases(meanings, rows, translations)), faults


def _phrases(table: np.ndarray, rows: int, annotations: Words) -> Phrases:
    starts = np.searchsorted(table[:, 0], np.arange(rows + 1))
    return Phrases(np.ascontiguousarray(table[:, 1:]), starts, annotations.ids)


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
            cause = f"has {counted(len(their_spans), 'span')} where the reference has {len(our_spans)}"
            faults.append(Fault(row, role, cause, "Mark the same spans in both, in the same order."))
            continue
        offset = annotations.starts.item(row)
        table += [
            (row, start, end, offset + first, offset + last)
            for start, end, first, last in _pair_row(ours, theirs, our_spans, their_spans)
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


def _differences(ours: list[int], theirs: list[int], here: int, there: int) -> Iterator[Pair]:
    """The stretches between the words that both sides share."""
    start = first = 0
    for end, last, shared in Indel.editops(ours, theirs).as_matching_blocks():
        yield here + start, here + end, there + first, there + last
        start, first = end + shared, last + shared
