"""Models on this machine."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from fastsubs_module.errors import ModelError
from fastsubs_module.sources.choice import choose
from fastsubs_module.sources.source import ModelFile, Source

BUNDLED = Path(__file__).parents[1] / "demo" / "wordnet.arpa.xz"
MAX_FILES = 100_000


def find_local(source: Source) -> ModelFile:
    if source.revision is not None:
        raise ModelError(
            f"a revision applies to a Hub repository, not to {source.name or 'the bundled model'}"
        )
    if source.name is None and source.place != ".":
        raise ModelError(f"name the repository or folder that holds {source.place}")
    path = BUNDLED if source.name is None else Path(source.name).expanduser() / source.place
    if path.is_dir():
        files = set(islice(_files(path), MAX_FILES + 1))
        if len(files) > MAX_FILES:
            raise ModelError(f"{path} holds more than {MAX_FILES:,} files; name the model's own file")
        path /= choose(files, ".", str(path))
    if not path.exists():
        raise ModelError(f"{path}: no such file or folder. A Hub repository is named like owner/name")
    if not path.is_file():
        raise ModelError(f"{path} is a pipe or a device; name the model's file, which may be compressed")
    source.check_size(str(path), path.stat().st_size)

    def beside(name: str) -> Path | None:
        return path.with_name(name) if path.with_name(name).is_file() else None

    exact = None if source.name is None else path.absolute()
    return ModelFile(
        path, str(path), replace(source, name=exact, filename=None, subfolder=None, token=None), beside
    )


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = Path(parent).relative_to(folder)
        yield from ((inside / name).as_posix() for name in names if not name.startswith("."))
