"""The arguments that the commands share."""

from typing import Annotated, Any

import typer

Model = Annotated[
    str | None,
    typer.Argument(
        metavar="[MODEL]",
        help="A model's file or folder, or a Hub repository or URL. By default, the bundled English model.",
        show_default=False,
    ),
]
Filename = Annotated[str | None, typer.Option(help="The model's file, where MODEL holds several.")]
Revision = Annotated[str | None, typer.Option(help="A branch, tag or commit on the Hub.")]
Method = Annotated[
    str,
    typer.Option(
        metavar="auto|index|scan",
        help="For a KenLM binary: build its index, or scan it at each position; auto goes by the work.",
    ),
]
Vocabulary = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A list of its words, for a KenLM binary that was built without them."),
]
Probability = Annotated[
    float | None, typer.Option("-p", min=0, max=1, help="Stop once they surely hold this much probability.")
]
Threads = Annotated[
    int | None, typer.Option("--threads", "-m", min=1, help="At most this many [default: all].")
]


def new_app(**options: Any) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    return typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings, **options)
