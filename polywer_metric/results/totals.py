"""Sums of row statistics, and the rates that follow from them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import add

import numpy as np

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.results.counts import COUNTS, LISTED, MATCHES, SUMMED
from polywer_metric.results.moments import Interval, Moments, powers
from polywer_metric.results.rates import RATES, rate_named, share

_PLACE = {name: index for index, name in enumerate(SUMMED)}
_MOMENTS = len(Moments._fields)


@dataclass(frozen=True, repr=False)
class Totals:
    """The score of some rows, such as one speaker's. A rate over no words is NaN."""

    _sums: tuple[int, ...] = (0,) * len(SUMMED)
    _moments: tuple[float, ...] = (0,) * (_MOMENTS * len(RATES))  # those of each rate in turn

    @classmethod
    def _of(cls, columns: Mapping[str, np.ndarray], groups: np.ndarray | None = None) -> list[Totals]:
        """Of all rows, or of each group if every row's is given, numbered from 0."""

        def summed(column: np.ndarray) -> np.ndarray:
            return column.sum(keepdims=True) if groups is None else np.bincount(groups, column)

        sums = np.array([summed(columns[name]) for name in SUMMED], np.int64)
        moments = np.zeros((len(RATES), _MOMENTS, sums.shape[1]))
        for own, rate in zip(moments, RATES.values(), strict=True):
            if sums[_PLACE[rate.given_with]].any():
                own[:] = list(map(summed, powers(columns[rate.numerator], columns[rate.denominator])))
        lines = zip(sums.T.tolist(), moments.reshape(len(RATES) * _MOMENTS, -1).T.tolist(), strict=True)
        return [cls(tuple(counts), tuple(moments)) for counts, moments in lines]

    @classmethod
    def _quick(cls, tables: Iterable[np.ndarray]) -> Totals:
        """From tables of COUNTS alone, so with no switched figures and no intervals."""
        sums = sum((table.sum(axis=0, dtype=np.int64) for table in tables), np.zeros(len(COUNTS), np.int64))
        return cls((*sums.tolist(), *[0] * (len(SUMMED) - len(COUNTS))))

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            tuple(map(add, self._sums, other._sums)), tuple(map(add, self._moments, other._moments))
        )

    def _sum(self, name: str) -> int:
        return self._sums[_PLACE[name]]

    def _rate(self, figure: str) -> float:
        rate = RATES[figure]
        return share(self._sum(rate.numerator), rate.scale * self._sum(rate.denominator))

    def _moments_of(self, figure: str) -> Moments:
        first = _MOMENTS * list(RATES.values()).index(rate_named(figure))
        return Moments(*self._moments[first : first + _MOMENTS])

    @property
    def errors(self) -> float:
        return self._sum("errors") / WHOLE

    @property
    def words(self) -> int:
        return self._sum("words")

    @property
    def polywer(self) -> float:
        return self._rate("polywer")

    @property
    def polycer(self) -> float:
        return self._rate("polycer")

    @property
    def wer(self) -> float:
        return self._rate("wer")

    @property
    def cer(self) -> float:
        return self._rate("cer")

    @property
    def gap(self) -> dict[str, float]:
        """How much of `wer - polywer` each kind of match accounts for."""
        return {match: share(self._sum(f"saved by {match}"), WHOLE * self.words) for match in MATCHES}

    def interval(self, confidence: float = 0.95, *, figure: str = "polywer") -> Interval:
        """How far a rate could move with other rows of the same kind."""
        return rate_named(figure).interval(self._moments_of(figure), confidence)

    def to_dict(self) -> dict[str, float]:
        """Every figure, as a flat dict of plain numbers."""
        count = self._sum
        return {
            **{
                figure: self._rate(figure)
                for figure, rate in RATES.items()
                if rate.given_with == "rows" or count(rate.given_with)
            },
            "errors": self.errors,
            **({"attribution_errors": count("attribution_errors") / WHOLE} if count("by_speaker") else {}),
            **{name: count(name) for name in ("words", "switched_words", "rows", "skipped")},
            **{kind.figure: count(kind.name) for kind in LISTED},
            "wer_substitutions": count("word_errors") - count("word_deletions") - count("word_insertions"),
            "wer_deletions": count("word_deletions"),
            "wer_insertions": count("word_insertions"),
        }

    def __repr__(self) -> str:
        return f"Totals(polywer={self.polywer:.4f}, wer={self.wer:.4f}, words={self.words})"
