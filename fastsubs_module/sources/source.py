"""A model as the user names it, and the file that this comes to."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from fastsubs_module.errors import ModelError
from fastsubs_module.sources.word_lists import WordList


@dataclass(frozen=True)
class Source:
    name: str | Path | None = None  # None is the bundled model
    filename: str | None = None
    revision: str | None = None
    subfolder: str | None = None
    repo_type: str | None = None  # None tries a model, then a dataset
    token: str | bool | None = field(default=None, repr=False)
    local_files_only: bool = False
    max_bytes: int | None = None
    hub_only: bool = False
    method: str = "auto"  # how a KenLM binary is searched
    vocabulary: str | Path | tuple[str, ...] | None = field(default=None, repr=False)  # a file, or the words

    def __post_init__(self) -> None:
        if self.repo_type not in (None, "model", "dataset", "space"):
            raise ValueError(f"repo_type is 'model', 'dataset' or 'space', not {self.repo_type!r}")
        if self.method not in ("auto", "index", "scan"):
            raise ValueError(f"method is 'auto', 'index' or 'scan', not {self.method!r}")

    @property
    def place(self) -> str:
        """The file or folder asked for, from the repository's root; "." if none was."""
        return str(PurePosixPath(self.subfolder or "", self.filename or ""))

    def check_size(self, name: str, size: int) -> None:
        if self.max_bytes is not None and size > self.max_bytes:
            raise ModelError(f"{name} has {size:,} bytes, past the limit of {self.max_bytes:,}")


@dataclass(frozen=True)
class ModelFile:
    path: Path
    name: str  # for messages: a Hub model's says nothing of this machine's folders
    source: Source  # finds this very file again, from any process, and holds no token
    word_lists: Callable[[], Iterator[WordList]]  # nothing is listed or fetched until it is needed


def as_vocabulary(
    value: str | os.PathLike[str] | Iterable[str] | None,
) -> str | Path | tuple[str, ...] | None:
    """The `vocabulary` argument in a form that can be pickled, and read twice."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return Path(value)
    words = tuple(value) if isinstance(value, Iterable) else (value,)
    if not all(isinstance(word, str) for word in words):
        raise ValueError(f"vocabulary is a file's name or a list of words, not {value!r:.60}")
    return words
