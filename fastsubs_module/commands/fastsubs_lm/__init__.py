"""The `fastsubs-lm` command: one file a subcommand."""

from fastsubs_module.commands.exits import launch

PROGRAM = "fastsubs-lm"


def main() -> None:
    launch(PROGRAM, f"{__name__}.app")
