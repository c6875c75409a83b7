"""Progress bars, on standard error and only for a person watching."""

from __future__ import annotations

from typing import Any


def progress_bar(description: str, unit: str, total: int | None, *, shown: bool = True) -> Any:
    from tqdm.auto import tqdm

    hidden = None if shown else True  # to tqdm, None means "unless this is a terminal or a notebook"
    return tqdm(desc=description, unit=f" {unit}", total=total, disable=hidden, leave=False, delay=0.5)
