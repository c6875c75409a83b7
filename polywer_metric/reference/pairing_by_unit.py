"""Pairing as published: the transliteration word for word, the translation unit for unit."""

from __future__ import annotations

import numpy as np

from polywer_metric.kernels import inner, kernel
from polywer_metric.messages import Fault, Problem, counted
from polywer_metric.reference.annotations import NO_WORD, Annotations, Renderings, no_renderings
from polywer_metric.text.words import Words, spans_of, words_of

_UNEVEN_WORDS = Problem(
    "uneven-transliteration",
    "has {found} where the reference has {wanted}",
    'Transliterate word for word, or use the "robust" config, which does not need that.',
)
_UNEVEN_UNITS = Problem(
    "uneven-translation",
    "has {found} where the reference has {wanted}",
    "A unit is a [span] or one word outside the spans: change words only inside the brackets.",
)


def pair(references: Words, transliterations: Words, translations: Words) -> tuple[Annotations, list[Fault]]:
    words, spelled = references.lengths, transliterations.lengths
    faults = [
        _UNEVEN_WORDS.at(row, "transliteration", found=counted(spelled[row], "word"), wanted=words.item(row))
        for row in np.flatnonzero((spelled > 0) & (spelled != words)).tolist()
    ]
    translated, units = _pair_units(references, translations)
    faults += [
        _UNEVEN_UNITS.at(row, "translation", found=counted(units[row, 1], "unit"), wanted=units.item(row, 0))
        for row in np.flatnonzero(units[:, 0] != units[:, 1]).tolist()
    ]
    return Annotations(
        _pair_words(references, transliterations), no_renderings(len(words)), translated
    ), faults


@kernel
def _pair_words(references: Words, transliterations: Words) -> np.ndarray:
    respelled = np.full(len(references.ids), NO_WORD, np.int32)
    for row in range(len(references.flaws)):
        words, spelled = words_of(references, row), words_of(transliterations, row)
        if len(words) == len(spelled):
            for index in range(len(words)):
                if words[index] != spelled[index]:
                    respelled[references.starts[row] + index] = spelled[index]
    return respelled


@inner
def _list_units(column: Words, row: int, keep_empty: bool, units: np.ndarray) -> int:
    """Fill `units` with the start and end of each span and of each word outside the spans."""
    spans, length = spans_of(column, row), len(words_of(column, row))
    count = span = start = 0
    while start < length or span < len(spans):
        end = start + 1
        if span < len(spans) and spans[span, 0] == start:
            end, span = spans[span, 1], span + 1
        if end > start or keep_empty:
            units[count, 0], units[count, 1] = start, end
            count += 1
        start = end
    return count


@kernel
def _pair_units(references: Words, translations: Words) -> tuple[Renderings, np.ndarray]:
    """The meanings, and how many units each side of each row has."""
    rows, room = len(references.flaws), max(len(references.ids), len(translations.ids))
    room += len(references.spans) + len(translations.spans)
    ours, theirs = np.empty((room, 2), np.int64), np.empty((room, 2), np.int64)
    pairs, starts = np.empty((len(translations.ids), 4), np.int64), np.zeros(rows + 1, np.int64)
    counts, found = np.zeros((rows, 2), np.int64), 0
    for row in range(rows):
        words, meanings = words_of(references, row), words_of(translations, row)
        if len(meanings):
            # Empty brackets are no unit, unless they stand for a span that was left untranslated.
            keep_empty = len(spans_of(references, row)) == len(spans_of(translations, row))
            counts[row, 0] = _list_units(references, row, keep_empty, ours)
            counts[row, 1] = _list_units(translations, row, keep_empty, theirs)
        for unit in range(counts[row, 0] if counts[row, 0] == counts[row, 1] else 0):
            start, end, first, last = ours[unit, 0], ours[unit, 1], theirs[unit, 0], theirs[unit, 1]
            unchanged = end - start == 1 and last - first == 1 and words[start] == meanings[first]
            if end > start and last > first and not unchanged:
                offset = translations.starts[row]
                pairs[found, 0], pairs[found, 1] = start, end
                pairs[found, 2], pairs[found, 3] = offset + first, offset + last
                found += 1
        starts[row + 1] = found
    return Renderings(pairs[:found], starts, translations.ids), counts
