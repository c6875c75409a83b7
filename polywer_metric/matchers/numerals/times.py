"""Times of day as a language says them, read by the patterns of its table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from polywer_metric.matchers.numerals.lexer import Language
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading
from polywer_metric.matchers.numerals.written import DIGITS, TIME

_SLOTS = ("H", "M", "MM", "-M", "T")


def times_in(phrase: Phrase, mentions: Iterable[Mention], language: Language) -> Iterator[Mention]:
    starting = defaultdict(list)
    for mention in mentions:
        starting[mention.start].append(mention)

    def matches(parts: list[str], start: int) -> Iterator[tuple[int, int]]:
        """Where the rest of a pattern can end, and the minutes that it adds."""
        part, *rest = parts
        if part in _SLOTS:
            found = [
                (m.end, minutes) for m in starting.get(start, ()) if (minutes := _fill(part, m)) is not None
            ]
        else:
            found = [(start + len(part), 0)] if phrase.text.startswith(part, start) else []
        for end, minutes in found:
            if not rest:
                yield end, minutes
            elif not (part == "H" and rest[0] == "MM" and _runs_on(phrase, end)):
                yield from ((last, minutes + more) for last, more in matches(rest, phrase.next(end)))

    for first, patterns in language.times.items():
        starts = starting if first in _SLOTS else phrase.word_starting if first in phrase.text else ()
        for start in starts:
            if any(matches([first], start)):
                for rest, added in patterns:
                    for end, minutes in matches([first, *rest], start):
                        minutes += added
                        if minutes < 60 and (added < 0 or "-M" in (first, *rest)):
                            minutes += 12 * 60  # a quarter to one
                        yield Mention(start, end, Reading(minutes, TIME), first == "T")


def _fill(slot: str, mention: Mention) -> int | None:
    """The minutes that a mention is worth in a slot, if it fits."""
    value, kind = mention.reading
    if kind == DIGITS and isinstance(value, str):
        return int(value) if slot in ("M", "MM") and len(value) == 2 else None
    if not isinstance(value, int) or kind != (TIME if slot == "T" else ""):
        return None
    if slot == "H":
        return 60 * value if 0 <= value <= 24 else None
    if slot == "T":
        return value
    return (-value if slot == "-M" else value) if (10 if slot == "MM" else 1) <= value < 60 else None


def _runs_on(phrase: Phrase, end: int) -> bool:
    """An hour needs a space after it, and in digits it is left to `written`."""
    return phrase.text[end - 1].isdigit() or end not in phrase.word_ending
