"""Finds the numbers of a phrase, in the languages that it may be in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from polywer_metric.matchers.numerals import cldr
from polywer_metric.matchers.numerals.amounts import amounts_in
from polywer_metric.matchers.numerals.languages import WITH_A_TABLE, tables_of
from polywer_metric.matchers.numerals.lexer import Language, Normalizer
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading
from polywer_metric.matchers.numerals.quantities import Units
from polywer_metric.matchers.numerals.times import times_in
from polywer_metric.matchers.numerals.written import TIME, Digits
from polywer_metric.text.languages import table_of

# A number word in one of these scripts is a number whatever the language. Latin is not so: `once`, `elf`.
_SCRIPTS = {
    "ar": re.compile("[ء-ي]"),
    "hi": re.compile("[ऀ-ॿ]"),
    "ru": re.compile("[а-я]"),
    "kk": re.compile("[әғқңөұүһ]"),
    "ko": re.compile("[가-힣]"),
    "ja": re.compile("[ぁ-ヺ]"),
    "zh": re.compile("[〇一-鿿]"),
}
_REST_OF_WORD = re.compile(r"\S{0,40}")


def table_code(language: str) -> str:
    """Cantonese is read as Chinese, and Egyptian as Arabic."""
    table = table_of(language)
    return table.code if table else language.partition("-")[0]


class Reader:
    def __init__(self, languages: Sequence[str], normalize: Normalizer) -> None:
        self._named = languages
        self._normalize = normalize
        self._languages: dict[str, list[Language]] = {}
        self._units: dict[tuple[str, ...], Units] = {}
        others = (cldr.speller(code, normalize) for code in self._named if code not in WITH_A_TABLE)
        self._spellers = [speller for speller in others if speller]

    def read(self, first: Phrase, second: Phrase) -> tuple[set[Mention], set[Mention]]:
        """The mentions of two phrases, less some that the other could not match."""
        codes = self._codes(first.text + second.text)
        languages = [language for code in codes for language in self._load(code)]
        if codes not in self._units:
            self._units[codes] = Units(languages, self._normalize)
        phrases = (first, second)
        digits = [Digits(phrase, self._named) for phrase in phrases]
        has_time = any(mention.reading.kind == TIME for side in digits for mention in side.mentions)
        found = []
        for phrase, written in zip(phrases, digits, strict=True):
            mentions = set(written.mentions)
            for language in languages:
                amounts = set(amounts_in(phrase, written, language))
                mentions |= amounts
                if has_time:
                    mentions.update(times_in(phrase, [*amounts, *written.mentions], language))
                    mentions.update(_hours(amounts))
            found.append(mentions)
        for speller in self._spellers:
            for phrase, mentions, others in zip(phrases, found, reversed(found), strict=True):
                values = {m.reading.value for m in others if m.written and isinstance(m.reading.value, int)}
                values |= {-value for value in values if "-" in first.text + second.text}
                mentions.update(speller.mentions(phrase, values))
        for phrase, mentions in zip(phrases, found, strict=True):
            mentions.update(list(self._units[codes].quantities(phrase, mentions)))
            mentions -= {mention for mention in mentions if not _ends_well(phrase, mention.end, languages)}
        return found[0], found[1]

    def _codes(self, text: str) -> tuple[str, ...]:
        codes = {"en", *(code for code in self._named if code in WITH_A_TABLE)}
        seen = set() if text.isascii() else {code for code, script in _SCRIPTS.items() if script.search(text)}
        # 三百五 is 350 in Chinese and 305 in Japanese, so a row is read in one of the two.
        if codes & {"ja", "zh"}:
            seen -= {"ja", "zh"}
        elif "ja" in seen:
            seen.discard("zh")
        return tuple(sorted(codes | seen))

    def _load(self, code: str) -> list[Language]:
        if code not in self._languages:
            self._languages[code] = [Language(table, self._normalize) for table in tables_of(code)]
        return self._languages[code]


def _hours(amounts: Iterable[Mention]) -> Iterator[Mention]:
    """`seven` may be `7:00`."""
    for amount in amounts:
        if not amount.reading.kind:
            yield amount._replace(reading=Reading(amount.reading.value, "hour"), written=False)


def _ends_well(phrase: Phrase, end: int, languages: Sequence[Language]) -> bool:
    """A number word at the start of another, as in `tenant`, is no number unless the rest is a suffix."""
    if end in phrase.word_ending or not (phrase.text[end - 1].isalpha() and phrase.text[end] != "'"):
        return True
    rest = _REST_OF_WORD.match(phrase.text, end)
    return any(language.after and rest and language.after.fullmatch(rest[0]) for language in languages)
