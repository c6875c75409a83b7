"""What a run of digits and separators is worth."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from polywer_metric.matchers.numerals.lexer import exact
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading, Value
from polywer_metric.text.numbers import FRACTION, has_decimal_comma

MOST_DIGITS = 40  # a longer run is only ever equal to itself
LITERAL, DIGITS, TIME, THREE_DECIMALS = "literal", "digits", "time", "three decimals"
PRICE, REGROUPED = "price", "regrouped"
_FEWEST_REGROUPED = 9  # digits, as in a telephone number. Fewer may be two numbers

_RUN = re.compile(r"(?:(?<![^ $+-])\.)?[0-9]+(?:[.,:'][0-9]+)*")
_NUMBER = re.compile(
    r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?P<group>[.,' ])(?:[0-9]{2,3}(?P=group))*[0-9]{3})"
    r"(?:(?!(?P=group))[.,](?P<decimals>[0-9]+))?"
)
_IN_DOUBT = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_SPACED_GROUPS = re.compile(r"[1-9][0-9]{0,2}(?: [0-9]{3}){1,8}(?:[.,][0-9]{1,20})?(?![.,:']?[0-9])")
_WITH_FRACTION = re.compile(rf"(?:([0-9]{{1,4}}) )?({FRACTION})(?![0-9])")
_GROUPS = re.compile(r"(?<![0-9.,:'])[0-9]++(?:[ -][0-9]++)*+(?![.,:'][0-9])")
_SUM = re.compile(r"(?<=[$£€¥₹])[0-9.]+([mbt])\b")  # after no currency, `m` is metres
_SCALES = {"m": 10**6, "b": 10**9, "t": 10**12}
_TIME = re.compile(r"([01]?[0-9]|2[0-4])(?:([:. ])([0-5][0-9])| ?h(?: ?([0-5][0-9]))?)(?![.,:]?[0-9])")


class Digits:
    """The written numbers of a phrase: `values` by where they start, and their other readings."""

    def __init__(self, phrase: Phrase, languages: Sequence[str]) -> None:
        self.values: dict[int, list[tuple[int, Value]]] = {}
        self.mentions: list[Mention] = []
        self._decimal_comma = has_decimal_comma(languages)
        # Spanish groups with a point in some countries, and with a comma in others.
        self._grouping = ".," if languages and languages[0] == "es" else "." if self._decimal_comma else ","
        for run in _RUN.finditer(phrase.text):
            self.mentions.append(Mention(*run.span(), Reading(run[0], LITERAL), True))
            if len(run[0]) <= MOST_DIGITS:
                self._read(run)
                self._read_spaced_groups(phrase.text, run.start())
                self.mentions += _times(phrase.text, run.start())
        for found in _WITH_FRACTION.finditer(phrase.text) if "/" in phrase.text else ():
            for start, whole in {found.start(2): 0, found.start(): int(found[1] or 0)}.items():
                self.values.setdefault(start, []).append((found.end(), whole + Fraction(found[2])))
        for groups in _GROUPS.finditer(phrase.text):
            if _FEWEST_REGROUPED <= len(digits := re.sub("[ -]", "", groups[0])) <= MOST_DIGITS:
                self.mentions.append(Mention(*groups.span(), Reading(digits, REGROUPED), True))

    def _read(self, run: re.Match[str]) -> None:
        text = run[0]
        if text[0] == "0" and text.isdigit() and len(text) > 1:
            self.mentions.append(Mention(*run.span(), Reading(text, DIGITS), True))
            if len(text) > 2:  # a code, where `05` is a day or an hour
                return
        if (doubt := _IN_DOUBT.fullmatch(text)) and doubt[1] in self._grouping:
            # Whoever said three decimals has settled the doubt.
            decimal = Reading(Fraction(text.replace(",", ".")), THREE_DECIMALS)
            self.mentions.append(Mention(*run.span(), decimal, True))
            text = text.replace(doubt[1], "")
        if (value := _value(text)) is not None:
            self.values[run.start()] = [(run.end(), value)]
            if scaled := _SUM.match(run.string, run.start()):
                self.values[run.start()].append((scaled.end(), exact(value * _SCALES[scaled[1]])))

    def _read_spaced_groups(self, text: str, start: int) -> None:
        """`12 000` is one number anywhere, but `2 500` may be two unless the language groups so."""
        groups = _SPACED_GROUPS.match(text, start)
        is_number = groups and (self._decimal_comma or " 0" in groups[0] or groups[0].count(" ") > 1)
        if groups and is_number and (value := _value(groups[0])) is not None:
            self.values.setdefault(start, []).append((groups.end(), value))


def _value(text: str) -> Value | None:
    if text.isdigit():
        return int(text)
    if not (number := _NUMBER.fullmatch(text)):
        return None
    return exact(Fraction(f"0{re.sub('[^0-9]', '', number['whole'])}.{number['decimals'] or 0}"))


def _times(text: str, start: int) -> Iterator[Mention]:
    if time := _TIME.match(text, start):
        minutes = 60 * int(time[1]) + int(time[3] or time[4] or 0)
        # `7 30` is `7:30`, but `3 14` is not `3.14`.
        kinds = {":": (TIME, ":"), " ": (":",)}.get(time[2], (TIME,))
        yield from (Mention(*time.span(), Reading(minutes, kind), True) for kind in kinds)
        if time[2] == ":" and minutes % 60 == 0:
            yield Mention(*time.span(), Reading(minutes // 60, "hour"), True)
