"""Fill numba's cache before a visitor brings a large job: `python -m space.work.warm_up`.

Small jobs run interpreted. Compiling takes a minute, and would stall the page if its own process did it.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import polywer_metric
from space import settings

_running: list[subprocess.Popen[bytes]] = []


@contextmanager
def in_background() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-W", "ignore", "-m", __name__], cwd=settings.ROOT) as process:
        _running.append(process)
        try:
            yield
        finally:
            process.kill()


def is_running() -> bool:
    return any(process.poll() is None for process in _running)


if __name__ == "__main__":
    if hasattr(os, "nice"):  # Windows has none
        os.nice(19)
    rows = polywer_metric.read_table(settings.ROOT / "examples" / "arabic_english.csv")
    columns = [rows[name][:] * 200 for name in ("prediction", "transcript", "transliteration")]
    for config in ("robust", "published"):
        polywer_metric.score(*columns, config=config).to_html()
