"""Matching by equal keys, for kinds of match whose rules are written in plain Python."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

import numpy as np

from polywer_metric.matchers.phrases import PREFIX, WIDTH, WORD, Phrases
from polywer_metric.matchers.protocol import MAX_MATCHES, Kind, Matches, Windows, ranges

KeysOf = Callable[[tuple[str, ...]], Iterable[Hashable]]


def equal_keys(
    kind: Kind, windows: Windows, widest: np.ndarray, ours: KeysOf, theirs: KeysOf | None = None
) -> Matches:
    """A free match for each reference phrase and hypothesis phrase of one window that share a key.

    `widest` limits the phrases, as in `phrases_in`. `ours` gives the keys of a reference phrase's words, and
    of a hypothesis phrase's too unless `theirs` is given. Each is called once for each distinct phrase.
    """
    sides, words = windows.phrases(widest), windows.corpus.vocabulary.words
    numbers: dict[Hashable, int] = {}
    (our_phrases, our_keys), (their_phrases, their_keys) = (
        _keyed(side, words, keys_of, numbers)
        for side, keys_of in zip(sides, (ours, theirs or ours), strict=True)
    )
    order = np.argsort(their_keys, kind="stable")
    firsts, ends = (np.searchsorted(their_keys[order], our_keys, side) for side in ("left", "right"))
    enough = np.searchsorted(np.cumsum(ends - firsts), MAX_MATCHES, "right") + 1
    owners, partners = ranges(firsts[:enough], ends[:enough])
    pairs = np.column_stack([our_phrases[owners], their_phrases[order[partners]], np.zeros_like(owners)])
    return Matches.of_phrases(kind, *sides, pairs)


def distinct_phrases(phrases: Phrases, words: list[str]) -> tuple[list[tuple[str, ...]], np.ndarray]:
    """The words of each distinct phrase, and which of those each phrase is."""
    table, distinct = phrases.table, list[tuple[str, ...]]([()])
    which = np.zeros(len(table) + 1, np.int64)  # its last entry stands for NO_PREFIX
    for width in range(1, table[:, WIDTH].max(initial=0) + 1):
        some = np.flatnonzero(table[:, WIDTH] == width)
        pairs, inverse = np.unique(
            which[table[some, PREFIX]] * len(words) + table[some, WORD], return_inverse=True
        )
        which[some] = len(distinct) + inverse
        distinct += [(*distinct[pair // len(words)], words[pair % len(words)]) for pair in pairs.tolist()]
    return distinct[1:], which[:-1] - 1


def _keyed(
    phrases: Phrases, words: list[str], keys_of: KeysOf, numbers: dict[Hashable, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase once for each of its keys, beside one number for that key and the phrase's window."""
    distinct, which = distinct_phrases(phrases, words)
    keys = [[numbers.setdefault(key, len(numbers)) for key in keys_of(phrase)] for phrase in distinct]
    bounds = np.cumsum([0, *map(len, keys)])
    owners, places = ranges(bounds[which], bounds[which + 1])
    flat = np.array([key for each in keys for key in each], np.int64)
    return owners, flat[places] * len(phrases.starts) + np.searchsorted(phrases.starts, owners, "right")
