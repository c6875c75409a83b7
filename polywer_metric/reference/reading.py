"""From segments to a corpus. Faults are collected, in the order of their rows, and never raised."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from polywer_metric.messages import Fault, Message, Problem, described
from polywer_metric.reference.annotations import Annotations, no_annotations
from polywer_metric.reference.corpus import Corpus
from polywer_metric.reference.suspicions import suspicions
from polywer_metric.reference.tagging import Columns, Systems
from polywer_metric.segments import ROLES, Segments
from polywer_metric.text.damage import rows_with_lost_letters
from polywer_metric.text.flaws import ERASED, KEEP_LETTERS, LOST_LETTERS, MARKUP_PROBLEMS, Flaw
from polywer_metric.text.vocabulary import Vocabulary
from polywer_metric.text.words import Tokenizer, Words, stacked

CHARACTERS_PER_WORD = 10

_TOO_LONG = Problem(
    "too-long",
    "has {size:,} {unit}, over the limit of {limit:,}",
    "Split it into shorter rows, such as one for each utterance.",
)

Adviser = Callable[[Corpus, Segments], Iterable[Message]]


def _with_tags(columns: Columns, systems: Systems) -> tuple[Columns, Systems, list[Message]]:
    return columns, systems, []


@dataclass(frozen=True)
class Reader:
    """How a config reads its rows."""

    tokenizer: Tokenizer
    pair: Callable[[Words, Words, Words], tuple[Annotations, list[Fault]]]
    find_switched: Callable[[Words, Vocabulary], np.ndarray]
    max_words: int
    advisers: Sequence[Adviser] = ()
    without_tags: Callable[[Columns, Systems], tuple[Columns, Systems, list[Message]]] = _with_tags

    def read(self, systems: Sequence[Segments], *, allow_erasure: bool = False) -> Iterator[Corpus]:
        """A corpus for each system. They differ only in their predictions, so the rest is prepared once."""
        first, shared_faults, own_faults = systems[0], list[Fault](), [list(each.faults) for each in systems]
        texts = {role: column for role, column in first.texts().items() if role != "prediction"}
        for role in ROLES[2:]:
            texts[role] = _without_copies(texts[role], first.references)
        texts = {role: self._within_limit(role, column, shared_faults) for role, column in texts.items()}
        predictions = [
            self._within_limit("prediction", each.predictions, faults)
            for each, faults in zip(systems, own_faults, strict=True)
        ]
        spoken, written, notes = self.without_tags(texts, predictions)
        vocabulary, split = self.tokenizer.split(
            [*texts.values(), *predictions], len(texts), [*spoken.values(), *written]
        )
        columns = dict(zip(texts, split, strict=False))
        lost = _lost_letters(spoken) if vocabulary.was_written("\ufffd", "??") else []
        if allow_erasure:
            notes += map(described, lost[:1])
        else:
            shared_faults += lost
        shared = self._without_predictions(first, vocabulary, columns, shared_faults, allow_erasure)

        for segments, hypotheses, faults in zip(systems, split[len(texts) :], own_faults, strict=True):
            faults += self._word_faults("prediction", hypotheses, allow_erasure)
            notes += list(_erasures(columns | {"prediction": hypotheses}, segments, allow_erasure))[:1]
            corpus = replace(shared, hypotheses=hypotheses, notes=notes)
            for adviser in (suspicions, *self.advisers):
                notes += adviser(corpus, segments)
            yield refusing(corpus, faults + shared_faults)
            notes = []

    def _without_predictions(
        self,
        segments: Segments,
        vocabulary: Vocabulary,
        columns: dict[str, Words],
        faults: list[Fault],
        allow_erasure: bool,
    ) -> Corpus:
        for role, column in columns.items():
            faults += self._word_faults(role, column, allow_erasure)
        reference, transliteration, translation, *more = columns.values()
        annotations, unpaired = no_annotations(reference), list[Fault]()
        if len(transliteration.ids) or len(translation.ids):
            annotations, unpaired = self.pair(reference, transliteration, translation)
        # A text that could not be read cannot be paired either, and saying so too would only mislead.
        unread = {(fault.row, fault.column) for fault in (*segments.faults, *faults)}
        faults += [f for f in unpaired if unread.isdisjoint([(f.row, "reference"), (f.row, f.column)])]

        references = stacked([reference, *more])
        given = np.ones((1 + len(more), len(segments)), np.bool_)
        for version, texts in enumerate(segments.more_references, 1):
            given[version] = list(map(bool, texts))
        switched, marked = self.find_switched(references, vocabulary), self.tokenizer.reads_alternatives
        return Corpus(vocabulary, reference, references, given, marked, annotations, switched, [], [])

    def _within_limit(self, role: str, texts: list[str], faults: list[Fault]) -> list[str]:
        limit = CHARACTERS_PER_WORD * self.max_words
        if max(map(len, texts), default=0) <= limit:
            return texts
        long = {row: len(text) for row, text in enumerate(texts) if len(text) > limit}
        faults += [_TOO_LONG.at(row, role, size=long[row], unit="characters", limit=limit) for row in long]
        return ["" if row in long else text for row, text in enumerate(texts)]

    def _word_faults(self, role: str, column: Words, allow_erasure: bool) -> Iterator[Fault]:
        if len(column.ids) <= self.max_words and not column.flaws.any():
            return
        lengths = column.lengths
        for row in np.flatnonzero(lengths > self.max_words).tolist():
            yield _TOO_LONG.at(row, role, size=lengths.item(row), unit="words", limit=self.max_words)
        for row in np.flatnonzero(column.flaws).tolist() if role != "prediction" else ():
            flaws = Flaw(column.flaws.item(row))
            yield from [each.at(row, role) for flaw, each in MARKUP_PROBLEMS.items() if flaw in flaws][:1]
            if Flaw.LOST_WORD in flaws and not allow_erasure:
                yield ERASED.at(row, role)


def refusing(corpus: Corpus, faults: list[Fault]) -> Corpus:
    """The corpus without the rows of these faults."""
    if not faults:
        return corpus
    given = corpus.given.copy()
    given[:, [fault.row for fault in faults]] = False
    return replace(corpus, given=given, faults=sorted(corpus.faults + faults, key=lambda fault: fault.row))


def _without_copies(annotations: list[str], references: list[str]) -> list[str]:
    """Most rows have no span, and then their annotation repeats the reference and adds nothing."""
    if not any(annotations):
        return annotations
    return [
        "" if text == same and "[" not in text else text
        for text, same in zip(annotations, references, strict=True)
    ]


def _lost_letters(columns: Columns) -> list[Fault]:
    """A recogniser may write such marks by itself, so a prediction is not looked at."""
    written = {role: texts for role, texts in columns.items() if any(texts)}
    return [LOST_LETTERS.at(row, role) for role in written for row in rows_with_lost_letters(written[role])]


def _erasures(columns: dict[str, Words], segments: Segments, allow_erasure: bool) -> Iterator[Message]:
    """A note on each column that lost letters and was not refused for it, the earliest first."""
    losses = []
    for role, column in (each for each in columns.items() if each[1].flaws.any()):
        tolerated = Flaw.LOST_LETTER | (Flaw.LOST_WORD if allow_erasure or role == "prediction" else 0)
        losses += [(row, role) for row in np.flatnonzero(column.flaws & int(tolerated))[:1].tolist()]
    template = "The published normaliser erased letters, first from {first}. " + KEEP_LETTERS
    for row, role in sorted(losses):
        yield Message("erased-letters", template, first=f"the {role} of row {segments.number_of(row)}")
