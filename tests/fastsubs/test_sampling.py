"""Draws against the exact distribution."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from fastsubs_module.search import sampling
from tests.fastsubs.models import PETS, brute_force, load, parse, random_model

pytestmark = pytest.mark.filterwarnings("ignore:Most words")


@pytest.mark.parametrize("limits", [{}, {"n": 3}, {"p": 0.9}], ids=str)
@pytest.mark.parametrize("temperature", [0.7, 1, 3])
@pytest.mark.parametrize("exclude_original", [False, True])
@pytest.mark.parametrize("special_tokens", [False, True])
def test_frequencies_fit_the_exact_distribution(
    pets, monkeypatch, limits, temperature, exclude_original, special_tokens
):
    monkeypatch.setattr(sampling, "_BLOCK", 3)
    options = {
        "temperature": temperature,
        "exclude_original": exclude_original,
        "special_tokens": special_tokens,
    }
    batch = pets.sample_batch(["a cat"] * 50, 2000, seed=0, indices=[1] * 50, **limits, **options)
    drawn, scores = Counter(batch.words.ravel().tolist()), brute_force(parse(PETS), ["a", "cat"], 1)
    barred = ["cat"] * exclude_original + ["</s>", "<unk>"] * (not special_tokens)
    allowed = sorted(scores.keys() - barred, key=scores.get, reverse=True)[: limits.get("n")]
    if "p" in limits:
        masses = [10 ** scores[word] for word in allowed]
        enough = (
            k
            for k in range(1, len(masses))
            if sum(masses[:k]) / (sum(masses[:k]) + masses[k - 1] * (8 - k)) >= 0.9
        )
        allowed = allowed[: next(enough, None)]
    masses = np.array([10 ** (scores[word] / temperature) for word in allowed])
    assert drawn.keys() <= set(allowed)
    assert chisquare([drawn[word] for word in allowed], masses / masses.sum() * 100_000).pvalue > 0.001
    assert set(batch[0]) <= set(pets.substitutes("a cat", 1, None, special_tokens=True))


@pytest.mark.parametrize("limits", [{}, {"n": 20}, {"p": 0.5}], ids=str)
def test_a_seed_gives_the_same_draws_however_the_work_is_divided(monkeypatch, limits):
    model, sentences = random_model(3, 4, 300)
    lm = load(model)

    def drawn(seed, threads):
        return lm.sample_batch(
            sentences * 5, 3, seed, threads=threads, temperature=5, exclude_original=True, **limits
        )

    whole = drawn(1, threads=1)
    monkeypatch.setattr(lm._search, "positions_at_once", 3)
    monkeypatch.setattr(sampling, "_LISTED_AT_ONCE", 700)
    assert list(whole) == list(drawn(1, threads=2)) != list(drawn(2, threads=1))
    assert (whole.words != whole.actual_words[:, None]).all()
    words = next(filter(None, sentences))
    assert whole[0] == lm.sample(words, 0, 3, 1, temperature=5, exclude_original=True, **limits)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("limits", [{}, {"n": 2}, {"p": 0.5}], ids=str)
def test_with_no_other_word_nothing_is_drawn(limits):
    assert load({("only",): (0, 0)}).sample("only", 0, 2, exclude_original=True, **limits) == []
    assert load({("</s>",): (0, 0)}).sample("only", 0, 2, **limits) == []


@pytest.mark.parametrize("temperature", [0, -1, float("nan"), float("inf"), "1"])
def test_a_temperature_must_be_above_0(pets, temperature):
    with pytest.raises(ValueError, match="temperature must be"):
        pets.sample("a cat", 1, temperature=temperature)
