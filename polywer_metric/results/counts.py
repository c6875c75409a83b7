"""Each row's counts. Every corpus figure, group, interval and test is derived from sums of these."""

from __future__ import annotations

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.plain import PLAIN_COUNTS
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
    "words",
    "rows",
    "skipped",
    *PLAIN_COUNTS,
    "charged_characters",
    "more_references",
    "mr_errors",
    "mr_words",
    "by_speaker",
    "attribution_errors",
    "has_terms",
    "terms_said",
    "terms_written",
    "terms_found",
    *(kind.name for kind in KINDS),
    *(f"saved by {match}" for match in MATCHES),
)
COLUMN = {name: index for index, name in enumerate(COUNTS)}
# These wait for the main script.
SWITCH_COUNTS = (
    "switched_errors",
    "switched_words",
    "switched_word_errors",
    "unswitched_errors",
    "unswitched_words",
)
SUMMED = COUNTS + SWITCH_COUNTS

_ERRORS, _WORD_ERRORS, _MORE_REFERENCES = (
    COLUMN[name] for name in ("errors", "word_errors", "more_references")
)


def count_edits(paths: Paths, rows: np.ndarray, edits: np.ndarray, counts: np.ndarray) -> None:
    """Add the errors, the steps of each kind, and what each kind saved."""
    # Passed in, as the compiled kernel would not notice a new kind.
    _count_edits(paths.starts, rows, edits, counts, COLUMN["hit"], COLUMN["hit"] + len(KINDS))


@lean_kernel
def _count_edits(
    starts: np.ndarray, rows: np.ndarray, edits: np.ndarray, counts: np.ndarray, kinds: int, saved: int
) -> None:
    next_edit = 0
    for row in rows:
        line = counts[row]
        line[kinds + step.HIT] = starts[row + 1] - starts[row]
        while next_edit < len(edits) and edits[next_edit, step.ROW] == row:
            line[_ERRORS] += edits[next_edit, step.COST]
            _count_edit(edits[next_edit], line[kinds:], line[saved:])
            next_edit += 1
        _share_out_savings(
            line[saved:], WHOLE * line[_WORD_ERRORS] - line[_ERRORS], line[_MORE_REFERENCES] > 0
        )


@inner
def _count_edit(edit: np.ndarray, steps: np.ndarray, savings: np.ndarray) -> None:
    said, heard = edit[step.REF_END] - edit[step.REF_START], edit[step.HYP_END] - edit[step.HYP_START]
    kind, cost = edit[step.KIND], edit[step.COST]
    steps[step.HIT] -= said
    steps[kind if said or kind == step.INSERTION else step.ABSORBED] += said or heard
    if kind > step.OTHER_REFERENCE:
        savings[kind - step.OTHER_REFERENCE] += WHOLE * max(said, heard) - cost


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
