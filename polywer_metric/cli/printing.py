"""Standard output."""

from typing import Any


def show_all(*renderables: Any) -> None:
    from rich.console import Console

    from polywer_metric.rendering import terminal

    console = Console(highlight=False)
    for renderable in renderables:
        if console.is_terminal:
            console.print(renderable)
        else:
            print(terminal.as_text(renderable))


def print_json(value: Any) -> None:
    from polywer_metric.rendering.json_text import as_json

    print(as_json(value))
