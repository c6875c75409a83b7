"""Pairs made after public bug reports against other scorers: a right one is free, any other charged."""

import json

import pytest

from polywer_metric import score


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_pair(shared_data):
    lines = (shared_data / "polywer" / "written_forms.jsonl").read_text(encoding="utf-8").splitlines()
    misjudged = []
    for pair in map(json.loads, lines):
        report = score([pair["prediction"]], [pair["reference"]], config="robust", language=pair["language"])
        if not (report.errors == 0 if pair["right"] else report.errors >= 1):
            misjudged.append(pair)
    assert lines
    assert not misjudged
