"""A small job runs the kernels as plain Python, and gets what the compiled ones give."""

import json
import os
import subprocess
import sys
from math import inf
from pathlib import Path

import pytest

from polywer_metric import jit, score
from tests.polywer.conftest import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SAMPLE = Path(__file__).parent / "data" / "multilingual.jsonl"


@pytest.mark.parametrize("config", ["published", "robust"])
def test_the_first_command_does_without_the_compiler(config, tmp_path):
    arguments = ["score", EXAMPLES / "arabic_english.csv", "--cosine-threshold", "-1", "--config", config]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "polywer_metric", *arguments],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "PolyWER" in done.stdout
    assert "numpy" in done.stderr
    assert "numba" not in done.stderr


@pytest.mark.parametrize(
    "options",
    [{"normalizer": "unicode"}, {"config": "robust"}, {"config": "robust", "spelling_threshold": 0.34}],
)
def test_both_ways_agree(options, monkeypatch):
    _, said, heard = zip(*map(json.loads, SAMPLE.read_text(encoding="utf-8").splitlines()), strict=True)
    # Past the ranges of the narrow integers that the kernels read.
    said, heard = [*said, "a" * 300, "b " * 300], [*heard, "a" * 299, "c " * 30]
    results = []
    for seconds in (0, inf):
        monkeypatch.setattr(jit.SmallJobs, "admit", lambda *_, seconds=seconds: not seconds)
        report = score(heard, said, **options)
        results.append((report.errors, report.cer, report.gap, list(report.rows)))
    assert results[0] == results[1]
