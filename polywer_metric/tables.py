"""Scoring and checking whole datasets and files, a batch at a time."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from polywer_metric import distributed as processes
from polywer_metric.cores import core_limit
from polywer_metric.engine import Engine
from polywer_metric.faults import Fault
from polywer_metric.files.columns import find_column, find_columns, role_of
from polywer_metric.files.limits import check_cap
from polywer_metric.files.paired import open_paired
from polywer_metric.files.sources import from_dataset
from polywer_metric.files.table import Table
from polywer_metric.files.writing import row_writer
from polywer_metric.inputs import ROLES, Texts, as_list, gather
from polywer_metric.options import Options
from polywer_metric.progress import progress_bar
from polywer_metric.report import Report, finish
from polywer_metric.results.digest import Digest
from polywer_metric.results.summary import Summary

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
                for texts in self._read(split, table, need_prediction):
                    yield replace(texts, first_row=done)
                    done += len(texts)
                    bar.update(len(texts))

    def _read(self, split: str | None, table: Table, need_prediction: bool) -> Iterator[Texts]:
        found = find_columns(table.columns, **self.named, need_prediction=need_prediction)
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
            yield replace(texts, ids=cells[found.id] if found.id else None, lines=lines, labels=labels)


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


def score_dataset(
    dataset: Any,
    *,
    by: str | Sequence[str] | None = None,
    num_proc: int | None = None,
    batch_size: int | None = None,
    rows_to: str | PathLike[str] | None = None,
    distributed: bool = True,
    **options: Any,
) -> Report:
    """Score a `Dataset`, a `DatasetDict` or, in constant memory, an `IterableDataset`. No audio is decoded.

    Columns are found by their usual names, or named by `prediction_column`, `reference_column`,
    `transliteration_column`, `translation_column` and `id_column`. `by` breaks the result down by one column
    or several. `num_proc` caps the cores used. `rows_to` is a file for each row's results. Under `torchrun`
    or `accelerate launch`, every process must make the call, unless `distributed` is False.
    `batch_size` rows are scored at a time: fewer are slower, but show progress and free the model more often.
    """
    if num_proc is not None and (not isinstance(num_proc, int) or num_proc < 1):
        raise ValueError(f"num_proc is {num_proc!r}: give a whole number from 1, or None for all cores.")
    if batch_size is not None and (not isinstance(batch_size, int) or batch_size < 1):
        raise ValueError(f"batch_size is {batch_size!r}: give a whole number from 1, or leave it out.")
    source = Source.of(dataset, options, [by] if isinstance(by, str) else list(by or ()))
    source = replace(source, batch_size=batch_size)
    engine = Engine(Options.parse(options))
    splits = dataset.values() if isinstance(dataset, Mapping) else [dataset]
    stream = not all(hasattr(split, "__len__") for split in splits)
    limit = core_limit.set(num_proc)
    try:
        together = distributed and processes.launched_with_others()
        return score_source(source, engine, stream=stream, rows_to=rows_to, together=together)
    finally:
        core_limit.reset(limit)


def check(
    references: Any, transliterations: Any = None, translations: Any = None, **options: Any
) -> list[Fault]:
    """Every fault of some references and their annotations, given as columns or as one dataset."""
    if isinstance(references, Mapping) or hasattr(references, "column_names"):
        source = Source.of(references, options)
        return list(check_source(source, Engine(Options.parse(options))))
    references = as_list("references", references)
    texts = gather([""] * len(references), references, transliterations, translations)
    return Engine(Options.parse(options)).faults(texts)


def guess_columns(names: Sequence[str]) -> dict[str, str | None]:
    """The column that `score_dataset` would find for each role, or None where it finds none or several."""
    usual = {role: [name for name in names if role_of(name) == role] for role in (*ROLES, "id")}
    guesses = {role: found[0] if len(found) == 1 else None for role, found in usual.items()}
    return guesses | {"id": find_columns(["reference", *usual["id"]], need_prediction=False).id}


def read_paired(
    ref: str | PathLike[str],
    hyp: str | PathLike[str],
    *,
    format: str | None = None,
    on_unmatched: str = "raise",
    max_rows: int | None = None,
) -> Any:
    """What `polywer score --ref --hyp` reads, as a `Dataset` of `id`, `reference` and `prediction`."""
    from datasets import Dataset

    table = open_paired(ref, hyp, format=format, on_unmatched=on_unmatched)
    check_cap(table.name, max_rows, rows=table.size or 0)
    batches, text = [], 0
    for cells, _ in table.batches(table.columns):
        batches.append(cells)
        text += sum(len(cell) for column in cells.values() for cell in column)
        check_cap(table.name, max_rows, text=text)
    for note in table.notes:
        warnings.warn(note, stacklevel=2)
    return Dataset.from_dict({name: [cell for of in batches for cell in of[name]] for name in table.columns})
