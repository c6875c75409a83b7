"""The steps that need a whole row: noise tags, other corpora's span markup, and users' own normalisers."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from polywer_metric.text.alternatives import MARKS
from polywer_metric.text.normalizers import PART_OF_A_WORD

_LANGUAGE_TAG = re.compile(r"\[\[(/?)([A-Za-z]{2,3}(?:-[A-Za-z]{2,4})?)\]\]")
_POINT_OF_INTEREST = re.compile(r"<tag\s([^<>]*)(>?)")
_BRACKET = re.compile(r"([\[\]])")
_BRACKET_OR_MARK = re.compile(rf"([\[\]]| [{MARKS}] )")


class NoiseTags:
    """Turns each tag into as many spaces, so that every word keeps its place."""

    def __init__(self, tags: Sequence[str]) -> None:
        self._pattern = re.compile("|".join(map(re.escape, sorted(tags, key=len, reverse=True))) or "(?!)")

    def __call__(self, texts: list[str]) -> list[str]:
        return [self._pattern.sub(_blanked, text) for text in texts]


def _blanked(tag: re.Match[str]) -> str:
    """A tag such as `uh` must not be cut out of `huh`."""
    edges = (tag.string[at - 1 : at + 1] for at in tag.span() if 0 < at < len(tag.string))
    return tag[0] if any(all(map(PART_OF_A_WORD.match, edge)) for edge in edges) else " " * len(tag[0])


def to_brackets(texts: list[str]) -> list[str]:
    """Rewrite `[[EN]]...[[/EN]]` and `<tag ...>` as `[...]`."""
    return [_rewrite_spans(text) if "[[" in text or "<tag" in text else text for text in texts]


def _rewrite_spans(text: str) -> str:
    text = _LANGUAGE_TAG.sub(lambda tag: "]" if tag[1] else "[", text)
    return _POINT_OF_INTEREST.sub(lambda tag: f"[{tag[1]}{']' if tag[2] else ''}", text)


def apply_between_brackets(normalizer: Callable[[str], Any], texts: list[str]) -> list[str]:
    """Apply a user's normaliser to each stretch between brackets, which most would delete as punctuation."""
    return [_apply(normalizer, text) for text in texts]


def _apply(normalizer: Callable[[str], Any], text: str) -> str:
    pieces = _BRACKET_OR_MARK.split(text)
    for index in range(0, len(pieces), 2):
        if piece := pieces[index]:
            before, after = (" " if edge.isspace() else "" for edge in (piece[0], piece[-1]))
            pieces[index] = before + _BRACKET.sub(" ", _as_text(normalizer(piece))) + after
    return "".join(pieces)


def _as_text(result: Any) -> str:
    if isinstance(result, str):
        return result
    if isinstance(result, list | tuple):  # jiwer's pipelines end in lists of lists of words
        return " ".join(map(_as_text, result))
    raise ValueError(f"The normalizer returned {result!r}: make it return a string or a list of words.")
