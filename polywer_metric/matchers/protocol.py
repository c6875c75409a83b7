"""What a matcher is given, and what it gives back. It knows nothing of the aligner or of other matchers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from polywer_metric.kernels import allocating, kernel
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.matchers.phrases import END, START, TOKEN, Phrases, phrases_in, unrolled
from polywer_metric.options import Options
from polywer_metric.reference.annotations import Renderings
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Lattice
from polywer_metric.reference.windows import HYP_FIRST, REF_FIRST, REF_LAST, ROW
from polywer_metric.text.words import Tokenizer

# A kernel stops looking once it has found more than this, and the rows are refused.
MAX_MATCHES = 10_000_000
# For both reference nodes of a free match of one hypothesis word with none of the reference's.
ANYWHERE = -1


class Kind(NamedTuple):
    """A kind of step in an alignment. Its name is also its figure's, unless `plural` is given."""

    name: str
    label: str
    meaning: str  # for a reader who has not seen the manual
    family: str = "forgiven"  # or right, or wrong
    plural: str = ""

    @property
    def figure(self) -> str:
        return self.plural or self.name


class Matcher(Protocol):
    kind: Kind

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None: ...

    @property
    def signature(self) -> Mapping[str, object]:
        """Whatever of its own can move a score. None is written "off"."""

    def propose(self, windows: Windows) -> Iterable[Matches]:
        """Every match in these windows. Threads call this side by side."""


class Stretch(NamedTuple):
    """Some arcs of a reference, one after another, and the hypothesis's words from one of its nodes on."""

    arcs: np.ndarray
    heard: np.ndarray
    node: int


@dataclass(frozen=True)
class Windows:
    """Some windows of a corpus, as `reference.windows` lists them."""

    corpus: Corpus
    table: np.ndarray
    meanings: Meanings
    errors: Mapping[int, list[Stretch]]  # by row, once there is a first alignment

    def __len__(self) -> int:
        return len(self.table)

    def where(self, wanted: np.ndarray) -> Windows:
        return replace(self, table=self.table[wanted])

    def charged(self) -> Iterator[Stretch]:
        """The stretches of these windows in which a first alignment had nothing but errors."""
        for row in np.unique(self.table[:, ROW]).tolist() if self.errors else ():
            yield from self.errors.get(row, ())

    def bits(self, of_word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each window, the union of some bits over its reference's words, and over its hypothesis's."""
        return (
            _united(self.corpus.lattice, self.table, REF_FIRST, of_word),
            _united(self.corpus.hypothesis, self.table, HYP_FIRST, of_word),
        )

    def phrases(
        self, widest: np.ndarray, groups: np.ndarray | None = None, reference: Lattice | None = None
    ) -> tuple[Phrases, Phrases]:
        """Those of the references and those of the hypotheses, as `phrases_in` finds them."""
        return (
            phrases_in(reference or self.corpus.lattice, self.table[:, REF_FIRST:HYP_FIRST], widest, groups),
            phrases_in(self.corpus.hypothesis, self.table[:, HYP_FIRST:], widest, groups),
        )

    def annotated(self, renderings: Renderings, nodes: np.ndarray) -> np.ndarray:
        """A line for each stretch in these windows: its number, and its window's two hypothesis nodes."""
        firsts, ends = renderings.starts[self.table[:, ROW]], renderings.starts[self.table[:, ROW] + 1]
        windows, stretches = ranges(firsts, ends)
        inside = (self.table[windows, REF_FIRST] <= nodes[stretches, 0]) & (
            nodes[stretches, 1] <= self.table[windows, REF_LAST]
        )
        return np.column_stack([stretches, self.table[windows, HYP_FIRST:]])[inside]


class Matches(NamedTuple):
    """Arcs that take a stretch of the hypothesis for a path through the reference."""

    kind: Kind
    # A line for each: its first and last reference node, its first and last hypothesis node, and its cost.
    table: np.ndarray
    tokens: np.ndarray  # match `m` takes the reference's `tokens[starts[m]:starts[m + 1]]`
    starts: np.ndarray

    def where(self, wanted: np.ndarray) -> Matches:
        firsts, ends = self.starts[:-1][wanted], self.starts[1:][wanted]
        starts = np.concatenate([[0], np.cumsum(ends - firsts)])
        return Matches(self.kind, self.table[wanted], self.tokens[ranges(firsts, ends)[1]], starts)

    @classmethod
    def of_phrases(cls, kind: Kind, ours: Phrases, theirs: Phrases, pairs: np.ndarray) -> Matches:
        """From lines of a reference phrase, a hypothesis phrase and a cost."""
        nodes = ours.table[pairs[:, 0], START : END + 1], theirs.table[pairs[:, 1], START : END + 1]
        tokens = unrolled(ours.table, pairs[:, 0].astype(np.int64), TOKEN)
        return cls(kind, np.column_stack([*nodes, pairs[:, 2]]), *tokens)

    @classmethod
    def of_stretches(cls, kind: Kind, nodes: np.ndarray, tokens: np.ndarray, found: np.ndarray) -> Matches:
        """From lines of an annotated stretch, two hypothesis nodes and a cost."""
        firsts, ends = tokens[found[:, 0]].T
        starts = np.concatenate([[0], np.cumsum(ends - firsts)])
        return cls(
            kind, np.column_stack([nodes[found[:, 0]], found[:, 1:4]]), ranges(firsts, ends)[1], starts
        )


def ranges(firsts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of some ranges, one after another, each beside the index of its range."""
    lengths = ends - firsts
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(lengths))[owners]


@allocating
def as_table(found: list[int], columns: int) -> np.ndarray:
    """What a kernel has gathered in a flat list, as lines."""
    table = np.empty((len(found) // columns, columns), np.int32)
    for index in range(len(found)):
        table[index // columns, index % columns] = found[index]
    return table


@kernel
def _united(lattice: Lattice, windows: np.ndarray, side: int, of_word: np.ndarray) -> np.ndarray:
    bits = np.zeros(len(windows), np.int64)
    for index in range(len(windows)):
        first, last = windows[index, side], windows[index, side + 1]
        for word in lattice.words[lattice.entering[first + 1] : lattice.entering[last + 1]]:
            bits[index] |= of_word[word] if word >= 0 else 0
    return bits
