"""Sentences as users pass them, split into words."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from fastsubs_module.errors import warn
from fastsubs_module.ngrams.tables import BEGIN, END

Sentence = str | Sequence[str]

# Not `str.split`: a no-break space can be part of a model's word.
_WORD = re.compile(r"[^ \t\n\r\f\v]+")
_OTHER_SPACE = (
    "The text has a no-break or other Unicode space, which is kept as part of a word. "
    "If it should separate words, replace it with a plain space."
)


def split_words(sentence: Sentence, keep_markers: bool = False) -> list[str]:
    """The words of a string, or of a list of words, less any literal `<s>` and `</s>`."""
    if isinstance(sentence, str):
        words = sentence.split()
        if not sentence.isprintable() and (exact := _WORD.findall(sentence)) != words:
            words = exact
            warn(_OTHER_SPACE)
        if "s>" not in sentence:
            return words
    else:
        listed = isinstance(sentence, list | tuple | np.ndarray)
        if not (listed and all(isinstance(word, str) for word in sentence)):
            raise ValueError(f"a sentence is a string or a list of words, not {sentence!r:.60}")
        words = list(sentence)
    return words if keep_markers else [word for word in words if word not in (BEGIN, END)]


def split_sentences(sentences: Iterable[Sentence], keep_markers: bool = False) -> list[list[str]]:
    """The words of each row of a list, an array or a dataset's column."""
    rows: list[list[str]] = []
    for sentence in as_list(sentences):
        try:
            rows.append(split_words(sentence, keep_markers))
        except ValueError as error:
            raise ValueError(f"row {len(rows)}: {error}") from None
    return rows


def as_list(column: Iterable, of: str = "sentences") -> list:
    """The rows of a list, an array or a dataset's column."""
    if isinstance(column, str | bytes | dict) or not isinstance(column, Iterable):
        raise ValueError(f"expected a list of {of}, not {column!r:.60}; put a single one in a list")
    if hasattr(column, "columns") or hasattr(column, "column_names"):
        raise ValueError(f"expected one column of {of}, not a whole table")
    if hasattr(column, "to_pylist"):
        return list(column.to_pylist())
    if type(column).__name__ == "Column":  # of `datasets`: far faster sliced than iterated
        return list(column[:])  # type: ignore[index]
    return list(column)


def refuse_many(sentence: Sentence, instead: str) -> None:
    """A list of sentences would pass for one sentence of unknown words."""
    if isinstance(sentence, list | tuple | np.ndarray):
        for word in sentence:
            if isinstance(word, str) and " " in word.strip():
                raise ValueError(
                    f"a list is one sentence's words, and {word!r:.60} is no word; for many, use {instead}"
                )
