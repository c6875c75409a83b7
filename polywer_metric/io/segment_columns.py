"""The columns in which a table of recordings keeps their times and speakers, beside their texts."""

from collections.abc import Mapping, Sequence
from typing import Any

from polywer_metric.io.columns import RECORDING, SEGMENT_COLUMNS
from polywer_metric.turns import Turns, from_json, turns_of


def segment_columns(names: Sequence[str]) -> list[str]:
    has_both = all(name in names for name in SEGMENT_COLUMNS)
    return [name for name in (*SEGMENT_COLUMNS, RECORDING) if name in names and has_both]


def turns_in(cells: Mapping[str, list[Any]]) -> list[Turns]:
    said, heard = ([turns_of(from_json(cell)) or () for cell in cells[name]] for name in SEGMENT_COLUMNS)
    return list(map(Turns, said, heard, cells.get(RECORDING, [None] * len(said))))
