"""Alignments show the words as they were written."""

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polywer_metric import draw_alignment, score

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("text", "options", "written"),
    [
        ("Hello, World!", {}, "Hello,|World!"),
        ("أَحْمَدُ في المدرسة.", {}, "أَحْمَدُ|في|المدرسة."),
        ("a well-known – “Straße”", {}, "a|well-|known|“Straße”"),
        ("a well-known – thing", {"config": "published"}, "a|well-known|thing"),
        ("[NOISE] Noise 1,000 ５", {}, "Noise|1,000|５"),
        ("我想去Shopping吗？", {}, "我|想|去|Shopping|吗？"),
        ("في ال[Marketing] [[EN]]OK[[/EN]] <tag Cool>", {}, "في|الMarketing|OK|Cool"),
        ("Um Umbrella", {"normalizer": lambda text: text.lower().removeprefix("um ")}, "Umbrella"),
        ("A {B/C} (Uh)", {"alternatives": True}, "A"),
    ],
)
def test_a_step_has_its_words_as_written(text, options, written):
    options = {"config": "robust", **options}
    steps = score([""], [text], **options).rows[0].alignment
    assert "|".join(step.written_reference for step in steps) == written.replace("A", "A|B")
    if "alternatives" not in options:
        steps = score([text], [text], **options).rows[0].alignment
        assert "|".join(step.written_prediction for step in steps) == written


def test_a_step_of_several_words_keeps_their_spacing():
    row = score(["コンピューター E-Mail"], ["Computer email"], config="robust").rows[0]
    assert [step.written_prediction for step in row.alignment] == ["コンピューター", "E-Mail"]
    assert "<bdi>E-Mail</bdi>" in draw_alignment(row)


@given(st.text(st.sampled_from("abÉß ,-.'أةي\u064e好１"), max_size=40))
def test_the_written_words_follow_one_another_in_the_text(text):
    at, text = 0, f"x {text}"
    for step in score([""], [text], config="robust").rows[0].alignment:
        assert step.written_reference
        at = text.index(step.written_reference, at) + len(step.written_reference)


@pytest.mark.parametrize("normalizer", ["none", str.lower, jiwer.RemovePunctuation()])
def test_any_normalizer_of_robust_leaves_han_split(normalizer):
    report = score(["我想要shopping"], ["我想去shopping"], config="robust", normalizer=normalizer)
    assert (report.errors, report.words, report.cer) == (1, 4, 1 / 11)
