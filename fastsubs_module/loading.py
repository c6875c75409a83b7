"""From a model's name to a search over it."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fastsubs_module.errors import ModelError
from fastsubs_module.index.cache import cached_index, ensure_index, index_path
from fastsubs_module.index.file import MAGIC, SUFFIX, Index, open_index
from fastsubs_module.room import Size, check_room_to_index, check_room_to_list
from fastsubs_module.search.auto import AutoSearch
from fastsubs_module.search.base import Search
from fastsubs_module.search.indexed import IndexSearch
from fastsubs_module.sources.choice import has_model_suffix
from fastsubs_module.sources.local import find_local
from fastsubs_module.sources.source import ModelFile, Source
from fastsubs_module.tables import NgramTables

if TYPE_CHECKING:
    from fastsubs_module.kenlm.binary import Binary

_REPOSITORY = re.compile(r"\w[\w.-]*/[\w.-]+")
_KENLM_MAGIC = b"mmap lm "
_INSTEAD_OF_AN_INDEX = {
    "KenLM binary": 'The direct scan needs no index: use method="scan", or --method scan.',
    "ARPA": "Prune the model, or convert it with KenLM's build_binary: a binary needs no index.",
}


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
    if head.startswith(_KENLM_MAGIC):
        return "KenLM binary"
    return "index" if (head.startswith(MAGIC) and b"\0" in head) or file.name.endswith(SUFFIX) else "ARPA"


def read_tables(file: ModelFile) -> NgramTables:
    if format_of(file) == "index":
        from fastsubs_module.index.listing import list_ngrams

        return list_ngrams(open_index(file.path, file.name))
    size, read = _reader(file)
    check_room_to_list(file.name, size)
    return read()


def load_index(file: ModelFile) -> Index:
    if format_of(file) == "index":
        return open_index(file.path, file.name)
    return _cached_or_built(file, index_path(file.path))


def load_search(file: ModelFile) -> Search:
    method, form = file.source.method, format_of(file)
    if method == "scan" and form != "KenLM binary":
        raise ModelError(
            f"{file.name} is not a KenLM binary, so it cannot be scanned; "
            "leave the method out, or give a binary as the filename"
        )
    if method == "index" or form != "KenLM binary":
        return IndexSearch(load_index(file))
    if method == "scan":
        return _scan(file)
    path = index_path(file.path)
    if index := cached_index(path):
        return IndexSearch(index)

    def build() -> Search:
        if index_path(file.path) != path:
            raise ModelError(f"{file.name} has changed since it was loaded; load it again")
        return IndexSearch(_cached_or_built(file, path))

    return AutoSearch(_scan(file), build)


def _cached_or_built(file: ModelFile, path: Path) -> Index:
    def read_if_room() -> NgramTables:
        size, read = _reader(file)
        check_room_to_index(file.name, size, path.parent, _INSTEAD_OF_AN_INDEX[format_of(file)])
        return read()

    return ensure_index(path, read_if_room)


def _reader(file: ModelFile) -> tuple[Size, Callable[[], NgramTables]]:
    """How large a model says it is, and the call that reads it."""
    if format_of(file) == "KenLM binary":
        binary = _open_binary(file)
        return Size(binary.header.counts, binary.header.is_probing), binary.tables
    from fastsubs_module.arpa.lines import open_lines
    from fastsubs_module.arpa.reader import read_arpa, read_counts

    with open_lines(file.path, file.name, file.source.max_bytes) as lines:
        if (lines.take() or b"").startswith(_KENLM_MAGIC):
            raise ModelError(f"{file.name} is a compressed KenLM binary; unpack it, and load the result")
    size = Size(read_counts(file.path, file.name))
    return size, partial(read_arpa, file.path, file.name, file.source.max_bytes)


def _open_binary(file: ModelFile) -> "Binary":
    from fastsubs_module.kenlm.binary import Binary

    return Binary(file.path, file.name, file.beside)


def _scan(file: ModelFile) -> Search:
    from fastsubs_module.search.scanning import ScanSearch

    here = Source(file.path.absolute(), method=file.source.method)
    return ScanSearch(_open_binary(file), partial(_reopen, here, file.name, _stamp(file.path)))


def _reopen(source: Source, name: str, stamp: tuple[int, int]) -> Search:
    file = replace(find_local(source), name=name)
    if _stamp(file.path) != stamp:
        raise ModelError(f"{name} has changed since it was pickled")
    return load_search(file)


def _stamp(path: Path) -> tuple[int, int]:
    """Tells one state of a file from another without reading it: a scan must not wait for that."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns
