"""A word or a short span that the recogniser wrote in the other language, with no annotation to say so.

Embedding is slow, so this looks only where an earlier alignment had nothing but errors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from polywer_metric.matchers.costs import WHOLE, lowest_cosine
from polywer_metric.matchers.embeddings import embeddings_for
from polywer_metric.matchers.numerals.phrase import Phrase
from polywer_metric.matchers.numerals.reader import reader_for
from polywer_metric.matchers.protocol import Kind, Matches, Stretch, Windows
from polywer_metric.matchers.word_languages import WordLanguages
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.text.vocabulary import DIGIT, HAN, JAPANESE, SCRIPTS, UNSPACED
from polywer_metric.text.words import Tokenizer

# Set from the random pairs and antonyms that the model accepts: docs/translations.md has the figures.
THRESHOLDS = {"sentence-transformers/LaBSE": 0.8}
OTHER_MODELS_THRESHOLD = 0.95

MOST_WORDS, MOST_HAN, MOST_LETTERS = 3, 6, 12  # of a phrase; the last two where a script has no spaces
FARTHEST = 30  # words from where a phrase would stand, were both sides of its stretch spoken at one pace
_MOST_ALIKE = 0.6  # in one script, a word spelt more like its partner is a misspelling or a cognate
_NO_REAL_LEAD = 2  # hundredths, as `thank` may have over `thank you`

Span = tuple[int, int]


class _Phrase(NamedTuple):
    text: str
    scripts: int
    language: str | None  # where the script does not tell


class FoundTranslation:
    kind = Kind(
        "found_translation",
        "found translation",
        "The same meaning in the other language, found without annotation. The closer, the less it costs.",
    )

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._options, self._numerals = options, reader_for(options, tokenizer)
        self._languages = WordLanguages(options.language if options.find_translations else ())
        threshold = options.translation_threshold
        threshold = THRESHOLDS.get(options.model, OTHER_MODELS_THRESHOLD) if threshold is None else threshold
        self._lowest = lowest_cosine(threshold)
        found = f"{threshold}{self._languages.signature}"
        self.signature = {"found": found if options.find_translations else None}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        if not windows.errors:
            return
        corpus, lines, tokens = windows.corpus, [], []
        describe = cache(lambda words: self._describe(corpus, words))
        candidates = []
        for stretch in windows.charged():
            sides = corpus.lattice.words[stretch.arcs].tolist(), stretch.heard.tolist()
            said, heard = (
                {span: of for span, words in _spans(corpus, side) if (of := describe(words))}
                for side in sides
            )
            if spans := list(_pairs(said, heard, *map(len, sides))):
                candidates.append(
                    (stretch, {pair: (said[pair[0]].text, heard[pair[1]].text) for pair in spans})
                )
        texts = sorted({text for _, pairs in candidates for pair in pairs.values() for text in pair})
        if not texts:
            return
        vectors = dict(zip(texts, embeddings_for(self._options).of(texts).astype(np.float64), strict=True))
        for stretch, pairs in candidates:
            cosines = {
                pair: round(WHOLE * vectors[ours] @ vectors[theirs]) for pair, (ours, theirs) in pairs.items()
            }
            for pair, cosine in cosines.items():
                if cosine >= self._lowest and not _has_idle_word(pair, cosines):
                    (start, end), _ = pair
                    lines.append((*_nodes(corpus, stretch, *pair), (WHOLE - cosine) * (end - start)))
                    tokens.append(corpus.lattice.tokens[stretch.arcs[start:end]])
        if lines:
            yield Matches(
                self.kind, np.array(lines), np.concatenate(tokens), np.cumsum([0, *map(len, tokens)])
            )

    def _describe(self, corpus: Corpus, ids: tuple[int, ...]) -> _Phrase | None:
        """None for one that is no candidate: a number, or words in more than one script or language."""
        words, traits = (
            [corpus.vocabulary.words[word] for word in ids],
            corpus.vocabulary.spellings.traits[list(ids)],
        )
        scripts = {bits | JAPANESE if bits & JAPANESE else bits for bits in (traits & SCRIPTS).tolist()}
        if len(scripts) > 1 or 0 in scripts or (traits & DIGIT).any():
            return None
        numbers = (self._numerals.may_be_a_number(word) and self._numerals.values([word]) for word in words)
        if all(numbers) if traits[0] & UNSPACED else any(numbers):  # 一起 is no number
            return None
        languages = set(map(self._languages.of, words)) - {None} if self._languages.codes else set()
        return _Phrase(Phrase(words).text, scripts.pop(), languages.pop() if len(languages) == 1 else None)


def _spans(corpus: Corpus, words: Sequence[int]) -> Iterator[tuple[Span, tuple[int, ...]]]:
    traits = corpus.vocabulary.spellings.traits
    for start, word in enumerate(words):
        most = MOST_WORDS if not traits[word] & UNSPACED else MOST_HAN if traits[word] & HAN else MOST_LETTERS
        for end in range(start + 1, min(start + most, len(words)) + 1):
            yield (start, end), tuple(words[start:end])


def _pairs(
    said: dict[Span, _Phrase], heard: dict[Span, _Phrase], ours: int, theirs: int
) -> Iterator[tuple[Span, Span]]:
    spans, starts = list(heard), np.array([start for start, _ in heard])
    for span, phrase in said.items():
        middle = span[0] * theirs // ours
        for other in spans[slice(*np.searchsorted(starts, [middle - FARTHEST, middle + FARTHEST]))]:
            if _across_languages(phrase, heard[other]):
                yield span, other


def _across_languages(ours: _Phrase, theirs: _Phrase) -> bool:
    if not ours.scripts & theirs.scripts:
        return True
    differ = ours.language and theirs.language and ours.language != theirs.language
    return bool(differ) and Levenshtein.normalized_similarity(ours.text, theirs.text) <= _MOST_ALIKE


def _has_idle_word(pair: tuple[Span, Span], cosines: dict[tuple[Span, Span], int]) -> bool:
    """Whether parts of the two are clearly closer than the whole, whose other words are then errors."""
    parts = (
        [(first, last) for first in range(start, end) for last in range(first + 1, end + 1)]
        for start, end in pair
    )
    return any(
        cosines.get((ours, theirs), 0) > cosines[pair] + _NO_REAL_LEAD for ours, theirs in product(*parts)
    )


def _nodes(corpus: Corpus, stretch: Stretch, ours: Span, theirs: Span) -> tuple[int, ...]:
    arcs = stretch.arcs[slice(*ours)]
    lattice = corpus.lattice
    return (
        lattice.sources.item(arcs[0]),
        lattice.targets.item(arcs[-1]),
        *(stretch.node + at for at in theirs),
    )
