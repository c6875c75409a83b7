"""From the flags that name the input to the rows."""

from pathlib import Path
from typing import Any

from polywer_metric.integrations.batches import Source
from polywer_metric.integrations.more_references import MoreReferences
from polywer_metric.io.formats.paired import open_paired
from polywer_metric.io.sources import open_table
from polywer_metric.segments import ROLES


def open_source(
    file: str | None, ref: list[Path] | None, hyp: Path | None, flags: dict[str, Any], by: list[str]
) -> Source:
    flags = dict(flags)
    more = MoreReferences.taken_from(flags)
    named = {role: flags[f"{role}_column"] for role in (*ROLES, "id")}
    if file and not (ref or hyp or flags.get("format") or flags.get("on_unmatched")):
        place = {name: flags[name] for name in ("split", "subset", "sheet")}
        table = open_table(
            file, **place, named=[name for name in (*named.values(), *(more.names or ()), *by) if name]
        )
    elif ref and hyp and not file:
        table = open_paired(ref, hyp, format=flags["format"], on_unmatched=flags["on_unmatched"] or "raise")
    else:
        raise ValueError("Give either a results file, or --ref and --hyp (with --format and --on-unmatched).")
    return Source({None: table}, named, by, more_references=more)


def refuse_overwriting(inputs: list[str | Path | None], outputs: list[Path | None]) -> None:
    taken = {Path(path).resolve() for path in inputs if path}
    for output in filter(None, outputs):
        if output.resolve() in taken:
            raise ValueError(
                f"{output} is already an input or an output of this command: choose another name."
            )
        taken.add(output.resolve())
