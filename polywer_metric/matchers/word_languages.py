"""Which of the named languages a word is in, where they share a script."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec

from polywer_metric.messages import Message
from polywer_metric.text.languages import scripts_of

# On the Zipf scale, where one more is ten times as frequent.
_CLEAR_LEAD, _RARE = 1.0, 2.0

_NO_WORD_LISTS = (
    "To find translations between {languages}, which share a script, their words must be told apart: "
    "run `pip install wordfreq`."
)


class WordLanguages:
    def __init__(self, codes: Sequence[str]) -> None:
        scripts = [script for code in codes for script in scripts_of(code)]
        sharing = (code for code in codes if any(scripts.count(script) > 1 for script in scripts_of(code)))
        self.codes = [code.partition("-")[0] for code in sharing]
        if self.codes and not find_spec("wordfreq"):
            raise ValueError(Message("no-word-lists", _NO_WORD_LISTS, languages=" and ".join(self.codes)))
        self.signature = f"+wordfreq-{version('wordfreq')}" if self.codes else ""

    def of(self, word: str) -> str | None:
        """None if it is not clear. A word that no list has goes to the one language that has no list."""
        import wordfreq

        listed = wordfreq.available_languages()
        known = [code for code in self.codes if code in listed]
        ranked = sorted(((wordfreq.zipf_frequency(word, code), code) for code in known), reverse=True)
        (most, code), (second, _) = [*ranked, (0.0, ""), (0.0, "")][:2]
        if most >= _RARE:
            return code if most - second >= _CLEAR_LEAD else None
        unlisted = [code for code in self.codes if code not in listed]
        return unlisted[0] if known and len(unlisted) == 1 else None
