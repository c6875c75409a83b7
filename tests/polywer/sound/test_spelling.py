import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polywer_metric.matchers.sound.phonemes import READINGS, SOUND_BYTES
from polywer_metric.matchers.sound.rules import Reader, Script, with_vowel
from polywer_metric.matchers.sound.scripts import SCRIPTS, indic
from polywer_metric.matchers.sound.spelling import MAX_LETTERS, pronounce


def heard(packed):
    return " ".join(READINGS[first] for first in packed[::SOUND_BYTES])


@pytest.mark.parametrize(
    "word",
    ["", "3", "mp3", "3d", "ب٣", "क१", "我", "t恤", "กา", "a\u0e01", "'", "😀", "a" * (MAX_LETTERS + 1)],
)
def test_what_cannot_be_sounded_has_no_codes(word):
    assert pronounce(word) == b""


ALPHABETS = [
    "abcdefghijklmnopqrstuvwxyzéñçßøłþ",
    "ءابتثجحخدذرزسشصضطظعغفقكلمنهوىيؤئپچژگکیٹڈڑںھہےڤ",
    "अआइईउऊऋएऐओऔऑकखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह",
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґјљњћђџ",
    "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊ",
    "אבגדהוזחטיכךלמםנןסעפףצץקרשת",
    "".join(map(chr, [*range(ord("ァ"), ord("ー") - 1), *range(ord("ぁ"), ord("ゖ") + 1)])) + "ー",
    "".join(map(chr, range(ord("가"), ord("힣"), 29))),
]


@pytest.mark.parametrize("alphabet", ALPHABETS, ids=lambda alphabet: alphabet[0])
def test_every_letter_has_a_sound_wherever_it_stands(alphabet):
    edge = alphabet[1]
    words = [
        word for letter in alphabet for word in (letter, letter + edge, edge + letter, edge + letter + edge)
    ]
    assert [word for word in words if not pronounce(word)] == []


@settings(max_examples=200)
@given(
    st.text(st.characters(max_codepoint=0x11FF) | st.sampled_from("".join(ALPHABETS[:6]) + "'"), max_size=6)
)
def test_any_text_gives_whole_sounds(word):
    packed = pronounce(word)
    assert len(packed) % SOUND_BYTES == 0
    assert all(reading < len(READINGS) for reading in packed[::SOUND_BYTES] + packed[1::SOUND_BYTES])


def test_the_longest_spelling_wins_and_then_the_first_rule_that_holds():
    rules = {"c / #|a_F": "s", "c / _#": "g", "c": "k", "ch": "ch", "a": "a", "e i": "e"}
    reader = Reader(Script("Toy", "[a-z]+", rules, {"F": "[ei]"}), 0)
    assert heard(reader.read("ciacecechcac")) == "s e a s e k e ch k a g"
    assert reader.read("cab") == b""


def test_an_unwritten_vowel_follows_a_consonant_unless_something_stops_it():
    reader = Reader(Script("Toy", "[a-z]+", with_vowel({"k": "k"}, "ə", "#|i") | {"i": "i"}), 0)
    assert heard(reader.read("kkik")) == "k ə k i k"


# The Indic scripts after the first override Devanagari's rules on purpose.
@pytest.mark.parametrize(
    "script",
    [script for script in SCRIPTS if script not in indic.SCRIPTS[1:]],
    ids=lambda script: script.name,
)
def test_no_rule_is_hidden_behind_one_that_always_holds(script):
    settled = set()
    for rule in script.rules:
        spellings, _, context = rule.partition(" / ")
        assert settled.isdisjoint(spellings.split()), rule
        settled.update([] if context else spellings.split())


def test_spelling_loads_no_numba():
    check = "import sys, polywer_metric.matchers.sound.spelling; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
