"""Fetch a visitor's n-gram model: `python -m space.work.fetch FOLDER MAX_BYTES REPO FILENAME`.

It runs as a process of its own, whose caches are inside FOLDER. So it sees nothing that the operator has
downloaded, an index that is being built does not slow the page, and deleting FOLDER removes every trace.
"""

import json
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from fastsubs_module import FastSubs, ModelError


def fetch(folder: Path, max_bytes: int, repo: str, filename: str | None) -> dict[str, str | None]:
    """The arguments with which `FastSubs.from_pretrained` opens the model at once."""
    load = partial(FastSubs.from_hub, repo, filename, token=False, max_bytes=max_bytes)
    with suppress(ModelError):  # a KenLM binary needs no index
        load(method="scan")
        return {"model": str(next(folder.glob("hub/*/snapshots/*"))), "filename": filename, "method": "scan"}
    return {"model": str(load().save_pretrained(folder / "saved"))}


if __name__ == "__main__":
    folder, max_bytes, repo, filename = sys.argv[1:]
    try:
        print(json.dumps(fetch(Path(folder), int(max_bytes), repo, filename or None)))
    except ModelError as error:
        print(json.dumps({"refused": str(error)}))
