"""Notes on options that do not suit the text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.messages import Message
from polywer_metric.reference.corpus import Corpus
from polywer_metric.segments import Segments
from polywer_metric.text.damage import first_in_buckwalter
from polywer_metric.text.languages import rewrite, table_of, tables_of
from polywer_metric.text.vocabulary import Vocabulary

_BUCKWALTER = (
    "The references look like Arabic in Buckwalter, first in {first}. Its capitals and signs are letters, "
    "which the normaliser destroys: pass <normalizer=none>."
)
_NO_TABLE = (
    "There is no table of spellings, abbreviations or fillers for the language {language!r}, so it gets "
    "those for any language. A lexicon can add its own."
)
_NAME_IT = "Some words differ only as one language allows. If the text is in it, pass <language={code}>."

# Letters without which a language's folds have nothing to merge.
_TELLTALES = {"ru": "ё", "hi": "ंएई\u093c", "bn": "ং", "gu": "ં\u0abc", "pa": "ਂ\u0a3c", "te": "ం", "kn": "ಂ"}
_TELLTALES |= {"or": "ଂ\u0b3c", "fr": "œ", "tr": "ı"}
_WITHOUT_DOT = [("ı", "i")]  # Turkish capitals have been folded as English ones by now
_HANGUL = slice(ord("가"), ord("힣") + 1)


def on_buckwalter(corpus: Corpus, segments: Segments) -> Iterator[Message]:
    if (row := first_in_buckwalter(segments.references)) is not None:
        yield Message("buckwalter", _BUCKWALTER, first=f"row {segments.first_row + row}")


def on_languages(codes: tuple[str, ...], corpus: Corpus, segments: Segments) -> Iterator[Message]:
    for code in codes:
        if not table_of(code):
            yield Message("no-language-table", _NO_TABLE, language=code)
    for code in () if codes else _would_matter(corpus):
        yield Message("name-the-language", _NAME_IT.format(code=code), language=code)


def _would_matter(corpus: Corpus) -> Iterator[str]:
    vocabulary = corpus.vocabulary
    if vocabulary.block.isascii():
        return
    for code, letters in _TELLTALES.items():
        if any(letter in vocabulary.block for letter in letters) and _merges_words(code, vocabulary):
            yield code
    if vocabulary.spellings.trait_of_letter[_HANGUL].any() and _spaced_differently(corpus):
        yield "ko"


def _merges_words(code: str, vocabulary: Vocabulary) -> bool:
    (table,) = tables_of([code])
    folded = rewrite(vocabulary.block, _WITHOUT_DOT if table.casing else table.folds)
    return folded != vocabulary.block and len(set(folded.split("\n")[:-1])) < len(vocabulary)


def _spaced_differently(corpus: Corpus) -> bool:
    """Whether some row has as many letters on both sides, in words of other lengths."""
    lengths = np.diff(corpus.vocabulary.spellings.starts) - 1
    sums = []
    for column in (corpus.references, corpus.hypotheses):
        of_word, starts = lengths[column.ids], column.starts[: corpus.given.shape[1] + 1]
        before = np.concatenate([[0], np.cumsum(of_word)])
        ends = np.concatenate([[0], np.cumsum(before[1:])])
        # The row's letters, and the sum of the places of its spaces.
        sums.append((np.diff(before[starts]), np.diff(ends[starts]) - before[starts[:-1]] * np.diff(starts)))
    (letters, spaces), (their_letters, their_spaces) = sums
    return bool(((letters == their_letters) & (spaces != their_spaces)).any())
