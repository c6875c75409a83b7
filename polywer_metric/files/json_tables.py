"""JSON and JSON Lines: a record for each row, or one object that holds the whole table."""

from collections.abc import Iterator, Sequence
from typing import Any

from .grid import is_scored
from .json_values import read_values
from .limits import check_cap, check_width
from .table import Batch, Table, as_cell, in_batches
from .text import File


def open_json(file: File, named: Sequence[str]) -> Table:
    # A key may first appear in the last record, so the columns are known only after a whole pass.
    keys: dict[str, Any] = {}
    count = 0
    for count, (line, _, record) in enumerate(read_values(file, check=True), 1):
        if not isinstance(record, dict):
            raise ValueError(
                f"{file.name}, line {line}: a row must be an object, "
                'such as {"reference": "...", "prediction": "..."}.'
            )
        keys |= record
        check_cap(file.name, file.max_rows, rows=count)
        if count > 1:
            check_width(f"{file.name}, line {line}", len(keys))
    if not keys:
        raise ValueError(f"{file.name} is empty. It needs a record for each utterance.")
    if count == 1 and (whole := _as_columns(file.name, keys, named)):
        return _in_memory(file.name, whole)
    check_width(file.name, len(keys))

    def read(columns: list[str], size: int) -> Iterator[Batch]:
        values = read_values(file, check=False)
        rows = ((line, length, [*map(record.get, columns)]) for line, length, record in values)
        for batch in in_batches(rows, columns, size):
            yield Batch({column: _cells(cells) for column, cells in batch.cells.items()}, batch.lines)

    return Table(file.name, list(keys), read, count)


def _cells(values: list[Any]) -> list[Any]:
    return [as_cell(value) for value in values] if bool in set(map(type, values)) else values


def _as_columns(name: str, whole: dict[str, Any], named: Sequence[str]) -> dict[str, list[Any]] | None:
    """The table within a file's only object, or None if that object is a single row."""
    scored = [value for key, value in whole.items() if is_scored(key, named)]
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    nested = [value for value in lists.values() if value and all(isinstance(row, dict) for row in value)]
    if all(isinstance(value, dict) for value in whole.values()):
        if scored:  # pandas' default: {column: {row: cell}}
            check_width(name, len(whole))
            rows = dict.fromkeys(row for column in whole.values() for row in column)
            return {key: [column.get(row) for row in rows] for key, column in whole.items()}
        return _from_records(name, [{"id": key, **record} for key, record in whole.items()])
    if len(nested) == 1 and all(value is nested[0] for value in scored):  # {"model": ..., "rows": [...]}
        return _from_records(name, nested[0])
    if not lists or not all(isinstance(value, list) for value in scored):
        return None
    lengths = {key: len(value) for key, value in lists.items() if not scored or is_scored(key, named)}
    if len(set(lengths.values())) > 1:
        shown = ", ".join(f"{key[:60]!r} has {length:,}" for key, length in list(lengths.items())[:20])
        raise ValueError(f"{name}: the columns differ in length ({shown}). Give each a value for every row.")
    return {key: value for key, value in lists.items() if len(value) in lengths.values()}


def _from_records(name: str, records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for record in records for key in record)
    check_width(name, len(keys))
    return {key: [record.get(key) for record in records] for key in keys}


def _in_memory(name: str, whole: dict[str, list[Any]]) -> Table:
    check_width(name, len(whole))
    count = len(next(iter(whole.values())))

    def read(columns: list[str], size: int) -> Iterator[Batch]:
        for start in range(0, count, size):
            yield Batch({column: _cells(whole[column][start : start + size]) for column in columns}, None)

    return Table(name, list(whole), read, count)
