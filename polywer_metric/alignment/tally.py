"""Each row's statistics. Every corpus figure, group, interval and test is derived from sums of these."""

from __future__ import annotations

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.edits import KINDS, MATCHES
from polywer_metric.kernels import inner, lean_kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.reference.corpus import Corpus

# Errors of PolyWER, and what each kind of match saved over WER, are in hundredths.
STATISTICS = (
    *KINDS,
    *(f"saved by {match}" for match in MATCHES),
    "errors",
    "switched_errors",
    "words",
    "switched_words",
    "rows",
    "word_errors",
    "character_errors",
    "characters",
    "switched_word_errors",
)
COLUMN = {name: index for index, name in enumerate(STATISTICS)}

_SAVED = len(KINDS)
_ERRORS, _SWITCHED_ERRORS, _WORDS, _SWITCHED_WORDS, _ROWS, _WORD_ERRORS = range(
    COLUMN["errors"], COLUMN["rows"] + 2
)


def tally(corpus: Corpus, rows: np.ndarray, edits: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """A line of STATISTICS for each row, all but `switched_word_errors`; zeros for a row not listed."""
    statistics = np.zeros((len(distances), len(STATISTICS)), np.int32)
    statistics[:, _WORD_ERRORS : _WORD_ERRORS + 3] = distances
    _tally(corpus.references.starts, corpus.switched, rows, edits, statistics)
    return statistics


@lean_kernel
def _tally(
    starts: np.ndarray, switched: np.ndarray, rows: np.ndarray, edits: np.ndarray, out: np.ndarray
) -> None:
    next_edit = 0
    for row in rows:
        line, inside = out[row], switched[starts[row] : starts[row + 1]]
        line[_ROWS], line[_WORDS], line[step.HIT] = 1, len(inside), len(inside)
        for flag in inside:
            line[_SWITCHED_WORDS] += flag
        while next_edit < len(edits) and edits[next_edit, step.ROW] == row:
            _count_edit(edits[next_edit], inside, line)
            next_edit += 1
        _share_out_savings(line[_SAVED : _SAVED + len(MATCHES)], WHOLE * line[_WORD_ERRORS] - line[_ERRORS])


@inner
def _count_edit(edit: np.ndarray, inside: np.ndarray, line: np.ndarray) -> None:
    start, end, kind, cost = edit[step.REF_START], edit[step.REF_END], edit[step.KIND], edit[step.COST]
    line[step.HIT] -= end - start
    line[_ERRORS] += cost
    if kind < len(MATCHES):
        line[_SAVED + kind] += WHOLE * max(end - start, edit[step.HYP_END] - edit[step.HYP_START]) - cost
    if end > start:
        line[kind] += end - start
    elif kind == step.INSERTION:
        line[kind] += 1
        end = min(end + 1, len(inside))  # it belongs to the next reference word, or else the last
    else:
        line[step.ABSORBED] += 1
    for flag in inside[min(start, max(end - 1, 0)) : end]:
        if flag:
            line[_SWITCHED_ERRORS] += cost
            break


@inner
def _share_out_savings(savings: np.ndarray, gap: int) -> None:
    """Scale what the matches saved to the row's gap, which is smaller where WER found another alignment."""
    claimed = 0
    for kind in range(len(savings)):
        savings[kind] = max(savings[kind], 0)
        claimed += savings[kind]
    for kind in range(len(savings)):
        claim = savings[kind]
        if claim:
            savings[kind] = np.int64(gap) * claim // claimed
            gap, claimed = gap - savings[kind], claimed - claim
