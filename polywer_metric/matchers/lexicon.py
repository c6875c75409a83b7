"""The user's accepted variants. All phrases of an entry match each other; entries do not chain."""

from __future__ import annotations

import csv
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polywer_metric.options import LexiconSource, Options
from polywer_metric.text.vocabulary import Vocabulary
from polywer_metric.text.words import Flaw, split_words

FORMAT_VERSION = 1
MAX_FILE_BYTES = 50 * 2**20
_VERSION_LINE = re.compile(r"#\s*polywer-lexicon\s+(\d+)", re.IGNORECASE)
_SEPARATORS = "\t;,|"
_OTHER_SEPARATORS = str.maketrans("،，、؛；｜", ",,,;;|")  # a typist changes keyboard within a line

Phrase = tuple[str, ...]


class Variants(NamedTuple):
    """The entries that one vocabulary can use. Phrase `p` is `words[starts[p]:starts[p + 1]]`."""

    words: np.ndarray
    starts: np.ndarray
    entries: np.ndarray  # for each phrase, the first phrase of its entry and the one past the last
    by_last_word: np.ndarray  # phrases, sorted by the word that ends them
    last_word_starts: np.ndarray


class Lexicon:
    def __init__(self, options: Options) -> None:
        self._entries = [] if options.lexicon is None else _normalized(_read(options.lexicon), options)
        self._entries_with: dict[str, list[int]] = defaultdict(list)
        for index, entry in enumerate(self._entries):
            for phrase in entry:
                self._entries_with[phrase[-1]].append(index)
        digest = hashlib.sha256(json.dumps(self._entries).encode()).hexdigest()[:12]
        self.fingerprint = digest if self._entries else "off"

    def variants(self, vocabulary: Vocabulary) -> Variants:
        number = {word: index for index, word in enumerate(vocabulary.words)} if self._entries else {}
        phrases: list[list[int]] = []
        entries: list[tuple[int, int]] = []
        for index in sorted({index for word in number for index in self._entries_with.get(word, ())}):
            present = [phrase for phrase in self._entries[index] if all(word in number for word in phrase)]
            entries += [(len(phrases), len(phrases) + len(present))] * len(present)
            phrases += [[number[word] for word in phrase] for phrase in present]
        last_words = np.array([phrase[-1] for phrase in phrases], np.int32)
        order = np.argsort(last_words, kind="stable")
        return Variants(
            np.array([word for phrase in phrases for word in phrase], np.int32),
            np.cumsum([0, *map(len, phrases)]),
            np.array(entries, np.int64).reshape(-1, 2),
            order,
            np.searchsorted(last_words[order], np.arange(len(vocabulary) + 1)),
        )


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


def _normalized(entries: list[list[str]], options: Options) -> list[list[Phrase]]:
    texts = [variant for entry in entries for variant in entry]
    vocabulary, (column,) = split_words([texts], options)
    if erased := [texts[row] for row in np.flatnonzero(column.flaws & int(Flaw.LOST_WORD))]:
        raise ValueError(f'The normaliser erases {erased[0]!r} of the lexicon: use normalizer="unicode".')
    words = [vocabulary.words[word] for word in column.ids.tolist()]
    phrases = (tuple(words[start:end]) for start, end in pairwise(column.starts.tolist()))
    distinct = {tuple(sorted({next(phrases) for _ in entry} - {()})) for entry in entries}
    return [list(entry) for entry in sorted(distinct) if len(entry) > 1]
