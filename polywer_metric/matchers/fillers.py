"""Fillers such as uh and um, which `optional_fillers` lets either side leave out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np

from polywer_metric.matchers.equivalents import widest_among
from polywer_metric.matchers.keys import distinct_phrases
from polywer_metric.matchers.phrases import END, START, TOKEN, Phrases, unrolled
from polywer_metric.matchers.protocol import ANYWHERE, MAX_MATCHES, Kind, Matches, Windows, ranges
from polywer_metric.options import Options
from polywer_metric.reference.windows import HYP_FIRST, HYP_LAST
from polywer_metric.text.languages import tables_of, with_english
from polywer_metric.text.orthography import Phrase, listed_phrases
from polywer_metric.text.words import Tokenizer


class Fillers:
    kind = Kind("filler", "filler", "A filler that the prediction leaves out. It costs nothing.")

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        self._fillers = _fillers_of(options.language) if options.optional_fillers else set()
        self.signature = {"fillers": "optional" if options.optional_fillers else "counted"}

    def propose(self, windows: Windows) -> Iterator[Matches]:
        vocabulary = windows.corpus.vocabulary
        if self._fillers and (widest := widest_among(self._fillers, vocabulary)).any():
            ours, theirs = windows.phrases(widest)
            yield self._left_out(ours, self._among(ours, vocabulary.words), windows)
            yield self._added(theirs.table[self._among(theirs, vocabulary.words)])

    def _among(self, phrases: Phrases, words: list[str]) -> np.ndarray:
        distinct, which = distinct_phrases(phrases, words)
        return np.flatnonzero(np.array([phrase in self._fillers for phrase in distinct], np.bool_)[which])

    def _left_out(self, ours: Phrases, said: np.ndarray, windows: Windows) -> Matches:
        """Each of the reference's fillers against no words, at each node of its hypothesis."""
        firsts, lasts = windows.table[
            np.searchsorted(ours.starts, said, "right") - 1, HYP_FIRST : HYP_LAST + 1
        ].T
        enough = np.searchsorted(np.cumsum(lasts + 1 - firsts), MAX_MATCHES, "right") + 1
        owners, nodes = ranges(firsts[:enough], lasts[:enough] + 1)
        table = np.column_stack([ours.table[said[owners], START : END + 1], nodes, nodes, 0 * nodes])
        return Matches(self.kind, table, *unrolled(ours.table, said[owners], TOKEN))

    def _added(self, heard: np.ndarray) -> Matches:
        nodes = ranges(heard[:, START], heard[:, END])[1]
        table = np.column_stack([np.full((len(nodes), 2), ANYWHERE), nodes, nodes + 1, 0 * nodes])
        return Matches(self.kind, table, nodes[:0], np.zeros(len(nodes) + 1, np.int64))


@cache
def _fillers_of(codes: tuple[str, ...]) -> set[Phrase]:
    tables = tables_of(with_english(codes))
    fillers = {phrase for table in tables for phrase in listed_phrases(table.fillers, codes)}
    return fillers - {phrase for table in tables for phrase in listed_phrases(table.not_fillers, codes)}
