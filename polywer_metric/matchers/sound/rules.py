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

from polywer_metric.matchers.sound.phonemes import encode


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
        rules[f"{spellings} / {before}_{after and f'(?={after})'}({unless_before})"] = sounds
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
                by_letter[spelling[0]].append((spelling, pattern, encode(sounds, number)))
        self._plain: dict[str, bytes] = {}  # Letters that always sound the same need no search.
        self._choices = {}
        for letter, rules in by_letter.items():
            rules.sort(key=lambda rule: -len(rule[0]))
            if rules[0][0] == rules[0][1] == letter:
                self._plain[letter] = rules[0][2]
            else:
                match = re.compile("|".join(f"{pattern}()" for _, pattern, _ in rules)).match
                outcomes = {group: (len(rule[0]), rule[2]) for group, rule in enumerate(rules, 1)}
                self._choices[letter] = match, outcomes

    def read(self, run: str) -> bytes:
        """The sound codes of a run of letters, or b"" if one of them has no rule."""
        plain, choices = self._plain, self._choices
        codes = b""
        unread = 0
        for position, letter in enumerate(run):
            if position < unread:
                continue
            if letter in plain:
                codes += plain[letter]
                continue
            if letter in choices:
                match, outcomes = choices[letter]
                if found := match(run, position):
                    length, sounds = outcomes[found.lastindex or 0]
                    codes += sounds
                    unread = position + length
                    continue
            if letter != "'" and unicodedata.category(letter) != "Mn":
                return b""
        return codes


def _in_context(spelling: str, context: str, classes: dict[str, str]) -> str:
    context = re.sub(r"[A-Z]", lambda name: classes[name[0]], context)
    before, _, after = re.sub(r"\((?!\?)", "(?:", context).partition("_")
    # `re` looks behind by a fixed width only, so each alternative looks for itself.
    behind = "|".join(f"(?<={option})" for option in before.replace("#", "^").split("|"))
    ahead = after.replace("#", "(?:$|')")
    return (f"(?:{behind})" if before else "") + re.escape(spelling) + (f"(?={ahead})" if after else "")
