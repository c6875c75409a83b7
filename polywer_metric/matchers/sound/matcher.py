"""The same sound in another script: a phrase on one side, and a word on the other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polywer_metric.kernels import allocating, inner, kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.joins import Joins, most_joined
from polywer_metric.matchers.letters import Letters, letters_in
from polywer_metric.matchers.phrases import TOKEN, WIDTH, WORD, Phrases, end_to_end, phrases_in, words_in
from polywer_metric.matchers.protocol import MAX_MATCHES, Kind, Matches, Windows, as_table
from polywer_metric.matchers.sound.affixes import KANA, Alphabet, alphabet_of, changes_script
from polywer_metric.matchers.sound.distance import may_match, sound_cost
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import HYP_FIRST, REF_FIRST, ROW
from polywer_metric.text.vocabulary import HAN, SCRIPTS, UNSPACED
from polywer_metric.text.words import Tokenizer, Words

if TYPE_CHECKING:
    from polywer_metric.matchers.sound.units import Heard, Units

MAX_SOUNDED_TOKENS = 24  # in an unspaced script, where one loanword is many tokens
MAX_SOUNDED_HAN = 6
# Any stretch of Thai or kana may be a word, which gives chance more tries. So it must be closer.
MAX_COST_WITHIN_A_RUN = 6
_BOTH_KANA = UNSPACED | KANA


class Sound:
    kind = Kind(
        "sound",
        "same sound",
        "The same sound in another script, found without annotation. The closer, the less it costs.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._on, self._most_joined = options.sound, most_joined(options)
        self.signature = {"sound": "on" if options.sound else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        corpus = windows.corpus
        if not (self._on and (windows := windows.where(corpus.cached(_mixed_rows)[windows.table[:, ROW]]))):
            return
        (units, reference, hypothesis), longest = corpus.cached(_heard_in), corpus.cached(_longest_runs)
        widest = np.where(longest, longest, self._most_joined * (units.traits > 0))
        groups = units.traits * (longest > 0)

        def side(lattice: Lattice, bounds: np.ndarray) -> _Side:
            return _side(phrases_in(lattice, bounds, widest, groups), units)

        ours = side(reference, windows.table[:, REF_FIRST:HYP_FIRST])
        theirs = side(hypothesis, windows.table[:, HYP_FIRST:])
        pairs = _pair(units, corpus.cached(letters_in), corpus.cached(alphabet_of), ours, theirs)
        pairs = pairs[(pairs[:, 2] <= MAX_COST_WITHIN_A_RUN) | ~_is_within_a_run(corpus, ours, theirs, pairs)]
        joined, phrases = _is_join(ours, theirs, pairs), (Phrases(*ours[:2]), Phrases(*theirs[:2]))
        yield Matches.of_phrases(self.kind, *phrases, pairs[~joined])
        yield Matches.of_phrases(Joins.kind, *phrases, pairs[joined])


class _Side(NamedTuple):
    table: np.ndarray
    starts: np.ndarray
    traits: np.ndarray  # none if the phrase is not to be matched
    sketches: np.ndarray


def _mixed_rows(corpus: Corpus) -> np.ndarray:
    """With one script on both sides, nothing can change script."""
    scripts, traits = np.zeros(corpus.given.shape[1], np.int64), corpus.vocabulary.spellings.traits
    for texts in (corpus.references, corpus.hypotheses):
        spoken = np.flatnonzero(texts.lengths)
        np.bitwise_or.at(
            scripts, spoken % len(scripts), np.bitwise_or.reduceat(traits[texts.ids], texts.starts[spoken])
        )
    bits = scripts & SCRIPTS
    return (bits & (bits - 1)) != 0  # more than one is set


def _heard_in(corpus: Corpus) -> Heard:
    from polywer_metric.matchers.sound.units import heard_in  # here, as its tables are often not needed

    return heard_in(corpus, corpus.cached(_mixed_rows))


def _longest_runs(corpus: Corpus) -> np.ndarray:
    """For each unit of an unspaced script, the most tokens that one word may have there."""
    traits = corpus.cached(_heard_in).units.traits
    return np.where(traits & HAN, MAX_SOUNDED_HAN, MAX_SOUNDED_TOKENS) * (traits & UNSPACED > 0)


def _side(phrases: Phrases, units: Units) -> _Side:
    traits = phrases.united(units.traits)
    if (traits & UNSPACED).any():
        widths = phrases.table[:, WIDTH]
        is_whole = (phrases.summed(units.widths) == widths) & (units.widths[phrases.table[:, WORD]] > 0)
        # One Han character or Thai letter sounds like too many words.
        is_too_short = (widths == 1) & (traits & (UNSPACED | KANA) == UNSPACED)
        traits *= is_whole & ~is_too_short
    return _Side(*phrases, traits, phrases.summed(units.sketches))


def _is_within_a_run(corpus: Corpus, ours: _Side, theirs: _Side, pairs: np.ndarray) -> np.ndarray:
    """Whether a pair's Thai or kana goes on, though its word stands alone and so is in no compound."""
    our, their = pairs[:, 0], pairs[:, 1]
    in_letters = np.stack([ours.traits[our], theirs.traits[their]]) & (UNSPACED | HAN) == UNSPACED
    if not in_letters.any():
        return in_letters[0]
    goes_on = np.stack(
        [
            _goes_on(corpus, corpus.references, ours.table[our]),
            _goes_on(corpus, corpus.hypotheses, theirs.table[their]),
        ]
    )
    return (in_letters & goes_on & ~goes_on[::-1]).any(axis=0)


