"""The one scoring core: segments in, scored rows out. Every entry point goes through it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from math import inf

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Alignment
from polywer_metric.alignment.likeness import pair_alike
from polywer_metric.alignment.refinement import refined
from polywer_metric.configs.published import published
from polywer_metric.configs.robust import robust
from polywer_metric.matchers.chance import chance_warning
from polywer_metric.matchers.embeddings import embeddings_for
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.messages import Fault, Message, refusal
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Paths
from polywer_metric.reference.reading import refusing
from polywer_metric.results.counts import COLUMN, MATCHES, count_edits
from polywer_metric.results.distances import count_charged_characters, count_plainly
from polywer_metric.results.found import Alignments
from polywer_metric.results.key_terms import count_terms, normalized_terms
from polywer_metric.results.rows import ScoredRows
from polywer_metric.results.term_matches import TermMatcher
from polywer_metric.segments import Segments
from polywer_metric.speakers.scoring import SpeakerScorer

_CONFIGS = {"published": published, "robust": robust}
# What kernels take as plain Python.
_SECONDS_A_CHARACTER, _QUADRATIC_FROM, _ROWS_OF_A_LARGE_JOB = 30e-6, 200, 1_000
_ONE_REFERENCE = (
    "The published config takes one reference a row, as the paper defines no more. To score more, "
    "choose <config=robust>."
)


class Engine:
    """Holds what outlasts a call: the config and the embeddings. Threads may share one."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.config = _CONFIGS[options.config](options)
        self.signature = self.config.signature
        self.tokenizer = self.config.reader.tokenizer
        self._terms = normalized_terms(options.key_terms, self.tokenizer)
        self._term_names = np.array([" ".join(term) for term in self._terms], str)
        self._term_matcher = TermMatcher(self.config.matchers, self._read)
        self.embeddings = embeddings_for(options)

    def score(self, segments: Segments, *, allow_erasure: bool = False) -> ScoredRows:
        with self._sized_for(segments):
            if not self.options.speakers:
                return self._score(segments, self._read(segments, allow_erasure))
            # A pair of speakers that has a fault may not be in the best pairing.
            scorer = SpeakerScorer(self._read, lambda rows: self._score(rows, self._read(rows), refuse=False))
            part = scorer.score(segments)
        self.accept(part.faults)
        return part

    def score_each(self, systems: Sequence[Segments]) -> Iterator[ScoredRows]:
        """Several systems' predictions for the same references, which are prepared once."""
        if self.options.speakers:  # each system's pairing makes other rows of them
            yield from map(self.score, systems)
            return
        corpora = self._read_each(systems)
        for segments in systems:
            with self._sized_for(segments):
                part = self._score(segments, next(corpora))
            yield part

    def _score(self, segments: Segments, corpus: Corpus, *, refuse: bool = True) -> ScoredRows:
        faults = list(map(segments.locate, corpus.faults))
        self.accept(faults if refuse else ())
        counts, plain_paths = count_plainly(corpus, partial(self._plain, corpus))
        word_errors = counts[:, COLUMN["word_errors"]].astype(np.int64)

        best, meanings = refined(
            corpus,
            np.flatnonzero((word_errors > 0) | (corpus.lattice.forked & corpus.given[0])),
            lambda rows, meanings: self.config.aligner.best(corpus, rows, word_errors, meanings),
            Meanings.unknown(corpus, self.options.cosine_threshold),
            self.embeddings.of,
        )
        best = self.config.aligner.improved(corpus, best, meanings)
        paths = Paths.through(corpus.lattice, best.taken)
        said, heard = corpus.texts_along(paths)
        pair_alike(best.edits, said, heard, corpus.vocabulary.spellings)
        count_edits(paths, corpus.rows, best.edits, counts)
        count_charged_characters(corpus, said, best.edits, counts)
        terms = count_terms(self._terms, self._term_matcher, corpus, said, best.edits, counts)
        plain_edits = self._plain_edits(corpus, plain_paths, best, counts)

        notes = corpus.notes + chance_warning(
            meanings.vectors, self.options.cosine_threshold, self.options.model
        )
        commit = self.embeddings.commit if len(meanings.vectors) or self.options.find_translations else None
        alignments = Alignments.of(
            corpus, counts, best.edits, paths, plain_edits, plain_paths, terms, self._term_names
        )
        return ScoredRows(segments, alignments, faults, notes, commit, self.tokenizer.blank_tags)

    def faults(self, segments: Segments) -> list[Fault]:
        with self._sized_for(segments):
            return list(map(segments.locate, self._read(segments).faults))

    def accept(self, faults: Sequence[Fault]) -> None:
        """Raise, unless there are no faults or their rows are to be skipped."""
        if faults and self.options.on_invalid == "raise":
            raise refusal(faults)

    def load_model_for(self, segments: Segments) -> None:
        """Fail now, and not hours later, if these rows may need the model and it is out of reach."""
        if self.options.find_translations:
            self.embeddings.of(["a"])
        with self._sized_for(segments):
            corpus = self._read(segments)
        translated = corpus.annotations.translated
        for first in translated.pairs[:1, 2] if self.options.cosine_threshold is not None else ():
            self.embeddings.of([corpus.vocabulary.words[translated.ids[first]]])

    def check_references(self, segments: Segments) -> None:
        if segments.more_references and not self.config.takes_more_references:
            raise ValueError(Message("one-reference", _ONE_REFERENCE))

    def _sized_for(self, segments: Segments) -> AbstractContextManager[None]:
        """A small job does not wait for the compiler."""
        sizes = [len(text) for column in segments.texts().values() for text in column[:_ROWS_OF_A_LARGE_JOB]]
        seconds = sum(_SECONDS_A_CHARACTER * size * (1 + size / _QUADRATIC_FROM) for size in sizes)
        return self.config.aligner.small_jobs.running(
            inf if len(segments) > _ROWS_OF_A_LARGE_JOB else seconds
        )

    def _read(self, segments: Segments, allow_erasure: bool = False) -> Corpus:
        return next(self._read_each([segments], allow_erasure))

    def _read_each(self, systems: Sequence[Segments], allow_erasure: bool = False) -> Iterator[Corpus]:
        self.check_references(systems[0])
        for corpus in self.config.reader.read(systems, allow_erasure=allow_erasure):
            yield refusing(corpus, self.config.aligner.check(corpus))

    def _plain_edits(self, corpus: Corpus, paths: Paths, best: Alignment, counts: np.ndarray) -> np.ndarray:
        """PIER counts errors in WER's alignment, which is the best one unless that had more to use."""
        differs = (
            counts[:, [COLUMN[name] for name in (*MATCHES, "absorbed", "more_references")]].sum(axis=1) > 0
        )
        if not differs.any():
            return best.edits
        plain = self._plain(
            corpus, np.flatnonzero(differs), counts[:, COLUMN["word_errors"]].astype(np.int64)
        )
        pair_alike(plain.edits, *corpus.texts_along(paths), corpus.vocabulary.spellings)
        return np.concatenate([best.edits[~differs[best.edits[:, step.ROW]]], plain.edits])

    def _plain(self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray) -> Alignment:
        return self.config.aligner.plain(corpus, rows, word_errors) if len(rows) else step.NOTHING
