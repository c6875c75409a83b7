"""Why a system fails: its errors by the kind of word, and what became of the switched words.

The tallies are whole numbers that add up over shards. Words are those on the path that an alignment took.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from polywer_metric.alignment import edits as step
from polywer_metric.configs.robust import KINDS
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.matchers.protocol import ranges
from polywer_metric.results import key_terms
from polywer_metric.results.found import charged_to
from polywer_metric.results.rates import share
from polywer_metric.results.rows import ScoredRows
from polywer_metric.results.runaway import runaway_rows

Tallies = Counter[tuple[str, str, str]]  # by table, line and column

DISTANCES = ("just before", "just after", "2nd after", "3rd after", "elsewhere", "row has no switch")
SPAN_LENGTHS = ("1", "2", "3", "4", "5 or more")
MIXING = ("0", "up to 10", "up to 20", "up to 30", "up to 40", "up to 50")
FATES = ("kept", "transliterated", "translated", "dropped", "wrong")
_KEPT, _TRANSLITERATED, _TRANSLATED, _DROPPED, _WRONG = range(len(FATES))
_LINES = {"by_switch_distance": DISTANCES, "by_span_length": SPAN_LENGTHS, "by_mixing_index": MIXING}
_FATE_OF_KIND = {
    **dict.fromkeys(["transliterated", "sound"], _TRANSLITERATED),
    **dict.fromkeys(["translated", "found_translation"], _TRANSLATED),
    "deletion": _DROPPED,
    "substitution": _WRONG,
}
_TERM_OUTCOMES = ("found", "missed", "added")


class Analysis:
    """The reference words of some rows, end to end, with what is known of each whatever the main script."""

    def __init__(self, part: ScoredRows) -> None:
        found, self._part = part.alignments, part
        self._rows = np.repeat(np.arange(len(found.counts)), np.diff(found.path_starts))
        self._valid = part.count("rows")[self._rows] > 0
        self._scripts = found.scripts[found.references[found.path_tokens]]
        self._errors, self._fates = self._share_out_costs(), self._find_fates()
        self._common = Counter(dict([*self._by_script(), *self._runaway()])) + self._terms()

    def tallies(self, switched_tokens: np.ndarray) -> Tallies:
        switched, rows = switched_tokens[self._part.alignments.path_tokens], self._rows
        opens_row = np.diff(rows, prepend=-1) > 0
        # A number within a span is no switch out of it and back: it goes with a word beside it.
        lettered = np.flatnonzero((self._scripts != 0) | switched)
        language = switched
        if 0 < len(lettered) < len(rows):
            after = np.searchsorted(lettered, np.arange(len(rows)), "right")
            before, after = lettered[np.maximum(after - 1, 0)], lettered[np.minimum(after, len(lettered) - 1)]
            beside = np.where(rows[before] == rows, before, after)
            language = switched[beside] & (rows[beside] == rows)
        switches = np.diff(language, prepend=False) & ~opens_row
        starts = np.flatnonzero(switches | opens_row)  # of the runs of one language
        lengths = np.diff(starts, append=len(rows))

        size = len(self._part.alignments.counts)
        distances = np.minimum(np.arange(len(rows)) - np.repeat(starts, lengths) + 1, 4)
        distances[~np.repeat(switches[starts], lengths)] = 4
        last_before = np.flatnonzero(switches) - 1
        distances[last_before[distances[last_before] > 1]] = 0
        distances[np.bincount(rows[switches], minlength=size)[rows] == 0] = 5

        spans = np.repeat(np.minimum(lengths, len(SPAN_LENGTHS)) - 1, lengths)
        foreign, spoken = (np.bincount(rows[of], minlength=size) for of in (switched, lettered))
        mixing = -(-10 * np.minimum(foreign, spoken - foreign) // np.maximum(spoken, 1))
        fates = np.bincount(self._fates[switched & self._valid], minlength=len(FATES)).tolist()
        lines = [
            *self._table("by_switch_distance", DISTANCES, distances, self._valid),
            *self._table("by_span_length", SPAN_LENGTHS, spans, self._valid & switched),
            *self._table("by_mixing_index", MIXING, mixing[rows], self._valid),
            *((("switched_words", fate, "words"), words) for fate, words in zip(FATES, fates, strict=True)),
        ]
        return self._common + Counter(dict(lines))

    def _table(
        self, table: str, labels: Sequence[str], lines: np.ndarray, wanted: np.ndarray
    ) -> Iterator[tuple[tuple[str, str, str], int]]:
        for column, weights in (("words", wanted), ("errors", self._errors * wanted)):
            for label, total in zip(labels, np.bincount(lines, weights, len(labels)).tolist(), strict=True):
                yield (table, label, column), round(total)

    def _share_out_costs(self) -> np.ndarray:
        """Each word's part of the errors, in hundredths. A match of several words is shared among them."""
        found = self._part.alignments
        edits = found.charged()
        first, end = charged_to(edits, found.path_starts)
        owners, places = ranges(first, end)
        words = (end - first)[owners]
        return np.bincount(
            places, (edits[owners, step.COST] + places - first[owners]) // words, len(self._rows)
        )

    def _find_fates(self) -> np.ndarray:
        """A word that is forgiven in any other way was kept, unless its script changed."""
        found, fates = self._part.alignments, np.full(len(self._rows), _KEPT)
        edits = found.edits
        of_edit = np.array([_FATE_OF_KIND.get(kind.name, _KEPT) for kind in KINDS])[edits[:, step.KIND]]
        ours, theirs = found.path_starts[edits[:, step.ROW]], found.prediction_starts[edits[:, step.ROW]]
        owners, places = ranges(theirs + edits[:, step.HYP_START], theirs + edits[:, step.HYP_END])
        written = np.zeros(len(edits), np.int64)
        np.bitwise_or.at(written, owners, found.scripts[found.predictions[places]])
        owners, places = ranges(ours + edits[:, step.REF_START], ours + edits[:, step.REF_END])
        changed = (self._scripts[places] & ~written[owners] != 0) & (written[owners] != 0)
        fates[places] = np.where((of_edit[owners] == _KEPT) & changed, _TRANSLITERATED, of_edit[owners])
        return fates

    def _by_script(self) -> Iterator[tuple[tuple[str, str, str], int]]:
        found = self._part.alignments
        distinct, of_word = np.unique(found.scripts, return_inverse=True)
        labels = ["+".join(self._part.scripts_in(bits)) or "no letters" for bits in distinct.tolist()]
        return self._table("by_script", labels, of_word[found.references[found.path_tokens]], self._valid)

    def _runaway(self) -> Iterator[tuple[tuple[str, str, str], int]]:
        rows = runaway_rows(self._part.alignments)
        yield ("runaway", "", "rows"), len(rows)
        yield ("runaway", "", "errors"), int(self._part.count("errors")[rows].sum())

    def _terms(self) -> Tallies:
        found = self._part.alignments
        names, lines = found.term_names.tolist(), found.terms[:, [key_terms.TERM, key_terms.OUTCOME]].tolist()
        return Counter(("key_terms", names[term], _TERM_OUTCOMES[outcome]) for term, outcome in lines)


