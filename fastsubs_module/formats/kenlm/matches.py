"""The answer to a batch of look-ups, the same from a trie and from probing tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Matches(NamedTuple):
    """The n-grams that were found. A node stands for an n-gram in later look-ups; a word's is its id."""

    asked: NDArray[np.int64]  # which of the look-ups each answers, ascending
    nodes: NDArray[np.uint64]
    logp: NDArray[np.float32]  # log10
    backoff: NDArray[np.float32]  # log10
