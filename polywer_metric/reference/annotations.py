"""Stretches of a reference paired with stretches of an annotation."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import view
from polywer_metric.text.words import Words

NO_WORD = -1


class Renderings(NamedTuple):
    """Each pair is a start and an end in its reference row, then a start and an end in `ids`.

    Row `r` has `pairs[starts[r]:starts[r + 1]]`, in order and without overlaps.
    """

    pairs: np.ndarray
    starts: np.ndarray
    ids: np.ndarray


def no_renderings(rows: int) -> Renderings:
    return Renderings(np.empty((0, 4), np.int64), np.zeros(rows + 1, np.int64), np.empty(0, np.int32))


@view
def pairs_of(renderings: Renderings, row: int) -> np.ndarray:
    return renderings.pairs[renderings.starts[row] : renderings.starts[row + 1]]


class Annotations(NamedTuple):
    """What the annotations allow in place of the reference's own words."""

    respelled: np.ndarray  # for each reference word, its transliteration or NO_WORD
    transliterated: Renderings  # transliterations that do not go word for word
    translated: Renderings


def no_annotations(references: Words) -> Annotations:
    none = no_renderings(len(references.flaws))
    return Annotations(np.full(len(references.ids), NO_WORD, np.int32), none, none)
