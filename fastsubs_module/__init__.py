"""FASTSUBS (Yuret, 2012): the likeliest substitutes for each word of a text under an n-gram model."""

from pathlib import Path

from fastsubs_module.errors import ModelError
from fastsubs_module.model import FastSubs
from fastsubs_module.results import Batch, Substitute

__all__ = ["PATH", "Batch", "FastSubs", "ModelError", "Substitute"]

PATH = str(Path(__file__).parent / "fastsubs")  # for `evaluate.load`
