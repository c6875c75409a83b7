"""Words that a language's rules of spelling make equal, as British and American ones."""

from __future__ import annotations

from collections import defaultdict

from polywer_metric.text.languages import Language, rewrite

_LONGEST = 40  # letters
_MOST_REMEMBERED = 200_000

# By language. Some fifty patterns take longer than scoring a row does, and words recur from call to call.
_remembered: dict[str, dict[str, str]] = {}


def spelt_alike(words: list[str], language: Language) -> list[set[str]]:
    if not language.spellings:
        return []
    standard = _remembered.get(language.code, {})
    if len(standard) > _MOST_REMEMBERED:
        standard = {}  # a new one, as another thread may be reading the old
    if new := [word for word in words if word not in standard and len(word) <= _LONGEST]:
        standard.update(zip(new, rewrite("\n".join(new), language.spellings).split("\n"), strict=True))
    _remembered[language.code] = standard
    alike: dict[str, set[str]] = defaultdict(set)
    for word in words:
        if (spelling := standard.get(word, word)) != word:
            alike[spelling] |= {word, spelling}
    return list(alike.values())
