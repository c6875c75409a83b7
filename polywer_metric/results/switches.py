"""The counts that depend on the main script, which is chosen only once all rows are in."""

from __future__ import annotations

from collections import Counter

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.reference.switching import bits_of, settled, words_by_script
from polywer_metric.results.counts import COLUMN
from polywer_metric.results.found import Alignments, charged_to


def script_words(found: Alignments) -> Counter[str]:
    """How many words each script has in the first references of the valid rows, outside marked spans."""
    valid = found.counts[:, COLUMN["rows"]] > 0
    words = found.references[found.plain_tokens]
    counted = np.repeat(valid, np.diff(found.plain_starts)) & (found.switched[found.plain_tokens] <= 0)
    return words_by_script(words[counted], found.scripts, found.script_names.tolist())


def switched_tokens(found: Alignments, main_script: str | None) -> np.ndarray:
    usual = bits_of(main_script, found.script_names.tolist())
    return settled(found.switched, found.references, found.scripts, usual)


def switch_counts(found: Alignments, switched: np.ndarray) -> dict[str, np.ndarray]:
    """Each row's SWITCH_COUNTS, given which tokens are switched."""
    counts, rows = found.counts, len(found.counts)
    along_plain = _running_count(switched[found.plain_tokens])
    same_path = found.path_tokens is found.plain_tokens
    along_best = along_plain if same_path else _running_count(switched[found.path_tokens])

    def inside(edits: np.ndarray, starts: np.ndarray, before: np.ndarray, costs: np.ndarray) -> np.ndarray:
        first, end = charged_to(edits, starts)
        return np.bincount(edits[:, step.ROW], costs * (before[end] > before[first]), rows).astype(np.int64)

    words = np.diff(along_plain[found.plain_starts]) * counts[:, COLUMN["rows"]]
    best, plain = found.charged(), found.plain_edits
    errors = inside(best, found.path_starts, along_best, best[:, step.COST])
    return {
        "switched_errors": errors,
        "switched_words": words,
        "switched_word_errors": inside(plain, found.plain_starts, along_plain, plain[:, step.COST] > 0),
        "unswitched_errors": counts[:, COLUMN["errors"]] - errors,
        "unswitched_words": counts[:, COLUMN["words"]] - words,
    }


def _running_count(flags: np.ndarray) -> np.ndarray:
    before = np.zeros(len(flags) + 1, np.int32)
    np.cumsum(flags, out=before[1:])
    return before
