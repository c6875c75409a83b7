"""The `fastsubs-lm` command: work on models."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from fastsubs_module.commands.shell import Filename, Method, Model, Revision, new_app, plain_errors
from fastsubs_module.index.saving import save_index, saved_name
from fastsubs_module.kenlm.header import Sections, read_header
from fastsubs_module.loading import find_model, format_of, load_index, load_search, read_tables
from fastsubs_module.sources.source import Source
from fastsubs_module.tables import MAX_ORDER, NgramTables

PROGRAM = "fastsubs-lm"
ArpaOutput = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        dir_okay=False,
        help="Ending .gz, .bz2 or .xz to compress [default: standard output].",
    ),
]

app = new_app(no_args_is_help=True, help="Index, inspect, export, verify and train n-gram models.")


@app.command()
def index(
    model: Model = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Save a copy as this *.fastsubs file, or in this folder."),
    ] = None,
    filename: Filename = None,
    revision: Revision = None,
) -> None:
    """Build a model's index, unless it is cached, and print its path."""
    with plain_errors(PROGRAM):
        file = find_model(Source(model, filename, revision))
        built = load_index(file)
        if output is not None:
            if output.is_dir() or not output.suffix:
                output /= saved_name(file.name)
            _refuse_to_replace(file.path, output)
            save_index(built, output)
        print(output or built.path)


@app.command()
def info(
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    filename: Filename = None,
    revision: Revision = None,
) -> None:
    """Describe a model."""
    with plain_errors(PROGRAM):
        file = find_model(Source(model, filename, revision))
        search = load_search(file)
        vocabulary = search.vocabulary
        facts = {
            "model": file.name,
            "format": format_of(file),
            "bytes": file.path.stat().st_size,
            "order": len(search.counts),
            "ngrams": search.counts,
            "has_unk": vocabulary.unknown < vocabulary.candidates,
            "likely_words": vocabulary.words[: min(10, vocabulary.candidates)],
        }
        if format_of(file) == "KenLM binary":
            facts["type"] = read_header(Sections(file.path, file.name)).kind
        if file.source.revision:
            facts["revision"] = file.source.revision
        lines = [f"{key}: {' '.join(map(str, v)) if isinstance(v, list) else v}" for key, v in facts.items()]
        sys.stdout.buffer.write(
            (json.dumps(facts) if as_json else "\n".join(lines)).encode(errors="replace") + b"\n"
        )


@app.command()
def export(
    model: Model = None, output: ArpaOutput = None, filename: Filename = None, revision: Revision = None
) -> None:
    """Write a model, or a saved index, as plain ARPA."""
    with plain_errors(PROGRAM):
        file = find_model(Source(model, filename, revision))
        _refuse_to_replace(file.path, output)
        _write(read_tables(file), output)


@app.command()
def verify(
    model: Model = None,
    sentences: Annotated[int, typer.Option(min=1, help="How many sentences to draw from the model.")] = 50,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    filename: Filename = None,
    revision: Revision = None,
    method: Method = "index",
) -> None:
    """Check our scores against the kenlm package's. Fails if any differs by more than 0.0001."""
    with plain_errors(PROGRAM):
        import tempfile

        from fastsubs_module import verification

        file = find_model(Source(model, filename, revision, method=method))
        search = load_search(file)
        with tempfile.TemporaryDirectory() as folder:
            path = file.path
            if format_of(file) == "index":
                _write(read_tables(file), path := Path(folder) / "exported.arpa")
            peer = verification.open_kenlm(path, file.name)
        verdict = verification.verify(search, peer, sentences, seed)
        if not verdict.scores:
            raise ValueError("every sampled score was impossible, so nothing could be compared")
        if verdict.difference > verification.TOLERANCE:
            raise ValueError(
                f"a score differs from kenlm's by {verdict.difference:.2g}, at {verdict.example}"
            )
        print(f"{verdict.scores:,} scores agree with kenlm's, to {verdict.difference:.1e}")


@app.command()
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
) -> None:
    """Estimate an interpolated modified Kneser-Ney model, as KenLM's lmplz does, and write it as ARPA."""
    with plain_errors(PROGRAM):
        from fastsubs_module import training
        from fastsubs_module.commands.corpus import read_corpus

        counts = prune.replace(",", " ").split()
        if not all(map(str.isdecimal, counts)):
            raise ValueError(f"--prune takes whole numbers, like 0,0,1, not {prune!r}")
        _refuse_to_replace(Path(text), output)
        _write(
            training.train(read_corpus(text, column, config, split), order, list(map(int, counts))), output
        )


def _refuse_to_replace(source: Path, output: Path | None) -> None:
    if output and output.is_file() and source.exists() and output.samefile(source):
        raise ValueError(f"{output} is the input; choose another output")


def _write(tables: NgramTables, output: Path | None) -> None:
    from fastsubs_module.arpa.writer import save_arpa, write_arpa

    if output is None or str(output) == "-":
        write_arpa(tables, sys.stdout.buffer)
    else:
        save_arpa(tables, output)


def main() -> None:
    app(prog_name=PROGRAM)
