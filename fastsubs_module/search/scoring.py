"""Sentences scored from left to right, as KenLM scores them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.ngrams.sentences import Sentence
from fastsubs_module.ngrams.tables import BEGIN, END
from fastsubs_module.ngrams.vocabulary import BOUNDARY
from fastsubs_module.search.base import Search
from fastsubs_module.system.threads import cores, map_in_threads

_TOKENS_AT_ONCE = 1 << 13  # so that what their look-ups touch stays in the processor's cache


class Terms(NamedTuple):
    """Of a score: one for each word, and one for each sentence's end if that is scored."""

    scores: NDArray[np.float64]
    ngram_lengths: NDArray[np.int8]
    unknown: NDArray[np.bool_]


def score_sentence(search: Search, words: list[str], bos: bool, eos: bool) -> Terms:
    vocabulary = search.vocabulary
    ids = [vocabulary.ids.get(word, vocabulary.unknown) for word in [BEGIN] * bos + words + [END] * eos]
    if vocabulary.unknown in ids:
        vocabulary.warn_of_mismatch([words])
    tokens = np.array(ids, np.int32)
    scores, lengths = search.token_scores(tokens)
    return Terms(scores[bos:], lengths[bos:], tokens[bos:] == vocabulary.unknown)


def score_words(
    search: Search, sentences: list[Sentence], bos: bool, eos: bool, threads: int | None
) -> tuple[Terms, NDArray[np.int64]]:
    """The terms of all the sentences, and how many each has."""
    tokens, context = search.vocabulary.encode_as_written(sentences, bos, eos), len(search.counts) - 1
    scores, lengths = np.empty(len(tokens)), np.empty(len(tokens), np.int8)

    def score_part(start: int) -> None:
        lead, part = min(start, context), slice(start, start + _TOKENS_AT_ONCE)
        part_scores, part_lengths = search.token_scores(tokens[start - lead : part.stop])
        scores[part], lengths[part] = part_scores[lead:], part_lengths[lead:]

    starts = range(0, len(tokens), _TOKENS_AT_ONCE)
    list(map_in_threads(score_part, starts, min(threads or cores(), len(starts))))

    scored = tokens != BOUNDARY
    boundaries = np.flatnonzero(~scored)
    sizes = np.diff(boundaries, prepend=-1) - 1
    if bos:
        scored[boundaries - sizes] = False
    return Terms(scores[scored], lengths[scored], tokens[scored] == search.vocabulary.unknown), sizes - bos
