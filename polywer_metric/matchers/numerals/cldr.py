"""Languages with no table here: the written number is spelled out by CLDR's rules, and looked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from polywer_metric.matchers.numerals.lexer import Normalizer
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading, Value

_LARGEST = 10**12  # the library computes in floating point
# From these on, its rules give two numbers one spelling.
_SURE_BELOW = {"ak": 0, "zu": 0, "ff": 10_000, "ga": 10_000, "lt": 100_000}
_CODES = {"tl": "fil", "nb": "no"}


def speller(code: str, normalize: Normalizer) -> Speller | None:
    from unicode_rbnf import RbnfEngine

    code = _CODES.get(code, code)
    return Speller(code, normalize) if code in RbnfEngine.get_supported_languages() else None


class Speller:
    def __init__(self, code: str, normalize: Normalizer) -> None:
        from unicode_rbnf import RbnfEngine

        self._engine, self._normalize = RbnfEngine.for_language(code), normalize
        self._largest = _SURE_BELOW.get(code, _LARGEST)
        self.spellings = lru_cache(maxsize=10_000)(self._spellings)

    def mentions(self, phrase: Phrase, values: Iterable[Value]) -> Iterator[Mention]:
        """Where whole words spell one of the values, wherever their spaces fall."""
        places = [place for place, letter in enumerate(phrase.text) if letter != " "]
        letters = phrase.text.replace(" ", "")
        for value in values:
            for spelling in self.spellings(value):
                found = -1
                while (found := letters.find(spelling, found + 1)) >= 0:
                    start, end = places[found], places[found + len(spelling) - 1] + 1
                    if start in phrase.word_starting and end in phrase.word_ending:
                        yield Mention(start, end, Reading(value), False)

    def _spellings(self, value: Value) -> set[str]:
        from unicode_rbnf import FormatPurpose
        from unicode_rbnf.engine import RbnfError

        if not isinstance(value, int) or abs(value) >= self._largest:
            return set()
        texts: list[str] = []
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.YEAR):
            with suppress(RbnfError, ValueError):  # it has no such rules
                texts += self._engine.format_number(Decimal(value), purpose).text_by_ruleset.values()
        return {"".join(words) for words in self._normalize(texts)} - {""}
