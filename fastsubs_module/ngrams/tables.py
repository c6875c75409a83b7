"""A back-off model as plain arrays: what every reader produces and the index is built from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BEGIN = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
CAPITAL_UNKNOWN = "<UNK>"  # the same word, as in KenLM

IMPOSSIBLE = -99.0  # ARPA's log10 of zero. Anything lower is read as this, so that sums stay finite.
UNLISTED = -100.0  # the log10 probability of a marker that the model lacks, as in KenLM
MAX_ORDER = 10
MAX_WORDS = 50_000_000
MAX_NGRAMS = 300_000_000  # of one order: the index addresses an order's lists with 32 bits

REPEATED_END = (
    "the unigram `</s>` is repeated; the one of log probability 0 is a copy of `<s>`, and gives way"
)


class Ngrams(NamedTuple):
    """The listed n-grams of one order, one a row, in any order."""

    ids: NDArray[np.int32]  # [count, order], first word first
    logp: NDArray[np.float32]  # log10; -99 or less means impossible
    backoff: NDArray[np.float32]  # log10; 0 where there is none

    def rows(self, which: slice | NDArray[np.int64]) -> "Ngrams":
        return Ngrams(self.ids[which], self.logp[which], self.backoff[which])


def is_copy_of_begin(word: str, logp: float) -> bool:
    """A common patch for pyctcdecode adds a second `</s>` by copying the line of `<s>`."""
    return word == END and logp == 0


@dataclass(frozen=True)
class NgramTables:
    """`orders[k]` holds the (k+1)-grams. Unigram row `i` is `words[i]`.

    The unknown word, if the model has one, is spelled `<unk>`. Prefixes and suffixes may be missing.
    """

    words: list[str]
    orders: list[Ngrams]
    notes: tuple[str, ...] = ()  # what was odd about the file, for a warning that begins with its name
