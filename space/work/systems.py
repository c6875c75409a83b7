"""The systems that a visitor has named, each with how its rows are read."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polywer_metric
from space import settings
from space.work import sources
from space.work.reading import Reading, as_typed, rows_of
from space.work.wording import LABELS, sentence_for

ROLES = ("reference", "prediction", "transliteration", "translation", "id")
THEIR_LABELS = {"prediction_column": "Their prediction column", "sheet": "Their sheet"}
PAIRED_LABELS = {
    "reference_column": "Column of the references",
    "prediction_column": "Column of the hypotheses",
    "sheet": "Sheet of a workbook",
    "id_column": "",  # no control sets it
}


class System(NamedTuple):
    name: str
    reading: Reading
    rows: Any  # a Dataset
    columns: dict[str, Any]  # as the library's keywords


def read(source: Reading, visitor: str) -> Any:
    """The rows of the first system, or a refusal that names the controls of this kind of source."""
    return _read(source, visitor, PAIRED_LABELS if source.function == "read_paired" else {})


def systems_of(source: Reading, values: Mapping[str, Any], visitor: str) -> list[System]:
    rows, files = read(source, visitor), sources.paths(values["their_files"])
    if source.function == "read_paired":
        found = [System(as_typed(source.arguments[1]), source, rows, {})]
    else:
        columns = _columns(rows.column_names, values)
        names = dict.fromkeys([values["prediction"], *(values["their_columns"] or ())])
        # A column of unusual name is only now known to hold text, which a spreadsheet may have spoilt.
        texts = [*names, *map(values.get, ROLES[:4]), *(values["more_references"] or ())]
        if unusual := [name for name in texts if name and not _role_of(name)]:
            source = source.with_options(text_columns=tuple(dict.fromkeys(unusual)))
            rows = read(source, visitor)
        found = [System(name, source, rows, columns | {"prediction_column": name}) for name in names]
    if len(found) + len(files) > settings.MAX_SYSTEMS:
        raise ValueError(f"The limit is {settings.MAX_SYSTEMS} systems at a time. Compare fewer.")
    others = [_of_file(file, found[0], values, visitor) for file in files]
    if others and found[0].columns:  # so that every system's columns have the same names
        joined = {each.name: _joined(each, each.reading, values) for each in found}
        if not values["id"]:  # a table is in step with itself
            joined = {name: reading.with_options(id_column="") for name, reading in joined.items()}
        found = [System(name, reading, _read(reading, visitor, {}), {}) for name, reading in joined.items()]
    return _named_apart([*found, *others])


def _joined(first: System, theirs: Path | Reading, values: Mapping[str, Any]) -> Reading:
    columns = {name: tuple(of) if isinstance(of, list) else of for name, of in first.columns.items()}
    skipping = sources.skipping(values, "on_unmatched", "on_invalid")
    return Reading.of("read_paired", first.reading, theirs, **columns, **skipping)


def _columns(names: list[str], values: Mapping[str, Any]) -> dict[str, Any]:
    """A role that the visitor left empty stays empty."""
    for role in ROLES[:2]:
        if not values[role]:
            raise ValueError(f"Choose the column that holds the {role}.")
    more = list(values["more_references"] or ())
    wanted = [*map(values.get, ROLES), values["by"], *more, *(values["their_columns"] or ())]
    if missing := [name for name in wanted if name and name not in names]:
        raise ValueError(f"The dataset has no column {missing[0]!r}. Choose its columns again.")
    columns: dict[str, Any] = {}
    for role in ROLES:
        if values[role] or role in map(_role_of, names):
            columns[f"{role}_column"] = values[role] or ""
    return columns | ({"reference_column": [values["reference"], *more]} if more else {})


def _role_of(name: str) -> str | None:
    return next((role for role, guess in polywer_metric.guess_columns([name]).items() if guess), None)


def _of_file(file: Path, first: System, values: Mapping[str, Any], visitor: str) -> System:
    """Another system's file is joined to the first one's references, so ids and predictions are enough."""
    sheet, column = sources.typed(values, "their_sheet"), sources.typed(values, "their_column")
    theirs: Path | Reading = file
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        layout = {"sheet": sheet, "text_columns": column and (column,)}
        theirs = Reading.of("read_table", file, **layout, **sources.skipping(values, "on_invalid"))
    if first.reading.function == "read_paired":
        reading = sources.paired(values, theirs, column)
        assert reading
        return System(file.name, reading, _read(reading, visitor, PAIRED_LABELS | THEIR_LABELS), {})
    reading = _joined(first, theirs, values)
    if column or _if_readable(reading, visitor) is None:  # else its column is named as the first one's is
        reading = reading.with_options(prediction_column=column)
    system = System(file.name, reading, _read(reading, visitor, THEIR_LABELS), {})
    _check_in_step(system, values, visitor)
    return system


def _check_in_step(system: System, values: Mapping[str, Any], visitor: str) -> None:
    """A file may bring references too. If they differ, it is of another test set, or in another order."""
    if not values["id"] and system.rows["id"][:] != [str(row + 1) for row in range(len(system.rows))]:
        return  # the library found a column to pair them by
    probe = system.reading.with_options(prediction_column=values["reference"], id_column=values["id"] or "")
    rows = _if_readable(probe, visitor)
    if rows is None or (theirs := rows["prediction"][:]) == system.rows["prediction"][:]:
        return  # it has no such column, or one such as `text` that here holds the predictions
    for id, ours, its in zip(rows["id"][:], rows["reference"][:], theirs, strict=True):
        if str(ours).split() != str(its).split():
            raise ValueError(
                f"{system.name} has another reference than the first system for the row {id!r}. Give both "
                "the same references, in the same order or with ids; or leave them out of this file."
            )


def _if_readable(reading: Reading, visitor: str) -> Any:
    try:
        return rows_of(reading, visitor)
    except ValueError:
        return None


def _read(reading: Reading, visitor: str, labels: dict[str, str]) -> Any:
    try:
        return rows_of(reading, visitor)
    except ValueError as error:
        raise ValueError(sentence_for(error, LABELS | labels)) from None


def _named_apart(systems: list[System]) -> list[System]:
    times = Counter(system.name for system in systems)
    return [
        system._replace(name=f"{system.name} ({number})") if times[system.name] > 1 else system
        for number, system in enumerate(systems, 1)
    ]
