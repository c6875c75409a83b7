"""The user's accepted variants. All phrases of an entry match each other; entries do not chain."""

from __future__ import annotations

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from polywer_metric.matchers.keys import equal_keys
from polywer_metric.matchers.protocol import Kind, Matches, Windows
from polywer_metric.messages import Message
from polywer_metric.options import LexiconSource, Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.flaws import Flaw
from polywer_metric.text.words import Tokenizer

FORMAT_VERSION = 1
MAX_FILE_BYTES = 50 * 2**20
_VERSION_LINE = re.compile(r"#\s*polywer-lexicon\s+(\d+)", re.IGNORECASE)
_SEPARATORS = "\t;,|"
_OTHER_SEPARATORS = str.maketrans("،，、؛；｜", ",,,;;|")  # a typist changes keyboard within a line

Phrase = tuple[str, ...]


class Lexicon:
    kind = Kind("lexicon", "lexicon", "A variant that your lexicon accepts. It costs nothing.")

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        entries = [] if options.lexicon is None else _normalized(_read(options.lexicon), tokenizer)
        self._entries_of: dict[Phrase, list[int]] = {}
        self._longest_with: dict[str, int] = {}
        for index, entry in enumerate(entries):
            for phrase in entry:
                self._entries_of.setdefault(phrase, []).append(index)
                self._longest_with |= {
                    word: max(len(phrase), self._longest_with.get(word, 0)) for word in phrase
                }
        digest = hashlib.sha256(json.dumps(entries).encode()).hexdigest()[:12]
        self.signature = {"lexicon": digest if entries else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if self._entries_of:
            widest = windows.corpus.cached(self._widest)
            yield equal_keys(self.kind, windows, widest, lambda phrase: self._entries_of.get(phrase, ()))

    def _widest(self, corpus: Corpus) -> np.ndarray:
        return np.array([self._longest_with.get(word, 0) for word in corpus.vocabulary.words])


def _read(source: LexiconSource) -> list[list[str]]:
    if isinstance(source, Mapping):
        return [_entry(phrase, variants) for phrase, variants in source.items()]
    try:
        path = Path(source).expanduser()
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MB")
        text = path.read_text(encoding="utf-8-sig")
        return _read(dict(json.loads(text))) if path.suffix.lower() == ".json" else _parse(text)
    except (OSError, TypeError, ValueError, RecursionError, csv.Error) as error:
        raise ValueError(
            f"The lexicon {source} cannot be read: {getattr(error, 'strerror', error)}. Give a mapping, or a "
            "UTF-8 file with an entry on each line and a tab, comma or semicolon between its variants."
        ) from None


def _entry(phrase: Any, variants: Any) -> list[str]:
    several = isinstance(variants, Iterable) and not isinstance(variants, str)
    entry = [phrase, *(variants if several else [variants])]
    if not all(isinstance(variant, str) for variant in entry):
        raise ValueError(f"The lexicon maps {phrase!r} to {variants!r}: give a text or a list of texts")
    return entry


def _parse(text: str) -> list[list[str]]:
    lines = text.translate(_OTHER_SEPARATORS).split("\n")
    if (version := _VERSION_LINE.match(lines[0])) and int(version[1]) > FORMAT_VERSION:
        raise ValueError(f"it is in format {version[1]}, which needs a newer release")
    lines = ["" if line.lstrip().startswith(("#", "sep=")) else line for line in lines]
    separator = max(_SEPARATORS, key=lambda candidate: sum(candidate in line for line in lines))
    entries: list[list[str]] = []
    for number, line in enumerate(lines, 1):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        variants = [cell for cell in cells if cell.strip()]
        if len(variants) > 1:
            entries.append(variants)
        elif variants and (entries or any(other in variants[0] for other in _SEPARATORS)):  # else a title
            raise ValueError(
                f"line {number} has one variant, where other lines have {separator!r} between two"
            )
    if not entries:
        raise ValueError("no line has two variants")
    return entries


def _normalized(entries: list[list[str]], tokenizer: Tokenizer) -> list[list[Phrase]]:
    texts = [variant for entry in entries for variant in entry]
    vocabulary, (column,) = tokenizer.split([texts])
    if erased := [texts[row] for row in np.flatnonzero(column.flaws & int(Flaw.LOST_WORD))]:
        template = "The normaliser erases {entry!r} of the lexicon: use <normalizer=unicode>."
        raise ValueError(Message("erased-lexicon-entry", template, entry=erased[0]))
    words = [vocabulary.words[word] for word in column.ids.tolist()]
    phrases = (tuple(words[start:end]) for start, end in pairwise(column.starts.tolist()))
    distinct = {tuple(sorted({next(phrases) for _ in entry} - {()})) for entry in entries}
    return [list(entry) for entry in sorted(distinct) if len(entry) > 1]
