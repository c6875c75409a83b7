"""`fastsubs-lm next-words`."""

from typing import Annotated

import typer

from fastsubs_module.commands.arguments import (
    Filename,
    Method,
    Model,
    Probability,
    Revision,
    Threads,
    Vocabulary,
)
from fastsubs_module.commands.exits import plain_errors
from fastsubs_module.commands.fastsubs_lm import PROGRAM
from fastsubs_module.commands.lines import input_blocks, json_line, terminal_safe, write_lines
from fastsubs_module.model import FastSubs

_RESULTS_AT_ONCE = 1 << 20


def next_words(
    model: Model = None,
    n: Annotated[int, typer.Option("-n", min=1, help="Stop at this many words.")] = 10,
    p: Probability = None,
    special_tokens: Annotated[
        bool, typer.Option("--special-tokens", help="Let </s> and <unk> be listed.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON object a line, with probabilities.")
    ] = False,
    threads: Threads = None,
    filename: Filename = None,
    revision: Revision = None,
    method: Method = "auto",
    vocabulary: Vocabulary = None,
) -> None:
    """Print the likeliest words to follow each line of standard input, with their log10 probabilities."""
    with plain_errors(PROGRAM):
        lm = FastSubs.from_pretrained(model, filename, revision, method=method, vocabulary=vocabulary)
        shown, at_once = terminal_safe(), max(_RESULTS_AT_ONCE // min(n, len(lm.vocabulary)), 1)
        for first, lines in input_blocks():
            for start in range(0, len(lines), at_once):
                rows = lm.next_words_batch(
                    lines[start : start + at_once], n, threads, p=p, special_tokens=special_tokens
                )
                if as_json:
                    write_lines(
                        json_line({"line": number, "next_words": [word._asdict() for word in row]})
                        for number, row in enumerate(rows, first + start)
                    )
                else:
                    write_lines(
                        "\t".join(f"{shown(word)} {score:.6f}" for word, score, _ in row) for row in rows
                    )
