"""The cardinals and ordinals that a phrase mentions in one language, in words, in digits or in both."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from polywer_metric.matchers.numerals.grammar import Parser
from polywer_metric.matchers.numerals.lexer import Language, exact
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading, Value
from polywer_metric.matchers.numerals.written import DIGITS, PRICE, THREE_DECIMALS

READ_OUT = "read out"


def amounts_in(parser: Parser, starts: Iterable[int] = ()) -> Iterator[Mention]:
    """Those that begin at `starts`, or anywhere."""
    phrase, language = parser.phrase, parser.language
    starts = starts or {*parser.digits.values, *language.starts(phrase.text, phrase.word_starting)}
    if not (starts := [start for start in starts if parser.words_at(start)]):
        return
    others = (
        [match.span() for match in language.not_numbers.finditer(phrase.text)] if language.not_numbers else []
    )
    other_until = {place: end for start, end in others for place in range(start, end)}
    for start in starts:
        yield from (each for each in _mentions_at(start, parser) if each.end > other_until.get(start, 0))


def _mentions_at(start: int, parser: Parser) -> Iterator[Mention]:
    phrase, digits, language = parser.phrase, parser.digits, parser.language

    def mentions(end: int, value: Value, ordinal: bool, written: bool) -> Iterator[Mention]:
        if not ordinal or language.table.bare_ordinals:
            yield Mention(start, end, Reading(value), written)
        if ordinal or language.table.bare_ordinals:
            for ending in language.endings_of(phrase.text[start:end]):
                yield Mention(start, end, Reading(value, f"-{ending}"), written)
        if (
            (ordinal or written)
            and value in range(1, 32)
            and _is_beside_a_month(phrase, start, end, language)
        ):
            yield Mention(start, end, Reading(value, "day"), written)

    for amount in parser.amounts(start):
        yield from mentions(amount.end, amount.value, amount.ordinal, amount.written)
        if amount.decimals == 3:
            yield Mention(start, amount.end, Reading(amount.value, THREE_DECIMALS), amount.written)
    for end, value in digits.values.get(start, ()):
        after = phrase.next(end) + phrase.text.startswith("'", end)
        for last, ending in language.endings.at(phrase.text, after):
            yield Mention(start, last, Reading(value, f"-{ending}"), True)
            if _is_beside_a_month(phrase, start, last, language):
                yield Mention(start, last, Reading(value, "day"), True)
    goes_on = any(parser.words_at(phrase.next(end)) for end, _ in parser.words_at(start))
    for out in parser.read_outs(start) if goes_on else ():
        if out.climbs and _is_before_a_measure(phrase, out.end, language):
            continue
        if out.groups == 2 and len(out.digits) > 2 and not out.ordinal:  # twelve ninety nine
            yield Mention(start, out.end, Reading(exact(Fraction(int(out.digits), 100)), PRICE), False)
        # Two digits are a guess, as in `two three days`, unless something says otherwise.
        if out.groups > 1 and out.digits[0] == "0":
            yield Mention(start, out.end, Reading(out.digits, DIGITS), False)
        elif out.groups > 1 and (
            max(len(out.digits), out.groups) > 2
            or phrase.text.startswith(language.years, phrase.next(out.end))
        ):
            yield from mentions(out.end, int(out.digits), out.ordinal, False)
            yield Mention(start, out.end, Reading(int(out.digits), READ_OUT), False)


def _is_before_a_measure(phrase: Phrase, end: int, language: Language) -> bool:
    return any(last in phrase.word_ending for last, _ in language.measures.at(phrase.text, phrase.next(end)))


def _is_beside_a_month(phrase: Phrase, start: int, end: int, language: Language) -> bool:
    after, before = phrase.next(end), phrase.previous(start)
    if not (
        phrase.text.startswith(language.months, after) or phrase.text.endswith(language.months, 0, before)
    ):
        return False
    return any(
        (phrase.text.startswith(month, after) and after + len(month) in phrase.word_ending)
        or (phrase.text.endswith(month, 0, before) and before - len(month) in phrase.word_starting)
        for month in language.months
    )
