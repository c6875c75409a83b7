"""What every reader returns: named columns, read a batch at a time."""

import ast
import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from polywer_metric.io.columns import listing
from polywer_metric.io.limits import BATCH_TEXT
from polywer_metric.messages import Message
from polywer_metric.segments import entries_of


class Batch(NamedTuple):
    cells: dict[str, list[Any]]
    lines: Sequence[int] | None  # each row's line or sheet row in the file, from 1


@dataclass
class Table:
    """Rows from a file or a dataset. A cell is a str, None, or a list or dict as the source has it."""

    name: str
    columns: list[str]
    read: Callable[[list[str], int], Iterator[Batch]] = field(repr=False)
    size: int | None = None  # rows, where that is known without reading them
    notes: list[Message] = field(default_factory=list)  # reading the rows may add more
    alternatives: bool = False  # whether its format writes inline alternatives in references
    has_cells: bool = True  # as a sheet has, where one is easily merged or left empty by mistake
    warned: Sequence[Message] = ()  # the notes that the user had when it was first read
    origin: str = ""  # of a joined table: the files and columns behind its own

    def batches(self, columns: Sequence[str], size: int = 10_000) -> Iterator[Batch]:
        """Read `columns` from the start, at most `size` rows at a time."""
        if missing := [name for name in columns if name not in self.columns]:
            raise ValueError(
                f"{self.name} has no column {listing(missing)}. Choose from {listing(self.columns)}."
            )
        return self.read(list(dict.fromkeys(columns)), size)

    def note(self, message: Message) -> None:
        if all(note.subject != message.subject for note in self.notes):
            self.notes.append(message)


def in_batches(
    rows: Iterable[tuple[int, int, Sequence[Any]]], columns: Sequence[str], size: int
) -> Iterator[Batch]:
    """Turn rows, each (line, length in characters, cells), into batches of columns."""
    stream = iter(rows)
    while True:
        lines, held, text = [], [], 0
        for line, length, cells in stream:
            lines.append(line)
            held.append(cells)
            text += length
            if len(lines) >= size or text > BATCH_TEXT:
                break
        if not lines:
            return
        yield Batch(dict(zip(columns, map(list, zip(*held, strict=True)), strict=True)), lines)


def as_cell(value: Any) -> Any:
    """A typed value as a cell: numbers and dates become their text, and NaN is missing."""
    if value is None or isinstance(value, str | list | dict):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return list(value) if isinstance(value, tuple) else str(value)


def texts_in(cell: Any) -> list[Any]:
    """A cell's further references. In a CSV file a list has become text: JSON's, or Python's from pandas."""
    if isinstance(cell, str) and cell.startswith(("[]", '["', "['")):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return entries_of(ast.literal_eval(cell))
    return entries_of(cell)


def choose(name: str, kind: str, choices: Sequence[str], wanted: str | None, notes: list[Message]) -> str:
    """The split or subset that the user wants, or the obvious one."""
    if wanted in choices:
        return str(wanted)
    if wanted is None and len(choices) == 1:
        return choices[0]
    if wanted is None and kind == "split" and "test" in choices:
        template = "{file}: read the 'test' split of {splits}. Choose with <split=>."
        notes.append(Message("chose-split", template, file=name, splits=listing(choices)))
        return "test"
    problem = f"several {kind}s" if wanted is None else f"no {kind} {wanted!r}"
    template = f"{{file}} has {{problem}}. Choose one of {{choices}} with <{kind}=>."
    raise ValueError(Message(f"which-{kind}", template, file=name, problem=problem, choices=listing(choices)))
