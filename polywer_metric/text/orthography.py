"""The `unicode` normaliser as `robust` has it: with the folds of every script, and those of some languages.

`published` keeps the plain one in `normalizers`, as its rate never moves.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import regex

from polywer_metric.text import folds, normalizers, numbers
from polywer_metric.text.languages import Language, rewrite, tables_of
from polywer_metric.text.normalizers import CLUSTER, SPACED_LETTER, Normalizer

# A clitic that was split off keeps its apostrophe, so `we 'll` can join to `we'll` and never to `well`.
SPLIT_CLITIC = regex.compile(r"(?<!\S)(?:'(?:s|t|d|m|ll|re|ve)(?![\w'])|(?:[cdjlmnst]|qu)'(?!\S))")
_NAME_WITH_SIGN = r"(?:(?<=[a-z])(?:\+\+|\+(?![0-9])|#)(?![a-z+#]))?"  # C++, C#
_LETTERS = rf"{SPACED_LETTER}[{SPACED_LETTER}\p{{M}}]*"
_WITHIN_WORD = rf"(?:\]?'|{numbers.SEPARATOR}|'?[\[\]]+)"
_WORD = rf"\[?{numbers.PREFIX}{_LETTERS}(?:{_WITHIN_WORD}{_LETTERS})*{numbers.SUFFIX}{_NAME_WITH_SIGN}\]?"
_TOKEN = regex.compile(rf"{CLUSTER}|{SPLIT_CLITIC.pattern}|{_WORD}|[\[\]\n&]|{numbers.LONE_SYMBOL}", regex.V1)


def normalizer_for(codes: tuple[str, ...]) -> Normalizer:
    languages = tables_of(codes)
    fold = partial(normalizers.fold_arabic, but=_distinct_letters(languages))
    own_spell = partial(spell, languages=languages, decimal_comma=numbers.has_decimal_comma(codes))
    return Normalizer(own_spell, fold, splits_characters=True)


def spell(block: str, languages: Sequence[Language] = (), decimal_comma: bool = False) -> str:
    block = normalizers.without_invisibles(folds.before_normal_form(block))
    block = normalizers.in_normal_form(numbers.fold(block, decimal_comma=decimal_comma))
    for language in languages:
        block = rewrite(block, language.casing)
    block = folds.after_normal_form(normalizers.in_lower_case(block), _distinct_letters(languages))
    for language in languages:
        block = rewrite(block, language.folds)
    return " ".join(_TOKEN.findall(normalizers.with_ascii_digits(block)))


def _distinct_letters(languages: Sequence[Language]) -> str:
    return "".join(language.distinct_letters for language in languages)
