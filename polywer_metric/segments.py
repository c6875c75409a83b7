"""Users' columns, in whatever container they come, as four lists of equal length."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

from polywer_metric.faults import Fault, counted

# About two hours of speech. Aligning takes time and memory that grow with the square of a row's length.
MAX_WORDS = 20_000
MAX_CHARACTERS = 200_000
TOO_LONG_REMEDY = "Split it into shorter rows, such as one for each utterance."

ROLES = ("prediction", "reference", "transliteration", "translation")
_REFERENCE_KEYS = ("transcript", "transliteration", "translation")


@dataclass(frozen=True)
class Texts:
    """Rows to score. An absent alternative is "", and so is a cell that has an entry in `faults`."""

    predictions: list[str]
    references: list[str]
    transliterations: list[str]
    translations: list[str]
    faults: list[Fault] = field(default_factory=list)
    first_row: int = 0
    ids: Sequence[str | None] | None = None
    lines: Sequence[int] | None = None
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # each row's group, by column

    def __len__(self) -> int:
        return len(self.references)

    def cells(self) -> list[list[Any]]:
        """The four columns, with no reference where a cell was not text, so that such a row stays invalid."""
        references: list[Any] = list(self.references)
        for fault in self.faults:
            references[fault.row] = None
        return [self.predictions, references, self.transliterations, self.translations]

    def between(self, start: int, end: int) -> Texts:
        return Texts(
            self.predictions[start:end],
            self.references[start:end],
            self.transliterations[start:end],
            self.translations[start:end],
            [replace(fault, row=fault.row - start) for fault in self.faults if start <= fault.row < end],
            self.first_row + start,
            None if self.ids is None else self.ids[start:end],
            None if self.lines is None else self.lines[start:end],
            {column: labels[start:end] for column, labels in self.labels.items()},
        )

    def id_of(self, position: int) -> str | None:
        return None if self.ids is None or self.ids[position] is None else str(self.ids[position])

    def locate(self, fault: Fault) -> Fault:
        """A fault numbered within these rows, as the user would look for it in the whole input."""
        line = None if self.lines is None else int(self.lines[fault.row])
        return replace(fault, row=self.first_row + fault.row, line=line, id=self.id_of(fault.row))


def gather(
    predictions: Any, references: Any, transliterations: Any = None, translations: Any = None
) -> Texts:
    """Check the shape of the columns, and note each cell that is not text."""
    references = as_list("references", references)
    columns = [as_list("predictions", predictions), references]
    for name, column in (("transliterations", transliterations), ("translations", translations)):
        columns.append([""] * len(references) if column is None else as_list(name, column))
    for role, column in zip(ROLES, columns, strict=True):
        if len(column) != len(references):
            raise ValueError(
                f"Got {counted(len(references), 'reference')} but {counted(len(column), role)}: "
                "every column needs one entry for each row, in the same order."
            )
    faults: list[Fault] = []
    for role, column in zip(ROLES, columns, strict=True):
        if not _is_clean(column):
            if role == "reference":
                _unpack_references(columns[1:], faults)
            _blank_bad_cells(role, column, faults)
    return Texts(columns[0], columns[1], columns[2], columns[3], faults)


def as_list(name: str, column: Any) -> list[Any]:
    if isinstance(column, str):
        return [column]
    if hasattr(column, "to_pylist"):  # Arrow
        return column.to_pylist()
    if getattr(column, "ndim", 0) and hasattr(column, "tolist"):  # numpy, pandas
        return column.tolist()
    if type(column).__name__ == "Column":  # a slice of a dataset's column is far faster than its iterator
        return list(column[:])
    unordered = isinstance(column, Mapping | Set | bytes) or hasattr(column, "columns")
    if unordered or not isinstance(column, Iterable):
        found = "missing" if column is None else f"a {type(column).__name__}"
        raise ValueError(f"{name} is {found}: give a list or a dataset column with one text for each row.")
    return list(column)


def _is_clean(column: list[Any]) -> bool:
    """Whether every cell is text, and none too long. One pass asks both."""
    try:
        return max(map(str.__len__, column), default=0) <= MAX_CHARACTERS
    except TypeError:
        return False


def _is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell) or type(cell).__name__ == "NAType"


def _unpack_references(columns: list[list[Any]], faults: list[Fault]) -> None:
    """Spread each reference that is a list of three or a dict over the three columns."""
    for row, cell in enumerate(columns[0]):
        if getattr(cell, "ndim", 0):
            cell = cell.tolist()
        if isinstance(cell, Mapping) and "transcript" in cell and cell.keys() <= set(_REFERENCE_KEYS):
            cell = [cell.get(key) for key in _REFERENCE_KEYS]
        if not isinstance(cell, list | tuple) or len(cell) != len(columns):
            continue
        columns[0][row] = cell[0]
        for role, column, given in zip(ROLES[2:], columns[1:], cell[1:], strict=True):
            if _is_missing(column[row]) or column[row] == "":
                column[row] = given
            elif not _is_missing(given) and given not in ("", column[row]):
                cause = "differs from the one inside the reference"
                faults.append(Fault(row, role, cause, "Give it in one place."))


def _blank_bad_cells(role: str, column: list[Any], faults: list[Fault]) -> None:
    for row, cell in enumerate(column):
        if isinstance(cell, str) and len(cell) <= MAX_CHARACTERS:
            column[row] = str(cell)
            continue
        column[row] = ""
        if role in ROLES[:2] or not _is_missing(cell):
            faults.append(Fault(row, role, *_why_not_text(role, cell)))


def _why_not_text(role: str, cell: Any) -> tuple[str, str]:
    if isinstance(cell, str):
        return f"has {len(cell):,} characters, over the limit of {MAX_CHARACTERS:,}", TOO_LONG_REMEDY
    if _is_missing(cell):
        return "is missing", 'Give "" where nothing was said.'
    cause = f"is of type {type(cell).__name__}, not text"
    if not isinstance(cell, Iterable) or isinstance(cell, bytes):
        return cause, "Give it as a string, exactly as it was written."
    if role == "reference":
        keys = ", ".join(_REFERENCE_KEYS)
        return cause, f"Give a string, a list of three strings, or a dict with the keys {keys}."
    return cause, "Give one string for each row: join its words with spaces, or decode its token ids."
