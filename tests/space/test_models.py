import gc
import os
import tempfile
from pathlib import Path

import pytest

from space import settings
from space.work.models import ModelCache
from tests.space.hub import ARPA


@pytest.fixture
def models(hub, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", hub.environment(tmp_path / "operator"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(settings, "MAX_AWAITING_A_TURN", 0)
    return ModelCache()


def test_a_displaced_model_leaves_nothing_behind(models, hub, monkeypatch, tmp_path):
    monkeypatch.setattr(settings, "MODELS_KEPT", 1)
    hub.add("owner/two", {"a.arpa": ARPA, "b.arpa": ARPA.replace("RED", "BLUE")})
    assert models.model("owner/two", "a.arpa") is models.model("owner/two", "a.arpa")
    [first] = tmp_path.iterdir()

    def meanwhile(news):
        with pytest.raises(ValueError, match="already waiting for a model"):
            models.model("owner/other")
        assert "RED" in models.model("owner/two", "a.arpa").words

    assert "BLUE" in models.model("owner/two", "b.arpa", meanwhile).words
    gc.collect()
    assert len(list(tmp_path.iterdir())) == 1
    assert not first.exists()


def test_a_kenlm_binary_is_scanned(models, hub, shared_data, tmp_path):
    binary = min((shared_data / "fastsubs" / "kenlm").glob("*trie*"))
    hub.add("owner/binary", {"language_model/4gram.bin": binary})
    model = models.model("owner/binary")
    assert model.name == "owner/binary/language_model/4gram.bin"
    assert len(model.lm.substitutes("انا في البيت", 1)) == 10
    assert not list(tmp_path.rglob("*.fastsubs"))


@pytest.mark.parametrize("limit", ["MAX_MODEL_BYTES", "MAX_LOADING_SECONDS"])
def test_a_model_past_a_limit_is_refused_without_a_download(limit, models, hub, monkeypatch, tmp_path):
    monkeypatch.setattr(settings, limit, 0)
    hub.add("owner/large", {"large.arpa": ARPA})
    with pytest.raises(ValueError, match="limit"):
        models.model("owner/large")
    assert "large.arpa" not in hub.downloads()
    assert not list(tmp_path.iterdir())


def test_the_operator_sets_the_default_model(monkeypatch, tmp_path):
    (path := Path(tmp_path, "fish.arpa")).write_text(ARPA)
    monkeypatch.setenv("FASTSUBS_CACHE", str(tmp_path))
    monkeypatch.setattr(settings, "FASTSUBS_MODEL", str(path))
    model = ModelCache().model()
    assert (model.name, "FISH" in model.words) == ("fish.arpa", True)
