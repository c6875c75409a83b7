import re
import unicodedata
from itertools import pairwise, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from polywer_metric.matchers.sound.phonemes import ORIGIN, READINGS, SOUND_BYTES, encode
from polywer_metric.matchers.sound.rules import Script, cases
from polywer_metric.matchers.sound.scripts import SCRIPTS, indic
from polywer_metric.matchers.sound.scripts.latin import INITIALS, LATIN
from polywer_metric.matchers.sound.spelling import MAX_LETTERS, pronounce, pronounce_all
from tests.polywer.sound.samples import common_words, loans


def heard(packed):
    return " ".join(READINGS[first] for first in packed[::SOUND_BYTES])


@pytest.mark.parametrize(
    "word",
    ["", "3", "mp3", "3d", "ب٣", "क१", "ក", "tក", "เ1", "'", "😀", "a" * (MAX_LETTERS + 1)],
)
def test_what_cannot_be_sounded_has_no_codes(word):
    assert pronounce(word) == b""


ALPHABETS = [
    "abcdefghijklmnopqrstuvwxyzéñçßøłþ",
    "ءابتثجحخدذرزسشصضطظعغفقكلمنهوىيؤئپچژگکیٹڈڑںھہےڤٻڀٿٽٺڄڃڇڌڏڊڍڙڦڪڳڱڻٲۄۍ",
    "अआइईउऊऋएऐओऔऑकखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह",
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґјљњћђџѓќѕўәғқңөұүһҙҫҡҗҳҷӣӯҕҥ",
    "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊ",
    "אבגדהוזחטיכךלמםנןסעפףצץקרשת",
    "".join(map(chr, [*range(ord("ァ"), ord("ー") - 1), *range(ord("ぁ"), ord("ゖ") + 1)])) + "ー",
    "".join(map(chr, range(ord("ก"), ord("ฮ") + 1))).replace("ฦ", ""),
    "".join(map(chr, range(ord("一"), ord("龠"), 211))),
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


def plain_reading(script, run):
    """Read one script's letters with `re`, straight from its table."""
    rules = []
    for rule, sounds in script.rules.items():
        spellings, _, context = rule.partition(" / ")
        before, _, after = re.sub("[A-Z]", lambda name: script.classes[name[0]], context).partition("_")
        for spelling in unicodedata.normalize("NFD", spellings).split():
            rules.append((spelling, before.replace("#", "^"), after.replace("#", "($|')"), sounds))
    rules.sort(key=lambda rule: -len(rule[0]))
    said, at = [], 0
    while at < len(run):
        for spelling, before, after, sounds in rules:
            end = at + len(spelling)
            if run[at:end] == spelling and re.search(f"({before})$", run[:at]) and re.match(after, run[end:]):
                said.append(sounds)
                at = end
                break
        else:
            if run[at] != "'" and unicodedata.category(run[at]) != "Mn":
                return b""
            at += 1
    return encode(" ".join(said), 0)


@st.composite
def spelled_by_the_rules(draw):
    """A script, and a word made of its rules' own letters, so that their contexts are met."""
    script = draw(st.sampled_from([script for script in SCRIPTS if not script.respell]))
    pieces = [piece for rule in script.rules for piece in re.findall(f"(?:{script.letters})+", rule)]
    word = "".join(draw(st.lists(st.sampled_from(pieces), min_size=1, max_size=4)))
    return script, unicodedata.normalize("NFD", word)


def without_origins(packed):
    return [code for at, code in enumerate(packed) if at % SOUND_BYTES != ORIGIN]


@settings(max_examples=300)
@given(spelled_by_the_rules())
def test_the_kernel_equals_its_twin(example):
    script, word = example
    assume(INITIALS.respell(word) == word)
    assert without_origins(pronounce(word)) == without_origins(plain_reading(script, word))


def test_the_kernel_equals_its_twin_on_english():
    words = common_words("English") + [latin for latin, _ in loans("Arabic", held_back=False)]
    for word in words:
        if word.isalpha() and INITIALS.respell(word) == word:
            assert without_origins(pronounce(word)) == without_origins(plain_reading(LATIN, word)), word


def test_a_block_is_read_as_its_words_are_one_by_one():
    words = ["cv", "mp3", "", "الemail", "เกม", "北京", "don't", "a" * 200, "మీటింగ్లో"]
    codes, starts = pronounce_all("".join(f"{word}\n" for word in words))
    assert [codes[start:end].tobytes() for start, end in pairwise(starts)] == list(map(pronounce, words))


@pytest.mark.parametrize(
    ("word", "expected"),
    [("เกม", "g e m (a)"), ("เทรน", "t r e n (a)"), ("โคลา", "k oo l aa"), ("北京", "b e i j i n g")],
)
def test_letters_are_put_in_spoken_order(word, expected):
    assert heard(pronounce(word)) == expected


def test_choices_in_a_context_are_written_out():
    script = Script("Toy", "[a-z]", {"c k / #|a_F(r|[st])?#": "s"}, {"F": "[ei]"})
    afters = [("[ei]", "r", "#"), ("[ei]", "[st]", "#"), ("[ei]", "#")]
    assert list(cases(script)) == [(*case, "s") for case in product([("#",), ("a",)], "ck", afters)]


def test_an_unwritten_vowel_follows_a_consonant_unless_something_stops_it():
    assert heard(pronounce("कमरे")) == "k ə m ə r e"
    assert heard(pronounce("क्रम")) == "k r ə m ə"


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
