"""Sharing rows between the processes of `torchrun` or `accelerate launch`.

Every process reads the same batch and scores its own slice. They then exchange results, so all end with the
same report, and an error in one is raised in all.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import sys
from functools import lru_cache
from typing import Any

import numpy as np

from polywer_metric.engine import Engine
from polywer_metric.messages import Fault, Message, message_of
from polywer_metric.results.found import Alignments
from polywer_metric.results.rows import ScoredRows
from polywer_metric.segments import Segments


def launched_with_others() -> bool:
    if (world := _users_group()) is not None:
        return world.size() > 1
    return "MASTER_ADDR" in os.environ and int(os.environ.get("WORLD_SIZE", 1)) > 1


def is_first_process() -> bool:
    return not launched_with_others() or _group(_users_group()).rank() == 0


def score_together(engine: Engine, segments: Segments) -> list[ScoredRows]:
    """Every process's part of `segments`, in order."""
    if engine.options.speakers:  # pairing rewrites the rows' texts, which are not exchanged
        return [engine.score(segments)]
    group = _group(_users_group())
    rank, size = group.rank(), group.size()
    slices = [
        segments.between(len(segments) * each // size, len(segments) * (each + 1) // size)
        for each in range(size)
    ]
    content = json.dumps(segments.texts())
    header: dict[str, Any] = {"input": hashlib.sha256(f"{engine.signature}{content}".encode()).hexdigest()}
    arrays = {}
    try:
        part = engine.score(slices[rank])
        header |= {"faults": list(map(vars, part.faults)), "notes": part.notes, "commit": part.commit}
        arrays = part.alignments._asdict()
    except (ValueError, OSError) as error:
        header["error"] = message_of(error)

    parts = []
    for share, (theirs, found) in zip(slices, _exchange(group, header, arrays), strict=True):
        if theirs["input"] != header["input"]:
            raise ValueError(
                "The processes were given different rows or options. Give each the whole dataset. In Python, "
                "distributed=False scores each one's own rows."
            )
        if "error" in theirs:
            raise ValueError(theirs["error"])
        faults = [Fault(**fault) for fault in theirs["faults"]]
        told, blank_tags = theirs["notes"], engine.tokenizer.blank_tags
        parts.append(ScoredRows(share, Alignments(**found), faults, told, theirs["commit"], blank_tags))
    return parts


def _users_group() -> Any:
    torch = sys.modules.get("torch")  # a run that is alone must not pay for importing it
    return torch.distributed.group.WORLD if torch and torch.distributed.is_available() else None


@lru_cache(maxsize=1)
def _group(users_group: Any) -> Any:
    """A group for tensors on the CPU. It is never the default one, which is the user's to set up."""
    import torch.distributed as distributed

    if users_group is not None:
        return distributed.new_group(backend="gloo")
    store, rank, size = next(distributed.rendezvous("env://"))
    # The launcher's store outlives a group, and a new one must not read the addresses of the last.
    generation = store.add(f"polywer/groups/{rank}", 1)
    return distributed.ProcessGroupGloo(distributed.PrefixStore(f"polywer/{generation}", store), rank, size)


def _exchange(
    group: Any, header: dict[str, Any], arrays: dict[str, Any]
) -> list[tuple[Any, dict[str, np.ndarray]]]:
    """All-gather JSON and arrays; torch's own gathering of objects would pickle them."""
    import torch

    packed = io.BytesIO()
    np.savez(packed, header=np.frombuffer(json.dumps(_with_templates(header)).encode(), np.uint8), **arrays)
    ours = torch.frombuffer(packed.getbuffer(), dtype=torch.uint8)
    sizes = [torch.zeros(1, dtype=torch.int64) for _ in range(group.size())]
    group.allgather([sizes], [torch.tensor([len(ours)])]).wait()
    padded = torch.nn.functional.pad(ours, (0, int(max(sizes)) - len(ours)))
    buffers = [torch.empty_like(padded) for _ in sizes]
    group.allgather([buffers], [padded]).wait()
    loaded = [
        dict(np.load(io.BytesIO(each[:size].numpy()))) for each, size in zip(buffers, sizes, strict=True)
    ]
    return [(json.loads(found.pop("header").tobytes(), object_hook=_as_message), found) for found in loaded]


def _with_templates(value: Any) -> Any:
    """JSON would write a message as plain text, which the command could no longer word."""
    if isinstance(value, Message):
        return _with_templates(vars(value))
    if isinstance(value, dict):
        return {name: _with_templates(entry) for name, entry in value.items()}
    return list(map(_with_templates, value)) if isinstance(value, list) else value


def _as_message(value: dict[str, Any]) -> Any:
    return Message(value["code"], value["template"], **value["fields"]) if "template" in value else value
