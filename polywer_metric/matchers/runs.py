"""Runs of neighbouring words, which `robust` compares as if they were written as one."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import inner, kernel, view
from polywer_metric.matchers.sound.distance import sketch
from polywer_metric.matchers.sound.spelling import pronounce
from polywer_metric.options import Options
from polywer_metric.text.vocabulary import DIGIT, FINAL_FORMS, SCRIPTS, UNSPACED, Spellings, Vocabulary

MAX_JOINED = 3
MAX_SOUNDED_TOKENS = 20  # in an unspaced script, where one loanword is many tokens

# The columns of a table of runs. The fingerprint is a sum over letters, so equal runs have equal ones.
START, END, LENGTH, FINGERPRINT, ALPHABET, SKETCH, TRAITS, HEARD_IN = range(8)

_LONGEST_SOUNDED = 100

Stretch = tuple[int, int]  # a first word, and the one past the last

_pronounce = lru_cache(maxsize=200_000)(pronounce)


class Forms(NamedTuple):
    """Each word of a vocabulary: its letters as they are in a join, its sounds, and itself as a run."""

    letters: np.ndarray
    letter_starts: np.ndarray
    sounds: np.ndarray
    sound_starts: np.ndarray
    runs: np.ndarray
    most_joined: int


class Line(NamedTuple):
    """Words laid end to end, so any run is a slice. Runs that end at `e` are `ending[e]:ending[e + 1]`."""

    letters: np.ndarray
    letter_starts: np.ndarray
    sounds: np.ndarray
    sound_starts: np.ndarray
    runs: np.ndarray
    ending: np.ndarray


def forms_of(vocabulary: Vocabulary, options: Options) -> Forms:
    spellings = vocabulary.spellings
    letters = spellings.letters.copy()
    for final, usual in FINAL_FORMS.items():
        letters[letters == ord(final)] = ord(usual)
    # With one script in the whole text, nothing can change script.
    several_scripts = (int(np.bitwise_or.reduce(spellings.traits)) & SCRIPTS).bit_count() > 1
    sounds = [b""] * len(vocabulary)
    if options.sound and several_scripts:
        sounds = [_pronounce(word) if len(word) <= _LONGEST_SOUNDED else b"" for word in vocabulary.words]
    codes, sound_starts = np.frombuffer(bytearray().join(sounds), np.uint8), np.cumsum([0, *map(len, sounds)])
    runs = _single_runs(spellings, letters, codes, sound_starts)
    return Forms(letters, spellings.starts, codes, sound_starts, runs, MAX_JOINED if options.joins else 1)


@kernel
def _single_runs(
    spellings: Spellings, letters: np.ndarray, sounds: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    runs = np.zeros((len(spellings.traits), 8), np.int64)
    for word, run in enumerate(runs):
        for letter in letters[spellings.starts[word] : spellings.starts[word + 1] - 1]:
            run[LENGTH] += 1
            run[FINGERPRINT] += (letter * 0x2545F4914F6CDD1D) >> 32
            run[ALPHABET] |= 1 << (letter & 63)
        run[TRAITS] = spellings.traits[word]
        if starts[word + 1] > starts[word] and not run[TRAITS] & DIGIT:
            run[SKETCH] = sketch(sounds[starts[word] : starts[word + 1]])
            run[HEARD_IN] = run[TRAITS] & SCRIPTS
    return runs


@kernel
def lay_out(words: np.ndarray, forms: Forms) -> Line:
    letter_starts, sound_starts = np.zeros(len(words) + 1, np.int64), np.zeros(len(words) + 1, np.int64)
    most_runs = 0
    for index, word in enumerate(words):
        letter_starts[index + 1] = letter_starts[index] + forms.runs[word, LENGTH]
        sound_starts[index + 1] = (
            sound_starts[index] + forms.sound_starts[word + 1] - forms.sound_starts[word]
        )
        most_runs += MAX_SOUNDED_TOKENS if forms.runs[word, TRAITS] & UNSPACED else MAX_JOINED
    line = Line(
        np.empty(letter_starts[-1], np.int32),
        letter_starts,
        np.empty(sound_starts[-1], np.uint8),
        sound_starts,
        np.empty((most_runs, 8), np.int64),
        np.zeros(len(words) + 2, np.int64),
    )
    _fill_line(words, forms, line)
    return line


@inner
def _fill_line(words: np.ndarray, forms: Forms, line: Line) -> None:
    count = 0
    for index in range(len(words)):
        word = words[index]
        for offset in range(forms.runs[word, LENGTH]):
            line.letters[line.letter_starts[index] + offset] = forms.letters[
                forms.letter_starts[word] + offset
            ]
        for offset in range(line.sound_starts[index + 1] - line.sound_starts[index]):
            line.sounds[line.sound_starts[index] + offset] = forms.sounds[forms.sound_starts[word] + offset]
        single = line.runs[count]
        for column in range(len(single)):
            single[column] = forms.runs[word, column]
        single[START], single[END] = index, index + 1
        count += 1
        for earlier in range(line.ending[index], line.ending[index + 1]):
            if _can_extend(line.runs[earlier], single, forms.most_joined):
                _extend(line.runs[earlier], single, line.runs[count])
                count += 1
        line.ending[index + 2] = count


@inner
def _can_extend(run: np.ndarray, word: np.ndarray, most_joined: int) -> bool:
    traits, width = run[TRAITS] | word[TRAITS], run[END] - run[START]
    if traits & UNSPACED:
        return run[HEARD_IN] == word[HEARD_IN] != 0 and width < MAX_SOUNDED_TOKENS
    return width < most_joined and not traits & DIGIT


@inner
def _extend(run: np.ndarray, word: np.ndarray, longer: np.ndarray) -> None:
    longer[START], longer[END] = run[START], word[END]
    for column in (LENGTH, FINGERPRINT, SKETCH):
        longer[column] = run[column] + word[column]
    for column in (ALPHABET, TRAITS):
        longer[column] = run[column] | word[column]
    longer[HEARD_IN] = run[HEARD_IN] | word[HEARD_IN] if run[HEARD_IN] and word[HEARD_IN] else 0


@view
def letters_in(line: Line, stretch: Stretch) -> np.ndarray:
    return line.letters[line.letter_starts[stretch[0]] : line.letter_starts[stretch[1]]]


@view
def sounds_in(line: Line, stretch: Stretch) -> np.ndarray:
    return line.sounds[line.sound_starts[stretch[0]] : line.sound_starts[stretch[1]]]
