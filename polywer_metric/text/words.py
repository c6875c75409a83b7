"""Columns of raw text as numbered words and spans."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from polywer_metric.jit import SmallJobs
from polywer_metric.kernels import in_shares, kernel, lean_kernel, view
from polywer_metric.text import alternatives
from polywer_metric.text.flaws import Flaw
from polywer_metric.text.normalizers import separate_brackets
from polywer_metric.text.tokens import Tokens, lengths_of, split_lines, split_texts
from polywer_metric.text.vocabulary import Vocabulary

_OPEN, _CLOSE = 0, 1  # the brackets are the first two entries of every vocabulary
_WORTH_A_THREAD = 500_000  # characters of a column
_SECONDS_A_CHARACTER, _FEW_TEXTS = 10e-6, 10_000  # as plain Python


_UNCLOSED, _UNOPENED, _NESTED = int(Flaw.UNCLOSED), int(Flaw.UNOPENED), int(Flaw.NESTED)


class Words(NamedTuple):
    """Row `r` is `ids[starts[r]:starts[r + 1]]`; a span is its first word and the one past its last."""

    ids: np.ndarray
    starts: np.ndarray
    spans: np.ndarray
    span_starts: np.ndarray
    flaws: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)


def stacked(columns: Sequence[Words]) -> Words:
    """The rows of each column in turn, as one column."""
    if len(columns) == 1:
        return columns[0]
    ids, starts, spans, span_starts, flaws = zip(*columns, strict=True)

    def offsets(of: Sequence[np.ndarray]) -> np.ndarray:
        return np.cumsum(np.concatenate([[0], *map(np.diff, of)]))

    join = np.concatenate
    return Words(join(ids), offsets(starts), join(spans), offsets(span_starts), join(flaws))


@view
def words_of(column: Words, row: int) -> np.ndarray:
    return column.ids[column.starts[row] : column.starts[row + 1]]


@view
def spans_of(column: Words, row: int) -> np.ndarray:
    return column.spans[column.span_starts[row] : column.span_starts[row + 1]]


RowStep = Callable[[list[str]], list[str]]


@dataclass(frozen=True)
class Tokenizer:
    """A config's text steps, in order. Those for tokens see each distinct token once, a line each."""

    blank_tags: RowStep  # keeps the length of each text
    row_steps: Sequence[RowStep]
    users_steps: Sequence[RowStep]  # which may delete anything
    token_steps: Sequence[Callable[[str], str]]
    losses: Callable[[str], Iterator[tuple[int, bool]]] | None
    splits_characters: bool
    reads_alternatives: bool = False

    def split(
        self, columns: Sequence[list[str]], references: int = 0, blanked: Sequence[list[str]] = ()
    ) -> tuple[Vocabulary, list[Words]]:
        """Columns of equal length, which then share one vocabulary. So many of the first are references.

        `blanked` has them without their tags, if the caller has seen to that.
        """
        few = len(columns[0]) < _FEW_TEXTS
        with _SMALL_JOBS.running(_SECONDS_A_CHARACTER * sum(map(len, chain(*columns))) if few else inf):
            return self._split(columns, references, blanked or list(map(self.blank_tags, columns)))

    def _split(
        self, columns: Sequence[list[str]], references: int, blanked: Sequence[list[str]]
    ) -> tuple[Vocabulary, list[Words]]:
        rows, weights = len(columns[0]), lengths_of(columns[0])
        flaws = np.zeros((len(columns), rows), np.uint16)
        columns = [
            self._prepare(column, blanked[index], index < references, flaws[index]) if any(column) else []
            for index, column in enumerate(columns)
        ]
        used = [index for index, column in enumerate(columns) if column]

        def split_share(share: slice) -> Tokens:
            return split_texts(list(chain.from_iterable(column[share] for column in columns)))

        shares = in_shares(split_share, weights, worthwhile=_WORTH_A_THREAD)
        marks = "".join(f"{mark}\n" for mark in alternatives.MARKS) if self.reads_alternatives else ""
        distinct = split_lines("".join([marks, *(share.block for share in shares)]))
        written = distinct.block
        normalized, losses = self._normalize(written, marks)
        vocabulary = Vocabulary(
            normalized, None if self.users_steps else written, characters_split=self.splits_characters
        )
        # Line 0 of the normalised block holds the brackets and the marks.
        ends = np.cumsum([marks.count("\n"), *(share.distinct for share in shares)])
        lines = np.split(distinct.ids + 1, ends)[1:-1]
        split = [_blank(rows)] * len(columns)

        def expand(some: slice) -> None:
            for index in used[some]:
                split[index] = _column(shares, lines, used.index(index), len(used), normalized, losses)
                split[index].flaws[:] |= flaws[index]

        in_shares(expand, np.full(len(used), weights.sum()), worthwhile=_WORTH_A_THREAD)
        return vocabulary, split

    def _prepare(
        self, texts: list[str], blanked: list[str], is_reference: bool, flaws: np.ndarray
    ) -> list[str]:
        if self.reads_alternatives:
            blanked = list(map(alternatives.without_marks, blanked))
            for row in range(len(texts) if is_reference else 0):
                blanked[row], flaws[row] = alternatives.mark(blanked[row], texts[row])
        for step in (*self.row_steps, *self.users_steps):
            blanked = step(blanked)
        return blanked

    def _normalize(self, block: str, marks: str) -> tuple[Tokens, np.ndarray]:
        """The words of each raw token, and what it lost. The block opens with `marks`, which must stay."""
        flaws = np.zeros(block.count("\n") + 1, np.uint16)
        for line, grave in self.losses(block) if self.losses else ():
            flaws[line + 1] = Flaw.LOST_WORD if grave else Flaw.LOST_LETTER
        block = block.removeprefix(marks)
        for step in self.token_steps:
            block = step(block)
        return split_lines(separate_brackets(f"[]{' '.join(alternatives.MARKS)}\n{marks}{block}")), flaws


