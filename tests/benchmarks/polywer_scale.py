"""Whole processes, start-up included: a long row, a file beside a jiwer script, a million streamed rows."""

import csv
import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.polywer_rows import COLUMNS, distinct_rows, long_row
from tests.benchmarks.processes import PROGRAMS, cost_of

POLYWER = PROGRAMS / "polywer"

JIWER_SCRIPT = """
import sys, datasets, jiwer
rows = datasets.load_dataset("csv", data_files=sys.argv[1], split="train", cache_dir=sys.argv[2])
print(jiwer.wer(rows["transcript"][:], rows["prediction"][:]))
"""
STREAMING_SCRIPT = """
import sys, datasets, polywer_metric
rows = datasets.load_dataset("csv", data_files=sys.argv[1], split="train", streaming=True)
print(polywer_metric.score_dataset(rows).interval())
"""


def best(*command, repeats=3):
    return min(cost_of(*command) for _ in range(repeats))


def write_rows(path, count):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS[:3])
        writer.writeheader()
        writer.writerows(distinct_rows(count))
    return path


def start_up():
    print(f"import polywer_metric: {best(sys.executable, '-c', 'import polywer_metric').seconds:.2f} s")
    print(f"polywer --help: {best(POLYWER, '--help').seconds:.2f} s")


def one_long_row(folder):
    path = folder / "long.jsonl"
    for words in (1_000, 10_000):
        path.write_text(json.dumps(dict(zip(COLUMNS[:3], long_row(words), strict=True))))
        for config in ("published", "robust"):
            print(f"One row of {words:,} words, {config}: {best(POLYWER, 'score', path, '--config', config)}")


def many_rows(folder):
    usual, large = (write_rows(folder / f"{count}.csv", count) for count in (100_000, 1_000_000))
    ours = best(POLYWER, "score", usual)
    script = min(cost_of(sys.executable, "-c", JIWER_SCRIPT, usual, folder / f"cache{n}") for n in range(2))
    print(f"100,000 rows: polywer score {ours}; datasets and jiwer {script}")
    print(f"  {script.seconds / ours.seconds:.1f} times as fast")
    for name, command in {
        "polywer score": (POLYWER, "score"),
        "score_dataset, streaming": (sys.executable, "-c", STREAMING_SCRIPT),
    }.items():
        small, big = best(*command, usual, repeats=2), cost_of(*command, large)
        print(f"{name}: 100,000 rows {small}; 1,000,000 rows {big}")
        print(f"  {big.seconds / small.seconds:.1f} times as long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        start_up()
        one_long_row(Path(name))
        many_rows(Path(name))
