"""Each row's counts. Every corpus figure, group, interval and test is derived from sums of these."""

from __future__ import annotations

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.configs.robust import KINDS
from polywer_metric.kernels import inner, lean_kernel
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.reference.lattice import Paths

# The kinds that forgive a reference word.
MATCHES = tuple(kind.name for kind in KINDS[step.OTHER_REFERENCE :])
# The order in which results list the kinds.
LISTED = (
    KINDS[step.HIT],
    *KINDS[len(step.STEPS) :],
    KINDS[step.OTHER_REFERENCE],
    *KINDS[1 : step.OTHER_REFERENCE],
)

# Errors of PolyWER, and what each kind of match saved over WER, are in hundredths.
COUNTS = (
    "errors",
    "switched_errors",
    "words",
    "switched_words",
    "rows",
    "word_errors",
    "character_errors",
    "characters",
    "switched_word_errors",
    "more_references",
    "mr_errors",
    "mr_words",
    "by_speaker",
    "attribution_errors",
    *(kind.name for kind in KINDS),
    *(f"saved by {match}" for match in MATCHES),
)
COLUMN = {name: index for index, name in enumerate(COUNTS)}
# Those that exact matches alone decide. Scored speaker by speaker, they are under WER's own best pairing.
OF_WER = ("words", "switched_words", "word_errors", "character_errors", "characters", "switched_word_errors")

_ERRORS, _SWITCHED_ERRORS, _WORDS, _SWITCHED_WORDS, _ROWS, _WORD_ERRORS = range(6)
_MORE_REFERENCES, _KINDS = COLUMN["more_references"], COLUMN["hit"]


def new_counts(switched: np.ndarray, paths: Paths, rows: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """A line of COUNTS for each row, with what WER's path through it tells; zeros for a row not listed."""
    counts = np.zeros((len(distances), len(COUNTS)), np.int32)
    counts[:, _WORD_ERRORS : _WORD_ERRORS + 3] = distances
    _count_words(switched, paths, rows, counts)
    return counts


@lean_kernel
def _count_words(switched: np.ndarray, paths: Paths, rows: np.ndarray, counts: np.ndarray) -> None:
    for row in rows:
        counts[row, _ROWS], counts[row, _WORDS] = 1, paths.starts[row + 1] - paths.starts[row]
        for token in paths.tokens[paths.starts[row] : paths.starts[row + 1]]:
            counts[row, _SWITCHED_WORDS] += switched[token]


def count_edits(
    switched: np.ndarray, paths: Paths, rows: np.ndarray, edits: np.ndarray, counts: np.ndarray
) -> None:
    """Add the errors, the steps of each kind, and what each kind saved."""
    # Passed in, as the compiled kernel would not notice a new kind.
    _count_edits(switched, paths, rows, edits, counts, _KINDS + len(KINDS))


@lean_kernel
def _count_edits(
    switched: np.ndarray, paths: Paths, rows: np.ndarray, edits: np.ndarray, counts: np.ndarray, saved: int
) -> None:
    next_edit = 0
    for row in rows:
        line, tokens = counts[row], paths.tokens[paths.starts[row] : paths.starts[row + 1]]
        line[_KINDS + step.HIT] = len(tokens)
        while next_edit < len(edits) and edits[next_edit, step.ROW] == row:
            _count_edit(edits[next_edit], line, line[saved:])
            if _is_switched(edits[next_edit], tokens, switched):
                line[_SWITCHED_ERRORS] += edits[next_edit, step.COST]
            next_edit += 1
        _share_out_savings(
            line[saved:], WHOLE * line[_WORD_ERRORS] - line[_ERRORS], line[_MORE_REFERENCES] > 0
        )


@inner
def _count_edit(edit: np.ndarray, line: np.ndarray, savings: np.ndarray) -> None:
    said, heard = edit[step.REF_END] - edit[step.REF_START], edit[step.HYP_END] - edit[step.HYP_START]
    kind, cost = edit[step.KIND], edit[step.COST]
    line[_KINDS + step.HIT] -= said
    line[_ERRORS] += cost
    line[_KINDS + (kind if said or kind == step.INSERTION else step.ABSORBED)] += said or heard
    if kind > step.OTHER_REFERENCE:
        savings[kind - step.OTHER_REFERENCE] += WHOLE * max(said, heard) - cost


@inner
def _is_switched(edit: np.ndarray, tokens: np.ndarray, switched: np.ndarray) -> bool:
    start, end = edit[step.REF_START], edit[step.REF_END]
    if edit[step.KIND] == step.INSERTION:
        end = min(end + 1, len(tokens))  # it belongs to the next reference word, or else the last
    found = False
    for token in tokens[min(start, max(end - 1, 0)) : end]:
        found |= switched[token]
    return found


@inner
def _share_out_savings(savings: np.ndarray, gap: int, has_more_references: bool) -> None:
    """Scale what the matches saved to the row's gap, which is smaller where WER found another alignment.

    What they leave of it is owed to the other references, which come first in `savings`.
    """
    claimed = 0
    for kind in range(len(savings)):
        savings[kind] = max(savings[kind], 0)
        claimed += savings[kind]
    if has_more_references and claimed < gap:
        savings[0], claimed = gap - claimed, gap
    for kind in range(len(savings)):
        claim = savings[kind]
        if claim:
            savings[kind] = np.int64(gap) * claim // claimed
            gap, claimed = gap - savings[kind], claimed - claim
