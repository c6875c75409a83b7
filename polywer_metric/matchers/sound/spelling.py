"""From words' spellings to their sound codes: the rules as arrays, and a kernel that applies them."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import ZERO, inlined, lean_kernel
from polywer_metric.matchers.sound.phonemes import ORIGIN, STARTS_WORD, encode
from polywer_metric.matchers.sound.rules import Script, cases
from polywer_metric.matchers.sound.scripts import SCRIPTS

MAX_LETTERS = 128  # decomposed

_NAMES = list(dict.fromkeys(script.name for script in SCRIPTS))
# Accents, kana's voicing marks and the apostrophe belong to the script of the letter before them.
_SHARED_MARKS = "\u0300-\u036f\u3099\u309a'"

# Every letter that a rule can read is among these. Han and Hangul come to them respelt or decomposed.
_READABLE = np.arange(0x3100, dtype="<u4").tobytes().decode("utf-32-le")

# Each letter has a number, after these two.
_EDGE, _FOREIGN = range(2)
# The columns of `Rules.letters`, and the values of its first that name no script.
_SCRIPT, _SILENT, _OPENS_WORD, _FIRST_CASE, _LAST_CASE = range(5)
_NO_SCRIPT, _SHARED = -1, -2
# The columns of `Rules.cases`. The last two are slices of `Rules.tests` and `Rules.codes`.
_BEFORE, _LENGTH, _TESTS, _CODES = 0, 1, 2, 4


class Rules(NamedTuple):
    """Some scripts' rules. A case has a test for each letter of its context and its spelling."""

    letters: np.ndarray
    cases: np.ndarray
    tests: np.ndarray  # each a row of `passes`
    passes: np.ndarray  # by test and letter
    codes: np.ndarray


def pronounce(word: str) -> bytes:
    return pronounce_all(f"{word}\n")[0].tobytes()


def pronounce_all(block: str) -> tuple[np.ndarray, np.ndarray]:
    """The sound codes of words that each end a line, and where each one's start.

    A word has none if any of it cannot be sounded. The codes of neighbouring words are those of their join.
    """
    block = unicodedata.normalize("NFD", block.lower())
    written = "".join(map(chr, np.flatnonzero(np.bincount(_code_points(block)))))
    scripts = [script for script in SCRIPTS if re.search(script.letters, written + written.upper())]
    for script in scripts:
        block = script.respell(block) if script.respell else block
    numbers, rules = _compile(tuple(map(SCRIPTS.index, scripts)))
    points = _code_points(block)
    letters, ends = numbers.take(points, mode="clip"), np.flatnonzero(points == ord("\n"))
    room = np.max(rules.cases[:, _CODES + 1] - rules.cases[:, _CODES], initial=0) * len(letters)
    codes, starts = np.empty(room, np.uint8), np.zeros(len(ends) + 1, np.int64)
    _read_words(rules, letters, ends, codes, starts)
    return codes[: starts[-1]].copy(), starts


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _alphabet(letters: str) -> str:
    return "".join(re.findall(letters, _READABLE))


