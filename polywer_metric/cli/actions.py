"""What each subcommand does: open the input, call the library, print the result."""

from __future__ import annotations

import json
from contextlib import nullcontext
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console, RenderableType

from polywer_metric.cli.flags import scoring_options
from polywer_metric.engine import Engine
from polywer_metric.faults import counted
from polywer_metric.integrations.batches import Source, check_source, score_source
from polywer_metric.integrations.distributed import is_first_process, launched_with_others
from polywer_metric.io.formats.paired import open_paired
from polywer_metric.io.sources import open_table
from polywer_metric.io.writing import atomic_path
from polywer_metric.options import Options
from polywer_metric.rendering import terminal
from polywer_metric.segments import ROLES
from polywer_metric.statistics import calibration, comparison

_CALIBRATION_TEXTS = 100_000

Flags = dict[str, Any]


class System(NamedTuple):
    name: str
    file: str | None
    hyp: Path | None
    column: str | None


def score(
    file: str | None,
    ref: Path | None,
    hyp: Path | None,
    flags: Flags,
    *,
    by: list[str],
    show: int,
    as_json: bool,
    html: Path | None,
    rows: Path | None,
) -> None:
    engine, source = _engine(flags), _open(file, ref, hyp, flags, by)
    _refuse_overwriting([file, ref, hyp, flags["lexicon"]], [html, rows])
    leading = is_first_process()
    # The page's file is opened first, so that a wrong path does not cost a long run.
    with atomic_path(html) if html and leading else nullcontext() as page:
        report = score_source(source, engine, stream=True, rows_to=rows, together=launched_with_others())
        if page:
            page.write_text(report.to_html(), encoding="utf-8", errors="replace")
    if not leading:
        return
    if as_json:
        groups = {
            name: {label: of.to_dict() for label, of in group.items()}
            for name, group in report.groups.items()
        }
        extras = {"groups": groups, "worst": list(map(asdict, report.worst(show)))}
        _print_json(
            report.to_dict() | {"signature": report.signature} | {k: v for k, v in extras.items() if v}
        )
    else:
        _print(terminal.summary(report._summary), *map(terminal.alignment, report.worst(show)))


def two_systems(files: list[str], hyps: list[Path], columns: list[str]) -> list[System]:
    given: list[list[Any]] = [files, hyps, columns]
    if max(map(len, given)) != 2:
        raise ValueError(
            "Name two systems: two files, one file with --prediction-column twice, or --ref with --hyp twice."
        )
    names = next(pair for pair in given if len(pair) == 2)
    sides = [(pair or [None]) * 2 for pair in given]
    return [System(str(names[side]), *(pair[side] for pair in sides)) for side in range(2)]


def compare(
    systems: list[System],
    ref: Path | None,
    flags: Flags,
    *,
    by: str | None,
    show: int,
    seed: int,
    as_json: bool,
) -> None:
    engine, reports = _engine(flags), []
    for system in systems:
        source = _open(
            system.file, ref, system.hyp, flags | {"prediction_column": system.column}, [by] if by else []
        )
        try:
            reports.append(
                score_source(source, engine, stream=False, rows_to=None, together=launched_with_others())
            )
        except ValueError as error:
            raise ValueError(f"{system.name}: {error}") from None
    if not is_first_process():
        return
    result = comparison.compare(reports[0], reports[1], by=by, seed=seed, moved=show)
    if as_json:
        moved = [{"a": asdict(a), "b": asdict(b)} for a, b in result.moved]
        _print_json(result.to_dict() | {"signature": result.signature, "moved": moved})
        return
    names = [system.name for system in systems]
    alignments = (
        terminal.alignment(row, name) for pair in result.moved for row, name in zip(pair, names, strict=True)
    )
    _print(*map(terminal.plain, _verdict(result, *names)), *alignments)


