import ast
import re
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import fastsubs_module
import polywer_metric
from space import settings
from space.work import messages, utterance
from space.work.substitutes import words_of
from tests.space.serving import MANUAL, ROOT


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


def test_the_manual_states_every_limit():
    limits = MANUAL.read_text(encoding="utf-8").partition("## Limits")[2].partition("##")[0]
    for name, value in vars(settings).items():
        if isinstance(value, int):
            scale, unit = {"BYTES": (10**6, " MB"), "SECONDS": (60, " minutes")}.get(
                name.split("_")[-1], (1, "")
            )
            assert re.search(rf" {value // scale:,}{unit}[,;]? ", limits), name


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


def test_each_thread_hears_only_its_own_warnings_even_while_another_records(monkeypatch):
    together = threading.Barrier(2)

    def warn(text):
        with messages.collecting_notes() as notes:
            together.wait()
            warnings.warn(text, stacklevel=1)
            together.wait()
        return notes

    monkeypatch.setattr(warnings, "_showwarnmsg", warnings._showwarnmsg)  # to be put back
    messages.route_warnings()
    with warnings.catch_warnings(record=True) as recorded, ThreadPoolExecutor(2) as pool:  # as numba does
        assert list(pool.map(warn, "abab")) == [["a"], ["b"], ["a"], ["b"]]
    assert not recorded


def test_an_unexpected_error_is_logged_and_not_shown(caplog):
    assert "detail" not in messages.sentence_for(KeyError("detail"))
    assert "detail" in caplog.text


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("The cat’s ____.", "the cat's ___"),
        ("“Zork,” the U.S. cat", "Zork , the u.s. cat"),
        ("the _ cat_", "the ___ cat"),
        ("दिल।", "दिल"),
    ],
)
def test_a_sentence_is_put_in_the_models_terms(typed, words):
    assert words_of(typed, {"the", "cat", "cat's", ",", "u.s."}) == words.split()
