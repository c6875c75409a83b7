"""The `polywer` command."""

from polywer_metric.command.app import main

__all__ = ["main"]
