"""Telling a model's format by its first bytes."""

import re
import shlex
from pathlib import Path, PurePosixPath
from typing import Literal

from fastsubs_module.errors import ModelError
from fastsubs_module.formats.arpa.lines import open_lines

Format = Literal["index", "KenLM binary", "ARPA"]

_KENLM = b"mmap lm "
_SPHINX = "sphinx_lm_convert -i {file} -o model.arpa -ofmt arpa"
# What a file starts with, what that is, and the command that makes ARPA of it.
_CONVERTIBLE = [
    (rb"Trie Language Model", "a CMU Sphinx binary model", _SPHINX),
    (rb"....Darpa Trigram LM", "a CMU Sphinx DMP model", _SPHINX),
    (rb"SRILM_BINARY_NGRAM_", "an SRILM binary model", "ngram -order 10 -lm {file} -write-lm model.arpa"),
    (rb"(Q?blmtI?|\s*[iq]ARPA)\s", "an IRSTLM model", "compile-lm --text=yes {file} model.arpa"),
    (rb"\xd6\xfd\xb2\x7e", "an OpenFst file, perhaps OpenGrm's model", "ngramprint --ARPA {file} model.arpa"),
]
_UNUSABLE = [
    (rb"\0B<ConstArpaLm>", "a Kaldi ConstArpaLm, which nothing converts; load the ARPA file it came from"),
    (rb"PK\x03\x04", "a zip archive or a PyTorch checkpoint; if it holds an n-gram model, unzip it"),
    (rb".{257}ustar", "a tar archive; unpack it with `tar xf`, and load the model inside"),
    (rb"\x80[\x02-\x05]", "a Python pickle, which is never opened; have the code that made it write ARPA"),
    (rb"GGUF|\xba\x16\x4f\x2f|.{8}\{\"", "a neural model's weights, not an n-gram model"),
]


def identify(path: Path, name: str) -> Format:
    """ARPA, which has no mark of its own, is what is left."""
    with path.open("rb") as file:
        head = file.read(64)
    if head.startswith(_KENLM):
        return "KenLM binary"
    return (
        "index" if (head.startswith(b"FASTSUBS") and b"\0" in head) or name.endswith(".fastsubs") else "ARPA"
    )


def refuse_other_formats(path: Path, name: str) -> None:
    """Of a file that would be read as ARPA, and that may be compressed."""
    with open_lines(path, name, None) as lines:
        head = lines.peek()[:512]
    if head.startswith(_KENLM):
        raise ModelError(f"{name} is a compressed KenLM binary; unpack it, and load the result")
    for start, kind, command in _CONVERTIBLE:
        if re.match(start, head, re.DOTALL):
            command = command.format(file=shlex.quote(PurePosixPath(name).name))
            raise ModelError(f"{name} is {kind}; convert it with `{command}`, and load the result")
    for start, cause in _UNUSABLE:
        if re.match(start, head, re.DOTALL) and b"\0" in head:
            raise ModelError(f"{name} is {cause}")
