"""The `polywer` command."""

from polywer_metric.cli.app import main

__all__ = ["main"]
