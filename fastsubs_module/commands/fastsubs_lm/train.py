"""`fastsubs-lm train`."""

from pathlib import Path
from typing import Annotated

import typer

from fastsubs_module.commands.exits import plain_errors
from fastsubs_module.commands.fastsubs_lm import PROGRAM
from fastsubs_module.commands.fastsubs_lm.corpus import Column, read_corpus
from fastsubs_module.commands.fastsubs_lm.outputs import (
    ArpaOutput,
    refuse_to_replace,
    refuse_to_replace_standard_input,
    write_model,
)
from fastsubs_module.ngrams import training
from fastsubs_module.ngrams.tables import MAX_ORDER


def train(
    text: Annotated[
        str,
        typer.Argument(
            help="A file with a sentence a line, - for standard input, or with --column a dataset."
        ),
    ],
    output: ArpaOutput = None,
    order: Annotated[int, typer.Option(min=1, max=MAX_ORDER)] = 3,
    prune: Annotated[
        str, typer.Option(metavar="COUNTS", help="Drop n-grams seen this often or less, by order: 0,0,1.")
    ] = "",
    column: Annotated[str | None, typer.Option(help="The column of a Hub dataset or a local table.")] = None,
    config: Annotated[str | None, typer.Option(help="The dataset's configuration.")] = None,
    split: Annotated[str, typer.Option(help="The dataset's split.")] = "train",
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet, where it has several.")] = None,
    header: Annotated[
        int | None, typer.Option(min=1, help="The line or row that names the columns [default: found].")
    ] = None,
) -> None:
    """Estimate an interpolated modified Kneser-Ney model, as KenLM's lmplz does, and write it as ARPA."""
    with plain_errors(PROGRAM):
        counts = prune.replace(",", " ").split()
        if not all(map(str.isdecimal, counts)):
            raise ValueError(f"--prune takes whole numbers, like 0,0,1, not {prune!r}")
        if text == "-":
            refuse_to_replace_standard_input(output)
        refuse_to_replace(Path(text), output)
        corpus = read_corpus(text, None if column is None else Column(column, config, split, sheet, header))
        write_model(training.train(corpus, order, list(map(int, counts))), output)
