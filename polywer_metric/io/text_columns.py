"""Which columns hold the texts of a table that has one side only, whatever it calls them."""

import re
from collections.abc import Mapping
from typing import Any

from polywer_metric.io.columns import best_named, find_column, find_columns, fold, listing, role_of
from polywer_metric.io.table import Table
from polywer_metric.messages import Message
from polywer_metric.segments import ROLES

# In a file of hypotheses these are the hypotheses. `reference` or `ground_truth` never is.
_ANY_TEXT = {
    name + plural for name in ("text", "transcript", "transcription", "sentence") for plural in ("", "s")
}
_VERSION = re.compile(r"(?i)(reference|ref|transcript|transcription|text)[\W_\d]")  # as transcript_verbatim
_SPEECH = re.compile(r"[^\W\d]\W?\s+\w|[\u0e00-\ud7ff]{2}")  # several words, or a script without spaces


def reference_columns(table: Table, named: Mapping[str, str | None], notes: list[Message]) -> dict[str, str]:
    """The column in each role but the prediction."""
    wanted = {role: named.get(role) for role in ROLES[1:]}
    unknown = [name for name in table.columns if role_of(name) is None]
    if len(unknown) == 1 and set(map(role_of, table.columns)) == {"id", None}:
        wanted["reference"] = wanted["reference"] or unknown[0]
    versions = [name for name in unknown if _VERSION.match(name)]
    guessing = not (wanted["reference"] or best_named(table.columns, "reference"))
    if guessing and (versions := _holding_speech(table, versions)):
        wanted["reference"] = versions[0]
        template = "{file}: the column {column!r} is read as the references, of {versions}. Choose with "
        template += "<reference_column=>; give several for more references."
        names = {"file": table.name, "column": versions[0], "versions": listing(versions)}
        notes.append(Message("reference-column", template, **names))
    if named.get("id") == "" or fold(named.get("id") or "") in map(fold, table.columns):
        wanted["id"] = named.get("id")
    try:
        found = find_columns(table.columns, **wanted, need_prediction=False)
    except ValueError as error:
        raise ValueError(
            Message("no-column", "{file}: {cause}", file=table.name, cause=error.args[0])
        ) from None
    return {role: name for role, name in vars(found).items() if name and role != "prediction"}


def prediction_column(
    table: Table, id_column: Any, named: Mapping[str, str | None], notes: list[Message]
) -> str:
    if wanted := named.get("prediction"):
        try:
            return find_column(table.columns, wanted)
        except ValueError as error:
            raise ValueError(f"{table.name}: {error}") from None
    found = best_named(table.columns, "prediction")
    if len(found) == 1:
        return found[0]
    unknown = [name for name in table.columns if role_of(name) is None and name != id_column]
    found = found or [name for name in table.columns if fold(name) in _ANY_TEXT]
    spoken = _holding_speech(table, unknown)
    rivals = spoken if found else [name for name in unknown if name not in spoken]
    found = found or spoken or unknown
    if len(found) != 1:
        template = "{file}: it is not clear which column holds the predictions, of {columns}. "
        template += "Name it with <prediction_column=>."
        raise ValueError(
            Message("no-column", template, file=table.name, columns=listing(found or table.columns))
        )
    if rivals and found != unknown:
        template = (
            "{file}: the column {column!r} is read as the predictions. Choose with <prediction_column=>."
        )
        notes.append(Message("prediction-column", template, file=table.name, column=found[0]))
    return found[0]


def _holding_speech(table: Table, columns: list[str]) -> list[str]:
    """Those with several words in a cell, that differ from row to row, as a model's name does not."""
    batch = next(table.batches(columns, 200), None) if columns else None
    texts = (
        {name: [cell for cell in cells if isinstance(cell, str)] for name, cells in batch.cells.items()}
        if batch
        else {}
    )
    return [
        name
        for name, cells in texts.items()
        if any(map(_SPEECH.search, cells)) and (len(set(cells)) > 1 or len(cells) == 1)
    ]
