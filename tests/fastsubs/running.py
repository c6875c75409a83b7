"""The commands, run in this process for speed, or in one of their own where that is the point."""

import resource
import signal
import subprocess
import sys
import warnings
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from typer.testing import CliRunner

from fastsubs_module.commands.fastsubs.app import app as fastsubs
from fastsubs_module.commands.fastsubs_lm.app import app as fastsubs_lm

APPS = {"fastsubs": fastsubs, "fastsubs-lm": fastsubs_lm}


def run(program, *arguments, text=""):
    # A command sets up its process; here that is pytest's.
    with warnings.catch_warnings(), mock.patch.object(signal, "signal"), mock.patch("os.dup2"):
        warnings.simplefilter("default")
        streams = sys.modules[CliRunner.isolation.__module__]  # Typer's own, or Click's under an older Typer
        with mock.patch.object(streams._NamedTextIOWrapper, "fileno", return_value=1):
            return CliRunner().invoke(APPS[program], list(map(str, arguments)), text, catch_exceptions=False)


def start(program, *arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [Path(sys.executable).with_name(program), *map(str, arguments)], **pipes | options
    )


def entries(line, head=True):
    """A line of output as a dict of substitute -> value."""
    fields = (field.rpartition(" ") for field in line.split("\t")[head:])
    return {word: float(value) for word, _, value in fields}


@contextmanager
def full_disk(room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
