"""Columns of raw text as numbered words and spans."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntFlag
from itertools import chain
from typing import NamedTuple

import numpy as np

from polywer_metric.kernels import in_shares, kernel, lean_kernel, view
from polywer_metric.options import Options
from polywer_metric.text import markup, normalizers
from polywer_metric.text.tokens import Tokens, lengths_of, split_lines, split_texts
from polywer_metric.text.vocabulary import Vocabulary

_OPEN, _CLOSE = 0, 1  # the brackets are the first two entries of every vocabulary
_WORTH_A_THREAD = 500_000  # characters of a column


class Flaw(IntFlag):
    UNCLOSED = 1
    UNOPENED = 2
    NESTED = 4
    LOST_LETTER = 8
    LOST_WORD = 16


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


@view
def words_of(column: Words, row: int) -> np.ndarray:
    return column.ids[column.starts[row] : column.starts[row + 1]]


@view
def spans_of(column: Words, row: int) -> np.ndarray:
    return column.spans[column.span_starts[row] : column.span_starts[row + 1]]


def split_words(columns: Sequence[list[str]], options: Options) -> tuple[Vocabulary, list[Words]]:
    """Normalise and split columns of equal length, which then share one vocabulary."""
    rows = len(columns[0])
    weights = lengths_of(columns[0])
    columns = [_prepare_rows(column, options) if any(column) else [] for column in columns]
    used = [index for index, column in enumerate(columns) if column]

    def split_share(share: slice) -> Tokens:
        return split_texts(list(chain.from_iterable(column[share] for column in columns)))

    shares = in_shares(split_share, weights, worthwhile=_WORTH_A_THREAD)
    distinct = split_lines("".join(share.block for share in shares))
    normalized, flaws = _normalize(distinct.block, options)
    vocabulary = Vocabulary(normalized, characters_split=options.normalizer == "unicode")
    # Line 0 of the normalised block holds the brackets.
    lines = np.split(distinct.ids + 1, np.cumsum([share.distinct for share in shares])[:-1])
    split = [_blank(rows)] * len(columns)

    def expand(some: slice) -> None:
        for index in used[some]:
            split[index] = _column(shares, lines, used.index(index), len(used), normalized, flaws)

    in_shares(expand, np.full(len(used), weights.sum()), worthwhile=_WORTH_A_THREAD)
    return vocabulary, split


def _prepare_rows(texts: list[str], options: Options) -> list[str]:
    if options.robust:
        texts = markup.to_brackets(texts, options.noise_tags)
    if callable(options.normalizer):
        texts = [markup.apply_between_brackets(options.normalizer, text) for text in texts]
    return texts


def _normalize(block: str, options: Options) -> tuple[Tokens, np.ndarray]:
    """The words of each raw token, and what it lost."""
    flaws = np.zeros(block.count("\n") + 1, np.uint8)
    if options.normalizer == "published":
        for line, grave in normalizers.published_losses(block):
            flaws[line + 1] = Flaw.LOST_WORD if grave else Flaw.LOST_LETTER
        block = normalizers.published(block)
    elif options.normalizer == "unicode":
        block = normalizers.unicode(block)
    if options.robust:
        block = normalizers.glue_clitics(block)
    if options.normalizer in ("published", "unicode"):
        block = normalizers.fold_arabic(block)
    return split_lines(normalizers.separate_brackets("[]\n" + block)), flaws


def _blank(rows: int) -> Words:
    starts = np.zeros(rows + 1, np.int64)
    return Words(np.empty(0, np.int32), starts, np.empty((0, 2), np.int32), starts, np.zeros(rows, np.uint8))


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
