"""Finding a user's key terms in an alignment."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.charged import unbroken_errors
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.lattice import Texts
from polywer_metric.results.counts import COLUMN
from polywer_metric.results.term_matches import TermMatcher
from polywer_metric.text.vocabulary import Vocabulary
from polywer_metric.text.words import Tokenizer

# Columns of a table of occurrences. START and END count in the paths, or for one ADDED in the predictions.
ROW, START, END, TERM, OUTCOME = range(5)
FOUND, MISSED, ADDED = range(3)
_NO_TERMS = np.empty((0, OUTCOME + 1), np.int64)

Term = tuple[str, ...]


def normalized_terms(terms: Sequence[str], tokenizer: Tokenizer) -> list[Term]:
    if not terms:
        return []
    vocabulary, (column,) = tokenizer.split([list(terms)])
    words = [vocabulary.words[word] for word in column.ids.tolist()]
    normalized = [tuple(words[start:end]) for start, end in pairwise(column.starts.tolist())]
    if () in normalized:
        raise ValueError(
            f"The normaliser leaves nothing of the key term {terms[normalized.index(())]!r}: take it out."
        )
    return list(dict.fromkeys(normalized))


def count_terms(
    terms: Sequence[Term],
    matcher: TermMatcher,
    corpus: Corpus,
    said: Texts,
    edits: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """Add each row's counts, and return the table of occurrences."""
    if not terms:
        return _NO_TERMS
    table = _occurrences(terms, corpus.vocabulary, said, Texts(*corpus.hypotheses[:2]), edits)
    table = np.concatenate([table, _added_in_other_forms(terms, matcher, corpus, edits, table)])
    table = table[corpus.given[0, table[:, ROW]]]
    found, missed, added = (
        np.bincount(table[table[:, OUTCOME] == outcome, ROW], minlength=len(counts))
        for outcome in (FOUND, MISSED, ADDED)
    )
    counts[:, COLUMN["has_terms"]], counts[:, COLUMN["terms_found"]] = 1, found
    counts[:, COLUMN["terms_said"]], counts[:, COLUMN["terms_written"]] = found + missed, found + added
    return table


def _occurrences(
    terms: Sequence[Term], vocabulary: Vocabulary, said: Texts, heard: Texts, edits: np.ndarray
) -> np.ndarray:
    """A term that was said is found if no error lies within it. One written with an error is added."""
    number = vocabulary.numbers
    known = {
        tuple(map(number.__getitem__, term)): place
        for place, term in enumerate(terms)
        if number.keys() >= set(term)
    }
    errors, lines = edits[edits[:, step.KIND] <= step.INSERTION], [_NO_TERMS]
    for texts, column in ((said, step.REF_START), (heard, step.HYP_START)):
        found = np.array(list(_places(known, texts)), np.int64).reshape(-1, OUTCOME)
        # Twice a place is the gap before a word, and one more is the word itself.
        places = 2 * (texts.starts[errors[:, step.ROW]] + errors[:, column])
        places = np.sort(places + (errors[:, column + 1] > errors[:, column]))
        wrong = np.searchsorted(places, 2 * found[:, END]) > np.searchsorted(places, 2 * found[:, START] + 1)
        if texts is said:
            lines.append(np.column_stack([found, np.where(wrong, MISSED, FOUND)]))
        else:
            lines.append(np.column_stack([found, np.full(len(found), ADDED)])[wrong])
    return np.concatenate(lines)


def _added_in_other_forms(
    terms: Sequence[Term], matcher: TermMatcher, corpus: Corpus, edits: np.ndarray, as_listed: np.ndarray
) -> np.ndarray:
    """No word counts towards two terms."""
    words, heard, places = corpus.vocabulary.words, corpus.hypotheses, defaultdict(list)
    for row, _, _, first, last in unbroken_errors(edits).tolist():
        start = heard.starts.item(row) + first
        places[tuple(words[word] for word in heard.ids[start : start + last - first].tolist())].append(
            (row, start)
        )
    stretches, lines, taken = list(filter(None, places)), [], np.zeros(len(heard.ids), np.bool_)
    for start, end in as_listed[as_listed[:, OUTCOME] == ADDED, START : END + 1].tolist():
        taken[start:end] = True
    for stretch, start, end, term in matcher.find(terms, stretches):
        for row, first in places[stretches[stretch]]:
            if not taken[first + start : first + end].any():
                taken[first + start : first + end] = True
                lines.append((row, first + start, first + end, term, ADDED))
    return np.array(lines, np.int64).reshape(-1, OUTCOME + 1)


def _places(terms: dict[tuple[int, ...], int], texts: Texts) -> Iterator[tuple[int, int, int, int]]:
    lengths = defaultdict(set)
    for term in terms:
        lengths[term[0]].add(len(term))
    starts = np.flatnonzero(np.isin(texts.ids, list(lengths)))
    for start, row in zip(
        starts.tolist(), (np.searchsorted(texts.starts, starts, "right") - 1).tolist(), strict=True
    ):
        for end in (start + length for length in sorted(lengths[texts.ids.item(start)])):
            if end <= texts.starts[row + 1] and (words := tuple(texts.ids[start:end].tolist())) in terms:
                yield row, start, end, terms[words]
