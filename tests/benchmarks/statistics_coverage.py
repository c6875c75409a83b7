"""How often intervals hold the true rate, and how often a table tells equal systems apart."""

import warnings

import numpy as np

import polywer_metric
from polywer_metric.results.moments import moments_over
from polywer_metric.results.rates import RATES
from polywer_metric.statistics import ranking
from tests.benchmarks.polywer_rows import COLUMNS, GOLDEN, as_columns, golden

SAMPLES, TABLES, SIZES = 10_000, 5_000, (10, 30, 100, 1_000)


def units(report, figure):
    return [report._summary.column(name) for name in RATES[figure][1:3]]


def coverage(report, figure, size, random):
    (errors, words), truth = units(report, figure), report.to_dict()[figure]
    drawn = random.choice(np.flatnonzero(words + errors), (SAMPLES, size))
    low, high = np.array(
        [RATES[figure].interval(moments_over(errors[of], words[of]), 0.95) for of in drawn]
    ).T
    return np.mean((low <= truth) & (truth <= high))


def false_findings(errors, words, size, random):
    found = 0
    for _ in range(TABLES):
        rows = random.integers(len(words), size=size)
        systems = {
            str(n): (dealt, words[rows]) for n, dealt in enumerate(random.permuted(errors[:, rows], axis=0))
        }
        found += any(
            cell.verdict == "worse" for cell in ranking.ranked(systems, RATES["wer"], None, 0.95, 0).values()
        )
    return found / TABLES


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    random, mixat = np.random.default_rng(0), polywer_metric.score(*as_columns(golden(), COLUMNS[:3]))
    mgb3, kazakh = GOLDEN.parent / "mgb3", GOLDEN.parent / "kazakh_russian"
    egyptian = polywer_metric.read_paired(mgb3 / "reference.txt", mgb3 / "hypothesis.txt")
    egyptian = polywer_metric.score_dataset(egyptian, normalizer="none")
    for name, report, figure in (
        ("MGB-3", egyptian, "wer"),
        ("MGB-3", egyptian, "cer"),
        ("Mixat", mixat, "polywer"),
        ("Mixat", mixat, "pier"),
    ):
        print(
            name, figure, *(f"{size} rows: {coverage(report, figure, size, random):.1%}," for size in SIZES)
        )
    outputs = [
        polywer_metric.read_paired(kazakh / "metadata.csv", path, reference_column="transcript_verbatim")
        for path in sorted(kazakh.glob("*.jsonl"))
    ]
    errors, words = zip(
        *(units(polywer_metric.score_dataset(each, config="robust"), "wer") for each in outputs), strict=True
    )
    ranking._RESAMPLES = 999  # the test holds its level with any number of draws, and fewer are quicker
    for count in (2, 5):
        shares = (false_findings(np.array(errors[:count]), words[0], size, random) for size in SIZES[:3])
        print(
            f"{count} equal systems",
            *(f"{size} rows: {share:.1%}," for size, share in zip(SIZES, shares, strict=False)),
        )
