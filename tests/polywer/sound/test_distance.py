"""The kernel against its plain twin, and the promises that the aligner relies on."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polywer_metric.matchers.sound import distance
from polywer_metric.matchers.sound.distance import (
    MAX_COST,
    MAX_SOUNDS,
    NO_MATCH,
    may_match,
    sketch,
    sound_cost,
)
from polywer_metric.matchers.sound.phonemes import NEVER, STARTS_WORD, encode, reading_distances
from tests.polywer.sound.samples import LANGUAGES, codes, loans

APART = reading_distances()
LOANS = [pair for language in LANGUAGES for part in (False, True) for pair in loans(language, held_back=part)]


def plain_distance(a, b):
    table = {}
    for i, j in product(range(len(a) + 1), range(len(b) + 1)):
        ways = []
        if i:
            ways.append(table[i - 1, j] + a[i - 1]["omission"])
        if j:
            ways.append(table[i, j - 1] + b[j - 1]["omission"])
        if i and j:
            nearest = min(APART[x][y] for x in a[i - 1]["readings"] for y in b[j - 1]["readings"])
            ways.append(table[i - 1, j - 1] + nearest)
        table[i, j] = min(ways, default=0)
    return table[len(a), len(b)]


def plain_words(packed):
    words = []
    for first, second, omission, origin in packed.reshape(-1, 4).tolist():
        script = origin % STARTS_WORD
        if not words or origin >= STARTS_WORD or script != words[-1][-1]["script"]:
            words.append([])
        words[-1].append({"readings": (first, second), "omission": omission, "script": script})
    return words


def plain_evidence(sounds, others):
    scripts = {other["script"] for other in others}
    omissions = [sound["omission"] for sound in sounds if sound["script"] not in scripts]
    return sum(2 if omission == NEVER else 1 for omission in omissions if omission >= distance.AUDIBLE)


def flat(words):
    return [sound for word in words for sound in word]


def plain_cost(packed_a, packed_b):
    """`sound_cost` with no prefilter and no pruning."""
    words_a, words_b = plain_words(packed_a), plain_words(packed_b)
    a, b = flat(words_a), flat(words_b)
    evidence = min(filter(None, [plain_evidence(a, b), plain_evidence(b, a)]), default=0)
    points = plain_distance(a, b)
    if not (a and b and evidence) or points > distance.ALLOWANCE[: evidence + 1][-1]:
        return NO_MATCH
    for words, other in ((words_a, b), (words_b, a)):
        shortened = [flat(words[:at] + words[at + 1 :]) for at in range(len(words))]
        if len(words) > 1 and any(plain_distance(rest, other) <= points for rest in shortened):
            return NO_MATCH
    return min(MAX_COST, -(-distance.COST_SCALE * points // (evidence + 2)))


@st.composite
def near_pairs(draw):
    """Loans and joins of them, a little damaged: random text would nearly never match."""
    chosen = draw(st.lists(st.sampled_from(LOANS), min_size=1, max_size=2))
    latin, native = " ".join(pair[0] for pair in chosen), "".join(pair[1] for pair in chosen)
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(latin)))
        added = draw(st.sampled_from([*"aeiouyhwrtdszgkpbvn", "", " ", " a ", "ال ", "و "]))
        latin = latin[:at] + added + latin[at + draw(st.integers(0, 1)) :]
    return codes(latin), codes(native)


@settings(max_examples=250)
@given(near_pairs())
def test_the_kernel_equals_its_twin_both_ways_round(pair):
    a, b = pair
    assert sound_cost(a, b) == sound_cost(b, a) == plain_cost(a, b)


@settings(max_examples=100)
@given(near_pairs())
def test_the_prefilter_passes_any_pair_whose_consonants_can_be_aligned(pair):
    a, b = pair
    if plain_distance(flat(plain_words(a)), flat(plain_words(b))) < NEVER:
        assert may_match(sketch(a), sketch(b))


def test_the_prefilter_passes_any_two_sounds_that_can_match():
    for (x, one), (y, other) in product(enumerate(distance.READINGS), repeat=2):
        if APART[x][y] < NEVER:
            sketches = [sketch(np.frombuffer(encode(sound, 0), np.uint8)) for sound in (one, other)]
            assert may_match(*sketches), (one, other)


@pytest.mark.parametrize("other", ["ماركت", "ماركتنجز", "باركنج", "مستشفى"])
def test_the_prefilter_stops_a_consonant_with_no_partner(other):
    assert not may_match(sketch(codes("marketing")), sketch(codes(other)))


@given(near_pairs())
def test_the_sketch_of_a_join_is_the_sum_of_its_parts(pair):
    joined = np.concatenate(pair)
    joined.flags.writeable = False  # As the others are, which spares a second compilation.
    assert (sketch(joined) - sum(map(sketch, pair))) % 2**64 == 0


def test_empty_codes_match_nothing():
    assert sound_cost(codes(""), codes("")) == sound_cost(codes(""), codes("a")) == NO_MATCH


@pytest.mark.parametrize(("length", "expected"), [(MAX_SOUNDS, 0), (MAX_SOUNDS + 1, NO_MATCH)])
def test_the_longest_codes_fit_and_longer_ones_match_nothing(length, expected):
    a, b = (np.frombuffer(encode("l " * length, script), np.uint8) for script in (0, 1))
    assert sound_cost(a, b) == expected
