"""`polywer compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from polywer_metric.cli.flags import (
    INPUT_FLAGS,
    SCORING_FLAGS,
    AsJson,
    Ref,
    Seed,
    scoring_options,
    with_flags,
)
from polywer_metric.cli.printing import print_json, show_all
from polywer_metric.messages import Message, counted

if TYPE_CHECKING:
    from polywer_metric.statistics.comparison import Comparison


class System(NamedTuple):
    name: str
    file: str | None
    hyp: Path | None
    column: str | None


@with_flags(*INPUT_FLAGS, *SCORING_FLAGS)
def compare(
    files: Annotated[list[str] | None, Argument(help="Two results files, or one with both systems.")] = None,
    ref: Ref = None,
    hyp: Annotated[list[Path] | None, Option(help="A system's hypotheses. Give it twice.")] = None,
    prediction_column: Annotated[
        list[str] | None, Option(help="A system's column. Give it twice if one file holds both.")
    ] = None,
    by: Annotated[str | None, Option(help="Resample the groups of this column, not rows.")] = None,
    show: Annotated[int, Option(min=0, help="Show this many of the rows that moved most.")] = 3,
    seed: Seed = 0,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Say whether one system is better than another on the same references."""
    from polywer_metric.cli.inputs import open_source
    from polywer_metric.integrations.batches import score_source
    from polywer_metric.integrations.distributed import is_first_process, launched_with_others
    from polywer_metric.rendering import terminal
    from polywer_metric.statistics import comparison

    systems, reports = _two_systems(files or [], hyp or [], prediction_column or []), []
    for system in systems:
        source = open_source(
            system.file, ref, system.hyp, flags | {"prediction_column": system.column}, [by] if by else []
        )
        engine = source.engine(scoring_options(flags))
        try:
            reports.append(
                score_source(source, engine, stream=False, rows_to=None, together=launched_with_others())
            )
        except ValueError as error:
            raise ValueError(
                Message("in-system", "{system}: {error}", system=system.name, error=error.args[0])
            ) from None
    if not is_first_process():
        return
    result = comparison.compare(reports[0], reports[1], by=by, seed=seed, moved=show)
    if as_json:
        moved = [{"a": asdict(a), "b": asdict(b)} for a, b in result.moved]
        print_json(result.to_dict() | {"signature": result.signature, "moved": moved})
        return
    names = [system.name for system in systems]
    alignments = (
        terminal.alignment(row, name) for pair in result.moved for row, name in zip(pair, names, strict=True)
    )
    show_all(*map(terminal.plain, _verdict(result, *names)), *alignments)


def _verdict(result: "Comparison", a: str, b: str) -> list[str]:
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


def _two_systems(files: list[str], hyps: list[Path], columns: list[str]) -> list[System]:
    given: list[list[Any]] = [files, hyps, columns]
    if max(map(len, given)) != 2:
        raise ValueError(
            "Name two systems: two files, one file with --prediction-column twice, or --ref with --hyp twice."
        )
    names = next(pair for pair in given if len(pair) == 2)
    sides = [(pair or [None]) * 2 for pair in given]
    return [System(str(names[side]), *(pair[side] for pair in sides)) for side in range(2)]