@lru_cache(maxsize=64)
def _compile(indices: tuple[int, ...]) -> tuple[np.ndarray, Rules]:
    """The number of each code point, and the rules of these scripts."""
    scripts: list[Script] = [SCRIPTS[index] for index in indices]
    script_of = {letter: at for at, script in enumerate(scripts) for letter in _alphabet(script.letters)}
    script_of |= dict.fromkeys(_alphabet(f"[{_SHARED_MARKS}]"), _SHARED)
    alphabet = "\n\n" + "".join(script_of)
    numbers = np.full(ord(max(alphabet)) + 2, _FOREIGN, np.int16)
    numbers[_code_points(alphabet)] = range(len(alphabet))
    numbers[_code_points(" \n")] = _EDGE

    by_letter = defaultdict(list)
    for script in scripts:
        for case in cases(script):
            by_letter[case.spelling[0]].append((case, encode(case.sounds, _NAMES.index(script.name))))
    letters, codes = [(_NO_SCRIPT, 0, 0, 0, 0)] * 2, bytearray()
    rows: list[tuple[int, ...]] = []
    tests: list[int] = []
    test_numbers: dict[str, int] = defaultdict(count().__next__)
    for letter, at in script_of.items():
        first_case = len(rows)
        for case, sounds in sorted(by_letter[letter], key=lambda pair: -len(pair[0].spelling)):
            # An apostrophe ends a word's stem, but starts none.
            pattern = ["\n" if test == "#" else test for test in case.before] + [*case.spelling, *case.after]
            slices = len(tests), len(tests) + len(pattern), len(codes), len(codes) + len(sounds)
            rows.append((len(case.before), len(case.spelling), *slices))
            tests += [test_numbers[test] for test in pattern]
            codes += sounds
        silent = letter == "'" or unicodedata.category(letter) == "Mn"
        letters.append((at, silent, at >= 0 and scripts[at].tokens_are_words, first_case, len(rows)))
    passes = np.zeros((len(test_numbers), len(alphabet)), bool)
    for test, number in test_numbers.items():
        passes[number, numbers[_code_points(_letters_passing(test, alphabet[2:]))]] = True
    as_arrays = (
        np.array(letters, np.int32),
        np.array(rows, np.int32).reshape(-1, 6),
        np.array(tests, np.int32),
    )
    return numbers, Rules(*as_arrays, passes, np.frombuffer(codes, np.uint8))


def _letters_passing(test: str, alphabet: str) -> str:
    if test == "#":
        return "\n'"
    return "".join(re.findall(test, alphabet)) if test[0] in "[." else test


@lean_kernel
def _read_words(
    rules: Rules, letters: np.ndarray, ends: np.ndarray, codes: np.ndarray, starts: np.ndarray
) -> None:
    start = ZERO
    for word in range(len(ends)):
        size = starts[word] if ends[word] - start <= MAX_LETTERS else -1
        opens_word = rules.letters[letters[start], _OPENS_WORD]
        while start < ends[word] and size >= 0:
            script, end = _script(rules, letters[start]), start + 1
            while script >= 0 and _continues(rules, letters[end], script):
                end += 1
            if letters[start] != _EDGE:
                size = _read_run(rules, letters, start, end, codes, size) if script >= 0 else -1
            start = end
        if size > starts[word] and opens_word:
            codes[starts[word] + ORIGIN] |= STARTS_WORD
        starts[word + 1], start = max(size, starts[word]), ends[word] + 1


@inlined
def _script(rules: Rules, letter: int) -> int:
    return rules.letters[letter, _SCRIPT]


@inlined
def _continues(rules: Rules, letter: int, script: int) -> bool:
    return _script(rules, letter) == script or _script(rules, letter) == _SHARED


@inlined
def _read_run(rules: Rules, letters: np.ndarray, start: int, end: int, codes: np.ndarray, size: int) -> int:
    """Add the sounds of some letters of one script to `codes`. Its new size, or -1 if one has no rule."""
    at = start
    while at < end:
        case, last = ZERO + rules.letters[letters[at], _FIRST_CASE], rules.letters[letters[at], _LAST_CASE]
        while case < last and not _holds(rules, case, letters, at, start, end):
            case += 1
        if case < last:
            for code in range(rules.cases[case, _CODES], rules.cases[case, _CODES + 1]):
                codes[size], size = rules.codes[code], size + 1
            at += rules.cases[case, _LENGTH]
        elif rules.letters[letters[at], _SILENT]:
            at += 1
        else:
            return -1
    return size


@inlined
def _holds(rules: Rules, case: int, letters: np.ndarray, at: int, start: int, end: int) -> bool:
    at -= rules.cases[case, _BEFORE]
    for test in range(rules.cases[case, _TESTS], rules.cases[case, _TESTS + 1]):
        if not rules.passes[rules.tests[test], letters[at] if start <= at < end else _EDGE]:
            return False
        at += 1
    return True
