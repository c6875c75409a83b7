"""Faults and notes have codes, and each reader gets the options in its own spelling."""

import pickle
import re
import sys
import warnings

import pytest

from polywer_metric import check, score
from polywer_metric.cli import app

ROBUST = {"config": "robust"}


@pytest.mark.parametrize(
    ("code", "column", "reference", "options"),
    [
        ("missing", "reference", None, {}),
        ("not-text", "reference", 7, {}),
        ("unclosed-span", "reference", "[a", {}),
        ("unopened-span", "reference", "a]", {}),
        ("nested-span", "reference", "[a [b]]", {}),
        ("uneven-transliteration", "transliteration", ["[a b]", "[c]", ""], {}),
        ("uneven-translation", "translation", ["[a] b [c]", "", "[d] b"], {}),
        ("uneven-spans", "translation", ["[a] b [c]", "", "[d] b"], ROBUST),
        ("erased-words", "reference", "a मेरा", {}),
        pytest.param("too-long", "reference", "a " * 20_001, {}, id="too-long"),
    ],
)
def test_a_fault_has_its_code(code, column, reference, options):
    (fault,) = check(["a", reference], **options)
    assert (fault.row, fault.column, fault.code) == (1, column, code)
    assert pickle.loads(pickle.dumps(fault)).cause.code == code  # as when a worker returns it


@pytest.mark.parametrize(
    ("code", "prediction", "reference", "options"),
    [
        ("skipped-rows", "a", "[a", {"on_invalid": "skip"}),
        ("erased-letters", "a मेरा", "a", {}),
        ("three-transcripts", "a b", ["a b", "a c", "a d"], {"cosine_threshold": None}),
        ("unread-alternatives", "a", "{ a / b }", ROBUST),
    ],
)
def test_a_note_has_its_code_and_is_the_warning(code, prediction, reference, options):
    with pytest.warns(UserWarning) as given:
        report = score(["a", prediction], ["a", reference], **options)
    assert (
        [note.code for note in report.notes] == [warning.message.args[0].code for warning in given] == [code]
    )


@pytest.fixture
def said(tmp_path, monkeypatch, capsys):
    """What the command writes to standard error. It runs in this process, which is far quicker."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text("ref,hyp,second\na b,a c,a c\n")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["polywer", *line.split()])
        app._say_once.cache_clear()
        with warnings.catch_warnings(action="always"), pytest.raises(SystemExit) as leaving:
            app.main()
        return capsys.readouterr().err + str(leaving.value.code or "")

    return run


def test_a_flag_of_one_value_that_is_repeated_warns_and_keeps_its_last(said, tmp_path):
    warning = said("score rows.csv --rows first.csv --rows=last.csv")
    assert warning == "warning: --rows was given 2 times. Only the last counts.\n"
    assert {path.name for path in tmp_path.iterdir()} == {"rows.csv", "last.csv"}


def test_a_flag_of_several_values_may_be_repeated(said, tmp_path):
    assert not said(
        "score rows.csv --config robust --reference-column ref --reference-column second --rows o.jsonl"
    )
    assert re.search(r'"errors": ?0\b', (tmp_path / "o.jsonl").read_text())
