"""Feeding tables to the engine, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from polywer_metric.engine import Engine
from polywer_metric.faults import Fault
from polywer_metric.integrations import distributed as processes
from polywer_metric.io.columns import find_column, find_columns
from polywer_metric.io.sources import from_dataset
from polywer_metric.io.table import Table
from polywer_metric.io.writing import row_writer
from polywer_metric.progress import progress_bar
from polywer_metric.report import Report, finish
from polywer_metric.results.digest import Digest
from polywer_metric.results.summary import Summary
from polywer_metric.segments import ROLES, Texts, gather

BATCH_ROWS = 25_000


@dataclass(frozen=True)
class Source:
    """Tables to read one after another, and which of their columns to use."""

    tables: Mapping[str | None, Table]  # by split, or under None where there are no splits
    named: Mapping[str, str | None] = field(default_factory=dict)  # the user's choice of column, by role
    by: Sequence[str] = ()
    batch_size: int | None = None

    @classmethod
    def of(cls, dataset: Any, arguments: dict[str, Any], by: Sequence[str] = ()) -> Source:
        """Takes the `..._column` keywords out of `arguments`."""
        splits = dataset if isinstance(dataset, Mapping) else {None: dataset}
        if not all(hasattr(split, "column_names") for split in splits.values()):
            raise ValueError(
                f"Got a {type(dataset).__name__}: give a Dataset, a DatasetDict or an IterableDataset. "
                "read_table opens a file as one, and Dataset.from_dict and from_pandas make one."
            )
        named = {role: arguments.pop(f"{role}_column", None) for role in (*ROLES, "id")}
        tables = {None if name is None else str(name): from_dataset(split) for name, split in splits.items()}
        return cls(tables, named, by)

    def batches(self, doing: str, *, need_prediction: bool = True, shown: bool = True) -> Iterator[Texts]:
        sizes, done = [table.size for table in self.tables.values()], 0
        with progress_bar(
            doing, "rows", None if None in sizes else sum(filter(None, sizes)), shown=shown
        ) as bar:
            for split, table in self.tables.items():
                for texts in self._read(split, table, done, need_prediction):
                    yield texts
                    done += len(texts)
                    bar.update(len(texts))

    def _read(self, split: str | None, table: Table, row: int, need_prediction: bool) -> Iterator[Texts]:
        try:
            found = find_columns(table.columns, **self.named, need_prediction=need_prediction)
        except ValueError as error:
            raise ValueError(f"In the split {split!r}: {error}" if split else str(error)) from None
        roles = [
            found.prediction or found.reference,
            found.reference,
            found.transliteration,
            found.translation,
        ]
        groups = [find_column(table.columns, name) for name in self.by if split is None or name != "split"]
        wanted = [name for name in (*roles, found.id, *groups) if name]
        for cells, lines in table.batches(wanted, self.batch_size or BATCH_ROWS):
            columns = [cells[name] if name else None for name in roles]
            if not found.prediction:
                columns[0] = [""] * len(cells[str(found.reference)])
            texts = gather(*columns)
            labels = {
                name: ["" if cell is None else str(cell).strip() for cell in cells[name]] for name in groups
            }
            if split is not None:
                labels.setdefault("split", [split] * len(texts))
            ids = cells[found.id] if found.id else None
            if "" in cells[str(found.reference)]:
                first = cells[str(found.reference)].index("")
                _note_empty(table, found.reference, f"line {lines[first]}" if lines else f"row {row + first}")
            yield replace(texts, first_row=row, ids=ids, lines=lines, labels=labels)
            row += len(texts)


def _note_empty(table: Table, column: str | None, first: str) -> None:
    """A reference may be empty, but more often a cell was merged or forgotten."""
    said = f"{table.name}: column {column!r} has empty or merged cells"
    if not any(note.startswith(said) for note in table.notes):
        table.note(f"{said}, the first at {first}. They are empty references.")


def score_source(
    source: Source, engine: Engine, *, stream: bool, rows_to: str | PathLike[str] | None, together: bool
) -> Report:
    summary = Summary(engine.signature, streamed=Digest() if stream else None)
    leading = not together or processes.is_first_process()
    with ExitStack() as files:
        write = files.enter_context(row_writer(rows_to)) if rows_to and leading else None
        for texts in source.batches("Scoring", shown=leading):
            for part in processes.score_together(engine, texts) if together else [engine.score(texts)]:
                summary = summary.including(part)
                if write:
                    write(part.table())
        if together:  # a process with more rows than the others learns so, and does not wait for ever
            processes.score_together(engine, gather([], []))
        return finish(summary, [note for table in source.tables.values() for note in table.notes])


def check_source(source: Source, engine: Engine) -> Iterator[Fault]:
    for texts in source.batches("Checking", need_prediction=False):
        yield from engine.faults(texts)
