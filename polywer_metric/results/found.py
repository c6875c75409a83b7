"""All that aligning some rows found, as arrays, which processes can send to each other."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Paths
from polywer_metric.text.vocabulary import SCRIPTS


class Alignments(NamedTuple):
    """A token is a place in `references`."""

    counts: np.ndarray
    edits: np.ndarray
    path_tokens: np.ndarray  # those that each row's alignment takes
    path_starts: np.ndarray
    plain_tokens: np.ndarray  # those that WER's takes
    plain_starts: np.ndarray
    plain_edits: np.ndarray
    references: np.ndarray  # every row's first, then every row's second, and so on
    reference_starts: np.ndarray
    predictions: np.ndarray
    prediction_starts: np.ndarray
    spellings: np.ndarray  # the vocabulary's code points, a word to a line
    scripts: np.ndarray  # for each word of the vocabulary, a bit for each
    script_names: np.ndarray  # of each bit
    switched: np.ndarray  # for each token, as `reference.switching` says
    terms: np.ndarray  # as `results.key_terms` lists them
    term_names: np.ndarray
    unowned: np.ndarray = np.empty(0, np.int64)  # the edits of predicted speakers who have no partner

    def charged(self) -> np.ndarray:
        """The edits that some reference word answers for."""
        return np.delete(self.edits, self.unowned, axis=0) if len(self.unowned) else self.edits

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        counts: np.ndarray,
        edits: np.ndarray,
        paths: Paths,
        plain_edits: np.ndarray,
        plain_paths: Paths,
        terms: np.ndarray,
        term_names: np.ndarray,
    ) -> Alignments:
        spellings, names = corpus.vocabulary.spellings, np.array(corpus.vocabulary.script_names)
        texts = *corpus.references[:2], *corpus.hypotheses[:2], spellings.letters
        scripts = spellings.traits & SCRIPTS, names, corpus.switched
        return cls(counts, edits, *paths, *plain_paths, plain_edits, *texts, *scripts, terms, term_names)


def charged_to(edits: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each edit, the stretch of the paths that answers for it, which is empty only if its row's path is.

    An insertion belongs to the next reference word, or else the last. Words that are absorbed belong to the
    one before them.
    """
    first, limit = starts[edits[:, step.ROW]], starts[edits[:, step.ROW] + 1]
    ends = first + edits[:, step.REF_END] + (edits[:, step.KIND] == step.INSERTION)
    ends = np.minimum(np.maximum(ends, first + 1), limit)
    return np.maximum(np.minimum(first + edits[:, step.REF_START], ends - 1), first), ends