def _verdict(result: comparison.Comparison, a: str, b: str) -> list[str]:
    difference, low, high = (f"{100 * rate:+.2f}" for rate in (result.difference, *result.interval))
    left_out = f" Left out: {counted(result.unpaired, 'row')} that only one system has."
    if result.p_value < 1 - result.confidence:
        verdict = f"{b if result.difference < 0 else a} is better."
    elif result.interval.low * result.interval.high > 0:  # a bootstrap of a handful is too narrow
        verdict = "The difference may well be chance: too few rows or groups differ to trust the interval."
    else:
        verdict = "The difference may well be chance."
    return [
        f"A  PolyWER {result.a:.2%}  {a}",
        f"B  PolyWER {result.b:.2%}  {b}",
        "",
        f"B - A: {difference} points, 95% interval {low} to {high}, p = {result.p_value:.4f}",
        f"B is better on {result.better:,} and worse on {result.worse:,} of {counted(result.rows, 'row')}."
        + (left_out if result.unpaired else ""),
        verdict,
        "",
        result.signature,
    ]


def check(file: str, flags: Flags, *, as_json: bool) -> int:
    faults = list(check_source(_open(file, None, None, flags, []), _engine(flags)))
    if as_json:
        _print_json(list(map(asdict, faults)))
    else:
        rows = counted(len({fault.row for fault in faults}), "row")
        total = f"{counted(len(faults), 'fault')} in {rows}." if faults else "No faults."
        _print(*(terminal.plain(str(fault)) for fault in faults), total)
    return len(faults)


def calibrate(file: str, flags: Flags, *, false_accept_rate: float, seed: int, as_json: bool) -> None:
    batches = _open(file, None, None, flags, []).batches("Reading", need_prediction=False)
    texts = (text for rows in batches for text in chain(rows.references, rows.translations, rows.predictions))
    options = scoring_options(flags)
    result = calibration.calibrate(
        list(islice(texts, _CALIBRATION_TEXTS)), false_accept_rate, seed=seed, **options
    )
    if as_json:
        _print_json(asdict(result))
        return
    advice = (
        f"Use --cosine-threshold {result.cosine_threshold}, which accepts {result.false_accept_rate:.2%}."
    )
    if result.cosine_threshold == 1:
        advice = "No threshold is strict enough: this model cannot tell these words apart. Choose another."
    _print(
        terminal.plain(f"{result.model}, on {result.pairs:,} random pairs of {result.words:,} words"),
        f"The current threshold, {result.current_threshold}, accepts {result.current_false_accept_rate:.2%}.",
        advice,
    )


def _engine(flags: Flags) -> Engine:
    return Engine(Options.parse(scoring_options(flags)))


def _open(file: str | None, ref: Path | None, hyp: Path | None, flags: Flags, by: list[str]) -> Source:
    named = {role: flags[f"{role}_column"] for role in (*ROLES, "id")}
    if file and not (ref or hyp or flags.get("format") or flags.get("on_unmatched")):
        place = {name: flags[name] for name in ("split", "subset", "sheet")}
        table = open_table(file, **place, named=[name for name in (*named.values(), *by) if name])
    elif ref and hyp and not file:
        table = open_paired(ref, hyp, format=flags["format"], on_unmatched=flags["on_unmatched"] or "raise")
    else:
        raise ValueError("Give either a results file, or --ref and --hyp (with --format and --on-unmatched).")
    return Source({None: table}, named, by)


def _refuse_overwriting(inputs: list[str | Path | None], outputs: list[Path | None]) -> None:
    taken = {Path(path).resolve() for path in inputs if path}
    for output in filter(None, outputs):
        if output.resolve() in taken:
            raise ValueError(
                f"{output} is already an input or an output of this command: choose another name."
            )
        taken.add(output.resolve())


def _print(*renderables: RenderableType) -> None:
    console = Console(highlight=False)
    for renderable in renderables:
        if console.is_terminal:
            console.print(renderable)
        else:
            print(terminal.as_text(renderable))


def _print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
