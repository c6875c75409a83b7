"""The notation of the spelling rules, and a reader that applies a table of them.

A rule maps letters to sounds (see `phonemes.encode`), as in `"c / _[eiy]": "s"`. Left of the slash are
spellings, separated by spaces. Right of it is where the rule holds: regular expressions for what comes before
and after the `_`, in which `#` is the edge of the word and a capital is one of the script's classes of
letters. The longest spelling wins, then the first rule listed.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

from polywer_metric.sound.phonemes import encode


@dataclass(frozen=True)
class Script:
    name: str
    run: str  # A regular expression for a run of the script's letters, decomposed.
    rules: dict[str, str]
    classes: dict[str, str] = field(default_factory=dict)
    # False where a token is a piece of a word, which need not earn its own place in a join.
    tokens_are_words: bool = True


def with_vowel(consonants: dict[str, str], vowel: str, unless_before: str) -> dict[str, str]:
    """Rules for consonants that carry a vowel which the script does not write."""
    rules = {}
    for rule, sounds in consonants.items():
        spellings, _, context = rule.partition(" / ")
        before, _, after = context.partition("_")
        rules[f"{spellings} / {before}_(?={after})(?:{unless_before})"] = sounds
        rules[rule] = f"{sounds} {vowel}"
    return rules


class Reader:
    """A script's rules, compiled to one regular expression for each first letter."""

    def __init__(self, script: Script, number: int) -> None:
        by_letter = defaultdict(list)
        for rule, sounds in script.rules.items():
            spellings, _, context = rule.partition(" / ")
            for spelling in unicodedata.normalize("NFD", spellings).split():
                pattern = _in_context(spelling, context, script.classes)
                by_letter[spelling[0]].append((len(spelling), pattern, encode(sounds, number)))
        self._choices = {}
        for letter, rules in by_letter.items():
            rules.sort(key=lambda rule: -rule[0])
            match = re.compile("|".join(f"{pattern}()" for _, pattern, _ in rules)).match
            self._choices[letter] = match, [(length, codes) for length, _, codes in rules]

    def read(self, run: str) -> bytes | None:
        """The sound codes of a run of letters, or None if one of them has no rule."""
        codes = b""
        position, end = 0, len(run)
        while position < end:
            choice = self._choices.get(run[position])
            if choice and (found := choice[0](run, position)):
                length, sounds = choice[1][found.lastindex - 1]  # type: ignore[operator]
                codes += sounds
                position += length
            elif run[position] == "'" or unicodedata.category(run[position]) == "Mn":
                position += 1
            else:
                return None
        return codes


def _in_context(spelling: str, context: str, classes: dict[str, str]) -> str:
    context = re.sub(r"[A-Z]", lambda name: classes[name[0]], context)
    before, _, after = re.sub(r"\((?!\?)", "(?:", context).partition("_")
    # `re` looks behind by a fixed width only, so each alternative looks for itself.
    behind = "|".join(f"(?<={option})" for option in before.replace("#", "^").split("|"))
    ahead = after.replace("#", "(?:$|')")
    return (f"(?:{behind})" if before else "") + re.escape(spelling) + (f"(?={ahead})" if after else "")
