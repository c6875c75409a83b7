"""Sums of row statistics, and the rates that follow from them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.results.counts import COLUMN, COUNTS, LISTED, MATCHES


def rate(errors: float, total: float) -> float:
    """A rate over nothing is 0, as a result holds only plain numbers. Its denominator is reported too."""
    return errors / total if total else 0.0


@dataclass(frozen=True, repr=False)
class Totals:
    """The score of some rows, such as one speaker's."""

    _sums: tuple[int, ...] = (0,) * len(COUNTS)
    _skipped: int = 0

    @classmethod
    def _of(cls, counts: np.ndarray) -> Totals:
        sums = counts.sum(axis=0, dtype=np.int64).tolist()
        return cls(tuple(sums), len(counts) - sums[COLUMN["rows"]])

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            tuple(map(sum, zip(self._sums, other._sums, strict=True))), self._skipped + other._skipped
        )

    def _sum(self, name: str) -> int:
        return self._sums[COLUMN[name]]

    @property
    def errors(self) -> float:
        return self._sum("errors") / WHOLE

    @property
    def words(self) -> int:
        return self._sum("words")

    @property
    def polywer(self) -> float:
        return rate(self._sum("errors"), WHOLE * self.words)

    @property
    def wer(self) -> float:
        return rate(self._sum("word_errors"), self.words)

    @property
    def cer(self) -> float:
        return rate(self._sum("character_errors"), self._sum("characters"))

    @property
    def gap(self) -> dict[str, float]:
        """How much of `wer - polywer` each kind of match accounts for."""
        return {match: rate(self._sum(f"saved by {match}"), WHOLE * self.words) for match in MATCHES}

    def to_dict(self) -> dict[str, float]:
        """Every figure, as a flat dict of plain numbers."""
        count = self._sum
        inside, outside = count("switched_words"), self.words - count("switched_words")
        return {
            "polywer": self.polywer,
            "wer": self.wer,
            "cer": self.cer,
            **({"mr_wer": rate(count("mr_errors"), count("mr_words"))} if count("more_references") else {}),
            "switched_polywer": rate(count("switched_errors"), WHOLE * inside),
            "unswitched_polywer": rate(count("errors") - count("switched_errors"), WHOLE * outside),
            "pier": rate(count("switched_word_errors"), inside),
            "errors": self.errors,
            **({"attribution_errors": count("attribution_errors") / WHOLE} if count("by_speaker") else {}),
            "words": self.words,
            "switched_words": inside,
            "rows": count("rows"),
            "skipped": self._skipped,
            **{kind.figure: count(kind.name) for kind in LISTED},
        }

    def __repr__(self) -> str:
        return f"Totals(polywer={self.polywer:.4f}, wer={self.wer:.4f}, words={self.words})"
