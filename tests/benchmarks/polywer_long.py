"""An earnings call as one row, beside jiwer; ten times as much; and two unrelated texts of that length."""

import json
import random
import sys
import tempfile
from pathlib import Path

import jiwer

import polywer_metric
from tests.benchmarks.polywer_rows import GOLDEN, golden
from tests.benchmarks.processes import cost_of, fastest

SCRIPT = """
import json, sys, polywer_metric
try:
    polywer_metric.score(*json.load(open(sys.argv[1])), config="robust").rows[0]
except ValueError as error:
    print(error, file=sys.stderr)
"""


def call():
    golden()  # skips if there is no shared data
    folder = GOLDEN.parent / "earnings21"
    lines = (folder / "reference.nlp").read_text().splitlines()[1:]
    return (folder / "rev_espnet.txt").read_text().lower(), " ".join(
        line.split("|")[0] for line in lines
    ).lower()


def whole_process(name, *texts):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "row.json"
        path.write_text(json.dumps(texts))
        print(f"{name}, {len(texts[1].split()):,} words: {cost_of(sys.executable, '-c', SCRIPT, path)}")


if __name__ == "__main__":
    heard, said = call()
    runners = lambda: jiwer.wer(said, heard), lambda: polywer_metric.score(heard, said, config="robust")
    theirs, ours = map(min, zip(*([fastest(runner, 1) for runner in runners] for _ in range(9)), strict=True))
    print(f"The call, {len(said.split()):,} words: {ours:.3f} s, {ours / theirs:.1f}× jiwer's time")
    copies = -(-75_000 // len(said.split()))
    whole_process("The call repeated", *(" ".join([text] * copies) for text in (heard, said)))
    shuffled = [" ".join(random.Random(seed).choices(said.split(), k=75_000)) for seed in range(2)]
    whole_process("Unrelated texts", *shuffled)
