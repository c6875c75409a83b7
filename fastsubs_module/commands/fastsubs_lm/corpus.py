"""Training text: the lines of a file, or a column of a table."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from xopen import xopen

from fastsubs_module.commands.lines import line_blocks
from fastsubs_module.errors import warn
from fastsubs_module.ngrams.sentences import Sentence

if TYPE_CHECKING:
    from polywer_metric.io.table import Table

_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".arrow", ".xlsx", ".xlsm", ".xls"}


def read_corpus(
    name: str, column: str | None, config: str | None, split: str, sheet: str | None
) -> Iterator[Sentence]:
    path = Path(name)
    if column is not None:
        if name == "-":
            raise ValueError("a table cannot come from standard input; name its file")
        return _cells(_open_table(name, column, config, split, sheet), column)
    is_table = _TABLES & {suffix.lower() for suffix in path.suffixes[-2:]}
    if is_table or path.is_dir() or not (name == "-" or path.exists()):
        raise ValueError(f"{name} is not a text file. If it is a table or a dataset, name its --column")
    return _lines(name)


def _lines(name: str) -> Iterator[str]:
    with xopen(sys.stdin.buffer if name == "-" else name, "rb", threads=0) as file:
        try:
            for _, lines in line_blocks(cast(io.BufferedIOBase, file), name):
                yield from lines
        except (ValueError, MemoryError):
            raise
        except Exception as error:  # each decompressor has an error class of its own
            raise ValueError(f"{name} is damaged or cut short ({error})") from error


def _cells(table: "Table", column: str) -> Iterator[Sentence]:
    from polywer_metric.io.columns import find_column

    column = find_column(table.columns, column)
    for batch in table.batches([column]):
        yield from (cell for cell in batch.cells[column] if cell is not None)
    for note in table.notes:
        warn(note)


def _open_table(name: str, column: str, config: str | None, split: str, sheet: str | None) -> "Table":
    from polywer_metric.io.sources import open_table

    path = Path(name).expanduser()
    is_file = path.is_file() or path.suffix.lower() in _TABLES
    if path.is_file() and path.suffix == ".arrow":
        from polywer_metric.io.formats.arrow import open_arrow
        from polywer_metric.io.text import local_file

        return open_arrow(local_file(path))
    if is_file or (path / "state.json").is_file():
        return open_table(name, sheet=sheet, named=[column])
    try:
        return open_table(name, split=split, subset=config, sheet=sheet, named=[column])
    except ValueError:
        if table := _through_datasets(name, config, split):
            return table
        raise


def _through_datasets(name: str, config: str | None, split: str) -> "Table | None":
    """For a dataset that is not kept as tables, such as one of text files. Its CSV reader is never used."""
    import datasets

    from polywer_metric.io.sources import from_dataset

    datasets.config.HF_DATASETS_TRUST_REMOTE_CODE = False  # before version 4, it would run a dataset's script
    with suppress(Exception):  # of many classes, and the table reader's own message is the clearer
        builder = datasets.load_dataset_builder(name, config)
        if builder.name != "csv":
            return from_dataset(builder.as_streaming_dataset(split))
    return None
