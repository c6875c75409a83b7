"""Numbers match by value, however they are written or said."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

import polywer_metric
from polywer_metric.matchers.numerals.languages import WITH_A_TABLE

PAIRS = tomllib.loads((Path(__file__).parent / "pairs.toml").read_text(encoding="utf-8"))


def rows(references, predictions, **options):
    return polywer_metric.score(list(predictions), list(references), config="robust", **options).rows


@pytest.mark.parametrize("language", PAIRS)
def test_equal_numbers_are_free_and_near_misses_are_charged(language):
    lines = PAIRS[language].strip().split("\n")
    first, signs, second = zip(*(re.split(" ([=!]) ", line) for line in lines), strict=True)
    scored = rows(first + second, second + first, language=None if language == "none" else language)
    judged = zip(lines * 2, signs * 2, scored, strict=True)
    assert [
        line for line, sign, row in judged if not (row.errors >= 1 if sign == "!" else row.errors == 0)
    ] == []


numbers = st.one_of(
    st.integers(0, 120),
    st.integers(0, 10**12 - 1),
    st.builds(lambda digits, zeros: digits * 10**zeros, st.integers(1, 9999), st.integers(0, 8)),
)


def neighbours(number):
    """The values most easily taken for a number."""
    digits = str(number)
    changed = {number + 1, number + 10, number * 10, number // 10, -number, int(digits[::-1])}
    changed |= {int(digits.replace("0", "") or 0), int(digits[1:] or 0), int(f"{digits[0]}0{digits[1:]}")}
    return sorted(changed - {number})


@pytest.mark.parametrize("language", WITH_A_TABLE)
def test_a_cardinal_of_cldr_matches_its_value_and_no_other(language):
    engine = RbnfEngine.for_language(language)

    @settings(max_examples=8, deadline=None)
    @given(st.lists(numbers, min_size=12, max_size=12))
    def check(some):
        cases = [
            (said, value, value == number)
            for number in some
            for rules, said in engine.format_number(number).text_by_ruleset.items()
            if "days" not in rules  # of the Chinese calendar
            for value in (number, *neighbours(number))
        ]
        scored = rows(
            [said for said, _, _ in cases], [str(value) for _, value, _ in cases], language=language
        )
        assert [case for case, row in zip(cases, scored, strict=True) if (row.errors == 0) != case[2]] == []

    check()
