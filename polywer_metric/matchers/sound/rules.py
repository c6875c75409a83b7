"""The notation of the spelling rules.

A rule maps letters to sounds (see `phonemes.encode`), as in `"c / _[eiy]": "s"`. Left of the slash are
spellings, separated by spaces. Right of it is where the rule holds: what comes before and after the `_`. That
is written with a regular expression's `[]`, `.`, `|`, `()` and `?`; `#` is the edge of the word, and a
capital is one of the script's classes of letters. The longest spelling wins, then the first rule listed.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

# What stands at each of some neighbouring places: `#`, or a regular expression for one letter.
Pattern = tuple[str, ...]


@dataclass(frozen=True)
class Script:
    name: str
    letters: str  # A regular expression for one of its letters or marks, decomposed.
    rules: dict[str, str]
    classes: dict[str, str] = field(default_factory=dict)
    # False where a token is a piece of a word, which need not earn its own place in a join.
    tokens_are_words: bool = True
    # Rewrites words, a line each, before they are read. The rules do not look across a space that it adds.
    respell: Callable[[str], str] | None = None


class Case(NamedTuple):
    """A rule for one spelling, in one context that has no choices left in it."""

    before: Pattern
    spelling: str
    after: Pattern
    sounds: str


def with_vowel(consonants: dict[str, str], vowel: str, unless_before: str) -> dict[str, str]:
    """Rules for consonants that carry an unwritten vowel. A rule that says what follows is left as it is."""
    rules = {}
    for rule, sounds in consonants.items():
        spellings, _, context = rule.partition(" / ")
        before, _, after = context.partition("_")
        if not after:
            rules[f"{spellings} / {before}_{unless_before}"] = sounds
        rules[rule] = sounds if after else f"{sounds} {vowel}"
    return rules


def with_endings(vowels: dict[str, str], edge: str = "#") -> dict[str, str]:
    """Rules for vowels that must have a partner at the end of a word, where they may be a suffix."""
    endings = {
        f"{spellings} / _{edge}": re.sub(r"^\S+", r"\g<0>?!", sounds) for spellings, sounds in vowels.items()
    }
    return endings | vowels


def cases(script: Script) -> Iterator[Case]:
    """A script's rules in the order listed, with every choice written out."""
    for rule, sounds in script.rules.items():
        spellings, _, context = rule.partition(" / ")
        before, _, after = re.sub("[A-Z]", lambda name: script.classes[name[0]], context).partition("_")
        for case in product(
            _patterns(before), unicodedata.normalize("NFD", spellings).split(), _patterns(after)
        ):
            yield Case(*case, sounds)


@cache
def _patterns(expression: str) -> list[Pattern]:
    return _read_group(re.findall(r"\[.+?\]|.", expression)[::-1])


def _read_group(unread: list[str]) -> list[Pattern]:
    """Every pattern that an expression allows, up to its closing parenthesis. Symbols come last first."""
    finished: list[Pattern] = []
    begun: list[Pattern] = [()]
    while unread and (symbol := unread.pop()) != ")":
        if symbol == "|":
            finished, begun = finished + begun, [()]
            continue
        choices: list[Pattern] = _read_group(unread) if symbol == "(" else [(symbol,)]
        if unread[-1:] == ["?"]:
            unread.pop()
            choices.append(())
        begun = [pattern + choice for pattern in begun for choice in choices]
    return finished + begun
