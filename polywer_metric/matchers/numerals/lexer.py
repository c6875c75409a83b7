"""A language's table, normalised and indexed, and the number words that it finds in a phrase."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from fractions import Fraction
from typing import Generic, TypeVar

from polywer_metric.matchers.numerals.phrase import Phrase, Value
from polywer_metric.matchers.numerals.table import Table, forms, keyed_forms

Normalizer = Callable[[Sequence[str]], list[list[str]]]  # texts to their words
Meaning = TypeVar("Meaning")


class Role(Enum):
    NUMBER = auto()
    ORDINAL = auto()
    SCALE = auto()
    PLURAL_SCALE = auto()
    CONJUNCTION = auto()
    DIGIT = auto()
    REPEAT = auto()
    POINT = auto()
    FRACTION_AFTER = auto()
    FRACTION_BEFORE = auto()
    WRITTEN = auto()


class Forms(Generic[Meaning]):
    """Finds the forms that start at a place. They may end inside a word, as the parts of a compound do."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings: dict[str, list[Meaning]] = {}  # and nothing for the beginning of a form
        for form, meaning in dict.fromkeys(entries):
            for length in range(1, len(form) + 1):
                self._meanings.setdefault(form[:length], [])
            self._meanings[form].append(meaning)

    def at(self, text: str, start: int) -> list[tuple[int, Meaning]]:
        found = []
        for end in range(start + 1, len(text) + 1):
            meanings = self._meanings.get(text[start:end])
            if meanings is None:
                break
            for meaning in meanings:
                found.append((end, meaning))
        return found


def normalized(entries: Iterable[tuple[Meaning, str]], normalize: Normalizer) -> list[tuple[str, Meaning]]:
    """Each form as a phrase would hold it, with its meaning."""
    listed = list(entries)
    texts = (Phrase(words).text for words in normalize([form for _, form in listed]))
    return [(text, meaning) for text, (meaning, _) in zip(texts, listed, strict=True) if text]


class Language:
    def __init__(self, table: Table, normalize: Normalizer) -> None:
        self.table = table
        self.words = Forms(normalized(_number_words(table), normalize))
        self.scales = {exact(Fraction(key)) for key, _ in keyed_forms(table.scales)}
        self._endings = normalized(keyed_forms(table.endings), normalize)
        self.endings = Forms(self._endings)
        self.months, self.years = (
            tuple(text for text, _ in normalized(keyed_forms(words), normalize))
            for words in (table.months, table.years)
        )
        self.before, self.after, self.not_numbers = (
            re.compile(pattern) if pattern else None
            for pattern in (table.before, table.after, table.not_numbers)
        )
        self.times: dict[str, list[tuple[list[str], int]]] = defaultdict(list)  # by what they begin with
        for minutes, pattern in keyed_forms(table.times):
            parts = [part.strip() for part in re.split(r"(-M|MM|[HMT])", pattern) if part.strip()]
            parts = [part if part.isupper() else Phrase(normalize([part])[0]).text for part in parts]
            if all(parts):  # else the normaliser erases this script
                self.times[parts[0]].append((parts[1:], int(minutes)))

    def endings_of(self, word: str) -> Iterator[str]:
        return (ending for form, ending in self._endings if word.endswith(form))


def exact(value: Value) -> Value:
    """Whole numbers as `int`, which is many times faster."""
    return value.numerator if value.denominator == 1 else value


def _number_words(table: Table) -> Iterator[tuple[tuple[Role, Value], str]]:
    for role, notation in (
        (Role.NUMBER, table.numbers),
        (Role.ORDINAL, table.ordinals),
        (Role.SCALE, table.scales),
        (Role.PLURAL_SCALE, table.plural_scales),
        (Role.DIGIT, table.digits),
        (Role.REPEAT, table.repeats),
        (Role.FRACTION_AFTER, table.fractions_after),
        (Role.FRACTION_BEFORE, table.fractions_before),
    ):
        yield from (((role, exact(Fraction(key))), form) for key, form in keyed_forms(notation))
    for role, notation in ((Role.CONJUNCTION, table.conjunctions), (Role.POINT, table.points)):
        yield from (((role, 0), form) for form in forms(notation))
