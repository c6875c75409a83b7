"""Every rate, as one column of counts over another."""

from __future__ import annotations

from math import isnan, nan
from typing import NamedTuple

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.results.moments import Interval, Moments, interval


class Rate(NamedTuple):
    label: str
    numerator: str
    denominator: str
    scale: int = 1  # of the numerator
    given_with: str = "rows"  # a result has it only if some row has this count
    higher_is_better: bool = False  # such a rate is a share, and so at most 1

    @property
    def needs(self) -> str:
        return {"has_terms": "<key_terms=>", "more_references": "more references"}.get(self.given_with, "")

    def interval(self, moments: Moments, confidence: float) -> Interval:
        low, high = interval(moments, self.scale, confidence)
        return Interval(low, min(high, 1.0) if self.higher_is_better else high)


RATES = {
    "polywer": Rate("PolyWER", "errors", "words", WHOLE),
    "polycer": Rate("PolyCER", "charged_characters", "characters"),
    "wer": Rate("WER", "word_errors", "words"),
    "cer": Rate("CER", "character_errors", "characters"),
    "mr_wer": Rate("MR-WER", "mr_errors", "mr_words", given_with="more_references"),
    "switched_polywer": Rate("Switched", "switched_errors", "switched_words", WHOLE),
    "unswitched_polywer": Rate("Unswitched", "unswitched_errors", "unswitched_words", WHOLE),
    "pier": Rate("PIER", "switched_word_errors", "switched_words"),
    "key_term_recall": Rate("Term recall", "terms_found", "terms_said", 1, "has_terms", True),
    "key_term_precision": Rate("Term precision", "terms_found", "terms_written", 1, "has_terms", True),
}


def rate_named(figure: str) -> Rate:
    if figure not in RATES:
        raise ValueError(f"There is no rate named {figure!r}: choose among {', '.join(RATES)}.")
    return RATES[figure]


def share(part: float, whole: float) -> float:
    """A rate over nothing is no number: 0 would read as perfect."""
    return part / whole if whole else nan


def percent(rate: float, decimals: int = 2) -> str:
    return "n/a" if isnan(rate) else f"{rate:.{decimals}%}"
