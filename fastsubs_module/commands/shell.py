"""What both commands share: how a model is named, and how errors, warnings and signals reach the user."""

import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

Model = Annotated[
    str | None,
    typer.Argument(
        metavar="[MODEL]",
        help="A model's file or folder, or a Hub repository. By default, the bundled English model.",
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


def new_app(**options: Any) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    return typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings, **options)


@contextmanager
def plain_errors(program: str) -> Iterator[None]:
    """Turn whatever ends a command into one line and an exit status."""

    def say(message: object) -> None:
        print(f"{program}: {message}", file=sys.stderr)

    def leave(status: int) -> NoReturn:
        # Python would try the unwritten output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(status)

    # A stream that the shell closed is None.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        leave(0)
    except KeyboardInterrupt:
        say("interrupted; no file was left half-written")
        leave(130)
    except MemoryError:
        say("out of memory; use a smaller model or text, or a larger machine")
        leave(1)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        leave(1)
    except ValueError as error:
        say(error)
        leave(1)
