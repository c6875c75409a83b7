"""A visitor's dataset: uploaded files, or a public dataset on the Hub."""

import tempfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import polywer_metric
from space import settings
from space.work.messages import checked_text, collecting_notes


@dataclass(frozen=True)
class Uploaded:
    files: tuple[Path, ...]
    sheet: str = ""

    def read(self) -> Any:
        sheet = checked_text("sheet", self.sheet).strip() or None
        if not self.files:
            raise ValueError("Upload a results file, or try the example.")
        if len(self.files) == 1:
            return polywer_metric.read_table(self.files[0], sheet=sheet, max_rows=settings.MAX_ROWS)
        names = {file.name for file in self.files}
        if "state.json" not in names or not len(names) == len(self.files) <= settings.MAX_FILES:
            raise ValueError(
                f"Upload one results file, or the files of one saved dataset (at most {settings.MAX_FILES}). "
                "References and hypotheses in two files go under “Two files”."
            )
        with tempfile.TemporaryDirectory() as temporary:
            (folder := Path(temporary, "dataset")).mkdir()
            for file in self.files:
                (folder / file.name).symlink_to(file)
            return polywer_metric.read_table(folder, max_rows=settings.MAX_ROWS)


@dataclass(frozen=True)
class Paired:
    references: Path | None
    hypotheses: Path | None
    format: str = ""
    skip_unmatched: bool = False

    def read(self) -> Any:
        if not (self.references and self.hypotheses):
            raise ValueError("Upload both files: the references and the hypotheses.")
        return polywer_metric.read_paired(
            self.references,
            self.hypotheses,
            format=self.format or None,
            on_unmatched="skip" if self.skip_unmatched else "raise",
            max_rows=settings.MAX_ROWS,
        )


@dataclass(frozen=True)
class OnHub:
    name: str
    split: str = ""
    subset: str = ""

    def read(self) -> Any:
        name, split, subset = (checked_text(box, text).strip() for box, text in vars(self).items())
        if not name:
            raise ValueError("Name a public dataset on the Hub, as owner/name.")
        return polywer_metric.read_table(
            f"hf://datasets/{name}",  # so that it is never a path on this machine
            split=split or None,
            subset=subset or None,
            token=False,
            max_rows=settings.MAX_ROWS,
        )


Source = Uploaded | Paired | OnHub


class Table(NamedTuple):
    rows: Any  # a Dataset
    notes: list[str]


@lru_cache(maxsize=settings.TABLES_KEPT)
def table_of(source: Source, visitor: str | None) -> Table:
    """Read once for choosing columns and for scoring. No visitor is given what was read for another."""
    with collecting_notes() as notes:
        return Table(source.read(), notes)
