"""The cache folder, and digests of files' content, remembered there for files too large to read each time."""

import os
from contextlib import suppress
from pathlib import Path

import xxhash

from fastsubs_module.system.atomic import atomic_write

REMEMBERED_FROM = 1 << 30  # bytes


def cache_folder() -> Path:
    if chosen := os.environ.get("FASTSUBS_CACHE"):
        return Path(chosen).expanduser()
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "fastsubs"


def digest(path: Path, content: memoryview | None = None) -> str:
    """The digest of a file, or of `content`, the part of it that is mapped."""
    status = path.stat()
    if status.st_size < REMEMBERED_FROM:
        return _compute(path, content)
    stamp = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = cache_folder() / "digests" / xxhash.xxh3_128_hexdigest(repr((stamp, content is None)).encode())
    with suppress(OSError, ValueError):
        if len(remembered := bytes.fromhex(note.read_text())) == 16:
            return remembered.hex()
    computed = _compute(path, content)
    with suppress(OSError), atomic_write(note) as file:
        file.write(computed.encode())
    return computed


def _compute(path: Path, content: memoryview | None) -> str:
    if content is not None:
        return xxhash.xxh3_128_hexdigest(content)
    state = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            state.update(block)
    return state.hexdigest()
