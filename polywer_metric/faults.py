"""What is wrong with a row, said so that its author can mend it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    """One reason why a row cannot be scored. `row` counts from 0; `line` is the file's own, from 1."""

    row: int
    column: str
    cause: str
    remedy: str
    line: int | None = None
    id: str | None = None

    def __str__(self) -> str:
        aliases = [f"line {self.line}"] if self.line else []
        aliases += [f"id {self.id}"] if self.id else []
        place = f"row {self.row} ({', '.join(aliases)})" if aliases else f"row {self.row}"
        return f"{place}: the {self.column} {self.cause}. {self.remedy}"


def refusal(faults: Sequence[Fault]) -> ValueError:
    """The error for invalid rows: the first few in full, and how to go on."""
    lines = [str(fault) for fault in faults[:3]]
    if len(faults) > len(lines):
        lines.append("There are more: `polywer check` and polywer_metric.check list them all.")
    lines.append('To score the other rows, pass on_invalid="skip" (--on-invalid skip).')
    return ValueError("\n".join(lines))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
