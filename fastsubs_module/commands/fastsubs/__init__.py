"""The `fastsubs` command: a drop-in for the C programs `fastsubs` and `fastsubs-omp`."""

from fastsubs_module.commands.exits import launch

PROGRAM = "fastsubs"


def main() -> None:
    launch(PROGRAM, f"{__name__}.app")
