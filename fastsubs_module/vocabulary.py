"""A model's words, and sentences turned into their ids."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.tables import BEGIN, END, UNKNOWN

Sentence = str | Sequence[str]

# Not `str.split`: a no-break space can be part of a model's word.
_WORD = re.compile(r"[^ \t\n\r\f\v]+")
_OTHER_SPACE = (
    "The text has a no-break or other Unicode space, which is kept as part of a word. "
    "If it should separate words, replace it with a plain space."
)
_OTHER_FORM = (
    "Some words of the text are unknown only because the model encodes their accents or marks differently. "
    "Convert the text with unicodedata.normalize({!r}, text)."
)


def split_words(sentence: Sentence) -> list[str]:
    """The words of a string, or of a list of words, less any literal `<s>` and `</s>`."""
    if isinstance(sentence, str):
        words = sentence.split()
        if not sentence.isprintable() and (exact := _WORD.findall(sentence)) != words:
            words = exact
            warnings.warn(_OTHER_SPACE, stacklevel=1)
        if "s>" not in sentence:
            return words
    else:
        listed = isinstance(sentence, list | tuple | np.ndarray)
        if not (listed and all(isinstance(word, str) for word in sentence)):
            raise ValueError(f"a sentence is a string or a list of words, not {sentence!r:.60}")
        words = list(sentence)
    return [word for word in words if word not in (BEGIN, END)]


def split_sentences(sentences: Iterable[Sentence]) -> list[list[str]]:
    """The words of each row of a list, an array or a dataset's column."""
    if isinstance(sentences, str | bytes | dict) or not isinstance(sentences, Iterable):
        raise ValueError(f"expected a list of sentences, not {sentences!r:.60}; put a single one in a list")
    if hasattr(sentences, "columns") or hasattr(sentences, "column_names"):
        raise ValueError("expected one column of sentences, not a whole table")
    if hasattr(sentences, "to_pylist"):
        sentences = sentences.to_pylist()
    elif type(sentences).__name__ == "Column":  # of `datasets`: far faster sliced than iterated
        sentences = sentences[:]  # type: ignore[index]
    rows: list[list[str]] = []
    for sentence in sentences:
        try:
            rows.append(split_words(sentence))
        except ValueError as error:
            raise ValueError(f"row {len(rows)}: {error}") from None
    return rows


class Positions(NamedTuple):
    """Places in a text for which substitutes are wanted."""

    tokens: NDArray[np.int32]  # word ids of whole sentences, each between <s> and </s>
    at: NDArray[np.int64]  # rising places in `tokens`; a </s> may be one, an <s> may not


class Vocabulary:
    """Words by id. The first `candidates` of them can be substitutes, and ties go to the lower id.

    `<s>` follows them. So does any marker that the model's `listed` unigrams lack.
    """

    def __init__(self, words: list[str], candidates: int, listed: int) -> None:
        self.words = words
        self.candidates = candidates
        self.listed = listed
        self.begin, self.end, self.unknown = (words.index(marker) for marker in (BEGIN, END, UNKNOWN))

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def spellings(self) -> NDArray[np.object_]:
        """The words as an array to index with ids. The padding id, -1, gives an empty string."""
        return np.array([*self.words, ""], dtype=object)

    def hidden(self, special_tokens: bool) -> tuple[int, ...]:
        """The candidates to leave out of results."""
        markers = () if special_tokens else (self.end, self.unknown)
        return tuple(marker for marker in markers if marker < self.candidates)

    def encode(self, sentences: list[list[str]], ends: bool) -> Positions:
        """Every word's position, and with `ends` each sentence's end too."""
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        stops = np.cumsum(lengths + 2)
        tokens = np.full(lengths.sum() + 2 * len(sentences), self.end, np.int32)
        tokens[stops - lengths - 2] = self.begin
        is_word = tokens != self.begin
        is_word[stops - 1] = False
        ids = map(self.ids.get, chain.from_iterable(sentences), repeat(self.unknown))
        tokens[is_word] = np.fromiter(ids, np.int32, lengths.sum())
        return Positions(tokens, np.flatnonzero(tokens != self.begin if ends else is_word))

    def warn_of_mismatch(self, sentences: list[list[str]]) -> None:
        """Say why, when the text does not look like the model's. A sample of it is enough."""
        sample = sentences[:: len(sentences) // 200 + 1]
        words = [word for sentence in sample for word in sentence[:200]]
        unknown = [word for word in words if word not in self.ids]
        for form in ("NFC", "NFD"):
            if any(unicodedata.normalize(form, word) in self.ids for word in unknown):
                warnings.warn(_OTHER_FORM.format(form), stacklevel=4)
        if len(unknown) < 2 or 2 * len(unknown) <= len(words):
            return
        if 2 * sum(word.upper() in self.ids for word in unknown) > len(unknown):
            cause = "the model's words are in upper case, so put the text in upper case too"
        elif 2 * sum(word.lower() in self.ids for word in unknown) > len(unknown):
            cause = "the model's words are in lower case, so put the text in lower case too"
        else:
            examples = ", ".join(map(repr, self.words[: min(5, self.candidates)]))
            cause = f"check its language, and that it is split into words as the model's ({examples}) are"
        warnings.warn(f"Most words of the text are unknown to the model: {cause}.", stacklevel=4)
