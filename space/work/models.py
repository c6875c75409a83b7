"""The n-gram models in use: the operator's, and the few that visitors named last."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Any

from fastsubs_module import FastSubs
from space import settings
from space.work.jobs import Lane, Tell, untold
from space.work.wording import checked_text

Key = tuple[str, str]  # a repository and a filename


class Model:
    """`source` holds the arguments with which a user's `FastSubs.from_pretrained` loads the same."""

    def __init__(
        self, name: str, source: Key, lm: FastSubs, folder: tempfile.TemporaryDirectory[str] | None = None
    ) -> None:
        self.name, self.source, self.lm, self.words = name, source, lm, frozenset(lm.vocabulary)
        self._folder = folder  # deleted with this object, once no request uses it


class ModelCache:
    """Safe to share between threads. One model is fetched at a time, and others are served meanwhile."""

    def __init__(self) -> None:
        self._default: Model | None = None
        self._kept: OrderedDict[Key, Model] = OrderedDict()
        self._default_lock, self._kept_lock = threading.Lock(), threading.Lock()
        self._fetching = Lane("a model", settings.MAX_AWAITING_A_TURN)

    def model(self, repo: str = "", filename: str = "", tell: Tell = untold) -> Model:
        """A public Hub repository's model, or the default."""
        key = checked_text("model", repo).strip(), checked_text("filename", filename).strip()
        if not key[0] or key == (settings.FASTSUBS_MODEL, ""):
            return self._default or self._load_default(tell)
        if model := self._take(key):
            return model
        with self._fetching.turn(tell):
            return self._take(key) or self._keep(key, _fetch(key, tell))

    def _load_default(self, tell: Tell) -> Model:
        tell("Loading the model")
        with self._default_lock:
            name = settings.FASTSUBS_MODEL or ""
            if self._default is None:
                shown = Path(name).name if Path(name).exists() else name
                lm = FastSubs.from_pretrained(name or None)
                self._default = Model(shown or "The bundled English model", (shown, ""), lm)
            return self._default

    def _take(self, key: Key) -> Model | None:
        with self._kept_lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def _keep(self, key: Key, model: Model) -> Model:
        with self._kept_lock:
            self._kept[key] = model
            if len(self._kept) > settings.MODELS_KEPT:
                self._kept.popitem(last=False)
        return model


def _fetch(key: Key, tell: Tell) -> Model:
    folder = tempfile.TemporaryDirectory(prefix="fastsubs-")
    try:
        answer = _run_fetch(Path(folder.name), *key, tell)
        if "refused" in answer:
            raise ValueError(answer["refused"])
        return Model(answer["name"], key, FastSubs.from_pretrained(**answer["arguments"]), folder)
    except BaseException:
        folder.cleanup()
        raise


def _run_fetch(folder: Path, repo: str, filename: str, tell: Tell) -> dict[str, Any]:
    places = {"HF_HOME": folder, "HF_HUB_CACHE": folder / "hub", "FASTSUBS_CACHE": folder / "index"}
    environment = {name: value for name, value in os.environ.items() if "TOKEN" not in name} | places
    arguments = str(folder), str(settings.MAX_MODEL_BYTES), repo, filename
    command = [sys.executable, "-m", "space.work.fetch", *arguments]
    deadline = time.monotonic() + settings.MAX_LOADING_SECONDS
    with subprocess.Popen(command, cwd=settings.ROOT, env=environment, stdout=subprocess.PIPE) as process:
        try:
            while time.monotonic() < deadline:
                tell(_news(folder))
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=0.25)
                    if process.returncode:
                        raise ValueError(f"{repo} could not be loaded on this server. Try a smaller model.")
                    return dict(json.loads(output))
            minutes = settings.MAX_LOADING_SECONDS / 60
            raise ValueError(f"{repo} took over {minutes:g} minutes to load, which is the limit here.")
        finally:
            process.kill()


def _news(folder: Path) -> str:
    if (folder / "index").exists():
        return "Indexing the model"
    with suppress(FileNotFoundError):  # a download is renamed as it ends
        if size := sum(file.stat().st_size for file in folder.glob("hub/*/blobs/*")):
            return f"Downloading the model: {size / 1e6:,.0f} MB"
    return "Looking for the model"
