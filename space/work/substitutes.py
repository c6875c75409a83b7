"""A sentence as a person types it, put to an n-gram model."""

import math
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import regex

from fastsubs_module import Substitute
from space import settings
from space.work import recipes
from space.work.models import Model
from space.work.wording import checked_text

BLANK, NEXT = "___", "next"
_SENTENCE_MARKS = re.compile(r"</?s>", re.IGNORECASE)  # the model adds its own
_BLANKS = re.compile(r"_{3,}|(?<!\w)_{1,2}(?!\w)")
_WORD_OR_MARK = regex.compile(r"(?P<word>[\p{L}\p{M}\p{N}]+(?:['-][\p{L}\p{M}\p{N}]+)*)|\S")


class Word(NamedTuple):
    text: str
    bits: float | None  # how surprising it is; None for the blank, and for a word that the model lacks


class Answer(NamedTuple):
    words: list[Word]
    chosen: int  # a word's place, or the number of words for what comes next
    substitutes: list[Substitute]
    rank: int  # of the word that stands there, from 1; 0 if it has none
    probability: float
    score: float | None  # the sentence's, as a log10 probability; None if it has a blank
    perplexity: float | None
    recipe: recipes.Recipe


def answer(model: Model, sentence: str, n: int, clicked: str = "") -> Answer:
    """Exactly the words in the answer are scored. To the model, the blank is a word that it lacks."""
    words, lm = words_of(sentence, model.words), model.lm
    batch = lm.batch([words], n=_checked_count(n), threads=1)
    shaded = [
        Word(word, None if unknown or word == BLANK else abs(math.log2(max(probability, 1e-300))))
        for word, unknown, probability in zip(words, batch.unknown, batch.actual_probabilities, strict=True)
    ]
    chosen = _place_of(checked_text("word", clicked), shaded)
    if chosen == len(words):
        found, rank, probability = lm.next_words(words, n), 0, 0.0
        calls = [f"lm.next_words(sentence, n={n})"]
    else:
        found, probability = batch[chosen], float(batch.actual_probabilities[chosen])
        rank = 0 if words[chosen] == BLANK else int(batch.actual_ranks[chosen])
        calls = [f"lm.substitutes(sentence, {chosen}, n={n})"]
    score = perplexity = None
    if BLANK not in words:
        score, perplexity = lm.score(words), lm.perplexity(words)
        calls.append("lm.score(sentence), lm.perplexity(sentence)")
    recipe = recipes.substitutes_script(model.source, words, calls)
    return Answer(shaded, chosen, found, rank, probability, score, perplexity, recipe)


def _place_of(clicked: str, words: list[Word]) -> int:
    """The clicked word while the sentence has it, or else the blank, or else the most surprising word.

    `clicked` is NEXT, or a word's place and then its text. An edit may have moved the word since.
    """
    if clicked == NEXT:
        return len(words)
    place, _, text = clicked.partition(" ")
    for wanted in (text.casefold(), BLANK):
        if places := [index for index, word in enumerate(words) if word.text.casefold() == wanted]:
            return min(places, key=lambda index: abs(index - (int(place) if place.isdecimal() else 0)))
    return max(range(len(words)), key=lambda index: words[index].bits or 0)


def for_blank(model: Model, sentence: str, n: int) -> list[Substitute]:
    words = words_of(sentence, model.words)
    if BLANK not in words:
        raise ValueError(f"Mark the word to replace with {BLANK}.")
    return model.lm.substitutes(words, words.index(BLANK), _checked_count(n))


def words_of(sentence: str, known: Container[str]) -> list[str]:
    """A model knows its words in one letter case, and often no punctuation. These are in its terms."""
    text = _SENTENCE_MARKS.sub(" ", checked_text("sentence", sentence))
    tokens = _BLANKS.sub(f" {BLANK} ", text).split()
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
