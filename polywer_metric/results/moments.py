"""The sums of powers from which a rate's interval follows. They add up over shards, as counts do."""

from __future__ import annotations

from collections.abc import Sequence
from math import copysign, nan, sqrt
from typing import NamedTuple

import numpy as np

FEW_UNITS = 30  # with fewer rows or groups, an interval is only a rough guide
FEWEST_UNITS = 5  # and with fewer than these, it is too wide to be worth a summary's space


class Interval(NamedTuple):
    low: float
    high: float


class Moments(NamedTuple):
    """Over the units (rows or groups) that have errors `e` or words `w`: `eew` is the sum of e * e * w."""

    units: float
    e: float
    w: float
    ee: float
    ew: float
    ww: float
    eee: float
    eew: float
    eww: float
    www: float


def powers(errors: np.ndarray, words: np.ndarray) -> Sequence[np.ndarray]:
    """What each unit adds to each field of `Moments`."""
    e, w = errors.astype(np.float64), words.astype(np.float64)
    ee, ww = e * e, w * w
    return e + w > 0, e, w, ee, e * w, ww, ee * e, ee * w, e * ww, ww * w


def moments_over(errors: np.ndarray, words: np.ndarray) -> Moments:
    return Moments(*(float(power.sum()) for power in powers(errors, words)))


def interval(moments: Moments, scale: int, confidence: float) -> Interval:
    """Student's interval for a ratio of sums, corrected for skew by Hall's (1992) transformation.

    A few long units say less than their number suggests, so the variance and the degrees of freedom take the
    effective number of units.
    """
    if not 0 < confidence < 1:
        raise ValueError(f"confidence is {confidence!r}: give a fraction, such as 0.95.")
    m = moments
    if not m.w:
        return Interval(nan, nan)
    ratio, effective = m.e / m.w, m.w**2 / m.ww
    squares = m.ee - 2 * ratio * m.ew + ratio**2 * m.ww  # of the residuals e - ratio * w
    if effective <= 1 or squares <= 1e-12 * m.ee:
        return _without_spread(ratio / scale, m.units, confidence)
    skew = (m.eee - 3 * ratio * m.eew + 3 * ratio**2 * m.eww - ratio**3 * m.www) / squares**1.5
    bend = skew / 3 - (m.ew - ratio * m.ww) / (sqrt(squares) * m.w)
    error = sqrt(squares * effective / (effective - 1)) / m.w
    quantile = student_quantile((1 + confidence) / 2, max(effective - 1, 1))
    low, high = (ratio - error * _unbent(end - skew / 6, bend) for end in (quantile, -quantile))
    high = min(max(high, ratio) / scale, ceiling(ratio / scale))
    return Interval(round(max(min(low, ratio), 0) / scale, 9), round(high, 9))


def ceiling(*rates: float) -> float:
    """Where an interval ends that the units leave open. Insertions can take a rate past 1."""
    return max(1.0, *(2 * rate for rate in rates))


def _unbent(value: float, bend: float) -> float:
    """The t for which t + bend * t**2 + bend**2 * t**3 / 3 is `value`."""
    cube = 1 + 3 * bend * value
    root = copysign(abs(cube) ** (1 / 3), cube)
    return 3 * value / (root * root + root + 1)


def _without_spread(rate: float, units: float, confidence: float) -> Interval:
    """All units agree, but a share of quite other ones could have been missed by chance."""
    missed = 1 - ((1 - confidence) / 2) ** (1 / units)
    return Interval(rate * (1 - missed), rate * (1 - missed) + missed * ceiling(rate))


def student_quantile(probability: float, freedom: float) -> float:
    """Above the median. With t = sqrt(freedom) * tan(angle), the density is a power of the cosine."""
    angles = np.linspace(0, min(np.pi / 2, 12 / sqrt(freedom)), 4001)
    areas = np.concatenate([[0], np.cumsum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1))])
    return float(sqrt(freedom) * np.tan(np.interp(2 * probability - 1, areas / areas[-1], angles)))
