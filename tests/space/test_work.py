import ast
import gc
import os
import subprocess
import sys
import tempfile
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from datasets import Dataset

import fastsubs_module
import polywer_metric
from space import settings
from space.work import dataset, messages, sources, utterance
from space.work.shelf import Shelf
from space.work.substitutes import words_of
from tests.space.hub import ARPA
from tests.space.serving import ROOT

COLUMNS = {"reference": "ref", "prediction": "hyp", "transliteration": "", "translation": ""}


def test_the_space_uses_public_names_only():
    public = {package.__name__: package.__all__ for package in (polywer_metric, fastsubs_module)}
    used = set()
    for path in (ROOT / "space").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                used |= {(node.module, alias.name) for alias in node.names}
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                used.add((node.value.id, node.attr))
    ours = [(module, name) for module, name in used if module.startswith(tuple(public))]
    assert ours and all(name in public.get(module, ()) for module, name in ours)


def test_the_examples_need_no_model():
    script = """
import sys
from space.tabs.examples import EXAMPLES
from space.work.utterance import columns_for, polywer_metric
for example in EXAMPLES.values():
    assert polywer_metric.score(**columns_for(*example[:4]), config=example.config, model="none").errors == 1
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_the_python_holds_any_text_as_text():
    arguments = {"references": ['"); x=null,\n\\ \u2028 😀'], "cosine_threshold": None}
    call = ast.parse(utterance.as_python(arguments)).body[1].value
    assert {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords} == arguments


def test_a_visitor_chooses_among_the_operators_models(monkeypatch):
    monkeypatch.setattr(settings, "POLYWER_MODEL", "a/first")
    monkeypatch.setattr(settings, "OTHER_POLYWER_MODELS", ["a/second"])
    assert utterance.options_for("robust", 0.25, 0.85, "")["model"] == "a/first"
    assert utterance.options_for("robust", 0.25, 0.85, "a/second")["model"] == "a/second"
    with pytest.raises(ValueError, match="a/first, a/second"):
        utterance.options_for("robust", 0.25, 0.85, "a/third")


def test_each_thread_hears_only_its_own_warnings():
    together = threading.Barrier(2)

    def warn(text):
        with messages.collecting_notes() as notes:
            together.wait()
            warnings.warn(text, stacklevel=1)
            together.wait()
        return notes

    with warnings.catch_warnings(), ThreadPoolExecutor(2) as pool:
        messages.route_warnings()
        assert list(pool.map(warn, "abab")) == [["a"], ["b"], ["a"], ["b"]]


def test_an_unexpected_error_is_logged_and_not_shown(caplog):
    assert "detail" not in messages.sentence_for(KeyError("detail"))
    assert "detail" in caplog.text


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("The cat’s ____.", "the cat's ___"),
        ("“Zork,” the U.S. cat", "Zork , the u.s. cat"),
        ("दिल।", "दिल"),
    ],
)
def test_a_sentence_is_put_in_the_models_terms(typed, words):
    assert words_of(typed, {"the", "cat", "cat's", ",", "u.s."}) == words.split()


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
    ["MAX_ROWS", "MAX_TRANSLATED_ROWS", "MAX_CELL_CHARACTERS", "MAX_DATASET_CHARACTERS", "MAX_GROUPS"],
)
def test_a_dataset_past_a_limit_is_refused(limit, monkeypatch, tmp_path):
    (path := tmp_path / "rows.csv").write_text("ref,hyp,other,who\naa,aa,aa,x\nbb,bb,bb,y\n")
    monkeypatch.setattr(settings, limit, 1)
    with pytest.raises(ValueError, match=r"(of|is|than|over) 1\b"):
        rows = sources.Uploaded((path,)).read()
        dataset.score_system(rows, COLUMNS | {"translation": "other"}, "who", False, {})


def test_two_files_are_held_to_the_row_limit(monkeypatch, tmp_path):
    (path := tmp_path / "text").write_text("a b\nc d\n")
    monkeypatch.setattr(settings, "MAX_ROWS", 1)
    with pytest.raises(ValueError, match="more than 1 rows"):
        sources.Paired(path, path).read()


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


@pytest.fixture
def shelf(hub, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", hub.environment(tmp_path / "operator"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return Shelf()


def test_a_displaced_model_leaves_nothing_behind(shelf, hub, monkeypatch, tmp_path):
    monkeypatch.setattr(settings, "MODELS_KEPT", 1)
    hub.add("owner/two", {"a.arpa": ARPA, "b.arpa": ARPA.replace("RED", "BLUE")})
    assert shelf.model("owner/two", "a.arpa") is shelf.model("owner/two", "a.arpa")
    [first] = tmp_path.iterdir()

    def meanwhile(news):
        with pytest.raises(ValueError, match="Another model is being loaded"):
            shelf.model("owner/other")

    assert "BLUE" in shelf.model("owner/two", "b.arpa", meanwhile).words
    gc.collect()
    assert len(list(tmp_path.iterdir())) == 1
    assert not first.exists()


def test_a_kenlm_binary_is_scanned(shelf, hub, shared_data, tmp_path):
    binary = min((shared_data / "fastsubs" / "kenlm").glob("*trie*"))
    hub.add("owner/binary", {"language_model/4gram.bin": binary})
    assert len(shelf.model("owner/binary").lm.substitutes("انا في البيت", 1)) == 10
    assert not list(tmp_path.rglob("*.fastsubs"))


@pytest.mark.parametrize("limit", ["MAX_MODEL_BYTES", "MAX_LOADING_SECONDS"])
def test_a_model_past_a_limit_is_refused_without_a_download(limit, shelf, hub, monkeypatch, tmp_path):
    monkeypatch.setattr(settings, limit, 0)
    hub.add("owner/large", {"large.arpa": ARPA})
    with pytest.raises(ValueError, match="limit"):
        shelf.model("owner/large")
    assert "large.arpa" not in hub.downloads()
    assert not list(tmp_path.iterdir())


def test_the_operator_sets_the_default_model(monkeypatch, tmp_path):
    (path := Path(tmp_path, "fish.arpa")).write_text(ARPA)
    monkeypatch.setenv("FASTSUBS_CACHE", str(tmp_path))
    monkeypatch.setattr(settings, "FASTSUBS_MODEL", str(path))
    model = Shelf().model()
    assert (model.name, "FISH" in model.words) == ("fish.arpa", True)
