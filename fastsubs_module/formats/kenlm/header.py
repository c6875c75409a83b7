"""What a KenLM binary says of itself, and bounded access to the sections that follow."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastsubs_module.errors import ModelError
from fastsubs_module.ngrams.tables import IMPOSSIBLE, MAX_ORDER, MAX_WORDS

_MAGIC = b"mmap lm http://kheafield.com/code "
_KINDS = (
    "probing",
    "probing with rest costs",
    "trie",
    "quantised trie",
    "array trie",
    "quantised array trie",
)
_REBUILD = "Build it again from its ARPA file with a current build_binary, or load the ARPA file."

_VERSION = 5
# Known values follow the first line, so that another byte order or word size shows.
_SIGNATURE = struct.pack(
    "<56s3f3IQ", _MAGIC + b"format version %d\n" % _VERSION, 0, 1, -0.5, 1, 2**32 - 1, 0, 1
)
_PARAMETERS = struct.Struct("<B3xfiB3xI")


def damaged(name: str, cause: str) -> ModelError:
    return ModelError(f"{name}: this KenLM binary is damaged: {cause}. Download or build it again.")


def check_values(name: str, order: int, logp: NDArray[np.float32], backoff: NDArray[np.float32]) -> None:
    """The format has no checksum, so an altered number shows only if no model could hold it."""
    if not ((logp <= 0).all() and (backoff <= -IMPOSSIBLE).all()):
        raise damaged(name, f"one of its {order}-grams has a value that is not a number, or is far too large")


def check_version(name: str, part: str, found: int, expected: int) -> None:
    if found != expected:
        raise ModelError(
            f"{name}: this KenLM binary has {part} version {found}, and only version {expected} "
            f"can be read. {_REBUILD}"
        )


class Sections:
    """Hands out consecutive parts of the memory-mapped file, and never one that runs past its end."""

    def __init__(self, path: Path, name: str) -> None:
        self.name = name  # for messages
        self.offset = 0
        self._bytes = np.asarray(np.memmap(path, np.uint8, "r"))

    def take(self, count: int, dtype: DTypeLike, what: str) -> NDArray:
        end = self.offset + count * np.dtype(dtype).itemsize
        if end > len(self._bytes):
            raise ModelError(
                f"{self.name}: this KenLM binary is truncated: its {what} should end at byte {end:,}, "
                f"but the file has {len(self._bytes):,} bytes. Download or copy it again."
            )
        section, self.offset = self._bytes[self.offset : end], end
        return section.view(dtype)

    def align(self, multiple: int = 8) -> int:
        """Move on to a multiple of so many bytes, and return how far that was."""
        padding = -self.offset % multiple
        self.offset += padding
        return padding

    def rest(self) -> NDArray[np.uint8]:
        return self._bytes[self.offset :]


@dataclass(frozen=True)
class Header:
    kind: str
    counts: tuple[int, ...]  # n-grams of each order, from 1
    multiplier: float  # buckets per n-gram, in a probing model
    has_words: bool

    @property
    def order(self) -> int:
        return len(self.counts)

    @property
    def is_probing(self) -> bool:
        return self.kind.startswith("probing")


def read_header(sections: Sections) -> Header:
    name = sections.name
    _check_signature(name, sections.take(len(_SIGNATURE), np.uint8, "header").tobytes())
    parameters = sections.take(_PARAMETERS.size, np.uint8, "header").tobytes()
    order, multiplier, kind, has_words, layout = _PARAMETERS.unpack(parameters)
    if not 0 <= kind < len(_KINDS):
        raise ModelError(f"{name}: this KenLM binary is of type {kind}, which is not known. {_REBUILD}")
    if order < 2:
        raise damaged(name, f"its header gives the order as {order}")
    counts = tuple(sections.take(order, np.uint64, "header").tolist())
    sections.align()
    if order > MAX_ORDER or counts[0] > MAX_WORDS:
        raise ModelError(
            f"{name}: this KenLM binary's header gives order {order} and {counts[0]:,} words. "
            f"The limits are order {MAX_ORDER} and {MAX_WORDS:,} words."
        )
    if not counts[0]:
        raise damaged(name, "its header counts no words")
    if not 1 <= multiplier <= 1e9:
        raise damaged(name, f"its header gives the probing multiplier as {multiplier:g}")
    header = Header(_KINDS[kind], counts, multiplier, bool(has_words))
    check_version(name, f"{header.kind} layout", layout, 0 if header.is_probing else 1)
    return header


def _check_signature(name: str, signature: bytes) -> None:
    if signature == _SIGNATURE:
        return
    if signature.startswith(_MAGIC + b"incomplete"):
        raise ModelError(
            f"{name}: build_binary did not finish writing this KenLM binary. "
            "Run it again, and check that it has enough memory and disk."
        )
    if version := re.match(rb"format version (\d+)", signature[len(_MAGIC) :]):
        check_version(name, "format", int(version[1]), _VERSION)
    raise ModelError(
        f"{name}: this KenLM binary's header is damaged, or it was built on a big-endian or old "
        f"32-bit machine. {_REBUILD}"
    )
