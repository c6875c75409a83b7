"""Which of a recording's predicted speakers is which of its reference's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from polywer_metric.matchers.costs import WHOLE
from polywer_metric.speakers.assignment import cheapest_assignment
from polywer_metric.turns import Turn, Turns, joined_text

# Up to about 2,000 words a side, every pair of speakers is aligned.
EVERY_PAIR_CELLS = 4_000_000
_BY_CHANCE = 0.1  # the share of two unrelated texts that matches may forgive
_ROUNDS = 2  # of aligning only the pairs that the bounds favour

Pair = tuple[int, int]
# Gives PolyWER's errors in hundredths and WER's, a line for each pair of a reference and a prediction.
Measure = Callable[[Sequence[tuple[str, str]]], np.ndarray]


class Speaker(NamedTuple):
    name: str | None  # None stands in for a speaker that this side lacks
    turns: list[Turn]
    text: str


@dataclass(frozen=True)
class Meeting:
    """A recording's speakers, as many on each side."""

    said: list[Speaker]
    heard: list[Speaker]

    @classmethod
    def of(cls, turns: Turns) -> Meeting:
        sides = [_speakers(side) for side in (turns.reference, turns.prediction)]
        size = max(1, *map(len, sides))
        return cls(*(side + [Speaker(None, [], "")] * (size - len(side)) for side in sides))

    def __len__(self) -> int:
        return len(self.said)

    def texts(self, pairs: Sequence[Pair]) -> list[tuple[str, str]]:
        return [(self.said[ours].text, self.heard[theirs].text) for ours, theirs in pairs]


def _speakers(turns: Sequence[Turn]) -> list[Speaker]:
    by_name: dict[str, list[Turn]] = {}
    for turn in turns:
        by_name.setdefault(turn.speaker or "", []).append(turn)
    return [Speaker(name, own, joined_text(own)) for name, own in by_name.items()]


class Search:
    """For the two best pairings of a meeting, WER's and PolyWER's. Each gives every speaker's partner."""

    def __init__(
        self,
        meeting: Meeting,
        said: list[list[int]],
        heard: list[list[int]],
        forked: np.ndarray,
        measure: Measure,
    ) -> None:
        """`said` and `heard` are the speakers' words. Those of a `forked` speaker include alternatives."""
        self._meeting, self._measure = meeting, measure
        self._lengths = np.array([list(map(len, side)) for side in (said, heard)])
        self._word_errors = cdist(said, heard, scorer=Levenshtein.distance, dtype=np.int64)
        self._errors = np.full(self._word_errors.shape, np.nan)
        self._align(list(product(np.flatnonzero(forked).tolist(), range(len(meeting)))) * (len(meeting) > 1))

    @cached_property
    def plain(self) -> np.ndarray:
        return cheapest_assignment(self._word_errors)

    def best(self, errors_under_plain: np.ndarray, forgivable: Callable[[], np.ndarray | None]) -> np.ndarray:
        """Aligns the pairs that the lower bounds favour, until the cheapest pairing rests on no bound."""
        speakers = np.arange(len(self._meeting))
        self._errors[speakers, self.plain] = errors_under_plain
        ties = np.ones(self._errors.shape) / (len(speakers) + 1)  # of equal pairings, WER's is taken
        ties[speakers, self.plain] = 0
        is_long = len(speakers) > 1 and self._lengths.sum(axis=1).prod() > EVERY_PAIR_CELLS
        bounds = self._lower_bounds(errors_under_plain / WHOLE, forgivable() if is_long else None)
        for _ in range(_ROUNDS * is_long):
            partners = cheapest_assignment(np.where(np.isnan(self._errors), bounds, self._errors) + ties)
            if not (
                unknown := [pair for pair in enumerate(partners.tolist()) if np.isnan(self._errors[pair])]
            ):
                return partners
            self._align(unknown)
        self._align([(ours, theirs) for ours, theirs in np.argwhere(np.isnan(self._errors)).tolist()])
        return cheapest_assignment(self._errors + ties)

    def _lower_bounds(self, errors: np.ndarray, forgivable: np.ndarray | None) -> np.ndarray:
        """Speech is heard once. So beyond chance, a pair can be forgiven only what both now have wrong."""
        theirs = np.empty_like(errors)
        theirs[self.plain] = errors
        if forgivable is not None:
            errors[: len(forgivable)] = np.minimum(errors[: len(forgivable)], forgivable)
        forgiven = np.minimum.outer(errors, theirs) + _BY_CHANCE * np.minimum.outer(*self._lengths)
        return WHOLE * np.maximum(self._word_errors - forgiven, 0)

    def _align(self, pairs: Sequence[Pair]) -> None:
        if pairs:
            places = tuple(np.array(pairs).T)
            self._errors[places], self._word_errors[places] = self._measure(self._meeting.texts(pairs)).T
