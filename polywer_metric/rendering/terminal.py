"""Results for a terminal. Users' text is always wrapped in `Text`, so it is never read as markup."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from polywer_metric.messages import counted
from polywer_metric.rendering import recordings
from polywer_metric.results.counts import LISTED
from polywer_metric.results.rows import Row, Step
from polywer_metric.results.summary import Summary
from polywer_metric.statistics.intervals import interval_of

SHOWN_GROUPS = 30
_CONTEXT_WORDS = 4
_NEVER_WRAP = 10_000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ERRORS = ("substitution", "deletion", "insertion")


def plain(text: str, style: str = "") -> Text:
    """Text with no control characters, which could move the cursor or reverse the rest of a line."""
    return Text(_CONTROLS.sub(" ", text), style)


def as_text(renderable: RenderableType) -> str:
    console = Console(width=_NEVER_WRAP, color_system=None, force_jupyter=False)
    with console.capture() as capture:
        console.print(renderable)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def summary(result: Summary) -> RenderableType:
    figures, gap = result.totals.to_dict(), result.totals.gap
    low, high = interval_of(result)
    rates = _grid("left", "right", "left")
    rates.add_row(
        "PolyWER", f"{figures['polywer']:.2%}", f"95% interval {low:.2%} to {high:.2%}", style="bold"
    )
    forgiven = ", ".join(f"{kind} {share:.2%}" for kind, share in gap.items() if share)
    rates.add_row(
        "cpWER" if result.speakers else "WER",
        f"{figures['wer']:.2%}",
        f"forgiven: {forgiven}" if forgiven else "",
    )
    if "mr_wer" in figures:
        rates.add_row("MR-WER", f"{figures['mr_wer']:.2%}")
    rates.add_row("CER", f"{figures['cer']:.2%}")
    if switched := int(figures["switched_words"]):
        inside = f"of {counted(switched, 'word')}; PIER {figures['pier']:.2%}"
        rates.add_row("Switched", f"{figures['switched_polywer']:.2%}", inside)
        outside = f"of {counted(result.totals.words - switched, 'word')}"
        rates.add_row("Unswitched", f"{figures['unswitched_polywer']:.2%}", outside)

    size = f"{counted(int(figures['rows']), 'row')}, {counted(result.totals.words, 'word')}"
    size += f", {figures['skipped']:,} skipped" if figures["skipped"] else ""
    counts = ", ".join(f"{kind.figure} {figures[kind.figure]:,}" for kind in LISTED if figures[kind.figure])
    breakdowns = (piece for column in result.groups for piece in (_breakdown(result, column), ""))
    tables = *breakdowns, *_speakers(result)
    notes = (plain(note, "dim") for note in result.notes if note.quiet)  # the others were warnings
    return Group(
        rates, "", Text(f"{size}: {counts}"), *notes, "", *tables, plain(str(result.signature), "dim")
    )


def _speakers(result: Summary) -> list[RenderableType]:
    if not result.speakers:
        return []
    table = _grid("right", "right", "right", "left", "left", "left")
    for place, cells in enumerate(recordings.speaker_lines(result.speakers)):
        table.add_row(*map(plain, cells), style="" if place else "bold")
    errors, attributed = result.totals.errors, result.totals.to_dict()["attribution_errors"]
    return [table, "", f"Of {errors:,g} errors, wrong attribution alone accounts for {attributed:,g}.", ""]


def _breakdown(result: Summary, column: str) -> Table:
    table = _grid("left", "right", "right", "right", "right")
    table.add_row(plain(column), "rows", "words", "WER", "PolyWER", style="bold")
    largest = sorted(result.groups[column].items(), key=lambda group: (-group[1].words, group[0]))
    for label, totals in largest[:SHOWN_GROUPS]:
        sizes = f"{totals.to_dict()['rows']:,}", f"{totals.words:,}"
        table.add_row(plain(label or "(empty)"), *sizes, f"{totals.wer:.2%}", f"{totals.polywer:.2%}")
    if len(largest) > SHOWN_GROUPS:
        table.add_row(f"and {len(largest) - SHOWN_GROUPS:,} smaller")
    return table


def alignment(row: Row, system: str = "") -> RenderableType:
    """A step to a line, with the words last, so that right-to-left text cannot disturb the columns."""
    name = f"Row {row.index}{f' ({row.id})' if row.id else ''}{f', {system}' if system else ''}"
    heading = f"{name}: PolyWER {row.polywer:.2%}, WER {row.wer:.2%}, {counted(row.words, 'word')}"
    table = _grid("left", "right", "left")
    for is_hit, steps in groupby(row.alignment, key=lambda step: step.kind == "hit"):
        if is_hit:
            table.add_row("  hit", "", plain(_shortened(steps)), style="dim")
            continue
        for step in steps:
            words = f"{step.written_reference or '∅'} → {step.written_prediction or '∅'}"
            style = "red" if step.kind in _ERRORS else "green"
            words = f"[{moment}] {words}" if (moment := recordings.when_and_who(step)) else words
            table.add_row(f"  {step.kind}", f"{step.cost:.2f}", plain(words), style=style)
    return Group("", plain(heading, "bold"), table)


def _shortened(hits: Iterable[Step]) -> str:
    words = [step.written_reference for step in hits]
    if len(words) > 3 * _CONTEXT_WORDS:
        words[_CONTEXT_WORDS:-_CONTEXT_WORDS] = ["…"]
    return " ".join(words)


def _grid(*sides: str) -> Table:
    table = Table.grid(padding=(0, 2))
    for side in sides:
        table.add_column(justify="right" if side == "right" else "left", overflow="fold")
    return table
