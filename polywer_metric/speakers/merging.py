"""The rows of a recording's speakers as one row. Recording `r` has the rows `firsts[r]:firsts[r + 1]`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.plain import PLAIN_COUNTS
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.results import key_terms
from polywer_metric.results.counts import COLUMN, MATCHES
from polywer_metric.results.found import Alignments
from polywer_metric.results.rows import ScoredRows
from polywer_metric.segments import Segments
from polywer_metric.speakers.pairing import Meeting
from polywer_metric.turns import Turns, joined_text


def summed_counts(plain: ScoredRows, best: ScoredRows, firsts: np.ndarray) -> np.ndarray:
    """Each recording's counts: those behind WER under its pairing, and the others under PolyWER's."""
    counts, of_plain = (np.add.reduceat(part.alignments.counts, firsts[:-1]) for part in (best, plain))
    columns = [COLUMN[name] for name in ("words", *PLAIN_COUNTS)]
    counts[:, columns] = of_plain[:, columns]
    counts[:, [COLUMN["rows"], COLUMN["by_speaker"]]] = 1
    # What the matches saved must still add up to the gap between the two rates.
    saved = [COLUMN[f"saved by {match}"] for match in MATCHES]
    running = counts[:, saved].cumsum(axis=1, dtype=np.int64)
    gap = WHOLE * counts[:, COLUMN["word_errors"]].astype(np.int64) - counts[:, COLUMN["errors"]]
    counts[:, saved] = np.diff(running * gap[:, None] // running[:, -1:].clip(1), prepend=0)
    return counts


def joined_segments(
    segments: Segments, meetings: Sequence[Meeting], pairings: Sequence[np.ndarray]
) -> Segments:
    """The recordings with their texts speaker after speaker, the predicted speakers under paired names."""
    joined = []
    for row, (meeting, partners) in enumerate(zip(meetings, pairings, strict=True)):
        heard = []
        for speaker, partner in zip(meeting.said, (meeting.heard[place] for place in partners), strict=True):
            name = f"+{partner.name}" if speaker.name is None else speaker.name or None
            heard += [turn._replace(speaker=name) for turn in partner.turns]
        said = [turn for speaker in meeting.said for turn in speaker.turns]
        joined.append(
            Turns(said, heard, segments.turns[row].recording if segments.turns else None, paired=True)
        )
    references = [joined_text(turns.reference) for turns in joined]
    predictions = [joined_text(turns.prediction) for turns in joined]
    return replace(segments, references=references, predictions=predictions, turns=joined)


def joined_alignments(
    plain: ScoredRows, best: ScoredRows, firsts: np.ndarray, counts: np.ndarray
) -> Alignments:
    """WER's alignments are under its own pairing, which has the same references in the same order."""
    found, valid = best.alignments, counts[:, COLUMN["rows"]] > 0
    of_wer = plain.alignments if len(plain.alignments.references) == len(found.references) else found

    def joined(edits: np.ndarray, said: np.ndarray, heard: np.ndarray) -> np.ndarray:
        edits, rows = edits.copy(), edits[:, step.ROW]
        edits[:, step.ROW] = firsts.searchsorted(rows, "right") - 1
        for starts, column in ((said, step.REF_START), (heard, step.HYP_START)):
            edits[:, column : column + 2] += (starts[rows] - starts[firsts[edits[:, step.ROW]]])[:, None]
        return edits[valid[edits[:, step.ROW]]]

    def has_words(edits: np.ndarray, said: np.ndarray) -> np.ndarray:
        return np.diff(said)[edits[:, step.ROW]] > 0

    # A predicted speaker with no partner is not to be blamed on the last word of some other speaker.
    plain_edits = of_wer.plain_edits[has_words(of_wer.plain_edits, of_wer.plain_starts)]
    kept = found.edits[np.repeat(valid, np.diff(firsts))[found.edits[:, step.ROW]]]
    terms = found.terms.copy()
    terms[:, key_terms.ROW] = firsts.searchsorted(terms[:, key_terms.ROW], "right") - 1
    return found._replace(
        counts=counts,
        edits=joined(found.edits, found.path_starts, found.prediction_starts),
        path_starts=found.path_starts[firsts],
        plain_tokens=of_wer.plain_tokens,
        plain_starts=of_wer.plain_starts[firsts],
        plain_edits=joined(plain_edits, of_wer.plain_starts, of_wer.prediction_starts),
        reference_starts=found.reference_starts[firsts],
        prediction_starts=found.prediction_starts[firsts],
        terms=terms[valid[terms[:, key_terms.ROW]]],
        unowned=np.flatnonzero(~has_words(kept, found.path_starts)),
    )
