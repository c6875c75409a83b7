"""Scoring one system's column of a visitor's table."""

from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any

import polywer_metric
from space import settings

# A batch holds the embedding model, for which single requests may be waiting.
_BATCH_ROWS, _TRANSLATED_BATCH_ROWS = 2_000, 100


class InvalidRowsError(ValueError):
    def __init__(self, faults: Sequence[Any], rows: int) -> None:
        invalid = len({fault.row for fault in faults})
        remedy = "Mend them, or tick “Skip invalid rows”." if invalid < rows else "Here is why."
        super().__init__(f"{invalid:,} of {rows:,} rows cannot be scored. {remedy}")
        self.faults = faults


def likely_config(guesses: Mapping[str, str | None]) -> str:
    """With nothing annotated, `published` could only repeat WER."""
    return "published" if guesses["transliteration"] or guesses["translation"] else "robust"


def groupable(columns: Sequence[str]) -> list[str]:
    """A column named like an annotation would be read as one, even where the visitor has left it out."""
    guesses = (polywer_metric.guess_columns([name]) for name in columns)
    return [name for name, role in zip(columns, guesses, strict=True) if not any(role.values())]


def score_system(
    rows: Any, columns: Mapping[str, str | None], by: str | None, skip_invalid: bool, options: dict[str, Any]
) -> "polywer_metric.Report":
    """`columns` names the column in each role. A role without one is left empty, never guessed."""
    for role in ("reference", "prediction"):
        if not columns[role]:
            raise ValueError(f"Choose the column that holds the {role}.")
    named: dict[str, Any] = {f"{role}_column": name for role, name in columns.items() if name}
    used = list(dict.fromkeys(filter(None, [*named.values(), by])))
    if missing := [name for name in used if name not in rows.column_names]:
        raise ValueError(f"The dataset has no column {missing[0]!r}. Choose its columns again.")
    rows = rows.select_columns(used)
    _check_size(rows.to_dict(), columns, by)

    faults = polywer_metric.check(rows, **named, **options)
    if faults and (not skip_invalid or len({fault.row for fault in faults}) == len(rows)):
        raise InvalidRowsError(faults, len(rows))
    batch_size = _TRANSLATED_BATCH_ROWS if columns["translation"] else _BATCH_ROWS
    return polywer_metric.score_dataset(
        rows, by=by or None, num_proc=1, batch_size=batch_size, on_invalid="skip", **named, **options
    )


def _check_size(cells: dict[Any, list[Any]], columns: Mapping[str, str | None], by: str | None) -> None:
    lengths_in = {name: [len(str(cell)) for cell in column] for name, column in cells.items()}
    for name, lengths in lengths_in.items():
        if (longest := max(lengths, default=0)) > settings.MAX_CELL_CHARACTERS:
            raise ValueError(
                f"Row {lengths.index(longest):,} of {name!r} has {longest:,} characters, over the limit of "
                f"{settings.MAX_CELL_CHARACTERS:,}. Split it into utterances."
            )
    if sum(map(sum, lengths_in.values())) > settings.MAX_DATASET_CHARACTERS:
        raise ValueError(
            f"The text is over the limit of {settings.MAX_DATASET_CHARACTERS:,} characters. Use fewer rows."
        )
    comparisons = sum(map(mul, lengths_in[columns["reference"]], lengths_in[columns["prediction"]]))
    if comparisons > settings.MAX_COMPARISONS:
        raise ValueError(
            f"Aligning these rows takes over {settings.MAX_COMPARISONS:,} comparisons of characters, which "
            "is the limit here. Use fewer rows, or split them into utterances."
        )
    if columns["translation"] and len(cells[columns["translation"]]) > settings.MAX_TRANSLATED_ROWS:
        raise ValueError(
            f"With translations the limit is {settings.MAX_TRANSLATED_ROWS:,} rows. Use fewer, or leave that "
            "column out."
        )
    if by and len(set(map(str, cells[by]))) > settings.MAX_GROUPS:
        raise ValueError(f"{by!r} has over {settings.MAX_GROUPS:,} values. Break down by another column.")
