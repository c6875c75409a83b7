"""DeepSpeech's and Coqui's scorer packages: a binary without its words, and then a dictionary.

The dictionary is an OpenFst acceptor of the words. Its labels are places, from 1, in the acoustic model's
alphabet, which the package lacks; or, in a package for bytes output mode, the bytes of UTF-8.
"""

import codecs
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.formats.kenlm.header import Sections, damaged

ENGLISH = [bytes([letter]) for letter in b" abcdefghijklmnopqrstuvwxyz'"]
BYTES = [bytes([byte]) for byte in range(1, 256)]

_MAGIC = b"EIRT"
_PACKAGE = struct.Struct("<4si?dd")  # magic, version, bytes mode, and the decoder's two weights
_FST = struct.Struct("<ii5si8siiQqqq")  # magic, two names, version, flags, properties, start, states, arcs
_STATE = np.dtype([("final", "<f4"), ("first", "<u4"), ("arcs", "<u4"), ("epsilons", "<u4", 2)])
_ARC = np.dtype([("label", "<u4"), ("output", "<u4"), ("weight", "<f4"), ("next", "<u4")])
_ALIGNMENT = 16
_LONGEST_WORD = 200
_MOST_LABELS = 0xD7FF


class Dictionary(NamedTuple):
    words: list[str]  # each character's number is a label
    in_bytes: bool

    def spell(self, alphabet: list[bytes]) -> list[bytes]:
        letters = {label: letter.decode("latin-1") for label, letter in enumerate([b" ", *alphabet])}
        return "\0".join(self.words).translate(letters).encode("latin-1", "replace").split()


def is_package(sections: Sections) -> bool:
    """Asked when the binary's own sections have been taken."""
    return sections.rest()[: len(_MAGIC)].tobytes() == _MAGIC


def read_dictionary(sections: Sections, model_words: int) -> Dictionary:
    """It is empty if it is of a kind that no release wrote."""
    _, _, in_bytes, _, _ = _PACKAGE.unpack(sections.take(_PACKAGE.size, np.uint8, "dictionary").tobytes())
    header = _FST.unpack(sections.take(_FST.size, np.uint8, "dictionary").tobytes())
    start, state_count, arc_count = header[-3:]
    if (header[2], header[4]) != (b"const", b"standard") or not 0 <= start < state_count or arc_count < 0:
        return Dictionary([], in_bytes)
    sections.align(_ALIGNMENT)
    states = sections.take(state_count, _STATE, "dictionary")
    sections.align(_ALIGNMENT)
    arcs = sections.take(arc_count, _ARC, "dictionary")
    sound = (states["first"].astype(np.int64) + states["arcs"] <= len(arcs)).all()
    if not (sound and (arcs["next"] < len(states)).all() and (arcs["label"] <= _MOST_LABELS).all()):
        raise damaged(sections.name, "the arcs of its dictionary lead outside it")
    return Dictionary(_list_paths(states, arcs, start, 30 * (model_words + 100_000)), in_bytes)


def _list_paths(states: NDArray, arcs: NDArray, start: int, most_steps: int) -> list[str]:
    """All paths grow by one arc at a time. Those of a dictionary with a cycle are cut short."""
    words: list[str] = []
    at, paths = np.array([start]), np.empty((1, 0), np.uint16)
    for length in range(1, _LONGEST_WORD):
        counts = states["arcs"][at].astype(np.int64)
        most_steps -= counts.sum() * (1 + length // 16)
        if most_steps < 0 or not counts.any():
            break
        taken = np.repeat(states["first"][at] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        paths = np.column_stack([paths.repeat(counts, axis=0), arcs["label"][taken].astype(np.uint16)])
        at = arcs["next"][taken]
        words += paths[np.isfinite(states["final"][at])].astype("<u4").view(f"<U{length}").ravel().tolist()
    return words


def read_alphabet(text: bytes) -> list[bytes]:
    r"""An `alphabet.txt`: a label a line, where `#` starts a comment and `\#` is that sign."""
    lines = text.removeprefix(codecs.BOM_UTF8).splitlines()
    return [b"#" if line == b"\\#" else line for line in lines if line and not line.startswith(b"#")]
