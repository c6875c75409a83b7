"""Notes on options that do not suit the text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polywer_metric.messages import Message
from polywer_metric.reference.corpus import Corpus
from polywer_metric.segments import Segments
from polywer_metric.text.damage import first_in_buckwalter, first_misread, mostly_lost
from polywer_metric.text.languages import rewrite, table_of, tables_of
from polywer_metric.text.vocabulary import DIGIT, LATIN, SCRIPTS, Vocabulary

_BUCKWALTER = (
    "The references look like Arabic in Buckwalter, first in {first}. Its capitals and signs are letters, "
    "which the normaliser destroys: pass <normalizer=none>."
)
_MISREAD = (
    "The {role} look like UTF-8 that was opened in another encoding, as in cafÃ©, first in {first}. Open the "
    "original as UTF-8, and save it again."
)
_LOST = (
    "Most predictions have runs of ? or the mark U+FFFD, as a wrong encoding leaves them. Save the original "
    "again as UTF-8."
)
_NO_TABLE = (
    "There is no table of spellings, abbreviations or fillers for the language {language!r}, so it gets "
    "those for any language. A lexicon can add its own."
)
_NAME_IT = "Some words differ only as one language allows. If the text is in it, pass <language={code}>."
_NUMBERS = "Number words of one language stand beside digits. To read them, pass <language={code}>."
_FILLERS = "Only English fillers are optional. For those of another language, name it in <language=>."

# Number words that are read only in a language that is named, and are no words of English.
_NUMBER_WORDS = {
    "de": "zwei fünf zehn zwanzig hundert tausend",
    "es": "cuatro cinco diez veinte treinta cien",
    "fr": "deux trois quatre cinq vingt trente",
    "tr": "üç dört beş yirmi otuz yüz",
}

# Letters without which a language's folds have nothing to merge.
_TELLTALES = {"ru": "ё", "hi": "ंएई\u093c", "bn": "ং", "gu": "ં\u0abc", "pa": "ਂ\u0a3c", "te": "ం", "kn": "ಂ"}
_TELLTALES |= {"or": "ଂ\u0b3c", "fr": "œ", "tr": "ı"}
_WITHOUT_DOT = [("ı", "i")]  # Turkish capitals have been folded as English ones by now
_HANGUL = slice(ord("가"), ord("힣") + 1)


def on_buckwalter(corpus: Corpus, segments: Segments) -> Iterator[Message]:
    if (row := first_in_buckwalter(segments.references)) is not None:
        yield Message("buckwalter", _BUCKWALTER, first=f"row {segments.number_of(row)}")


def on_encodings(corpus: Corpus, segments: Segments) -> Iterator[Message]:
    for role, texts in (("references", segments.references), ("predictions", segments.predictions)):
        if (row := first_misread(texts)) is not None:
            yield Message(f"misread-{role}", _MISREAD, role=role, first=f"row {segments.number_of(row)}")
    if mostly_lost(segments.predictions):
        yield Message("lost-predictions", _LOST)


def on_number_words(corpus: Corpus, segments: Segments) -> Iterator[Message]:
    """For when no language is named."""
    vocabulary = corpus.vocabulary
    for code, words in _NUMBER_WORDS.items() if vocabulary.has(DIGIT) else ():
        if any(word in vocabulary.numbers for word in words.split()):
            yield Message("name-for-numbers", _NUMBERS.format(code=code), language=code)


def on_fillers(corpus: Corpus, segments: Segments) -> Iterator[Message]:
    """For when they are optional, and no language is named."""
    if corpus.vocabulary.has(SCRIPTS & ~LATIN):
        yield Message("name-for-fillers", _FILLERS)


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