def _goes_on(corpus: Corpus, texts: Words, phrases: np.ndarray) -> np.ndarray:
    """Whether each phrase has a neighbour in its own script."""
    traits, last = corpus.vocabulary.spellings.traits, phrases[:, TOKEN]
    text, beside = (
        np.searchsorted(texts.starts, last, "right"),
        np.stack([last - phrases[:, WIDTH], last + 1]),
    )
    in_text = (texts.starts[text - 1] <= beside) & (beside < texts.starts[text])
    return (in_text & (traits[texts.ids.take(beside, mode="clip")] == traits[texts.ids[last]])).any(axis=0)


def _is_join(ours: _Side, theirs: _Side, pairs: np.ndarray) -> np.ndarray:
    """Whether each pair has several words on one side. The characters of an unspaced script are not that."""
    our, their = pairs[:, 0], pairs[:, 1]
    unspaced = (ours.traits[our] | theirs.traits[their]) & UNSPACED
    return (ours.table[our, WIDTH] + theirs.table[their, WIDTH] > 2) & (unspaced == 0)


@kernel
def _pair(units: Units, letters: Letters, alphabet: Alphabet, ours: _Side, theirs: _Side) -> np.ndarray:
    """A line for each phrase of ours, each of theirs that sounds like it, and the cost."""
    found = [0][:0]
    foreign, candidates = np.empty(len(theirs.table), np.int64), np.empty(len(theirs.table), np.int64)
    for window in range(len(ours.starts) - 1):
        listed_for, listed = 0, 0
        for our in range(ours.starts[window], ours.starts[window + 1]):
            if ours.traits[our] == 0 or len(found) > 3 * MAX_MATCHES:
                continue
            if ours.traits[our] != listed_for:  # a text stays in one script for long, so this is seldom
                listed_for = ours.traits[our]
                listed = _list_foreign(listed_for, theirs, window, foreign)
            for their in candidates[: _list_candidates(ours, our, theirs, foreign[:listed], candidates)]:
                spoken, written = words_in(ours.table, our), words_in(theirs.table, their)
                cost = _cost(units, letters, alphabet, spoken, written)
                if cost < WHOLE:
                    found.extend((our, their, cost))
    return as_table(found, 3)


@inner
def _list_foreign(traits: int, theirs: _Side, window: int, out: np.ndarray) -> int:
    """Their phrases in other scripts. Of two unspaced scripts, only single kana stand for each other."""
    count = 0
    for their in range(np.uint64(theirs.starts[window]), np.uint64(theirs.starts[window + 1])):
        other = theirs.traits[their]
        if other in (0, traits):
            continue
        if not traits & other & UNSPACED or (
            traits | other == _BOTH_KANA and theirs.table[their, WIDTH] == 1
        ):
            out[count], count = their, count + 1
    return count


@inner
def _list_candidates(ours: _Side, our: int, theirs: _Side, foreign: np.ndarray, out: np.ndarray) -> int:
    count, sketched, single = 0, ours.sketches[our], ours.table[our, WIDTH] == 1
    unspaced = ours.traits[our] & UNSPACED
    for their in foreign:
        if may_match(sketched, theirs.sketches[np.uint64(their)]) and (
            single or (theirs.table[their, WIDTH] == 1 and not unspaced & theirs.traits[their])
        ):
            out[count], count = their, count + 1
    return count


@allocating
def _cost(units: Units, letters: Letters, alphabet: Alphabet, ours: np.ndarray, theirs: np.ndarray) -> int:
    """The sound cost of two phrases if they differ by a change of script and nothing else; else WHOLE."""
    said, heard = end_to_end(ours, units.codes, units.starts), end_to_end(theirs, units.codes, units.starts)
    cost = sound_cost(said, heard)
    if (
        cost >= WHOLE
        or _has_idle_token(units, ours, said, heard, cost)
        or _has_idle_token(units, theirs, heard, said, cost)
        or not changes_script(_spelling(units, letters, ours), _spelling(units, letters, theirs), alphabet)
    ):
        return WHOLE
    return cost


@allocating
def _spelling(units: Units, letters: Letters, phrase: np.ndarray) -> np.ndarray:
    words = np.empty_like(phrase)
    for at in range(len(phrase)):
        words[at] = units.words[phrase[at]]
    return end_to_end(words, letters.codes, letters.starts)


@allocating
def _has_idle_token(units: Units, phrase: np.ndarray, own: np.ndarray, other: np.ndarray, cost: int) -> bool:
    """Whether an unspaced run has taken in a neighbour. Its last may add nothing: `ー` holds a vowel.

    `sound_cost` itself refuses a join of whole words that has an idle one.
    """
    while units.widths[phrase[0]] == 0:
        phrase = phrase[1:]
    if len(phrase) == 1 or not units.traits[phrase[0]] & UNSPACED:
        return False
    first = units.starts[phrase[0] + 1] - units.starts[phrase[0]]
    last = units.starts[phrase[-1] + 1] - units.starts[phrase[-1]]
    return sound_cost(own[first:], other) <= cost or sound_cost(own[:-last], other) < cost
