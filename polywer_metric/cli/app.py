"""The subcommands' arguments, and how errors reach the user. Late imports keep --help quick."""

import os
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from polywer_metric.cli.flags import INPUT_FLAGS, SCORING_FLAGS, with_flags

app = typer.Typer(
    help="Score speech recognisers on code-switched speech.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # a boxed --help takes twice as long
    context_settings={"help_option_names": ["-h", "--help"]},
)

_INTERRUPTED = 130  # what Typer exits with
_FILE_HELP = "CSV, TSV, JSON, JSON Lines, Parquet, Excel, a saved dataset, or a Hub dataset's id."
_TABLE_FLAGS = [name for name in INPUT_FLAGS if name not in ("format", "on_unmatched")]
File = Annotated[str, Argument(help=_FILE_HELP, show_default=False)]
Ref = Annotated[Path | None, Option(help="References: a line each, Kaldi text or sclite trn.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int, Option(min=0, help="For the random draws.")]


@app.command()
@with_flags(*INPUT_FLAGS, *SCORING_FLAGS)
def score(
    file: Annotated[str | None, Argument(help=_FILE_HELP, show_default=False)] = None,
    ref: Ref = None,
    hyp: Annotated[Path | None, Option(help="Hypotheses, in the same form as --ref.")] = None,
    prediction_column: Annotated[
        list[str] | None, Option(help="The column of predictions, if its name is not a usual one.")
    ] = None,
    by: Annotated[list[str] | None, Option(help="Break the result down by this column. Repeatable.")] = None,
    show: Annotated[int, Option(min=0, max=1_000, help="Show the alignments of this many worst rows.")] = 0,
    as_json: AsJson = False,
    html: Annotated[Path | None, Option(help="Write a report as one page.")] = None,
    rows: Annotated[
        Path | None, Option(help="Write each row's results: .csv, .jsonl, .xlsx and so on.")
    ] = None,
    **flags: Any,
) -> None:
    """Score a results file, or a pair of reference and hypothesis files."""
    from polywer_metric.cli import actions

    if len(prediction_column or []) > 1:
        raise ValueError("score takes one --prediction-column. For two systems, use `polywer compare`.")
    flags["prediction_column"] = prediction_column[0] if prediction_column else None
    actions.score(file, ref, hyp, flags, by=by or [], show=show, as_json=as_json, html=html, rows=rows)


@app.command()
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
    from polywer_metric.cli import actions

    systems = actions.two_systems(files or [], hyp or [], prediction_column or [])
    actions.compare(systems, ref, flags, by=by, show=show, seed=seed, as_json=as_json)


@app.command()
@with_flags(*_TABLE_FLAGS, "config", "normalizer", "noise_tags")
def check(file: File, as_json: AsJson = False, **flags: Any) -> None:
    """List every annotation fault of a file. Exits with 1 if there is any."""
    from polywer_metric.cli import actions

    raise typer.Exit(1 if actions.check(file, flags, as_json=as_json) else 0)


@app.command()
@with_flags(*_TABLE_FLAGS, "config", "normalizer", "cosine_threshold", "model", "model_revision", "device")
def calibrate(
    file: File,
    false_accept_rate: Annotated[
        float, Option(help="The share of random word pairs to let through.")
    ] = 0.001,
    seed: Seed = 0,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Find the cosine threshold that suits a model, on the words of a file."""
    from polywer_metric.cli import actions

    actions.calibrate(file, flags, false_accept_rate=false_accept_rate, seed=seed, as_json=as_json)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    warnings.showwarning = _show_warning
    try:
        app(prog_name="polywer")
    except SystemExit as leaving:
        if leaving.code == _INTERRUPTED:
            print("Interrupted. No file was written.", file=sys.stderr)
        raise
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: Out of memory. Split the longest rows, or score the file in parts.")


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    if os.environ.get("RANK", "0") == "0":
        _say_once(f"warning: {message}")


@cache
def _say_once(line: str) -> None:
    print(line, file=sys.stderr)
