"""Progress bars, on standard error and only where someone is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar for the length of the block. Yields a function that takes the amount done so far."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    hidden = not (console.file.isatty() or console.is_jupyter)
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(escape(description), total=total)
    if hidden:
        yield lambda done: None
        return
    with bar:
        yield lambda done: bar.update(task, completed=done)
