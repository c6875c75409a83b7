"""Indexes built once per model, and found again by the model's content."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fastsubs_module.atomic import PARTIAL
from fastsubs_module.errors import ModelError
from fastsubs_module.index.build import build_index
from fastsubs_module.index.digests import cache_folder, digest
from fastsubs_module.index.file import SUFFIX, VERSION, Index, open_index
from fastsubs_module.tables import NgramTables


def index_path(model: Path) -> Path:
    return cache_folder() / f"{digest(model)}.v{VERSION}{SUFFIX}"


def cached_index(path: Path) -> Index | None:
    """The index at `index_path`, unless it is missing or damaged."""
    with suppress(ModelError, FileNotFoundError, NotADirectoryError):
        return open_index(path)
    return None


def ensure_index(path: Path, read: Callable[[], NgramTables]) -> Index:
    """Open the index at `index_path`, building it from `read()` if need be. Racing builders take turns."""
    if index := cached_index(path):
        return index
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if index := cached_index(path):
                return index
            for abandoned in path.parent.glob(f"{path.name}.*{PARTIAL}"):  # by a builder that was killed
                abandoned.unlink()
            build_index(read(), path)
    except OSError as error:
        raise ModelError(
            f"the index could not be built in {path.parent}: {error.strerror or error}. "
            "Make room there, or set FASTSUBS_CACHE to another folder"
        ) from error
    return open_index(path)
