"""The stretches of two phrases that differ only in how they write the same numbers."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from polywer_metric.matchers.numerals.amounts import READ_OUT
from polywer_metric.matchers.numerals.phrase import Mention, Phrase, Reading
from polywer_metric.matchers.numerals.reader import Reader

NEAREST = 32  # of the mentions of one value, how many on each side of a place are tried
_LONGEST_AFFIX = 40
_CARDINAL = re.compile("[1-9][0-9]{0,30}")

Places = tuple[int, int]  # one in each phrase
Reach = tuple[int, int, int]  # the same, and the errors on the way there


class Pair(NamedTuple):
    """Words `start:end` of the reference are words `first:last` of the prediction."""

    start: int
    end: int
    first: int
    last: int
    errors: int


def equal_numbers(reference: Sequence[str], prediction: Sequence[str], reader: Reader) -> set[Pair]:
    if pair := _lone_cardinal(reference, prediction, reader):
        return {pair}
    ours, theirs = Phrase(reference), Phrase(prediction)
    forwards: dict[Places, set[Reach]] = defaultdict(set)
    for one, other in _equal_mentions(ours, theirs, reader):
        forwards[one.start, other.start].add((one.end, other.end, one.errors + other.errors))
    pairs = set()
    for starts in forwards:
        if words := _first_words(ours, theirs, starts):
            for end, last, errors in _last_words(ours, theirs, starts, forwards, reader):
                said, heard = reference[words[0] : end], prediction[words[1] : last]
                if said != heard and errors < max(len(said), len(heard)):
                    pairs.add(Pair(words[0], end, words[1], last, errors))
    return pairs


def _lone_cardinal(reference: Sequence[str], prediction: Sequence[str], reader: Reader) -> Pair | None:
    """The commonest case, found several times faster: the two differ in one cardinal and nothing else."""
    start = Prefix.similarity(reference, prediction)
    shared = Postfix.similarity(reference[start:], prediction[start:])
    for written, said in ((reference, prediction), (prediction, reference)):
        end = len(said) - shared
        if len(written) - shared == start + 1 <= end and _CARDINAL.fullmatch(written[start]):
            phrase = Phrase(said)
            places = list(phrase.word_starting)[start], list(phrase.word_ending)[end - 1]
            if reader.says(phrase, *places, int(written[start])):
                return Pair(start, len(reference) - shared, start, len(prediction) - shared, 0)
    return None


def _equal_mentions(ours: Phrase, theirs: Phrase, reader: Reader) -> Iterator[tuple[Mention, Mention]]:
    """One of the two is written: two ways to say a number are different words."""
    mentions, others = reader.read(ours, theirs)
    our_parts, their_parts = _parts(ours, mentions), _parts(theirs, others)
    with_reading: dict[tuple[Reading, bool], list[Mention]] = defaultdict(list)
    for other in sorted(others, key=lambda mention: mention[:2]):
        with_reading[other.reading, False].append(other)
        if other.written:
            with_reading[other.reading, True].append(other)
    for one in mentions:
        candidates = with_reading.get((one.reading, not one.written), [])
        middle = bisect(
            candidates, one.start * len(theirs.text) // len(ours.text), key=lambda other: other.start
        )
        for other in candidates[max(middle - NEAREST, 0) : middle + NEAREST]:
            if (one.against_words and other.written) or (other.against_words and one.written):
                continue
            if not (one in our_parts and _is_among_digits(theirs, other)) and not (
                other in their_parts and _is_among_digits(ours, one)
            ):
                yield one, other


def _parts(phrase: Phrase, mentions: set[Mention]) -> set[Mention]:
    """The parts of each run of number words that is one number: `twenty five` is not `20 5`."""
    read_out = {mention[:2] for mention in mentions if mention.reading.kind == READ_OUT}
    said = [m for m in mentions if not (m.written or m.reading.kind or m[:2] in read_out)]
    runs: list[tuple[int, int, list[Mention]]] = []
    for mention in sorted(said, key=lambda mention: mention[:2]):
        if runs and mention.start <= phrase.next(runs[-1][1]):
            runs[-1][2].append(mention)
            runs[-1] = (runs[-1][0], max(runs[-1][1], mention.end), runs[-1][2])
        else:
            runs.append((mention.start, mention.end, [mention]))
    whole = [(start, end, run) for start, end, run in runs if any(m[:2] == (start, end) for m in run)]
    return {mention for start, end, run in whole for mention in run if mention[:2] != (start, end)}


def _is_among_digits(phrase: Phrase, mention: Mention) -> bool:
    before, after = phrase.previous(mention.start), phrase.next(mention.end)
    return phrase.text[max(before - 1, 0) : before].isdigit() or phrase.text[after : after + 1].isdigit()


def _first_words(ours: Phrase, theirs: Phrase, places: Places) -> Places | None:
    """Go back over what the two share until both are at the start of a word: `covid19`, `covid nineteen`."""
    here, there = places
    for _ in range(_LONGEST_AFFIX):
        if here in ours.word_starting and there in theirs.word_starting:
            return ours.word_starting[here], theirs.word_starting[there]
        here, there = ours.previous(here) - 1, theirs.previous(there) - 1
        if min(here, there) < 0 or ours.text[here] != theirs.text[there] or ours.text[here].isdigit():
            break
    return None


def _last_words(
    ours: Phrase, theirs: Phrase, starts: Places, forwards: dict[Places, set[Reach]], reader: Reader
) -> Iterator[Reach]:
    """Go on over what the two share, letters or further numbers, until both are at the end of a word."""
    pending = list(forwards[starts])
    seen: set[Reach] = set()
    while pending and len(seen) < 5 * _LONGEST_AFFIX:
        here, there, errors = places = pending.pop()
        if places in seen:
            continue
        seen.add(places)
        if here in ours.word_ending and there in theirs.word_ending:
            yield ours.word_ending[here], theirs.word_ending[there], errors
            continue
        onward = [(_past_a_break(ours, here), _past_a_break(theirs, there))]
        if ours.text.startswith("-", here):
            onward += [(here + 1, theirs.next(end)) for end in reader.range_words(theirs, theirs.next(there))]
        if theirs.text.startswith("-", there):
            onward += [(ours.next(end), there + 1) for end in reader.range_words(ours, ours.next(here))]
        pending += [(end, last, errors + more) for at in onward for end, last, more in forwards.get(at, ())]
        here, there = onward[0]
        letter = ours.text[here : here + 1]
        if letter and not letter.isdigit() and theirs.text.startswith(letter, there):
            pending.append((here + 1, there + 1, errors))


def _past_a_break(phrase: Phrase, place: int) -> int:
    """A space, the dash of `5-10`, or what sets a Turkish suffix off from digits: `5'te`."""
    return place + phrase.text.startswith((" ", "-", "'"), place)
