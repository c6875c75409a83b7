"""Training text: the lines of a file, or a column of a dataset."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from xopen import xopen

from fastsubs_module.commands.reading import line_blocks
from fastsubs_module.vocabulary import Sentence

_BUILDERS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "json",
    ".jsonl": "json",
    ".parquet": "parquet",
    ".arrow": "arrow",
}


def read_corpus(name: str, column: str | None, config: str | None, split: str) -> Iterator[Sentence]:
    suffix = next((suffix for suffix in Path(name.lower()).suffixes[-2:] if suffix in _BUILDERS), None)
    if column is not None:
        return _column(_open_dataset(name, suffix, config, split), name, column)
    if suffix or not (name == "-" or Path(name).exists()) or Path(name).is_dir():
        raise ValueError(f"{name} is not a text file. If it is a table or a dataset, name its --column")
    return _lines(name)


def _lines(name: str) -> Iterator[str]:
    with xopen(name, "rb", threads=0) as file:
        try:
            for _, lines in line_blocks(cast(io.BufferedIOBase, file), name):
                yield from lines
        except ValueError:
            raise
        except Exception as error:  # each decompressor has an error class of its own
            raise ValueError(f"{name} is damaged or cut short ({error})") from error


def _open_dataset(name: str, suffix: str | None, config: str | None, split: str) -> Any:
    import datasets

    try:
        if suffix and Path(name).is_file():
            options: dict[str, Any] = {}
            if _BUILDERS[suffix] == "csv":  # words such as "null" and "007" are text
                options = {"sep": "\t" if suffix == ".tsv" else ",", "na_filter": False}
                options["quoting"] = 3 if suffix == ".tsv" else 0
            return datasets.load_dataset(
                _BUILDERS[suffix], data_files=name, split="train", streaming=True, **options
            )
        if (Path(name) / "dataset_dict.json").is_file():
            return datasets.load_from_disk(name)[split]
        if (Path(name) / "state.json").is_file():
            return datasets.load_from_disk(name)
        return datasets.load_dataset(name, config, split=split, streaming=True)
    except Exception as error:
        raise ValueError(f"{name} could not be opened as a dataset: {error}") from error


def _column(dataset: Any, name: str, column: str) -> Iterator[Sentence]:
    try:
        names = dataset.column_names or list(next(iter(dataset), {}))
        if column in names:
            for rows in dataset.select_columns([column]).iter(batch_size=10_000):
                yield from (row for row in rows[column] if row is not None)
    except Exception as error:
        raise ValueError(f"{name} could not be read as a dataset: {error}") from error
    if column not in names:
        raise ValueError(f"{name} has no column {column!r}; its columns are {', '.join(map(repr, names))}")
