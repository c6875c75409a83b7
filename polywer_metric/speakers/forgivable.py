"""How much of each speaker's speech some pairing could forgive, as the recording scored whole shows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.alignment.charged import unbroken_errors
from polywer_metric.results.found import Alignments

_LOST_PLACE = 4  # errors in a row, whose words may have been heard at another place


def forgivable(
    whole: Alignments, row: int, speakers: Sequence[int], lengths: np.ndarray
) -> np.ndarray | None:
    """In words, by speaker, from the speaker and the length of each of the reference's turns.

    Speech is heard once. So a word that is right in its place, or is plainly misheard there, has no other
    counterpart. That leaves the words that are forgiven, deleted, or in a long stretch of errors.
    """
    if not len(speakers) or whole.path_starts[row + 1] - whole.path_starts[row] != lengths.sum():
        return None
    edits = whole.edits[whole.edits[:, step.ROW] == row]
    runs, kinds = unbroken_errors(edits), edits[:, step.KIND]
    stretches = np.concatenate(
        [
            runs[_sizes(runs) >= _LOST_PLACE],
            edits[(kinds == step.DELETION) | (kinds > step.INSERTION), : step.COST],
        ]
    )
    # A stretch may run through several turns, so its words are counted one by one.
    starts, ends = stretches[:, step.REF_START], stretches[:, step.REF_END]
    size = lengths.sum() + 1
    within = np.cumsum(np.bincount(starts, None, size) - np.bincount(ends, None, size)) > 0
    words = within + np.bincount(starts, _sizes(stretches) - (ends - starts), size)
    return np.bincount(np.append(np.repeat(speakers, lengths), speakers[-1]), words)


def _sizes(stretches: np.ndarray) -> np.ndarray:
    said, heard = (stretches[:, end] - stretches[:, end - 1] for end in (step.REF_END, step.HYP_END))
    return np.maximum(said, heard)
