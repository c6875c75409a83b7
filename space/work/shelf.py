"""The n-gram models in use: the operator's, and the few that visitors named last."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fastsubs_module import FastSubs
from space import settings
from space.work.messages import checked_text

Key = tuple[str, str]  # a repository and a filename
Tell = Callable[[tuple[int, int], str], object]  # steps done, of how many, and what is happening


class Model:
    def __init__(
        self, name: str, lm: FastSubs, folder: tempfile.TemporaryDirectory[str] | None = None
    ) -> None:
        self.name, self.lm, self.words = name, lm, frozenset(lm.vocabulary)
        self._folder = folder  # deleted with this object, once no request uses it


class Shelf:
    """Safe to share between threads. One model is fetched at a time, and others are served meanwhile."""

    def __init__(self) -> None:
        self._default: Model | None = None
        self._kept: OrderedDict[Key, Model] = OrderedDict()
        self._awaited: list[Key] = []  # the model being fetched, once for each request that waits
        self._default_lock, self._kept_lock, self._fetch_lock = (threading.Lock() for _ in range(3))

    def model(self, repo: str = "", filename: str = "", tell: Tell = lambda *_: None) -> Model:
        """A public Hub repository's model, or the default. `tell` hears how a fetch goes."""
        key = checked_text("model", repo).strip(), checked_text("filename", filename).strip()
        if not key[0] or key == (settings.FASTSUBS_MODEL, ""):
            return self._default or self._load_default()
        if model := self._take(key):
            return model
        with self._awaiting(key), self._fetch_lock:
            return self._take(key) or self._keep(key, _fetch(*key, tell))

    @contextmanager
    def _awaiting(self, key: Key) -> Iterator[None]:
        with self._kept_lock:
            if self._awaited.count(key) < len(self._awaited):
                raise ValueError("Another model is being loaded. Try again in a minute.")
            if len(self._awaited) >= settings.MAX_AWAITING_A_MODEL:
                raise ValueError("That model is being loaded. Try again in a minute.")
            self._awaited.append(key)
        try:
            yield
        finally:
            self._awaited.pop()

    def _load_default(self) -> Model:
        with self._default_lock:
            name = settings.FASTSUBS_MODEL
            if self._default is None:
                shown = Path(name).name if name and Path(name).exists() else name
                self._default = Model(shown or "The bundled English model", FastSubs.from_pretrained(name))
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


def _fetch(repo: str, filename: str, tell: Tell) -> Model:
    folder = tempfile.TemporaryDirectory(prefix="fastsubs-")
    try:
        answer = _run_fetch(Path(folder.name), repo, filename, tell)
        if "refused" in answer:
            raise ValueError(answer["refused"])
        return Model(repo, FastSubs.from_pretrained(**answer), folder)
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
                tell(*_news(folder))
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=0.25)
                    if process.returncode:
                        raise ValueError(f"{repo} could not be loaded on this server. Try a smaller model.")
                    return dict(json.loads(output))
            minutes = settings.MAX_LOADING_SECONDS / 60
            raise ValueError(f"{repo} took over {minutes:g} minutes to load, which is the limit here.")
        finally:
            process.kill()


def _news(folder: Path) -> tuple[tuple[int, int], str]:
    if (folder / "index").exists():
        return (2, 3), "Indexing the model"
    with suppress(FileNotFoundError):  # a download is renamed as it ends
        if size := sum(file.stat().st_size for file in folder.glob("hub/*/blobs/*")):
            return (1, 3), f"Downloading the model: {size / 1e6:,.0f} MB"
    return (0, 3), "Looking for the model"
