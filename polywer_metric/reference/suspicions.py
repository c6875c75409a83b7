"""Notes on references that can be scored, but probably not as their author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from polywer_metric.messages import Message
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.switching import bits_of, commonest, settled, words_by_script
from polywer_metric.segments import Segments
from polywer_metric.text.vocabulary import SCRIPTS

_WHOLE_SENTENCES = (
    "The translations change most words outside the switched spans, so a system that translates everything "
    "scores as right. If they translate whole sentences, leave them out: an empty <translation_column=> does."
)
_THREE_TRANSCRIPTS = (
    "A list of three in references is read as a transcript, its transliteration and its translation, but "
    "these look like three transcripts, first in {first}. Give the first as the reference and the others as "
    'more_references, under the "robust" config.'
)
_UNREAD_ALTERNATIVES = (
    "The references have sclite's {{ inline / alternatives }}, first in {first}, which are scored as plain "
    "words. To read them, pass <alternatives=True> under the robust config."
)
_SPAN = re.compile(r"\[|<tag\s")
_GROUP = re.compile(r"\{[^{}/]*+/[^{}]*+\}|<\*>")
_TRIPLES_LOOKED_AT = 200


def suspicions(corpus: Corpus, segments: Segments) -> Iterator[Message]:
    if _translates_everything(corpus):
        yield Message("whole-sentence-translations", _WHOLE_SENTENCES)
    yield from three_transcripts(segments)
    unread = not corpus.marked and corpus.vocabulary.was_written("{", "<*>")
    if unread and (row := _first_with_alternatives(segments.references)) is not None:
        yield Message("unread-alternatives", _UNREAD_ALTERNATIVES, first=f"row {segments.number_of(row)}")


def _translates_everything(corpus: Corpus) -> bool:
    """Whether most unswitched words have a translation, as in a corpus for speech translation."""
    if not len(corpus.annotations.translated.pairs):
        return False
    scripts, names = corpus.vocabulary.spellings.traits & SCRIPTS, corpus.vocabulary.script_names
    main = commonest(words_by_script(corpus.references.ids[corpus.switched <= 0], scripts, names))
    switched = settled(corpus.switched, corpus.references.ids, scripts, bits_of(main, names))
    before = np.concatenate([[0], np.cumsum(~switched)])
    translated = np.diff(before[corpus.tokens_of(corpus.annotations.translated)]).sum()
    return 2 * translated > before[corpus.references.starts[corpus.given.shape[1]]]


def three_transcripts(segments: Segments) -> Iterator[Message]:
    """Annotations mark spans or change the script of a word. Other transcripts do neither, and yet differ."""
    differing, plain = [], []
    for row in segments.triples[:_TRIPLES_LOOKED_AT]:
        first, *others = texts = (
            segments.references[row],
            segments.transliterations[row],
            segments.translations[row],
        )
        if all(others) and len(set(texts)) > 1:
            differing.append(row)
            words, respelled = set(first.casefold().split()), set(others[0].casefold().split())
            dropped, added = _alphabets(words - respelled), _alphabets(respelled - words)
            changes_script = dropped - added and added - dropped
            if not changes_script and not any(map(_SPAN.search, texts)):
                plain.append(row)
    if 2 * len(plain) > len(differing):
        yield Message("three-transcripts", _THREE_TRANSCRIPTS, first=f"row {segments.number_of(plain[0])}")


def _alphabets(words: set[str]) -> set[bool]:
    """Whether these words have Latin letters, other letters, or both."""
    return {letter < "\u0250" for word in words for letter in word if letter.isalpha()}


def _first_with_alternatives(references: list[str]) -> int | None:
    likely = (row for row, text in enumerate(references) if "{" in text or "<" in text)
    return next((row for row in likely if _GROUP.search(references[row])), None)
