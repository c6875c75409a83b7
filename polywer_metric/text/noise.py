"""Dropping what is not speech from rows, and counting what was dropped and what was left as a span."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from polywer_metric.messages import Message, tally
from polywer_metric.text.markup import removes_as_a_tag
from polywer_metric.text.normalizers import PART_OF_A_WORD
from polywer_metric.text.tags import OPENERS, Reading, bracketed, is_switched, reading_of, scripts_in
from polywer_metric.text.tokens import lengths_of

PATTERN = "re:"  # begins a noise tag that is a regular expression
_FEW = 32  # distinct tags, which are then searched for by name

_DROPPED = "Dropped as not speech: {listing}."
_SPANS = "Read as switched spans: {listing}. Name any that is not speech in <noise_tags=>."

Partners = Callable[[int], Sequence[str]]


@dataclass
class Census:
    dropped: Counter[str] = field(default_factory=Counter)
    spans: Counter[str] = field(default_factory=Counter)
    guessed: bool = False  # whether a rule had to decide, and not only the user's list

    def notes(self) -> Iterator[Message]:
        if self.dropped:
            yield tally("dropped-tags", _DROPPED, self.dropped, quiet=not self.guessed)
        if self.spans:
            yield tally("spans", _SPANS, self.spans, quiet=not self.guessed)


class NoiseTags:
    """Turns each tag into as many spaces, so that every word keeps its place.

    The rules of `tags` apply beside the user's list, unless that is empty. So does the user's own
    normaliser, if it deletes a text for being in square brackets.
    """

    def __init__(self, listed: Sequence[str], normalizer: Callable[[str], Any] | None = None) -> None:
        self._has_rules, self._normalizer = bool(listed), normalizer
        self._texts = sorted((tag for tag in listed if not tag.startswith(PATTERN)), key=len, reverse=True)
        self._patterns = [re.compile(tag.removeprefix(PATTERN)) for tag in listed if tag.startswith(PATTERN)]

    def __call__(self, texts: list[str]) -> list[str]:
        return self.blank(texts, Census())

    def blank(
        self, texts: list[str], census: Census, partners: Partners = lambda _: (), syntax: str = ""
    ) -> list[str]:
        """`partners` gives the other versions of a row, which have its spans. No tag opens with `syntax`."""
        texts, block = self._without_listed(texts, census.dropped)
        openers = tuple(each for each in OPENERS if each[0] in block and each not in syntax and each in block)
        if not openers:
            return texts
        candidates = bracketed(openers)
        found = Counter(candidates.findall(block))
        if tags := {each: reading for each in found if (reading := self._read(each)) is not Reading.SPEECH}:
            census.guessed, dropped, texts = True, Counter[str](), list(texts)
            for row in _rows_with(_any_of(tags) if len(tags) <= _FEW else candidates, texts, block):
                texts[row] = _blank(texts[row], candidates, tags, partial(partners, row), dropped)
            census.dropped += dropped
            found -= dropped
        census.spans.update({each: count for each, count in found.items() if _marks_a_span(each)})
        return texts

    def _without_listed(self, texts: list[str], dropped: Counter[str]) -> tuple[list[str], str]:
        """The texts, and the same as one block, in which a search is far quicker than row by row."""
        block, blanked = "\n".join(texts), partial(_blank_listed, dropped)
        present = [tag for tag in self._texts if tag[0] in block and tag in block]
        if present:
            texts, listed = list(texts), _any_of(present)
            for row in _rows_with(listed, texts, block):
                texts[row] = listed.sub(blanked, texts[row])
        for pattern in self._patterns:
            texts = [pattern.sub(blanked, text) for text in texts]
        return texts, "\n".join(texts) if present or self._patterns else block

    def _read(self, text: str) -> Reading:
        if self._normalizer and _marks_a_span(text) and removes_as_a_tag(self._normalizer, text):
            return Reading.TAG
        return reading_of(text) if self._has_rules else Reading.SPEECH


def _marks_a_span(text: str) -> bool:
    """`[[EN]]` only opens one, and is never a guess."""
    return text.startswith("[") and not text.startswith("[[")


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, texts)))


def _rows_with(pattern: re.Pattern[str], texts: list[str], block: str) -> list[int]:
    places = [found.start() for found in pattern.finditer(block)]
    return np.unique(np.searchsorted(np.cumsum(lengths_of(texts) + 1), places, "right")).tolist()


def _blank_listed(dropped: Counter[str], tag: re.Match[str]) -> str:
    """A tag such as `uh` must not be cut out of `huh`."""
    edges = (tag.string[at - 1 : at + 1] for at in tag.span() if 0 < at < len(tag.string))
    if not tag[0].strip() or any(all(map(PART_OF_A_WORD.match, edge)) for edge in edges):
        return tag[0]
    dropped[tag[0]] += 1
    return " " * len(tag[0])


def _blank(
    text: str,
    candidates: re.Pattern[str],
    tags: Mapping[str, Reading],
    partners: Callable[[], Sequence[str]],
    dropped: Counter[str],
) -> str:
    found = [each for each in candidates.findall(text) if each in tags]
    if not found:
        return text

    def without(unspoken: set[str]) -> str:
        return candidates.sub(lambda each: " " * len(each[0]) if each[0] in unspoken else each[0], text)

    unspoken = set(found)
    rest = without(unspoken)
    if labels := {each for each in unspoken if tags[each] is Reading.LABEL}:
        scripts = scripts_in(rest)
        # An annotation with as many brackets, which has another word for a label, shows that it was said.
        annotations = [other for other in partners() if other.count("[") == text.count("[")]
        kept = [set(candidates.findall(other)) for other in annotations]
        unspoken -= {
            each for each in labels if is_switched(each, scripts) or any(each not in of for of in kept)
        }
        rest = without(unspoken)
    dropped.update(each for each in found if each in unspoken)
    return rest
