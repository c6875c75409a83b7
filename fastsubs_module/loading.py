"""From a model's name to a search over it."""

import os
import re
from pathlib import Path

from fastsubs_module.errors import ModelError
from fastsubs_module.index.cache import ensure_index, index_path
from fastsubs_module.index.file import MAGIC, SUFFIX, Index, open_index
from fastsubs_module.search.base import Search
from fastsubs_module.search.indexed import IndexSearch
from fastsubs_module.sources.choice import has_model_suffix
from fastsubs_module.sources.local import find_local
from fastsubs_module.sources.source import ModelFile, Source
from fastsubs_module.tables import NgramTables

_REPOSITORY = re.compile(r"\w[\w.-]*/[\w.-]+")


def find_model(source: Source) -> ModelFile:
    """What exists on this machine comes first, unless the source is `hub_only`."""
    name = source.name
    if name is not None and not (isinstance(name, str | os.PathLike) and str(name)):
        raise ModelError(f"a model is named by a Hub repository, a file or a folder, not {name!r:.60}")
    remote = isinstance(name, str) and _REPOSITORY.fullmatch(name) and not has_model_suffix(name)
    if source.hub_only or (remote and not Path(str(name)).exists()):
        from fastsubs_module.sources.hub import find_on_hub

        return find_on_hub(source)
    return find_local(source)


def format_of(file: ModelFile) -> str:
    """By content: "index", "KenLM binary" or "ARPA"."""
    with file.path.open("rb") as content:
        head = content.read(64)
    if head.startswith(b"mmap lm "):
        return "KenLM binary"
    return "index" if (head.startswith(MAGIC) and b"\0" in head) or file.name.endswith(SUFFIX) else "ARPA"


def read_tables(file: ModelFile) -> NgramTables:
    match format_of(file):
        case "index":
            from fastsubs_module.index.listing import list_ngrams

            return list_ngrams(open_index(file.path, file.name))
        case "ARPA":
            from fastsubs_module.arpa.reader import read_arpa

            return read_arpa(file.path, file.name, file.source.max_bytes)
        case other:
            raise ModelError(f"{file.name} is a {other}, which cannot be read; use the model's ARPA file")


def load_index(file: ModelFile) -> Index:
    if format_of(file) == "index":
        return open_index(file.path, file.name)
    return ensure_index(index_path(file.path), lambda: read_tables(file))


def load_search(file: ModelFile) -> Search:
    return IndexSearch(load_index(file))
