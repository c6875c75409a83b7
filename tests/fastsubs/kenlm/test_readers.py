import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsubs_module.formats.kenlm import trie
from fastsubs_module.formats.kenlm.murmur import hash_words
from fastsubs_module.formats.kenlm.vocabulary import _interpolation_search
from tests.fastsubs.kenlm import plain
from tests.fastsubs.kenlm.plain import arpa_of, as_model, fixture, open_binary, read_model


@pytest.mark.parametrize("name", [name for name in plain.EXACT if "gaps" not in name])
def test_every_ngram_comes_back_bit_for_bit(name):
    repeats = 2 if name == "quirks.trie" else 0  # which a trie keeps
    assert as_model(open_binary(fixture(name)).tables(), repeats) == read_model(arpa_of(name))


@pytest.mark.parametrize("name", ["gaps.probing", "gaps.trie"])
def test_missing_suffixes_come_back_as_the_values_they_back_off_to(name):
    listed, read = read_model(arpa_of(name)), as_model(open_binary(fixture(name)).tables())
    missing = {ngram[k:] for ngram in listed for k in range(len(ngram))} - listed.keys()
    assert {len(ngram) for ngram in missing} == {2, 3}
    assert {ngram: read[ngram] for ngram in read.keys() - missing} == listed
    for ngram in missing:
        assert read[ngram] == pytest.approx((plain.log_probability(listed, ngram), 0), abs=1e-6)


@pytest.mark.parametrize("name", plain.QUANTISED)
def test_quantised_models_hold_the_values_that_kenlm_sees(name):
    model, peer = as_model(open_binary(fixture(name)).tables()), plain.open_kenlm(fixture(name))
    assert model.keys() >= read_model(arpa_of(name)).keys()
    for ngram in model:
        words = (*ngram, "<unk>")  # which pays every back-off
        theirs = [logp for logp, _, _ in peer.full_scores(" ".join(words), bos=False, eos=False)]
        assert model[ngram][0] == theirs[-2]
        assert plain.log_probability(model, words) == pytest.approx(theirs[-1], abs=1e-5)


@pytest.mark.parametrize("name", ["probing", "probing_rest", "trie", "trie_array"])
def test_a_real_model_comes_back_bit_for_bit(name, shared_data):
    tables = open_binary(shared_data / "fastsubs" / "kenlm" / f"{name}.bin").tables()
    assert as_model(tables) == read_model(shared_data / "fastsubs" / "mixat4.arpa.gz")


@pytest.mark.parametrize("name", ["quirks.probing", "quirks.trie"])
def test_a_repeated_word_is_reported_and_an_absent_unk_is_no_word(name):
    binary = open_binary(fixture(name))
    words = binary.words
    assert binary.notes == ("the unigram '</s>' is repeated; KenLM's choice counts",)
    assert words.count("</s>") == 1
    assert "<unk>" not in words


def test_an_unk_at_the_stock_value_is_a_word_if_a_bigram_has_it(tmp_path):
    unigrams = {("<unk>",): (-100.0, 0.0), ("a",): (-1.0, 0.0)}
    for bigram in ("a", "<unk>"), ("<unk>", "a"):
        model = unigrams | {bigram: (-0.5, 0.0)}
        (tmp_path / "model").write_bytes(plain.probing_file(model))
        assert as_model(open_binary(tmp_path / "model").tables()).keys() == model.keys()


def test_of_equal_hashes_a_trie_finds_the_one_that_its_guess_lands_on():
    for quarters, expected in ([1, 2, 2, 3], 2), ([2, 2, 3, 3], 1), ([1, 1, 1, 2, 2], 3):
        assert _interpolation_search(np.array(quarters, np.uint64) << np.uint64(62), 2 << 62) == expected


@given(st.lists(st.binary(max_size=40)))
def test_word_hashes_equal_the_plain_ones(words):
    assert hash_words(words).tolist() == [plain.murmur(word) for word in words]


@given(
    st.binary(min_size=200, max_size=200), st.integers(0, 70), st.integers(0, 57), st.lists(st.integers(0, 9))
)
def test_pointers_equal_the_plain_ones(packed, offset, width, carries):
    carries = sorted(carries)[: (1 << 62 - width) - 1]
    level = open_binary(fixture("order3.trie")).store._levels[1]
    level = level._replace(
        packed=np.frombuffer(packed, np.uint8),
        stride=offset + width,
        pointer=trie.Field(offset, width),
        carries=np.frombuffer(np.array(carries, np.uint64).tobytes(), np.uint64),
    )
    pointers = np.empty(10, np.int64)
    trie._read_pointers(level, pointers)
    bits = int.from_bytes(packed, "little")
    low = [(bits >> row * level.stride + offset) % 2**width for row in range(10)]
    assert pointers.tolist() == [sum(c <= row for c in carries) * 2**width + low[row] for row in range(10)]
