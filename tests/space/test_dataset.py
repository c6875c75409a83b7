import pytest
from datasets import Dataset

import polywer_metric
from space import settings
from space.work import dataset, messages, sources
from tests.space.serving import ROOT

COLUMNS = {"reference": "ref", "prediction": "hyp", "transliteration": "", "translation": ""}


def test_columns_are_guessed_only_where_there_is_no_doubt():
    guesses = polywer_metric.guess_columns(["path", "ID", "text", "sentence", "Hypotheses"])
    assert {role: name for role, name in guesses.items() if name} == {"id": "ID", "prediction": "Hypotheses"}


def test_a_column_that_is_left_out_is_not_scored():
    rows = Dataset.from_dict({"ref": ["a [b]"], "hyp": ["a c"], "transliteration": ["a [c]"]})
    assert dataset.score_system(rows, COLUMNS, None, False, {}).errors == 1
    annotated = COLUMNS | {"transliteration": "transliteration"}
    assert dataset.score_system(rows, annotated, None, False, {}).errors == 0


def test_small_batches_give_the_same_report():
    rows = polywer_metric.read_table(ROOT / "examples" / "arabic_english.csv")
    whole, parts = (
        polywer_metric.score_dataset(rows, by="speaker", cosine_threshold=None, batch_size=size)
        for size in (None, 5)
    )
    assert len(parts._summary.parts) == 7
    assert parts.to_html() == whole.to_html()


@pytest.mark.parametrize(
    "limit",
    ["ROWS", "TRANSLATED_ROWS", "CELL_CHARACTERS", "DATASET_CHARACTERS", "COMPARISONS", "GROUPS"],
)
def test_a_dataset_past_a_limit_is_refused(limit, monkeypatch, tmp_path):
    (path := tmp_path / "rows.csv").write_text("ref,hyp,other,who\naa,aa,aa,x\nbb,bb,bb,y\n")
    monkeypatch.setattr(settings, f"MAX_{limit}", 1)
    with pytest.raises(ValueError, match=r"(of|is|than|over) 1\b"):
        rows = sources.Uploaded((path,)).read()
        dataset.score_system(rows, COLUMNS | {"translation": "other"}, "who", False, {})


def test_two_files_are_held_to_the_row_limit(monkeypatch, tmp_path):
    (path := tmp_path / "text").write_text("a b\nc d\n")
    monkeypatch.setattr(settings, "MAX_ROWS", 1)
    with pytest.raises(ValueError, match="more than 1 rows"):
        sources.Paired(path, path).read()


@pytest.mark.parametrize(
    ("references", "hypotheses", "format", "remedy"),
    [
        ("u1 a\nu2 b\nu3 c\n", "u1 a\nu2 b\n", "kaldi", "by ticking the box"),
        ("u1 a\nu1 b\n", "u1 a\n", "kaldi", "the format box"),
        ("a\nb\n", "a\n", "lines", "the format box"),
    ],
)
def test_a_remedy_names_the_pages_controls_and_no_folder(references, hypotheses, format, remedy, tmp_path):
    (tmp_path / "ref").write_text(references)
    (tmp_path / "hyp").write_text(hypotheses)
    with pytest.raises(ValueError) as refusal:
        sources.Paired(tmp_path / "ref", tmp_path / "hyp", format).read()
    sentence = messages.sentence_for(refusal.value)
    assert remedy in sentence
    assert "--" not in sentence and "/" not in sentence


def test_the_files_of_a_saved_dataset_are_read(tmp_path):
    Dataset.from_dict({"ref": ["a"], "hyp": ["b"]}).save_to_disk(tmp_path)
    assert sources.Uploaded(tuple(tmp_path.iterdir())).read().to_list() == [{"ref": "a", "hyp": "b"}]


def test_a_datasets_name_is_never_a_path(hub, monkeypatch, tmp_path):
    hub.patch(monkeypatch, tmp_path)
    Dataset.from_dict({"ref": ["a"], "hyp": ["b"]}).save_to_disk(tmp_path / "owner" / "name")
    monkeypatch.chdir(tmp_path)
    for name in ("owner/name", str(tmp_path / "owner" / "name"), f"{hub.url}/rows.csv"):
        with pytest.raises(ValueError, match="Hub dataset"):
            sources.OnHub(name).read()
