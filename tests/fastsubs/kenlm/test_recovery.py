import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsubs_module.errors import ModelError
from fastsubs_module.formats.kenlm import bloom, join, recovery
from fastsubs_module.formats.kenlm.inversion import invert_bigrams, rank_guesses
from tests.fastsubs.kenlm import plain
from tests.fastsubs.kenlm.plain import arpa_of, as_model, fixture, open_binary, read_model

FALLBACKS = {"guess the first word": 0, "finish the join": 10**12}


@st.composite
def models(draw):
    """Every stretch of some sentences, with values that sum to nothing in particular."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    order, size = draw(st.integers(2, 6)), draw(st.sampled_from([2, 5, 40, 300]))
    words = ["<unk>", *map(str, range(size))]
    ngrams = dict.fromkeys((word,) for word in words)
    for _ in range(draw(st.integers(1, 30))):
        text = [words[rank % len(words)] for rank in random.zipf(1.3, 8).tolist()]
        ngrams |= dict.fromkeys(tuple(text[i : i + k]) for k in range(2, order + 1) for i in range(9 - k))
    return {n: (-random.integers(40) / 8, random.integers(-4, 2) / 8 * (len(n) < order)) for n in ngrams}


@settings(max_examples=60)
@given(models(), st.sampled_from([1.0, 1.1, 1.5, 4.0]))
def test_any_model_is_recovered(tmp_path_factory, model, multiplier):
    path = tmp_path_factory.mktemp("model") / "model"
    path.write_bytes(plain.probing_file(model, multiplier))
    assert as_model(open_binary(path).tables()) == model


@given(st.integers(1, 200_000), st.randoms(use_true_random=False))
def test_inversion_undoes_the_plain_hash(size, random):
    pairs = [[random.randrange(size), random.randrange(size)] for _ in range(5)]
    pairs += [[0, 0], [size - 1, size - 1], [0, size - 1], [size - 1, 0]]
    guesses, found = rank_guesses(np.zeros(size, np.float32)), np.empty((len(pairs), 2), np.int32)
    assert invert_bigrams(np.array([plain.ngram_key(pair) for pair in pairs], np.uint64), guesses, found)
    assert found.tolist() == pairs
    for outside in [size, 0], [0, size]:
        assert not invert_bigrams(np.array([plain.ngram_key(outside)], np.uint64), guesses, found)


@pytest.mark.parametrize("fallback", FALLBACKS)
def test_what_the_short_cut_misses_is_still_found(fallback, monkeypatch):
    monkeypatch.setattr(join, "_FIRST_ROUND", 1)
    monkeypatch.setattr(join, "_MASS_TOLERANCE", np.inf)  # every prefix drops out after one suffix
    monkeypatch.setattr(recovery, "_PAIRS_PER_LOOKUP", FALLBACKS[fallback])
    assert as_model(open_binary(fixture("order4.probing")).tables()) == read_model(arpa_of("order4"))


def test_the_short_cut_saves_work_and_misses_nothing_in_a_normalised_model(monkeypatch):
    left = []

    class Watched(join.Join):
        def run(self, short_cut, report):
            super().run(short_cut, report)
            left.append((len(self.unexplained()), np.abs(self._missing_mass).max(), self.pairs_untried()))

    monkeypatch.setattr(join, "_FIRST_ROUND", 1)
    monkeypatch.setattr(recovery, "Join", Watched)
    open_binary(fixture("order3.probing")).tables()
    missed, missing_mass, untried = left[0]
    assert missed == 0 and missing_mass < 1e-6 and untried > 0


@given(st.integers(0, 2**32), st.integers(0, 3000))
def test_the_filter_passes_every_key_it_holds_and_few_others(seed, size):
    keys = np.random.default_rng(seed).integers(2**64, size=size + 2000, dtype=np.uint64)
    passed = bloom.sift(bloom.make_filter(keys[:size], size), keys).tolist()
    assert passed[:size] == list(range(size))
    assert len(passed) < size + 100


def test_many_small_jobs_give_the_same(monkeypatch):
    monkeypatch.setattr(join, "_PAIRS_PER_JOB", 8)
    monkeypatch.setattr(recovery, "_KEYS_PER_JOB", 7)
    assert as_model(open_binary(fixture("order4.probing")).tables()) == read_model(arpa_of("order4"))


@pytest.mark.parametrize("fallback", FALLBACKS)
@pytest.mark.parametrize("order", [2, 3, 4])
def test_one_unexplained_bucket_fails_the_recovery(order, fallback, monkeypatch, tmp_path):
    monkeypatch.setattr(join, "_FIRST_ROUND", 1)
    monkeypatch.setattr(recovery, "_PAIRS_PER_LOOKUP", FALLBACKS[fallback])
    table = open_binary(fixture("order4.probing")).store.tables[order]
    key = next(int.from_bytes(row[:2].tobytes(), "little") for row in table if row[0])
    forged = key + len(table)  # which belongs in the same bucket
    content = fixture("order4.probing").read_bytes()
    (tmp_path / "model").write_bytes(content.replace(key.to_bytes(8, "little"), forged.to_bytes(8, "little")))
    with pytest.raises(ModelError, match=f"one hash among its {order}-grams"):
        open_binary(tmp_path / "model").tables()
