from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsubs_module.formats.kenlm.scan import NO_WORD, Scanner
from tests.fastsubs.kenlm import plain
from tests.fastsubs.kenlm.recipes import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore:.*is repeated")

SENTENCES = [line.split() for line in (FIXTURES / "text.txt").read_text(encoding="utf-8").splitlines()]
open_binary, read_model = cache(plain.open_binary), cache(plain.read_model)


@st.composite
def positions(draw):
    """Two pieces of the training text, so that long n-grams are met, with perhaps a marker between."""
    first, second = (draw(st.sampled_from(SENTENCES)) for _ in range(2))
    between = draw(st.sampled_from([[], [], ["<unk>"]]))
    words = ["<s>", *first[: draw(st.integers(0, 12))], *between, *second[draw(st.integers(0, 12)) :], "</s>"]
    return words, draw(st.integers(1, len(words) - 1))


def scan(binary, words, at):
    ids, order = dict(zip(binary.words, binary.word_ids.tolist(), strict=True)), binary.header.order
    start = max(at - order + 1, 0)
    window = [ids.get(word, NO_WORD) for word in words[start : at + order]]
    return Scanner(binary.store, order).scores(window, at - start)[binary.word_ids]


def filled(binary, words, at):
    return [[*words[:at], word, *words[at + 1 :]] for word in binary.words]


@pytest.mark.parametrize("name", plain.EXACT)
@settings(max_examples=15)
@given(positions())
def test_the_scan_equals_the_back_off_rule(name, position):
    binary, model = open_binary(plain.fixture(name)), read_model(plain.arpa_of(name))
    expected = [plain.score(model, binary.header.order, w, position[1]) for w in filled(binary, *position)]
    assert scan(binary, *position).tolist() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", plain.QUANTISED)
@settings(max_examples=15)
@given(positions())
def test_the_scan_of_a_quantised_model_equals_kenlm(name, position):
    binary, peer = open_binary(plain.fixture(name)), plain.open_kenlm(plain.fixture(name))
    expected = [plain.kenlm_score(peer, words, position[1]) for words in filled(binary, *position)]
    assert scan(binary, *position).tolist() == pytest.approx(expected, abs=1e-5)
