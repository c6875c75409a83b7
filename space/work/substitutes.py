"""A sentence as a person types it, put to an n-gram model."""

import math
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import regex

from fastsubs_module import Substitute
from space import settings
from space.work.messages import checked_text
from space.work.shelf import Model

BLANK = "___"
_BLANKS = re.compile(r"_{3,}|(?<!\w)_{1,2}(?!\w)")
_WORD_OR_MARK = regex.compile(r"(?P<word>[\p{L}\p{M}\p{N}]+(?:['-][\p{L}\p{M}\p{N}]+)*)|\S")


class Word(NamedTuple):
    text: str
    bits: float | None  # how surprising it is; None for the blank, and for a word that the model lacks


class Answer(NamedTuple):
    words: list[Word]
    chosen: int
    substitutes: list[Substitute]
    rank: int  # of the word that stands there, from 1; 0 if it has none
    probability: float


def answer(model: Model, sentence: str, n: int, chosen: int | None = None) -> Answer:
    """Substitutes for the chosen word, or else the blank, or else the most surprising word."""
    words = words_of(sentence, model.words)
    filled = list(words)
    if BLANK in words:  # its neighbours are judged beside its likeliest word
        filled[words.index(BLANK)] = for_blank(model, sentence, 1)[0].word
    batch = model.lm.batch([filled], n=_checked_count(n), threads=1)
    shaded = [
        Word(word, None if unknown or word == BLANK else abs(math.log2(max(probability, 1e-300))))
        for word, unknown, probability in zip(words, batch.unknown, batch.actual_probabilities, strict=True)
    ]
    if not isinstance(chosen, int) or not 0 <= chosen < len(words):
        most_surprising = max(range(len(words)), key=lambda index: shaded[index].bits or 0)
        chosen = words.index(BLANK) if BLANK in words else most_surprising
    rank = 0 if words[chosen] == BLANK else int(batch.actual_ranks[chosen])
    return Answer(shaded, chosen, batch[chosen], rank, float(batch.actual_probabilities[chosen]))


def for_blank(model: Model, sentence: str, n: int) -> list[Substitute]:
    words = words_of(sentence, model.words)
    if BLANK not in words:
        raise ValueError(f"Mark the word to replace with {BLANK}.")
    return model.lm.substitutes(words, words.index(BLANK), _checked_count(n))


def words_of(sentence: str, known: Container[str]) -> list[str]:
    """A model knows its words in one letter case, and often no punctuation. These are in its terms."""
    tokens = _BLANKS.sub(f" {BLANK} ", checked_text("sentence", sentence)).split()
    words = [word for token in tokens for word in _as_known(token, known)]
    if not words:
        raise ValueError("Type a sentence.")
    if len(words) > settings.MAX_SENTENCE_WORDS:
        raise ValueError(
            f"The sentence is over the limit of {settings.MAX_SENTENCE_WORDS} words. Shorten it."
        )
    if words.count(BLANK) > 1:
        raise ValueError(f"Mark only one word with {BLANK}.")
    return words


def _as_known(token: str, known: Container[str]) -> Iterator[str]:
    def spelling(text: str) -> str | None:
        return next((form for form in (text, text.lower(), text.upper()) if form in known), None)

    if whole := BLANK if token == BLANK else spelling(token):
        yield whole
        return
    for piece in _WORD_OR_MARK.finditer(token.replace("’", "'")):
        if word := spelling(piece[0]) or piece["word"]:
            yield word


def _checked_count(n: object) -> int:
    if type(n) is not int or not 1 <= n <= settings.MAX_SUBSTITUTES:
        raise ValueError(f"Ask for a whole number of substitutes, from 1 to {settings.MAX_SUBSTITUTES}.")
    return n
