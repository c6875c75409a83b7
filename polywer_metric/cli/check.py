"""`polywer check`."""

from dataclasses import asdict
from typing import Any

import typer

from polywer_metric.cli.flags import TABLE_FLAGS, AsJson, File, as_flag, scoring_options, with_flags
from polywer_metric.cli.printing import print_json, show_all
from polywer_metric.messages import counted, described, worded


@with_flags(*TABLE_FLAGS, "config", "normalizer", "noise_tags", "alternatives", "language")
def check(file: File, as_json: AsJson = False, **flags: Any) -> None:
    """List every annotation fault of a file. Exits with 1 if there is any."""
    from polywer_metric.cli.inputs import open_source
    from polywer_metric.integrations.batches import check_source
    from polywer_metric.rendering import terminal

    source = open_source(file, None, None, flags, [])
    faults = list(check_source(source, source.engine(scoring_options(flags))))
    if as_json:
        print_json(list(map(asdict, faults)))
    else:
        rows = counted(len({fault.row for fault in faults}), "row")
        total = f"{counted(len(faults), 'fault')} in {rows}." if faults else "No faults."
        show_all(*(terminal.plain(worded(described(fault), as_flag)) for fault in faults), total)
    raise typer.Exit(1 if faults else 0)
