"""The one scoring core: segments in, scored rows out. Every entry point goes through it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from math import inf

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import Alignment
from polywer_metric.alignment.multi_reference import multi_reference_counts
from polywer_metric.alignment.plain import Texts, plain_distances
from polywer_metric.alignment.refinement import refined
from polywer_metric.configs.published import published
from polywer_metric.configs.robust import robust
from polywer_metric.matchers.chance import chance_warning
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.embeddings import shared_embeddings
from polywer_metric.matchers.meanings import Meanings
from polywer_metric.matchers.protocol import ranges
from polywer_metric.messages import Fault, Message, refusal
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Paths
from polywer_metric.reference.reading import refusing
from polywer_metric.results.counts import COLUMN, MATCHES, count_edits, new_counts
from polywer_metric.results.rows import Alignments, ScoredRows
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
        self.embeddings = shared_embeddings(options.model, options.model_revision, options.device)

    def score(self, segments: Segments, *, allow_erasure: bool = False) -> ScoredRows:
        with self._sized_for(segments):
            if not self.options.speakers:
                return self._score(segments, allow_erasure)
            # A pair of speakers that has a fault may not be in the best pairing.
            part = SpeakerScorer(self._read, partial(self._score, refuse=False)).score(segments)
        self.accept(part.faults)
        return part

    def _score(self, segments: Segments, allow_erasure: bool = False, *, refuse: bool = True) -> ScoredRows:
        corpus = self._read(segments, allow_erasure)
        faults = list(map(segments.locate, corpus.faults))
        self.accept(faults if refuse else ())
        counts = self._count_plainly(corpus)
        word_errors = counts[:, COLUMN["word_errors"]].astype(np.int64)

        best, meanings = refined(
            corpus,
            np.flatnonzero((word_errors > 0) | (corpus.lattice.forked & corpus.given[0])),
            lambda rows, meanings: self.config.aligner.best(corpus, rows, word_errors, meanings),
            Meanings.unknown(corpus, self.options.cosine_threshold),
            self.embeddings.of,
        )
        paths = Paths.through(corpus.lattice, best.taken)
        count_edits(corpus.switched, paths, corpus.rows, best.edits, counts)
        self._count_plain_switched_errors(corpus, word_errors, counts)

        texts = *corpus.references[:2], *corpus.hypotheses[:2], corpus.vocabulary.spellings.letters
        notes = corpus.notes + chance_warning(
            meanings.vectors, self.options.cosine_threshold, self.options.model
        )
        commit = self.embeddings.commit if len(meanings.vectors) else None
        alignments = Alignments(counts, best.edits, *paths, *texts)
        return ScoredRows(segments, alignments, faults, notes, commit, self.tokenizer.blank_tags)

    def faults(self, segments: Segments) -> list[Fault]:
        with self._sized_for(segments):
            return list(map(segments.locate, self._read(segments).faults))

    def accept(self, faults: Sequence[Fault]) -> None:
        """Raise, unless there are no faults or their rows are to be skipped."""
        if faults and self.options.on_invalid == "raise":
            raise refusal(faults)

    def load_model_for(self, segments: Segments) -> None:
        """Fail now, and not hours later, if these rows have translations and the model is out of reach."""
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
        self.check_references(segments)
        corpus = self.config.reader.read(segments, allow_erasure=allow_erasure)
        return refusing(corpus, self.config.aligner.check(corpus))

    def _count_plainly(self, corpus: Corpus) -> np.ndarray:
        """The counts behind WER, CER and MR-WER, which know only exact matches."""
        lattice, _ = corpus.single(0)
        chosen = self._plain(corpus, np.flatnonzero(lattice.forked & corpus.given[0]), np.empty(0, np.int64))
        paths = Paths.through(lattice, chosen.taken)
        said = Texts(corpus.references.ids[paths.tokens], paths.starts)
        distances = plain_distances(
            said, _unabsorbed(corpus, chosen), corpus.vocabulary.spellings, corpus.rows
        )
        counts = new_counts(corpus.switched, paths, corpus.rows, distances)

        columns = [COLUMN["mr_errors"], COLUMN["mr_words"]]
        counts[:, columns] = counts[:, [COLUMN["word_errors"], COLUMN["words"]]]
        counts[:, COLUMN["more_references"]] = corpus.given[1:].sum(axis=0)
        if len(rows := np.flatnonzero(counts[:, COLUMN["more_references"]])):
            counts[rows[:, None], columns] = np.column_stack(multi_reference_counts(corpus, rows))
        return counts

    def _count_plain_switched_errors(
        self, corpus: Corpus, word_errors: np.ndarray, counts: np.ndarray
    ) -> None:
        """PIER counts errors in WER's alignment, which is the best one unless that had more to use."""
        switched_errors = counts[:, COLUMN["switched_errors"]].copy()
        more = counts[:, [COLUMN[name] for name in (*MATCHES, "absorbed", "more_references")]].any(axis=1)
        rows = np.flatnonzero(more & ((counts[:, COLUMN["switched_words"]] > 0) | (switched_errors > 0)))
        if len(rows):
            plain, plain_counts = self._plain(corpus, rows, word_errors), np.zeros_like(counts)
            count_edits(
                corpus.switched,
                Paths.through(corpus.single(0)[0], plain.taken),
                rows,
                plain.edits,
                plain_counts,
            )
            switched_errors[rows] = plain_counts[rows, COLUMN["switched_errors"]]
        counts[:, COLUMN["switched_word_errors"]] = switched_errors // WHOLE

    def _plain(self, corpus: Corpus, rows: np.ndarray, word_errors: np.ndarray) -> Alignment:
        return self.config.aligner.plain(corpus, rows, word_errors) if len(rows) else step.NOTHING


def _unabsorbed(corpus: Corpus, alignment: Alignment) -> Texts:
    """The hypotheses without the words that a wildcard took."""
    ids, starts = corpus.hypotheses[:2]
    edits = alignment.edits[alignment.edits[:, step.KIND] == step.ABSORBED]
    if not len(edits):
        return Texts(ids, starts)
    _, absorbed = ranges(
        *(starts[edits[:, step.ROW]] + edits[:, at] for at in (step.HYP_START, step.HYP_END))
    )
    return Texts(np.delete(ids, absorbed), starts - np.searchsorted(absorbed, starts))
