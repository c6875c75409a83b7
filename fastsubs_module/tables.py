"""A back-off model as plain arrays: what every reader produces and the index is built from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsubs_module.errors import ModelError

__all__ = ["BEGIN", "END", "UNKNOWN", "ModelError", "NgramTables", "Ngrams"]

BEGIN = "<s>"
END = "</s>"
UNKNOWN = "<unk>"


class Ngrams(NamedTuple):
    """The listed n-grams of one order, one a row, in any order."""

    ids: NDArray[np.int32]  # [count, order], first word first
    logp: NDArray[np.float32]  # log10; -99 or less means impossible
    backoff: NDArray[np.float32]  # log10; 0 where there is none


@dataclass(frozen=True)
class NgramTables:
    """`orders[k]` holds the (k+1)-grams. Unigram row `i` is `words[i]`.

    The unknown word, if the model has one, is spelled `<unk>`. Prefixes and suffixes may be missing.
    """

    words: list[str]
    orders: list[Ngrams]
