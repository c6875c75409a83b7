"""A copy of an index under its model's name, to keep or to put on the Hub."""

from pathlib import Path

from fastsubs_module.index.file import SUFFIX, Index
from fastsubs_module.sources.choice import model_stem
from fastsubs_module.system.atomic import atomic_write


def saved_name(model_name: str) -> str:
    """Named alike, a model and its index are found as one model, and the index is the one fetched."""
    return model_stem(Path(model_name).name) + SUFFIX


def save_index(index: Index, path: Path) -> None:
    with atomic_write(path) as file:
        file.write(index.content)  # from the mapping, which outlives a cleared cache
