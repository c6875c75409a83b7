"""Segments made ready to align: split, checked, paired with their annotations, and laid out as lattices."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from polywer_metric.messages import Fault, Message
from polywer_metric.reference.annotations import Annotations, Renderings
from polywer_metric.reference.lattice import Lattice, Paths, Texts, chains, lattice_of
from polywer_metric.reference.windows import windows_of
from polywer_metric.text.vocabulary import Vocabulary
from polywer_metric.text.words import Words

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class Corpus:
    vocabulary: Vocabulary
    hypotheses: Words
    references: Words  # every row's first reference, then every row's second, and so on
    given: np.ndarray  # by reference and row: whether it is there, and its row is valid
    marked: bool  # whether the references hold the marks of inline alternatives
    annotations: Annotations
    switched: np.ndarray  # for each word of `references`, as `switching` says
    faults: list[Fault]
    notes: list[Message]
    lattices: dict[Any, Lattice] = field(default_factory=dict)  # shared with other systems' corpora
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)
    _lock: threading.RLock = field(default_factory=threading.RLock, init=False)

    @property
    def rows(self) -> np.ndarray:
        """The valid ones."""
        return np.flatnonzero(self.given[0])

    def cached(self, derive: Callable[[Corpus], Derived]) -> Derived:
        """`derive(self)`, worked out once, however many threads ask."""
        with self._lock:
            if derive not in self._derived:
                self._derived[derive] = derive(self)
            return self._derived[derive]

    @cached_property
    def hypothesis(self) -> Lattice:
        return chains(self.hypotheses, 0, self.given.shape[1])

    @cached_property
    def lattice(self) -> Lattice:
        """All that each row's references allow."""
        return self._lattice_of(range(len(self.given)))

    @cached_property
    def windows(self) -> np.ndarray:
        spans = [
            self.nodes_of(each) for each in (self.annotations.transliterated, self.annotations.translated)
        ]
        return windows_of(self.lattice, self.hypothesis, np.concatenate(spans))

    @cached_property
    def arc_of_token(self) -> np.ndarray:
        tokens, arcs = self.lattice.tokens, np.zeros(len(self.references.ids), np.int32)
        arcs[tokens[tokens >= 0]] = np.flatnonzero(tokens >= 0)
        return arcs

    @property
    def first_lattice(self) -> Lattice:
        """All that each row's first reference allows."""
        return self._lattice_of(range(1))

    def single(self, version: int) -> tuple[Lattice, np.ndarray]:
        """The lattice and the windows of one of each row's references, without the others."""
        if len(self.given) == 1:
            return self.lattice, self.windows
        if version not in self._derived:
            lattice = self._lattice_of(range(version, version + 1))
            self._derived[version] = lattice, windows_of(lattice, self.hypothesis)
        return self._derived[version]

    def _lattice_of(self, versions: range) -> Lattice:
        key = versions, self.given.tobytes()
        if key not in self.lattices:
            self.lattices[key] = lattice_of(self.references, self.given, versions, marked=self.marked)
        return self.lattices[key]

    def texts_along(self, paths: Paths) -> tuple[Texts, Texts]:
        """The words of these paths, and those of the hypotheses."""
        whole = paths.tokens is self.lattice.tokens
        words = self.lattice.words if whole else self.references.ids[paths.tokens]
        return Texts(words, paths.starts), Texts(*self.hypotheses[:2])

    def tokens_of(self, renderings: Renderings) -> np.ndarray:
        """For each annotated stretch, its first token and the one past its last."""
        firsts = self.references.starts[: self.given.shape[1]]
        return np.repeat(firsts, np.diff(renderings.starts))[:, None] + renderings.pairs[:, :2]

    def nodes_of(self, renderings: Renderings) -> np.ndarray:
        """For each annotated stretch, its first and last node in `lattice`."""
        if not (len(renderings.pairs) and len(self.lattice.sources)):
            return np.zeros((len(renderings.pairs), 2), np.int32)
        lattice, (firsts, ends) = self.lattice, self.tokens_of(renderings).T
        arcs = self.arc_of_token
        nodes = np.stack([lattice.sources[arcs[firsts]], lattice.targets[arcs[ends - 1]]], axis=1)
        return nodes * np.repeat(self.given[0], np.diff(renderings.starts))[:, None]
