"""Scored rows: flat arrays, from which Python objects are made only when someone looks."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, overload

import numpy as np

from polywer_metric.alignment.edits import KINDS, MATCHES, ROW
from polywer_metric.alignment.tally import COLUMN
from polywer_metric.faults import Fault
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.segments import Texts


@dataclass(frozen=True)
class Step:
    """Normalised words of the reference, the predicted words aligned with them, and what that cost."""

    kind: str
    reference: str
    prediction: str
    cost: float


@dataclass(frozen=True)
class Row:
    """One scored row. `index` is its place in the input, from 0. With no words, its rates are its errors."""

    index: int
    id: str | None
    reference: str
    prediction: str
    errors: float
    words: int
    polywer: float
    wer: float
    alignment: tuple[Step, ...] = field(repr=False)


class Alignments(NamedTuple):
    """All that aligning some rows found."""

    statistics: np.ndarray
    edits: np.ndarray
    references: np.ndarray
    reference_starts: np.ndarray
    predictions: np.ndarray
    prediction_starts: np.ndarray
    spellings: np.ndarray  # the vocabulary's code points, a word to a line


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Consecutive rows of the input, the invalid ones among them. A position counts within these."""

    texts: Texts
    alignments: Alignments
    faults: list[Fault]
    notes: list[str]
    commit: str | None  # of the embedding model, if it was needed

    def statistic(self, name: str) -> np.ndarray:
        return self.alignments.statistics[:, COLUMN[name]].astype(np.int64)

    @cached_property
    def scored(self) -> np.ndarray:
        """The positions of the valid rows."""
        return np.flatnonzero(self.statistic("rows"))

    @cached_property
    def words(self) -> list[str]:
        return str(self.alignments.spellings.data, "utf-32-le", "surrogatepass").split("\n")

    @cached_property
    def _edit_starts(self) -> np.ndarray:
        return np.searchsorted(self.alignments.edits[:, ROW], np.arange(len(self.texts) + 1))

    def row(self, position: int) -> Row:
        line, texts = self.alignments.statistics[position].tolist(), self.texts
        errors, words = line[COLUMN["errors"]], line[COLUMN["words"]]
        return Row(
            texts.first_row + position,
            texts.id_of(position),
            texts.references[position],
            texts.predictions[position],
            errors / WHOLE,
            words,
            errors / (WHOLE * max(words, 1)),
            line[COLUMN["word_errors"]] / max(words, 1),
            tuple(self._steps(position)),
        )

    def _words_at(self, ids: np.ndarray, starts: np.ndarray, position: int) -> list[str]:
        return [self.words[word] for word in ids[starts[position] : starts[position + 1]].tolist()]

    def reference_words(self, position: int) -> list[str]:
        return self._words_at(self.alignments.references, self.alignments.reference_starts, position)

    def _steps(self, position: int) -> Iterator[Step]:
        found, done = self.alignments, 0
        said = self.reference_words(position)
        heard = self._words_at(found.predictions, found.prediction_starts, position)
        edits = found.edits[self._edit_starts[position] : self._edit_starts[position + 1]]
        for _, start, end, first, last, cost, kind in edits.tolist():
            yield from (Step("hit", word, word, 0.0) for word in said[done:start])
            name = "absorbed" if start == end and kind < len(MATCHES) else KINDS[kind]
            yield Step(name, " ".join(said[start:end]), " ".join(heard[first:last]), cost / WHOLE)
            done = end
        yield from (Step("hit", word, word, 0.0) for word in said[done:])

    def figures(self) -> dict[str, list[Any]]:
        """Each row's results as columns, with None where a row was skipped."""
        count = self.statistic
        words = np.maximum(count("words"), 1)
        columns = {
            "polywer": count("errors") / (WHOLE * words),
            "wer": count("word_errors") / words,
            "cer": count("character_errors") / np.maximum(count("characters"), 1),
            "errors": count("errors") / WHOLE,
            "words": count("words"),
            "hits": count("hit"),
            **{match: count(match) for match in MATCHES},
            **{f"{error}s": count(error) for error in ("substitution", "deletion", "insertion")},
            "absorbed": count("absorbed"),
        }
        lists = {name: column.tolist() for name, column in columns.items()}
        for fault in self.faults:
            for column in lists.values():
                column[fault.row - self.texts.first_row] = None
        return lists

    def table(self) -> dict[str, list[Any]]:
        """The rows as a results file shows them."""
        texts, problems = self.texts, [""] * len(self.texts)
        for fault in self.faults:
            problems[fault.row - texts.first_row] = f"The {fault.column} {fault.cause}."
        own: dict[str, list[Any]] = {
            "row": list(range(texts.first_row, texts.first_row + len(texts))),
            **({} if texts.ids is None else {"id": list(map(texts.id_of, range(len(texts))))}),
            "reference": texts.references,
            "transliteration": texts.transliterations,
            "translation": texts.translations,
            "prediction": texts.predictions,
            **self.figures(),
            "skipped": problems,
        }
        return own | {f"by_{name}" if name in own else name: list(of) for name, of in texts.labels.items()}


class Rows(Sequence[Row]):
    """The valid rows of several parts, as one list."""

    def __init__(self, parts: Sequence[ScoredRows]) -> None:
        self._parts = parts
        self._starts = list(accumulate((len(part.scored) for part in parts), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        which = bisect_right(self._starts, index) - 1
        part = self._parts[which]
        return part.row(int(part.scored[index - self._starts[which]]))

    def __repr__(self) -> str:
        return f"<{len(self):,} scored rows>"