def as_tables(tallies: Tallies, errors: float) -> dict[str, Any]:
    """What `Report.analysis` returns. `errors` are the whole corpus's."""

    def lines(table: str) -> list[str]:
        return sorted({line for name, line, _ in tallies if name == table})

    def rates(table: str, labels: Sequence[str]) -> dict[str, dict[str, float]]:
        sums = {label: (tallies[table, label, "words"], tallies[table, label, "errors"]) for label in labels}
        return {
            label: {"words": words, "errors": wrong / WHOLE, "polywer": wrong / (WHOLE * words)}
            for label, (words, wrong) in sums.items()
            if words
        }

    scripts = sorted(lines("by_script"), key=lambda line: -tallies["by_script", line, "words"])
    terms = {
        term: {outcome: tallies["key_terms", term, outcome] for outcome in _TERM_OUTCOMES}
        for term in lines("key_terms")
    }
    runaway = tallies["runaway", "", "errors"] / WHOLE
    return {
        "by_script": rates("by_script", scripts),
        **{table: rates(table, labels) for table, labels in _LINES.items()},
        "switched_words": {fate: tallies["switched_words", fate, "words"] for fate in FATES},
        "runaway": {
            "rows": tallies["runaway", "", "rows"],
            "errors": runaway,
            "share": share(runaway, errors),
        },
        "key_terms": dict(sorted(terms.items(), key=lambda term: -term[1]["missed"] - term[1]["added"])),
    }
