"""Scored rows: flat arrays, from which Python objects are made only when someone looks."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from itertools import accumulate
from operator import or_
from typing import Any, NamedTuple, overload

import numpy as np

from polywer_metric.alignment.edits import OTHER_REFERENCE, ROW
from polywer_metric.configs.robust import KINDS
from polywer_metric.matchers.costs import WHOLE
from polywer_metric.messages import Fault, Message
from polywer_metric.reference.switching import BY_SCRIPT, system_of
from polywer_metric.results.counts import COLUMN, COUNTS, LISTED
from polywer_metric.results.found import Alignments
from polywer_metric.results.speakers import SpeakerScore
from polywer_metric.results.switches import script_words, switch_counts
from polywer_metric.results.timing import timed
from polywer_metric.segments import Segments
from polywer_metric.text.places import Place, joined, places_of
from polywer_metric.text.words import RowStep


@dataclass(frozen=True)
class Step:
    """Words of the reference, the predicted words aligned with them, and what that cost.

    `reference` and `prediction` are normalised. The two `written` fields have them as the texts do.
    `position` is the number of reference words before it. `script` is that of its reference words, or of its
    predicted ones if it has none. An insertion is `switched` if the word that answers for it is.
    """

    kind: str
    reference: str
    prediction: str
    cost: float
    written_reference: str = field(default="", compare=False, repr=False)
    written_prediction: str = field(default="", compare=False, repr=False)
    time: float | None = field(default=None, compare=False, repr=False)  # in a recording, in seconds
    speaker: str | None = field(default=None, compare=False, repr=False)
    position: int = field(default=0, compare=False, repr=False)
    script: str = field(default="", compare=False, repr=False)
    switched: bool = field(default=False, compare=False, repr=False)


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
    recording: str | None = field(default=None, repr=False)  # that the row is, or is a part of
    polycer: float = 0.0


class OpenRow(NamedTuple):
    """A row, and for each step the scripts that make it switched unless they turn out the main one."""

    row: Row
    scripts: Sequence[Set[str]]

    def under(self, main_script: str | None) -> Row:
        steps = (
            replace(step, switched=True) if scripts - {main_script} else step
            for step, scripts in zip(self.row.alignment, self.scripts, strict=True)
        )
        return replace(self.row, alignment=tuple(steps))


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Consecutive rows of the input, the invalid ones among them. A position counts within these."""

    segments: Segments
    alignments: Alignments
    faults: list[Fault]
    notes: list[Message]
    commit: str | None  # of the embedding model, if it was needed
    blank_tags: RowStep
    speakers: Sequence[SpeakerScore] = ()

    def count(self, name: str) -> np.ndarray:
        return self.alignments.counts[:, COLUMN[name]].astype(np.int64)

    def columns(self, switched_tokens: np.ndarray) -> dict[str, np.ndarray]:
        """Every count of each row, by name."""
        counts = self.alignments.counts
        return dict(zip(COUNTS, counts.T.copy(), strict=True)) | switch_counts(
            self.alignments, switched_tokens
        )

    @cached_property
    def script_words(self) -> Counter[str]:
        return script_words(self.alignments)

    @cached_property
    def waits_for_main_script(self) -> bool:
        return bool((self.alignments.switched == BY_SCRIPT).any())

    @property
    def facts(self) -> frozenset[str]:
        """What a corpus has if any of its parts has."""
        texts, found = self.segments, self.alignments
        holding = {
            "annotations": any(texts.transliterations) or any(texts.translations),
            "switching": set(found.script_names.tolist()) - {"", "Latin"} or (found.switched > 0).any(),
        }
        return frozenset(filter(holding.get, holding))

    def scripts_in(self, bits: int) -> tuple[str, ...]:
        return _scripts_in(self._script_names, bits)

    @cached_property
    def _script_names(self) -> tuple[str, ...]:
        return tuple(self.alignments.script_names.tolist())

    @cached_property
    def scored(self) -> np.ndarray:
        """The positions of the valid rows."""
        return np.flatnonzero(self.count("rows"))

    @cached_property
    def words(self) -> list[str]:
        return str(self.alignments.spellings.data, "utf-32-le", "surrogatepass").split("\n")

    @cached_property
    def _edit_starts(self) -> np.ndarray:
        return np.searchsorted(self.alignments.edits[:, ROW], np.arange(len(self.segments) + 1))

    def row(self, position: int) -> OpenRow:
        line, texts = self.alignments.counts[position].tolist(), self.segments
        errors, words = line[COLUMN["errors"]], line[COLUMN["words"]]
        turns = texts.turns[position] if texts.turns else None
        steps, scripts = self._steps(position)
        row = Row(
            texts.first_row + position,
            texts.id_of(position),
            texts.references[position],
            texts.predictions[position],
            errors / WHOLE,
            words,
            errors / (WHOLE * max(words, 1)),
            line[COLUMN["word_errors"]] / max(words, 1),
            tuple(timed(steps, turns)),
            turns.recording if turns else None,
            line[COLUMN["charged_characters"]] / max(line[COLUMN["characters"]], 1),
        )
        return OpenRow(row, scripts)

    def _words_at(self, ids: np.ndarray, starts: np.ndarray, text: int) -> list[str]:
        return [self.words[word] for word in ids[starts[text] : starts[text + 1]].tolist()]

    def reference_words(self, position: int) -> list[str]:
        return self._words_at(self.alignments.references, self.alignments.reference_starts, position)

    def _placed(self, words: list[str], text: str) -> list[tuple[str, Place]]:
        return list(zip(words, places_of(words, self.blank_tags([text])[0]), strict=True))

    def _path(self, position: int) -> list[tuple[str, Place]]:
        """The reference words that the alignment takes, each with its place in its own text."""
        found, by_token = self.alignments, dict[int, tuple[str, Place]]()
        for version, column in enumerate([self.segments.references, *self.segments.more_references]):
            text = version * len(self.segments) + position
            words = self._words_at(found.references, found.reference_starts, text)
            by_token.update(enumerate(self._placed(words, column[position]), found.reference_starts[text]))
        tokens = found.path_tokens[found.path_starts[position] : found.path_starts[position + 1]]
        return [by_token[token] for token in tokens.tolist()]

    def _steps(self, position: int) -> tuple[list[Step], list[set[str]]]:
        found, steps, open_scripts = self.alignments, [], []
        tokens = found.path_tokens[found.path_starts[position] : found.path_starts[position + 1]]
        said, marks = found.scripts[found.references[tokens]].tolist(), found.switched[tokens].tolist()
        heard = found.scripts[
            found.predictions[slice(*found.prediction_starts[position : position + 2])]
        ].tolist()
        for kind, texts_and_cost, ours, theirs in self._aligned(position):
            end = min(max(ours.stop + (kind == "insertion"), 1), len(said))
            answering = range(max(min(ours.start, end - 1), 0), end)
            script = "+".join(self.scripts_in(reduce(or_, said[ours] or heard[theirs], 0)))
            switched = any(marks[at] > 0 for at in answering)
            steps.append(Step(kind, *texts_and_cost, position=ours.start, script=script, switched=switched))
            waiting = reduce(or_, (said[at] for at in answering if marks[at] == BY_SCRIPT), 0)
            open_scripts.append(set(map(system_of, self.scripts_in(waiting))))
        return steps, open_scripts

    def _aligned(self, position: int) -> Iterator[tuple[str, tuple[str, str, float, str, str], slice, slice]]:
        """Each step's kind, its next five fields, and where its words are on each side."""
        found, said = self.alignments, self._path(position)
        words = self._words_at(found.predictions, found.prediction_starts, position)
        heard = self._placed(words, self.segments.predictions[position])
        edits = found.edits[self._edit_starts[position] : self._edit_starts[position + 1]].tolist()
        i = j = 0
        for _, start, end, first, last, cost, kind in [*edits, (0, len(said), 0, len(heard), 0, 0, None)]:
            for at, to in zip(range(i, start), range(j, first), strict=True):
                (word, ours), (_, theirs) = said[at], heard[to]
                hit = word, word, 0.0, ours.written, theirs.written
                yield "hit", hit, slice(at, at + 1), slice(to, to + 1)
            if kind is not None:
                name = "absorbed" if start == end and kind > OTHER_REFERENCE else KINDS[kind].name
                sides = said[start:end], heard[first:last]
                reference, prediction = (" ".join(word for word, _ in side) for side in sides)
                as_said, as_heard = (joined([place for _, place in side]) for side in sides)
                edit = reference, prediction, cost / WHOLE, as_said, as_heard
                yield name, edit, slice(start, end), slice(first, last)
            i, j = end, last

    def figures(self) -> dict[str, list[Any]]:
        """Each row's results as columns, with None where a row was skipped."""
        count = self.count
        words = np.maximum(count("words"), 1)
        columns = {
            "polywer": count("errors") / (WHOLE * words),
            "polycer": count("charged_characters") / np.maximum(count("characters"), 1),
            "wer": count("word_errors") / words,
            "cer": count("character_errors") / np.maximum(count("characters"), 1),
            "errors": count("errors") / WHOLE,
            "words": count("words"),
            **{kind.figure: count(kind.name) for kind in LISTED},
        }
        lists = {name: column.tolist() for name, column in columns.items()}
        for fault in self.faults:
            for column in lists.values():
                column[fault.row - self.segments.first_row] = None
        return lists

    def _more_references(self) -> list[str]:
        lists = map(self.segments.more_references_of, range(len(self.segments)))
        return [json.dumps(each, ensure_ascii=False) for each in lists]

    def table(self) -> dict[str, list[Any]]:
        """The rows as a results file shows them."""
        texts, problems = self.segments, [""] * len(self.segments)
        for fault in self.faults:
            problems[fault.row - texts.first_row] = f"The {fault.column} {fault.cause}."
        own: dict[str, list[Any]] = {
            "row": list(range(texts.first_row, texts.first_row + len(texts))),
            **({} if texts.ids is None else {"id": list(map(texts.id_of, range(len(texts))))}),
            "reference": texts.references,
            **({"more_references": self._more_references()} if texts.more_references else {}),
            "transliteration": texts.transliterations,
            "translation": texts.translations,
            "prediction": texts.predictions,
            **self.figures(),
            "skipped": problems,
        }
        return own | {f"by_{name}" if name in own else name: list(of) for name, of in texts.labels.items()}


@lru_cache(maxsize=1_024)
def _scripts_in(names: tuple[str, ...], bits: int) -> tuple[str, ...]:
    """Asked twice for every step, and nearly always of the same few."""
    return tuple(name for bit, name in enumerate(names) if bits >> bit & 1)


class Rows(Sequence[Row]):
    """The valid rows of several parts, as one list."""

    def __init__(self, parts: Sequence[ScoredRows], main_script: str | None) -> None:
        self._parts, self._main_script = parts, main_script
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
        return part.row(int(part.scored[index - self._starts[which]])).under(self._main_script)

    def __repr__(self) -> str:
        return f"<{len(self):,} scored rows>"
