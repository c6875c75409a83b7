"""A shortcut for text without spaces, in which a whole row is one token, and so none recurs.

Spaces are put where the `unicode` normaliser would end a word anyway. Then it sees each character once,
and not once for each time that it is written.
"""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from polywer_metric.text.tokens import code_points, lengths_of

_BEGIN_A_WORD = ("一鿿", "ぁゖ", "ァヺ", "กฮ")  # the first and last of each range
_CONTINUE = ("ーー", "ะฺ", "เ๎")
_RUN = re.compile(f"[{''.join(map('-'.join, _BEGIN_A_WORD))}]{{3}}")
_WORTHWHILE, _SAMPLED_CHARACTERS = 100, 200  # rows; and of each row that is looked at


def spaced_out(texts: list[str]) -> list[str]:
    sample = texts[:: len(texts) // _WORTHWHILE] if len(texts) >= _WORTHWHILE else []
    if sum(bool(_RUN.search(text, 0, _SAMPLED_CHARACTERS)) for text in sample) * 10 <= len(sample):
        return texts
    codes = code_points("".join(texts))
    begins = _among(codes, _BEGIN_A_WORD)
    inside = begins | _among(codes, _CONTINUE)
    # Two letters stay with what stands before them, which decides whether the hyphen of `3个月-5` is a sign.
    cuts = 2 + np.flatnonzero(inside[:-2] & inside[1:-1] & begins[2:])
    block = str(np.insert(codes, cuts, ord(" ")).data, "utf-32-le", "surrogatepass")
    ends = np.cumsum(lengths_of(texts))
    return [block[start:end] for start, end in pairwise([0, *(ends + np.searchsorted(cuts, ends)).tolist()])]


def _among(codes: np.ndarray, ranges: tuple[str, ...]) -> np.ndarray:
    return np.logical_or.reduce([(ord(ends[0]) <= codes) & (codes <= ord(ends[1])) for ends in ranges])
