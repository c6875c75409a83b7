"""Training text: the lines of a file, or a column of a dataset."""

import csv
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

from xopen import xopen

from fastsubs_module.commands.reading import line_blocks
from fastsubs_module.vocabulary import Sentence

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_BUILDERS = {".json": "json", ".jsonl": "json", ".parquet": "parquet", ".arrow": "arrow"}


def read_corpus(name: str, column: str | None, config: str | None, split: str) -> Iterator[Sentence]:
    path = Path(name)
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]} if path.is_file() else set()
    separator = next((_SEPARATORS[suffix] for suffix in suffixes & _SEPARATORS.keys()), None)
    builder = next((_BUILDERS[suffix] for suffix in suffixes & _BUILDERS.keys()), None)
    if column is None:
        if separator or builder or path.is_dir() or not (name == "-" or path.exists()):
            raise ValueError(f"{name} is not a text file. If it is a table or a dataset, name its --column")
        return _lines(name)
    if separator:
        return _cells(name, separator, column)
    return _column(_open_dataset(name, builder, config, split), name, column)


def _lines(name: str) -> Iterator[str]:
    with xopen(sys.stdin.buffer if name == "-" else name, "rb", threads=0) as file:
        try:
            for _, lines in line_blocks(cast(io.BufferedIOBase, file), name):
                yield from lines
        except (ValueError, MemoryError):
            raise
        except Exception as error:  # each decompressor has an error class of its own
            raise ValueError(f"{name} is damaged or cut short ({error})") from error


def _cells(name: str, separator: str, column: str) -> Iterator[str]:
    """Not through `datasets`, which reads "null" and "007" as other than text, and lets ragged rows shift."""
    lines = (f"{line}\n" for line in _lines(name))
    start = list(islice(lines, 20))
    header = next((line for line in start if line.strip()), "")
    separator = max([separator, *",;\t"], key=header.count)  # spreadsheets save all three as .csv
    reader = csv.reader(chain(start, lines), delimiter=separator, strict=True)
    rows = (row for row in reader if "".join(row).strip())
    try:
        names = [cell.strip() for cell in next(rows, [])]
        place = _place_of(column, names, name)
        for row in rows:
            if len(row) <= place or "".join(row[len(names) :]).strip():
                raise csv.Error(f"{len(row)} cells under a header of {len(names)}")
            yield row[place]
    except csv.Error as error:
        remedy = "quote each cell that holds a separator or a quote, or pass the column as plain text"
        raise ValueError(f"{name}, line {reader.line_num}: {error}; {remedy}") from error


def _place_of(column: str, names: list[str], name: str) -> int:
    alike = [place for place, other in enumerate(names) if other.lower() == column.lower()]
    exact = [place for place in alike if names[place] == column]
    if len(exact or alike) != 1:
        raise ValueError(f"{name} must have one column {column!r}; its columns are {names!r:.300}")
    return (exact or alike)[0]


def _open_dataset(name: str, builder: str | None, config: str | None, split: str) -> Any:
    import datasets

    with _blaming(name):
        if builder:
            return datasets.load_dataset(builder, data_files=name, split="train", streaming=True)
        if (Path(name) / "dataset_dict.json").is_file():
            return datasets.load_from_disk(name)[split]
        if (Path(name) / "state.json").is_file():
            return datasets.load_from_disk(name)
        return datasets.load_dataset(name, config, split=split, streaming=True)


def _column(dataset: Any, name: str, column: str) -> Iterator[Sentence]:
    with _blaming(name):
        names = list(dataset.column_names or next(iter(dataset)))
        column = names[_place_of(column, names, "it")]
        for rows in dataset.select_columns([column]).iter(batch_size=10_000):
            yield from (row for row in rows[column] if row is not None)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """`datasets` raises errors of many classes, and for an empty file one with no message."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(f"{name} could not be read as a dataset: {str(error) or 'it is empty'}") from error
