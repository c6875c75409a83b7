"""`fastsubs-lm info`."""

import json
import sys
from typing import Annotated

import typer

from fastsubs_module.commands.arguments import Filename, Model, Revision, Vocabulary
from fastsubs_module.commands.exits import plain_errors
from fastsubs_module.commands.fastsubs_lm import PROGRAM
from fastsubs_module.errors import printable
from fastsubs_module.formats.kenlm.header import Sections, read_header
from fastsubs_module.loading import find_model, format_of, load_search
from fastsubs_module.sources.source import Source


def info(
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    filename: Filename = None,
    revision: Revision = None,
    vocabulary: Vocabulary = None,
) -> None:
    """Describe a model."""
    with plain_errors(PROGRAM):
        file = find_model(Source(model, filename, revision, vocabulary=vocabulary))
        search = load_search(file)
        words = search.vocabulary
        facts = {
            "model": file.name,
            "format": format_of(file),
            "bytes": file.path.stat().st_size,
            "order": len(search.counts),
            "ngrams": search.counts,
            "has_unk": words.unknown < words.candidates,
            "likely_words": words.words[: min(10, words.candidates)],
        }
        if format_of(file) == "KenLM binary":
            facts["type"] = read_header(Sections(file.path, file.name)).kind
        if file.source.revision:
            facts["revision"] = file.source.revision
        lines = [f"{key}: {' '.join(map(str, v)) if isinstance(v, list) else v}" for key, v in facts.items()]
        sys.stdout.buffer.write(
            (json.dumps(facts) if as_json else "\n".join(map(printable, lines))).encode() + b"\n"
        )
