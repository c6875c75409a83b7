"""The same sound in another script: a phrase on one side, and a word on the other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import allocating, inner, kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.joins import Joins, most_joined
from polywer_metric.matchers.letters import Letters, letters_in
from polywer_metric.matchers.phrases import WIDTH, WORD, Phrases, end_to_end, words_in
from polywer_metric.matchers.protocol import MAX_MATCHES, Kind, Matches, Windows, as_table
from polywer_metric.matchers.sound.distance import may_match, sketch, sound_cost
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.windows import ROW
from polywer_metric.text.vocabulary import DIGIT, HIRAGANA, KATAKANA, SCRIPTS, UNSPACED
from polywer_metric.text.words import Tokenizer

MAX_SOUNDED_TOKENS = 20  # in an unspaced script, where one loanword is many tokens
_BETWEEN_KANA = ord("ア") - ord("あ")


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
        sounds, letters = corpus.cached(_sounds_in), corpus.cached(letters_in)
        unspaced = letters.traits & UNSPACED > 0
        widest = np.where(unspaced, MAX_SOUNDED_TOKENS, self._most_joined) * (sounds.scripts > 0)
        ours, theirs = windows.phrases(widest, sounds.scripts * unspaced)
        sides = (
            _Side(*side, side.united(sounds.scripts), side.summed(sounds.sketches)) for side in (ours, theirs)
        )
        pairs = _pair(sounds, letters, corpus.vocabulary.spellings.trait_of_letter, *sides)
        joined = _is_join(ours, theirs, pairs, letters)
        yield Matches.of_phrases(self.kind, ours, theirs, pairs[~joined])
        yield Matches.of_phrases(Joins.kind, ours, theirs, pairs[joined])


class _Sounds(NamedTuple):
    """For each word: its sound codes, their sketch, and its scripts, or none if it cannot be sounded."""

    codes: np.ndarray
    starts: np.ndarray
    sketches: np.ndarray
    scripts: np.ndarray


class _Side(NamedTuple):
    table: np.ndarray
    starts: np.ndarray
    scripts: np.ndarray
    sketches: np.ndarray


def _mixed_rows(corpus: Corpus) -> np.ndarray:
    """With one script on both sides, nothing can change script."""
    scripts, traits = np.zeros(corpus.given.shape[1], np.int64), corpus.vocabulary.spellings.traits
    for texts in (corpus.references, corpus.hypotheses):
        spoken = np.flatnonzero(texts.lengths)
        np.bitwise_or.at(
            scripts, spoken % len(scripts), np.bitwise_or.reduceat(traits[texts.ids], texts.starts[spoken])
        )
    return np.bitwise_count(scripts & SCRIPTS) > 1


def _sounds_in(corpus: Corpus) -> _Sounds:
    """Pronouncing is slow, so it is done only for the words of rows that have several scripts."""
    mixed, vocabulary = corpus.cached(_mixed_rows), corpus.vocabulary
    needed, traits = np.zeros(len(vocabulary), np.bool_), vocabulary.spellings.traits
    for texts in (corpus.references, corpus.hypotheses):
        needed[texts.ids[np.repeat(np.resize(mixed, len(texts.flaws)), texts.lengths)]] = True
    sounds = [b""] * len(vocabulary)
    for word in np.flatnonzero(needed & (traits & DIGIT == 0)).tolist():
        sounds[word] = _pronounce(vocabulary.words[word])
    codes, starts = np.frombuffer(bytearray().join(sounds), np.uint8), np.cumsum([0, *map(len, sounds)])
    return _Sounds(codes, starts, _sketches(codes, starts), (traits & SCRIPTS) * (np.diff(starts) > 0))


@lru_cache(maxsize=200_000)
def _pronounce(word: str) -> bytes:
    from polywer_metric.matchers.sound.spelling import pronounce  # here, as its tables are often not needed

    return pronounce(word)


def _is_join(ours: Phrases, theirs: Phrases, pairs: np.ndarray, letters: Letters) -> np.ndarray:
    """Whether each pair has several words on one side. The characters of an unspaced script are not that."""
    lines = ours.table[pairs[:, 0]], theirs.table[pairs[:, 1]]
    unspaced = (letters.traits[lines[0][:, WORD]] | letters.traits[lines[1][:, WORD]]) & UNSPACED
    return (lines[0][:, WIDTH] + lines[1][:, WIDTH] > 2) & (unspaced == 0)


@kernel
def _sketches(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    sketches = np.empty(len(starts) - 1, np.int64)
    for word in range(len(sketches)):
        sketches[word] = sketch(codes[starts[word] : starts[word + 1]])
    return sketches


@kernel
def _pair(
    sounds: _Sounds, letters: Letters, trait_of_letter: np.ndarray, ours: _Side, theirs: _Side
) -> np.ndarray:
    """A line for each phrase of ours, each of theirs that sounds like it, and the cost."""
    found = [0][:0]
    candidates = np.empty(len(theirs.table), np.int64)
    for window in range(len(ours.starts) - 1):
        for our in range(ours.starts[window], ours.starts[window + 1]):
            if len(found) > 3 * MAX_MATCHES:
                break
            for their in candidates[: _list_candidates(ours, our, theirs, window, candidates)]:
                spoken, written = words_in(ours.table, our), words_in(theirs.table, their)
                cost = _cost(sounds, letters, trait_of_letter, spoken, written)
                if cost < WHOLE:
                    found.extend((our, their, cost))
    return as_table(found, 3)


@inner
def _list_candidates(ours: _Side, our: int, theirs: _Side, window: int, out: np.ndarray) -> int:
    count, scripts, sketched, single = 0, ours.scripts[our], ours.sketches[our], ours.table[our, WIDTH] == 1
    for their in range(np.uint64(theirs.starts[window]), np.uint64(theirs.starts[window + 1])):
        alike = (theirs.scripts[their] != scripts) & may_match(sketched, theirs.sketches[their])
        if alike and (single or theirs.table[their, WIDTH] == 1):
            out[count], count = their, count + 1
    return count


@allocating
def _cost(
    sounds: _Sounds, letters: Letters, trait_of_letter: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> int:
    """The sound cost of two phrases if they differ by a change of script and nothing else; else WHOLE."""
    spelt = end_to_end(ours, letters.codes, letters.starts), end_to_end(theirs, letters.codes, letters.starts)
    if not _changes_script(spelt[0], spelt[1], trait_of_letter):
        return WHOLE
    said, heard = (
        end_to_end(ours, sounds.codes, sounds.starts),
        end_to_end(theirs, sounds.codes, sounds.starts),
    )
    cost = sound_cost(said, heard)
    # `sound_cost` itself refuses a join of whole words that has an idle one.
    if cost < WHOLE and (
        (letters.traits[ours[0]] & UNSPACED and _has_idle_token(sounds.starts, ours, said, heard, cost))
        or (
            letters.traits[theirs[0]] & UNSPACED and _has_idle_token(sounds.starts, theirs, heard, said, cost)
        )
    ):
        return WHOLE
    return cost


@allocating
def _has_idle_token(
    starts: np.ndarray, tokens: np.ndarray, own: np.ndarray, other: np.ndarray, cost: int
) -> bool:
    """Whether a run of kana has taken in a neighbour. Its last may add nothing: `ー` holds a vowel."""
    first, last = starts[tokens[0] + 1] - starts[tokens[0]], starts[tokens[-1] + 1] - starts[tokens[-1]]
    return len(tokens) > 1 and (
        sound_cost(own[first:], other) <= cost or sound_cost(own[:-last], other) < cost
    )


@inner
def _changes_script(first: np.ndarray, second: np.ndarray, trait_of_letter: np.ndarray) -> bool:
    """Less the clitics that they share, the two have no script in common: `الbad` is not `bed`."""
    while len(first) and len(second) and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while len(first) and len(second) and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    ours, theirs = _scripts(first, trait_of_letter), _scripts(second, trait_of_letter)
    if ours | theirs == HIRAGANA | KATAKANA:  # they spell alike, so any other difference is another syllable
        return len(first) == len(second) == 1 and abs(first[0] - second[0]) == _BETWEEN_KANA
    return ours != 0 and theirs != 0 and not ours & theirs


@inner
def _scripts(letters: np.ndarray, trait_of_letter: np.ndarray) -> int:
    traits = 0
    for letter in letters:
        traits |= trait_of_letter[letter]
    return traits & SCRIPTS