def _blank(rows: int) -> Words:
    starts = np.zeros(rows + 1, np.int64)
    return Words(np.empty(0, np.int32), starts, np.empty((0, 2), np.int32), starts, np.zeros(rows, np.uint16))


def _column(
    shares: list[Tokens],
    lines: list[np.ndarray],
    index: int,
    count: int,
    normalized: Tokens,
    flaws: np.ndarray,
) -> Words:
    """Column `index` of the `count` that each share holds one after another."""
    pieces = []
    for share, line_of_token in zip(shares, lines, strict=True):
        rows = (len(share.starts) - 1) // count
        pieces.append((share.ids, share.starts[index * rows : (index + 1) * rows + 1], line_of_token))
    rows = sum(len(starts) - 1 for _, starts, _ in pieces)
    most = sum(_count_items(*piece, normalized) for piece in pieces)
    column = _blank(rows)._replace(
        ids=np.empty(most, np.int32),
        spans=np.empty((most, 2), np.int32),
        span_starts=np.zeros(rows + 1, np.int64),
    )
    row = 0
    for piece in pieces:
        row = _expand(*piece, normalized, flaws, column, row)
    return column._replace(ids=column.ids[: column.starts[-1]], spans=column.spans[: column.span_starts[-1]])


@kernel
def _count_items(
    tokens: np.ndarray, starts: np.ndarray, line_of_token: np.ndarray, normalized: Tokens
) -> int:
    count = 0
    for token in tokens[starts[0] : starts[-1]]:
        line = line_of_token[token]
        count += normalized.starts[line + 1] - normalized.starts[line]
    return count


@lean_kernel
def _expand(
    tokens: np.ndarray,
    starts: np.ndarray,
    line_of_token: np.ndarray,
    normalized: Tokens,
    flaw_of_line: np.ndarray,
    column: Words,
    row: int,
) -> int:
    """Write each token's words into `column` from `row` on, turning its brackets into spans."""
    for text in range(len(starts) - 1):
        first = end = column.starts[row]
        span, opened, flaws = column.span_starts[row], -1, 0
        for token in tokens[starts[text] : starts[text + 1]]:
            line = line_of_token[token]
            flaws |= flaw_of_line[line]
            for item in normalized.ids[normalized.starts[line] : normalized.starts[line + 1]]:
                if item > _CLOSE:
                    column.ids[end] = item
                    end += 1
                elif item == _OPEN:
                    flaws |= _NESTED if opened >= 0 else 0
                    opened = end - first
                elif opened < 0:
                    flaws |= _UNOPENED
                else:
                    column.spans[span, 0], column.spans[span, 1] = opened, end - first
                    span, opened = span + 1, -1
        column.flaws[row] = flaws | (_UNCLOSED if opened >= 0 else 0)
        row += 1
        column.starts[row], column.span_starts[row] = end, span
    return row


_SMALL_JOBS = SmallJobs(_expand)
