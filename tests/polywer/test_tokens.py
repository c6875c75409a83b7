"""The tokenising kernel against `str.split`."""

from itertools import pairwise
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from polywer_metric.text import tokens

texts = st.lists(st.text("abم\0\ud800😀、\u3002 \n\t\x1f\xa0\u2028\u3000", max_size=30), max_size=12)


@settings(max_examples=300)
@given(texts, st.sampled_from([1, 7, 1 << 16]))
def test_the_kernel_splits_and_numbers_as_python_does(texts, chunk):
    with mock.patch.object(tokens, "_CHUNK", chunk):
        found = tokens.split_texts(texts)
    distinct = found.block.split("\n")[:-1]
    assert distinct == list(dict.fromkeys(token for text in texts for token in text.split()))
    split = [[distinct[token] for token in found.ids[start:end]] for start, end in pairwise(found.starts)]
    assert split == [text.split() for text in texts]
