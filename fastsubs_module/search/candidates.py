"""Ranking given words for a position."""

from collections.abc import Iterable

from fastsubs_module.errors import warn
from fastsubs_module.ngrams.sentences import as_list
from fastsubs_module.ngrams.tables import BEGIN, END, UNKNOWN
from fastsubs_module.ngrams.vocabulary import Positions
from fastsubs_module.search.base import Search


def rank_candidates(
    search: Search, position: Positions, candidates: Iterable[str], special_tokens: bool
) -> list[tuple[str, float]]:
    """Each word once, with its score, best first. One that the model lacks counts as `<unk>`."""
    words, vocabulary = as_list(candidates, "candidates"), search.vocabulary
    if odd := [word for word in words if not isinstance(word, str)]:
        raise ValueError(f"candidates are words, not {odd[0]!r:.60}")
    ids = {str(word): vocabulary.ids.get(word, vocabulary.unknown) for word in words}
    hidden = vocabulary.hidden(special_tokens)
    shown = {word: i for word, i in ids.items() if i < vocabulary.candidates and i not in hidden}
    if lacking := [word for word in ids if word not in shown and word not in (BEGIN, END, UNKNOWN)]:
        remedy = " With special_tokens=True they are ranked as <unk>." * (vocabulary.unknown in hidden)
        warn(f"Candidates that the model lacks are left out: {lacking!r:.200}.{remedy}")
    scores = search.scores(position.tokens, int(position.at[0]))[list(shown.values())].tolist()
    return sorted(zip(shown, scores, strict=True), key=lambda entry: (-entry[1], shown[entry[0]]))
