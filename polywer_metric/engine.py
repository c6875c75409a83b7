"""The one scoring core: rows of text in, scored rows out. Every door goes through it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from polywer_metric.alignment.aligner import Aligner
from polywer_metric.alignment.plain import plain_distances
from polywer_metric.alignment.tally import COLUMN, tally
from polywer_metric.configs.signature import Signature
from polywer_metric.faults import Fault, refusal
from polywer_metric.matchers.chance import chance_warning
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.embeddings import shared_embeddings
from polywer_metric.matchers.lexicon import Lexicon
from polywer_metric.options import Options
from polywer_metric.reference.corpus import Corpus, read_corpus
from polywer_metric.results.rows import Alignments, ScoredRows
from polywer_metric.segments import Texts
from polywer_metric.text.vocabulary import script_pattern


class Engine:
    """Holds what outlasts a call: the options, the lexicon and the embeddings. Threads may share one."""

    def __init__(self, options: Options) -> None:
        if options.main_script:
            script_pattern(options.main_script)
        self.options = options
        self.embeddings = shared_embeddings(options.model, options.model_revision, options.device)
        self._lexicon = Lexicon(options)
        self.signature = Signature.of(options, self._lexicon.fingerprint)

    def faults(self, texts: Texts) -> list[Fault]:
        return list(map(texts.locate, read_corpus(texts, self.options).faults))

    def accept(self, faults: Sequence[Fault]) -> None:
        """Raise, unless there are no faults or their rows are to be skipped."""
        if faults and self.options.on_invalid == "raise":
            raise refusal(faults)

    def load_model_for(self, texts: Texts) -> None:
        """Fail now, and not hours later, if these rows have translations and the model is out of reach."""
        corpus = read_corpus(texts, self.options)
        translated = corpus.alternatives.translated
        for first in translated.pairs[:1, 2]:
            self.embeddings.of([corpus.vocabulary.words[translated.ids[first]]])

    def score(self, texts: Texts, *, allow_erasure: bool = False) -> ScoredRows:
        options = self.options
        corpus = read_corpus(texts, options, allow_erasure=allow_erasure)
        faults = list(map(texts.locate, corpus.faults))
        self.accept(faults)
        rows = np.delete(np.arange(len(texts)), [fault.row for fault in corpus.faults])

        distances = plain_distances(corpus, rows)
        aligner = Aligner(corpus, distances[:, 0], options, self._lexicon)
        edits = aligner.best_edits(self.embeddings.of)
        statistics = tally(corpus, rows, edits, distances)
        _add_plain_switched_errors(statistics, corpus, aligner, distances)

        alignments = Alignments(
            statistics,
            edits,
            *corpus.references[:2],
            *corpus.predictions[:2],
            corpus.vocabulary.spellings.letters,
        )
        notes = corpus.notes + chance_warning(aligner.vectors, options.cosine_threshold, options.model)
        return ScoredRows(
            texts, alignments, faults, notes, self.embeddings.commit if len(aligner.vectors) else None
        )


def _add_plain_switched_errors(
    statistics: np.ndarray, corpus: Corpus, aligner: Aligner, distances: np.ndarray
) -> None:
    """PIER counts errors in WER's alignment, which differs from PolyWER's only where a match was used."""
    switched_errors = statistics[:, COLUMN["switched_errors"]].copy()
    matched = statistics[:, : COLUMN["substitution"]].any(axis=1) | (statistics[:, COLUMN["absorbed"]] > 0)
    rows = np.flatnonzero(matched & (statistics[:, COLUMN["switched_words"]] > 0))
    if len(rows):
        plain = tally(corpus, rows, aligner.plain_edits(rows), distances)
        switched_errors[rows] = plain[rows, COLUMN["switched_errors"]]
    statistics[:, COLUMN["switched_word_errors"]] = switched_errors // WHOLE
