"""Rates inside and outside spans, intervals, and comparisons."""

import datasets
import numpy as np
import pytest
from scipy import stats

from polywer_metric import compare, score, score_dataset


@pytest.mark.parametrize(
    ("prediction", "inside", "outside"),
    [
        ("a x b c d", 0.5, 0),  # an insertion belongs to the next reference word
        ("a b c x d", 0, 0.5),
        ("a b c d x", 0, 0.5),  # or, at the end, to the last
        ("a c d", 0.5, 0),
        ("x x x d", 1, 0.5),
    ],
)
def test_errors_fall_inside_or_outside_the_spans(prediction, inside, outside):
    result = score([prediction], ["a [b c] d"]).to_dict()
    assert (result["pier"], result["switched_polywer"], result["unswitched_polywer"]) == (
        inside,
        inside,
        outside,
    )


def test_pier_forgives_nothing():
    result = score(["a كافي"], ["a [coffee]"], ["a [كوفي]"]).to_dict()
    assert (result["pier"], result["switched_polywer"]) == (1, 0.25)


def system(errors, words, **columns):
    texts = {
        "reference": ["a " * count for count in words],
        "prediction": [
            "x " * wrong + "a " * (count - wrong) for wrong, count in zip(errors, words, strict=True)
        ],
    }
    return score_dataset(datasets.Dataset.from_dict(texts | columns), by=list(columns.keys() - {"id"}))


@pytest.fixture(scope="module")
def sample():
    random = np.random.default_rng(0)
    words = random.integers(1, 20, 300)
    return random.binomial(words, 0.2), random.binomial(words, 0.18), words


def scipy_interval(errors, words):
    def rate(errors, words, axis):
        return errors.sum(axis) / words.sum(axis)

    return tuple(
        stats.bootstrap((errors, words), rate, paired=True, method="percentile", rng=0).confidence_interval
    )


def test_the_interval_is_the_ordinary_bootstrap(sample):
    errors, _, words = sample
    report = system(errors, words)
    assert report.interval(resamples=10_000) == pytest.approx(scipy_interval(errors, words), abs=1e-3)
    assert report.interval(seed=1) == report.interval(seed=1) != report.interval(seed=2)


def test_resampling_by_group_sees_that_speakers_differ():
    speakers = np.repeat(np.arange(10), 30)
    report = system(speakers, [10] * 300, speaker=speakers)
    by_group = report.interval(by="speaker", resamples=10_000)
    assert by_group == pytest.approx(scipy_interval(30 * np.arange(10), np.full(10, 300)), abs=0.011)
    assert np.ptp(by_group) > 4 * np.ptp(report.interval())
    with pytest.raises(ValueError, match="by='accent'"):
        report.interval(by="accent")


def test_a_comparison_agrees_with_scipy(sample):
    a, b, words = sample
    result = compare(system(a, words), system(b, words))
    assert result.difference == pytest.approx((b - a).sum() / words.sum()) == result.b - result.a
    assert result.interval == pytest.approx(scipy_interval(b - a, words), abs=1.5e-3)
    test = stats.permutation_test((b - a,), np.sum, permutation_type="samples", rng=0)
    assert result.p_value == pytest.approx(test.pvalue, abs=0.02)
    assert [abs(second.errors - first.errors) for first, second in result.moved] == sorted(abs(b - a))[
        :-11:-1
    ]


def test_a_system_does_not_differ_from_itself(sample):
    report = system(sample[0], sample[2], speaker=sample[2] % 3)
    result = compare(report, report, by="speaker")
    assert (result.difference, result.interval, result.p_value, result.moved) == (0, (0, 0), 1, [])


def test_rows_are_paired_by_id_or_checked():
    a = system([1, 0, 2], [1, 2, 3], id=["x", "y", "z"])
    result = compare(a, system([0, 0], [3, 2], id=["z", "y"]))
    assert (result.a, result.b, result.rows, result.unpaired) == (0.4, 0, 2, 1)
    with pytest.raises(ValueError, match="Row 0 has a different reference"):
        compare(a, system([0, 0, 0], [3, 2, 1]))
    with pytest.raises(ValueError, match="3 and 2 rows"):
        compare(a, system([0, 0], [1, 2]))


def test_systems_with_different_annotations_do_not_compare():
    plain, annotated = score(["جيم"], ["[gym]"]), score(["جيم"], ["[gym]"], ["[جيم]"])
    with pytest.raises(ValueError, match="different transliteration or translation"):
        compare(plain, annotated)
    with pytest.raises(ValueError, match="give two Reports"):
        compare(plain.to_dict(), annotated.to_dict())
