"""The `fastsubs` command: a drop-in for the C programs `fastsubs` and `fastsubs-omp`."""

import io
import os
import sys
from typing import Annotated, cast

import typer

from fastsubs_module.commands.shell import Filename, Method, Model, Revision, new_app, plain_errors
from fastsubs_module.loading import find_model, load_search
from fastsubs_module.search.auto import announce
from fastsubs_module.search.base import Search
from fastsubs_module.search.running import Options
from fastsubs_module.sources.source import Source

app = new_app()


@app.command()
def fastsubs(
    model: Model = None,
    n: Annotated[int | None, typer.Option("-n", min=1, help="Stop at this many substitutes.")] = None,
    p: Annotated[
        float | None,
        typer.Option("-p", min=0, max=1, help="Stop once they surely hold this much probability."),
    ] = None,
    threads: Annotated[
        int | None,
        typer.Option("-m", min=1, help="At most this many threads [default: OMP_NUM_THREADS, or all]."),
    ] = None,
    targets: Annotated[
        bool, typer.Option("-t", help="One position a line: name, id, index from 0 and text, between tabs.")
    ] = False,
    normalize: Annotated[
        bool, typer.Option("-z", help="Print probabilities that sum to 1 over each list.")
    ] = False,
    json: Annotated[
        bool,
        typer.Option(
            "--json", help="One JSON object a position, with exact probabilities, rank and entropy."
        ),
    ] = False,
    sample: Annotated[
        int | None,
        typer.Option(metavar="K", min=1, help="Print K random draws (from within -n and -p, if given)."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Make --sample repeatable.")] = None,
    filename: Filename = None,
    revision: Revision = None,
    method: Method = "auto",
) -> None:
    """Print the likeliest substitutes for each word of standard input, which has one sentence a line.

    Each word, and each sentence's end, gets a line: the word, then its substitutes with their log10
    scores, between tabs. With neither -n nor -p, that is the whole vocabulary.
    """
    if normalize and (json or sample):
        raise typer.BadParameter("-z goes with neither --json nor --sample")
    with plain_errors("fastsubs"):
        from fastsubs_module.commands.streaming import Answerer, Style

        options = Options(n, p, special_tokens=True, threads=threads or _openmp_threads())
        search = load_search(find_model(Source(model, filename, revision, method=method)))
        if sys.stdin.isatty():
            print("Type a sentence and press Enter. Ctrl-D ends.", file=sys.stderr)
        answerer = Answerer(search, options, Style(targets, normalize, json, sample, seed), sys.stdout.buffer)
        answerer.answer_all(_AnnouncedInput(search, b"\n" if targets else b" \n"))


class _AnnouncedInput(io.BufferedIOBase):
    """Standard input, which tells the search about how many positions each block of it holds."""

    def __init__(self, search: Search, position_ends: bytes) -> None:
        self._search, self._position_ends = search, position_ends

    def read1(self, size: int = -1, /) -> bytes:
        block = cast(io.BufferedIOBase, sys.stdin.buffer).read1(size)
        announce(self._search, sum(map(block.count, self._position_ends)))
        return block


def _openmp_threads() -> int | None:
    setting = os.environ.get("OMP_NUM_THREADS", "")
    return int(setting) or None if setting.isdecimal() else None


def main() -> None:
    app(prog_name="fastsubs")
