"""Where a `Dataset` was read from, so that a fault in it names its file and line, as the command's does.

An origin belongs to one object. What `map`, `filter` or `shuffle` make of it has other rows, and no origin.
"""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from polywer_metric.io.table import Batch, Table
from polywer_metric.messages import Message


class _Origin(NamedTuple):
    name: str
    lines: Sequence[int]  # empty where the format has none
    notes: tuple[Message, ...]
    has_cells: bool
    described: str


_origins: WeakKeyDictionary[Any, _Origin] = WeakKeyDictionary()


def read_from(table: Table, lines: Sequence[int], dataset: Any) -> Any:
    kept = array("q", lines if len(lines) == len(dataset) else ())
    _origins[dataset] = _Origin(table.name, kept, tuple(table.notes), table.has_cells, table.origin)
    return dataset


def with_origin(table: Table, dataset: Any) -> Table:
    """`table` holds the rows of `dataset`."""
    if (origin := _origins.get(dataset)) is None:
        return table

    def read(columns: list[str], size: int) -> Iterator[Batch]:
        end = 0
        for cells, _ in table.read(columns, size):
            start, end = end, end + len(cells[columns[0]])
            yield Batch(cells, list(origin.lines[start:end]) or None)

    name, _, notes, has_cells, described = origin
    return replace(
        table, name=name, read=read, notes=list(notes), warned=notes, has_cells=has_cells, origin=described
    )
