"""Languages with no table here: a library spells the written number out, and that is looked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from importlib.metadata import version

from polywer_metric.matchers.numerals.lexer import Normalizer
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading, Value

INDIC = ("as", "bn", "gu", "kn", "ml", "mr", "or", "pa", "ta", "te", "ur")
# From these on, a library gives two numbers one spelling, or reads the digits out, or rounds.
_SURE_BELOW = dict.fromkeys(INDIC, 10**9) | {"kn": 83, "ml": 153}
_SURE_BELOW |= {"ak": 0, "zu": 0, "ff": 10_000, "ga": 10_000, "lt": 100_000}
_LARGEST = 10**12
_CODES = {"tl": "fil", "nb": "no"}
_COMMON = (*range(100), *range(100, 1001, 100))


def library_of(code: str) -> str:
    """With its version, which can move a score."""
    name = "indic-numtowords" if code in INDIC else "unicode-rbnf"
    return f"{name}-{version(name)}"


def speller(code: str, normalize: Normalizer) -> Speller | None:
    if code in INDIC:
        return Speller(partial(_in_indic, code), normalize)
    from unicode_rbnf import RbnfEngine

    code = _CODES.get(code, code)
    return Speller(_cldr(code), normalize) if code in RbnfEngine.get_supported_languages() else None


class Speller:
    def __init__(self, spell: Callable[[int], list[str]], normalize: Normalizer) -> None:
        self._spell, self._normalize = spell, normalize
        self.spellings = lru_cache(maxsize=10_000)(self._spellings)

    @cached_property
    def common(self) -> dict[str, int]:
        """The value of each spelling of a small or round number."""
        return {spelling: value for value in _COMMON for spelling in self.spellings(value)}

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
        texts = self._spell(value) if isinstance(value, int) else []
        return {"".join(words) for words in self._normalize(texts)} - {""}


def _in_indic(code: str, value: int) -> list[str]:
    from indic_numtowords import num2words

    return num2words(value, lang=code, variations=True) if 0 <= value < _SURE_BELOW[code] else []


def _cldr(code: str) -> Callable[[int], list[str]]:
    from unicode_rbnf import FormatPurpose, RbnfEngine
    from unicode_rbnf.engine import RbnfError

    engine = RbnfEngine.for_language(code)

    def spell(value: int) -> list[str]:
        texts: list[str] = []
        if abs(value) < _SURE_BELOW.get(code, _LARGEST):
            for purpose in (FormatPurpose.CARDINAL, FormatPurpose.YEAR):
                with suppress(RbnfError, ValueError):  # it has no such rules
                    texts += engine.format_number(Decimal(value), purpose).text_by_ruleset.values()
        return texts

    return spell
