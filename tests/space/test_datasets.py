"""A visitor's table, from the upload to the report."""

import pytest
from datasets import Dataset
from openpyxl import Workbook

import polywer_metric
from space import settings
from space.work.dataset import groupable, score_system
from space.work.messages import sentence_for
from space.work.sources import OnHub, Paired, Uploaded, table_of

ROWS = {"ref": ["a b", "c [d]"], "hyp": ["a b", "c e"], "translation": ["a b", "c [e]"], "who": ["x", "y"]}
COLUMNS = polywer_metric.guess_columns(list(ROWS))


def refusal(action, *arguments):
    with pytest.raises(ValueError) as refused:
        action(*arguments)
    return sentence_for(refused.value)


def test_each_format_gives_the_same_table(tmp_path):
    rows = Dataset.from_dict(ROWS)
    rows.to_csv(tmp_path / "a.tsv", sep="\t")
    rows.to_json(tmp_path / "a.jsonl")
    rows.to_parquet(tmp_path / "a.parquet")
    rows.save_to_disk(tmp_path / "saved")
    uploads = [(file,) for file in tmp_path.glob("a.*")] + [tuple((tmp_path / "saved").iterdir())]
    assert [Uploaded(files).read().to_dict() for files in uploads] == 4 * [ROWS]
    assert "Upload one results file" in refusal(Uploaded(uploads[0] + uploads[1]).read)


def test_a_refusal_names_the_pages_boxes_and_no_folder(tmp_path):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("dev")):
        sheet.append(["ref", "hyp"])
        sheet.append([sheet.title, "a"])
    book.save(workbook := tmp_path / "a.xlsx")
    assert Uploaded((workbook,), "dev").read()["ref"][:] == ["dev"]
    for name, text in {"ref": "u1 a\nu2 b\n", "short": "u1 a\n", "numbers": "1 a\n2 b\n"}.items():
        (tmp_path / name).write_text(text)
    for source, remedy in {
        Uploaded((workbook,)): "in the sheet box",
        Paired(tmp_path / "ref", tmp_path / "short"): "by ticking the box",
        Paired(tmp_path / "numbers", tmp_path / "numbers"): "the format box",
        Paired(tmp_path / "ref", tmp_path / "ref", "trn"): "the format box",
    }.items():
        sentence = refusal(source.read)
        assert remedy in sentence
        assert "--" not in sentence and tmp_path.name not in sentence


def test_a_hub_name_is_never_a_path(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "a.csv").write_text("ref,hyp\na,a\n")
    for name in (str(path), "a.csv", f"../{tmp_path.name}"):
        assert "not the name of a Hub dataset" in refusal(OnHub(name).read)


def test_a_column_left_out_is_not_guessed_again():
    rows = Dataset.from_dict(ROWS)
    assert score_system(rows, COLUMNS, "who", False, {}).errors == 0
    assert score_system(rows, COLUMNS | {"translation": None}, "who", False, {}).errors == 1
    assert groupable(list(ROWS)) == ["who"]


@pytest.mark.parametrize(
    ("limit", "enough"),
    [
        ("MAX_ROWS", 2),
        ("MAX_TRANSLATED_ROWS", 2),
        ("MAX_GROUPS", 2),
        ("MAX_CELL_CHARACTERS", 5),
        ("MAX_DATASET_CHARACTERS", 24),
        ("MAX_COMPARISONS", 24),
    ],
)
def test_a_table_is_scored_up_to_each_limit_and_refused_past_it(limit, enough, monkeypatch, tmp_path):
    def score(visitor):
        return score_system(table_of(Uploaded((path,)), visitor).rows, COLUMNS, "who", False, {})

    Dataset.from_dict(ROWS).to_csv(path := tmp_path / "a.csv")
    monkeypatch.setattr(settings, limit, enough)
    assert score("one").words == 4
    monkeypatch.setattr(settings, limit, enough - 1)
    assert f" {enough - 1}" in refusal(score, "another")
