"""A possibly compressed model file as blocks of whole lines, within limits."""

import codecs
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from fastsubs_module.errors import ModelError
from fastsubs_module.system.progress import progress

BLOCK_BYTES = 1 << 20  # also the longest line, and the most text allowed between entries
MAX_PACKING = 200  # real models pack less than tenfold
_BLANK_LINES = re.compile(rb"[ \t\n]*\n")


class Lines:
    """Hands out lines one by one, or lets the reader work through `block` from `at`."""

    def __init__(self, name: str, read: Callable[[], bytes]) -> None:
        self.name = name
        self.block = b""
        self.at = 0
        self.number = 0  # of the last line taken
        self._read = read
        self._rest = b""

    def error(self, cause: str) -> ModelError:
        return ModelError(f"{self.name}, line {max(self.number, 1)}: {cause}")

    def fill(self) -> bool:
        """Have a line ready at `at`, unless the file has ended."""
        while self.at == len(self.block):
            if len(self._rest) > BLOCK_BYTES:
                self.number += 1
                raise self.error("the line is longer than 1 MiB; this is not an ARPA model")
            more = self._read()
            if not more and not self._rest:
                return False
            text = self._rest + (more or b"\n")
            whole = text.rfind(b"\n") + 1
            self.block, self._rest, self.at = text[:whole], text[whole:], 0
            if b"\r" in self.block:
                self.block = self.block.replace(b"\r\n", b"\n")
        return True

    def peek(self) -> bytes:
        """The file's first block, whether or not it has lines. Nothing can be taken after this."""
        return self._read()

    def take(self) -> bytes | None:
        """The next line that is not blank, stripped; None at the end of the file."""
        skipped = 0
        while self.fill():
            start, self.at = self.at, self.block.index(b"\n", self.at) + 1
            line = self.block[start : self.at]
            self.number += 1
            if self.number == 1:
                line = line.removeprefix(codecs.BOM_UTF8)
            if stripped := line.strip(b" \t\n"):
                return stripped
            if more := _BLANK_LINES.match(self.block, self.at):
                self.at, self.number = more.end(), self.number + more[0].count(b"\n")
            skipped += self.at - start
            if skipped > BLOCK_BYTES // 16:
                raise self.error("more than 64 KiB of blank lines; this is not an ARPA model")
        return None

    def finish(self) -> None:
        """Read on a little: a compressed file's checksum comes after its last line."""
        self._read()


@contextmanager
def open_lines(path: Path, name: str, max_bytes: int | None) -> Iterator[Lines]:
    # Opened by descriptor, the file has no name to mislead xopen, which then goes by its content.
    with (
        os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb") as raw,
        xopen(raw, "rb", threads=0) as file,
        progress(f"Reading {name}", path.stat().st_size) as report,
    ):
        unpacked = 0

        def read() -> bytes:
            nonlocal unpacked
            block = _read_block(file, lines)
            unpacked += len(block)
            if max_bytes is not None and unpacked > max_bytes:
                raise ModelError(f"{name} unpacks to more than the limit of {max_bytes:,} bytes")
            if unpacked > 4 * BLOCK_BYTES + MAX_PACKING * raw.tell():
                raise lines.error(
                    f"the file unpacks to more than {MAX_PACKING} times its size, as no real model does; "
                    "if you trust it, unpack it and load the result"
                )
            report(raw.tell())
            return block

        lines = Lines(name, read)
        yield lines


def _read_block(file: BinaryIO, lines: Lines) -> bytes:
    try:
        return file.read(BLOCK_BYTES)
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has an error class of its own
        raise lines.error(f"the file is damaged or cut short ({error}); fetch it again") from error
