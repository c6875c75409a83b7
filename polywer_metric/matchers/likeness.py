"""What it costs to take one run of words for another: by its spelling, or by its sound."""

from __future__ import annotations

import numpy as np

from polywer_metric.kernels import inner
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.levenshtein import Scratch, cer_cost, levenshtein
from polywer_metric.matchers.runs import Line, Stretch, letters_in, sounds_in
from polywer_metric.matchers.sound.distance import sound_cost
from polywer_metric.text.vocabulary import HIRAGANA, KATAKANA, SCRIPTS, UNSPACED

_BETWEEN_KANA = ord("ア") - ord("あ")


@inner
def spelled_like(
    target: Line, ours: Stretch, written: Line, theirs: Stretch, highest: int, scratch: Scratch
) -> int:
    """The CER of one stretch against another if it is at most `highest`, else WHOLE."""
    wanted, got = letters_in(target, ours), letters_in(written, theirs)
    cost = cer_cost(wanted, got, scratch)
    if cost > highest:
        return WHOLE
    if ours[1] - ours[0] == 1 and theirs[1] - theirs[0] == 1:
        return cost
    distance = levenshtein(wanted, got, scratch)
    idle = _has_idle_word(target, ours, got, distance, scratch)
    return WHOLE if idle or _has_idle_word(written, theirs, wanted, distance, scratch) else cost


@inner
def _has_idle_word(line: Line, stretch: Stretch, other: np.ndarray, distance: int, scratch: Scratch) -> bool:
    """Whether a join is as near without its first or last word: a whole error must not pass as a typo."""
    start, end = stretch
    return end - start > 1 and (
        levenshtein(letters_in(line, (start + 1, end)), other, scratch) <= distance
        or levenshtein(letters_in(line, (start, end - 1)), other, scratch) <= distance
    )


@inner
def sounded_like(
    spoken: Line, ours: Stretch, written: Line, theirs: Stretch, trait_of_letter: np.ndarray
) -> int:
    """The sound cost of two stretches if they differ by a change of script and nothing else; else WHOLE."""
    if not _changes_script(letters_in(spoken, ours), letters_in(written, theirs), trait_of_letter):
        return WHOLE
    said, heard = sounds_in(spoken, ours), sounds_in(written, theirs)
    cost = sound_cost(said, heard)
    # `sound_cost` itself refuses a join of whole words that has an idle one.
    if cost < WHOLE and (
        _has_idle_token(spoken, ours, heard, cost, trait_of_letter)
        or _has_idle_token(written, theirs, said, cost, trait_of_letter)
    ):
        return WHOLE
    return cost


@inner
def _has_idle_token(line: Line, stretch: Stretch, other: np.ndarray, cost: int, traits: np.ndarray) -> bool:
    """Whether a run of kana has taken in a neighbour. Its last may add nothing: `ー` holds a vowel."""
    start, end = stretch
    is_run = end - start > 1 and traits[line.letters[line.letter_starts[start]]] & UNSPACED != 0
    return is_run and (
        sound_cost(sounds_in(line, (start + 1, end)), other) <= cost
        or sound_cost(sounds_in(line, (start, end - 1)), other) < cost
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
