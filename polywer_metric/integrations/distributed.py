"""Sharing rows between the processes of `torchrun` or `accelerate launch`.

Every process reads the same batch and scores its own slice. They then exchange results, so all end with the
same report, and an error in one is raised in all.
"""

from __future__ import annotations

import atexit
import hashlib
import io
import json
import os
import sys
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from polywer_metric.engine import Engine
from polywer_metric.messages import Fault, Message
from polywer_metric.results.rows import Alignments, ScoredRows
from polywer_metric.segments import Segments


def launched_with_others() -> bool:
    torch = sys.modules.get("torch")  # a run that is alone must not pay for importing it
    if torch and torch.distributed.is_available() and torch.distributed.is_initialized():
        return torch.distributed.get_world_size() > 1
    return "MASTER_ADDR" in os.environ and int(os.environ.get("WORLD_SIZE", 1)) > 1


def is_first_process() -> bool:
    return not launched_with_others() or _group().rank() == 0


def score_together(engine: Engine, segments: Segments) -> list[ScoredRows]:
    """Every process's part of `texts`, in order."""
    rank, size = _group().rank(), _group().size()
    slices = [
        segments.between(len(segments) * each // size, len(segments) * (each + 1) // size)
        for each in range(size)
    ]
    content = json.dumps(segments.texts())
    header: dict[str, Any] = {"input": hashlib.sha256(f"{engine.signature}{content}".encode()).hexdigest()}
    arrays = {}
    try:
        part = engine.score(slices[rank])
        notes = [(note.code, note.template, note.fields) for note in part.notes]
        header |= {"faults": list(map(asdict, part.faults)), "notes": notes, "commit": part.commit}
        arrays = part.alignments._asdict()
    except (ValueError, OSError) as error:
        header["error"] = str(error)

    parts = []
    for share, (theirs, found) in zip(slices, _exchange(header, arrays), strict=True):
        if theirs["input"] != header["input"]:
            raise ValueError(
                "The processes were given different rows or options. Give each the whole dataset, or pass "
                "distributed=False to score each one's own rows."
            )
        if "error" in theirs:
            raise ValueError(theirs["error"])
        faults = [Fault(**fault) for fault in theirs["faults"]]
        told = [Message(code, template, **fields) for code, template, fields in theirs["notes"]]
        blank_tags = engine.tokenizer.blank_tags
        parts.append(ScoredRows(share, Alignments(**found), faults, told, theirs["commit"], blank_tags))
    return parts


@cache
def _group() -> Any:
    """A group for tensors on the CPU, whatever backend the training run uses."""
    import torch.distributed as distributed

    if distributed.is_initialized():
        return distributed.new_group(backend="gloo")
    distributed.init_process_group("gloo")
    atexit.register(lambda: distributed.is_initialized() and distributed.destroy_process_group())
    return distributed.group.WORLD


def _exchange(header: dict[str, Any], arrays: dict[str, Any]) -> list[tuple[Any, dict[str, np.ndarray]]]:
    """All-gather JSON and arrays; torch's own gathering of objects would pickle them."""
    import torch

    packed, group = io.BytesIO(), _group()
    np.savez(packed, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    ours = torch.frombuffer(packed.getbuffer(), dtype=torch.uint8)
    sizes = [torch.zeros(1, dtype=torch.int64) for _ in range(group.size())]
    torch.distributed.all_gather(sizes, torch.tensor([len(ours)]), group=group)
    padded = torch.nn.functional.pad(ours, (0, int(max(sizes)) - len(ours)))
    buffers = [torch.empty_like(padded) for _ in sizes]
    torch.distributed.all_gather(buffers, padded, group=group)
    loaded = [
        dict(np.load(io.BytesIO(each[:size].numpy()))) for each, size in zip(buffers, sizes, strict=True)
    ]
    return [(json.loads(found.pop("header").tobytes()), found) for found in loaded]
