"""What a user waits for: one row a call, the first command, the compiler; and what PolyCER adds."""

import sys
import tempfile
import time
import warnings
from pathlib import Path
from unittest.mock import patch

import jiwer

import polywer_metric
from tests.benchmarks.polywer_rows import COLUMNS, as_columns, distinct_rows, golden
from tests.benchmarks.processes import cost_of, fastest

EXAMPLE = Path(__file__).parents[2] / "examples" / "arabic_english.csv"
LARGE_JOB = """
import sys, polywer_metric
from tests.benchmarks.polywer_rows import COLUMNS, as_columns, golden
polywer_metric.score(*as_columns(golden(), COLUMNS[:3]), config=sys.argv[1]).to_dict()
"""


def first_and_second(*command):
    with tempfile.TemporaryDirectory() as cache:
        return [cost_of(sys.executable, *command, NUMBA_CACHE_DIR=cache).processor_seconds for _ in range(2)]


def one_row_a_call(config):
    scorer, rows = (
        polywer_metric.Scorer(config),
        list(zip(*as_columns(golden()[:1_000], COLUMNS[:2]), strict=True)),
    )
    scorer.score(*as_columns(golden(), COLUMNS[:2]))  # loads the compiled kernels
    theirs, ours, together = (
        fastest(run, 3, time.process_time) / len(rows)
        for run in (
            lambda: [jiwer.wer(said, heard) for heard, said in rows],
            lambda: [scorer.score(heard, said).polywer for heard, said in rows],
            lambda: [
                scorer.score(*zip(*rows[at : at + 100], strict=True)).polywer for at in range(0, 1_000, 100)
            ],
        )
    )
    print(f"{config}, one row a call: {1e3 * ours:.2f} ms, {ours / theirs:.0f}× jiwer's time")
    print(f"{config}, 100 rows a call: {together / theirs:.1f}× the time of jiwer's 100 calls")


def share_of_polycer(config, columns):
    def run():
        polywer_metric.score(*columns, config=config)

    def without():
        with patch("polywer_metric.engine.count_charged_characters"):
            run()

    whole, rest = map(min, zip(*((fastest(run, 1), fastest(without, 1)) for _ in range(5)), strict=True))
    print(f"{config}: PolyCER adds {whole / rest - 1:.0%} to 100,000 rows")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    many = as_columns(list(distinct_rows(100_000)), COLUMNS[:3])
    for config in ("published", "robust"):
        one_row_a_call(config)
        share_of_polycer(config, many)
        small = "-m", "polywer_metric", "score", EXAMPLE, "--cosine-threshold", "-1", "--config", config
        first, second = first_and_second(*small)
        print(
            f"{config}, the example with an empty cache: {first:.2f} s, {first / second:.2f}× its second run"
        )
        first, second = first_and_second("-c", LARGE_JOB, config)
        print(f"{config}, a large job compiles for {first - second:.1f} s")
