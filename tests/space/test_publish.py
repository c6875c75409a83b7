"""The assembled folder starts on its own: it is the server of every other test here."""

import subprocess
import sys
from importlib.metadata import version

import pytest
from huggingface_hub import SpaceCard

from space import publish
from tests.loopback_hub import TOKEN

pytestmark = pytest.mark.xdist_group("space")

LOAD = """
import evaluate
for name in ("owner/polywer", "free/polywer"):
    print(evaluate.load(name).compute(predictions=["a x"], references=["a b"])["polywer"])
measurement = evaluate.load("owner/my-subs", module_type="measurement")
print(measurement.compute(data=["the cat sat"])["words"])
"""


@pytest.fixture
def logged_in(hub, monkeypatch, tmp_path):
    hub.patch(monkeypatch, tmp_path)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", True)


def test_both_modules_load_by_id_once_uploaded_and_from_a_static_space(logged_in, hub, tmp_path):
    hub.add("owner/polywer", {"space/stale.py": "", "notes.txt": ""}, "space")
    publish.publish(tmp_path / "a", repo="owner/polywer")
    publish.publish(tmp_path / "b", publish.Module.fastsubs, "owner/my-subs")
    with pytest.raises(SystemExit, match=r"(?s)refused to host a Gradio Space.*402.*--static"):
        publish.publish(tmp_path / "c", repo="free/polywer")
    publish.publish(tmp_path / "d", repo="free/polywer", static=True)
    assert hub.created[-2:] == [("space", "gradio"), ("space", "static")]
    static = hub.files("free/polywer")
    assert set(static) == {"README.md", "index.html", "polywer.py"}
    assert SpaceCard(static["README.md"].decode()).data.sdk == "static"
    assert b'evaluate.load("free/polywer"' in static["index.html"]

    files = hub.files("owner/polywer")
    assert "notes.txt" in files
    assert not [name for name in files if "stale" in name or "__pycache__" in name]
    card = SpaceCard(files["README.md"].decode())
    assert (card.data.sdk, card.data.sdk_version) == ("gradio", version("gradio"))
    assert card.data.app_file in files
    assert "PolyWER" in card.text
    assert b"\nnumba>=" in files["requirements.txt"]
    assert b'serve("substitutes")' in hub.files("owner/my-subs")["app.py"]

    command, environment = [sys.executable, "-c", LOAD], hub.environment(tmp_path / "user")
    assert subprocess.check_output(command, cwd=tmp_path, env=environment, text=True) == "0.5\n0.5\n3\n"


def test_a_mistake_is_a_sentence_and_costs_no_files(logged_in, monkeypatch, tmp_path):
    (tmp_path / "mine.txt").write_text("kept")
    with pytest.raises(SystemExit, match="in use"):
        publish.publish(tmp_path)
    with pytest.raises(SystemExit, match="like owner/polywer"):
        publish.publish(tmp_path / "new", repo="owner/app")
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(SystemExit, match="needs a token"):
        publish.publish(tmp_path / "new", repo="owner/polywer")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    with pytest.raises(SystemExit, match="limiting your requests"):
        publish.publish(tmp_path / "early", repo="limited/polywer", static=True)
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    with pytest.raises(SystemExit, match=r"(?s)upload failed.*token may write"):
        publish.publish(tmp_path / "new", repo="owner/polywer", static=True)
