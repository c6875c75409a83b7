"""A language's table, normalised and indexed, and the number words that it finds in a phrase."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import cache, cached_property
from typing import Generic, TypeVar

from polywer_metric.matchers.numerals.phrase import Value, is_unspaced, text_of, words_of
from polywer_metric.matchers.numerals.table import Table, forms, keyed_forms

Normalizer = Callable[[Sequence[str]], list[list[str]]]  # texts to their words
Meaning = TypeVar("Meaning")
_LONGEST_PREFIX = 4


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
            beginning = form
            while beginning and beginning not in self._meanings:
                self._meanings[beginning], beginning = [], beginning[:-1]
            self._meanings[form].append(meaning)

    def __iter__(self) -> Iterator[str]:
        return (form for form, meanings in self._meanings.items() if meanings)

    def begin(self, text: str) -> bool:
        """Whether a form begins with this."""
        return text in self._meanings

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
    texts = map(text_of, normalize([form for _, form in listed]))
    return [(text, meaning) for text, (meaning, _) in zip(texts, listed, strict=True) if text]


class Language:
    def __init__(self, table: Table, normalize: Normalizer) -> None:
        self.table = table
        self.words = Forms(normalized(_number_words(table), normalize))
        self.is_latin = next(iter(self.words), "").isascii()
        self.scales = {_value(key) for key, _ in keyed_forms(table.scales)}
        self._endings = normalized(keyed_forms(table.endings), normalize)
        self.endings = Forms(self._endings)
        self.months, self.years, self.ranges, self.articles = (
            tuple(text for text, _ in normalized(keyed_forms(words), normalize))
            for words in (table.months, table.years, table.ranges, table.articles)
        )
        self.measures = Forms(normalized(keyed_forms(f"{table.counted} {table.units}"), normalize))
        self.before, self.after, self.not_numbers = (
            re.compile(pattern) if pattern else None
            for pattern in (table.before, table.after, table.not_numbers)
        )
        self.times: dict[str, list[tuple[list[str], int]]] = defaultdict(list)  # by what they begin with
        for minutes, pattern in keyed_forms(table.times):
            parts = [part.strip() for part in re.split(r"(-M|MM|[HMT])", pattern) if part.strip()]
            parts = [part if part.isupper() else text_of(normalize([part])[0]) for part in parts]
            if all(parts):  # else the normaliser erases this script
                self.times[parts[0]].append((parts[1:], int(minutes)))

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words of every form."""
        patterns = [part for rests in self.times.values() for rest, _ in rests for part in rest]
        beside = [*self.months, *self.years, *self.ranges, *self.articles, *self.measures]
        return words_of([*self.words, *self.endings, *self.times, *patterns, *beside])

    def starts(self, text: str, words: Iterable[int]) -> Iterator[int]:
        """Where a number can start: where these words do, or after a prefix."""
        for word in words:
            yield word
            if self.before and (longest := self.before.match(text, word, word + _LONGEST_PREFIX)):
                ends = range(word + 1, longest.end() + 1)
                yield from (end for end in ends if self.before.fullmatch(text, word, end))

    def begins_a_number(self, word: str) -> bool:
        """Whether it has a number word, alone, in a compound or with affixes; or opens a longer form."""
        ends = {end for start in self.starts(word, [0]) for end, _ in self.words.at(word, start)}
        return self.words.begin(word if is_unspaced(word[0]) else f"{word} ") or any(
            not word[end : end + 1].isalpha()
            or self.words.at(word, end)
            or (self.after and self.after.match(word, end))
            for end in ends
        )

    def endings_of(self, word: str) -> Iterator[str]:
        return (ending for form, ending in self._endings if word.endswith(form))


def exact(value: Value) -> Value:
    """Whole numbers as `int`, which is many times faster."""
    return value.numerator if value.denominator == 1 else value


@cache
def _value(key: str) -> Value:
    return exact(Fraction(key))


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
        yield from (((role, _value(key)), form) for key, form in keyed_forms(notation))
    for role, notation in ((Role.CONJUNCTION, table.conjunctions), (Role.POINT, table.points)):
        yield from (((role, 0), form) for form in forms(notation))
