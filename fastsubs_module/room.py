"""Whether a model's index can be built on this machine, judged before any work is done."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fastsubs_module.errors import ModelError
from fastsubs_module.tables import MAX_NGRAMS

_CGROUP = Path("/sys/fs/cgroup")
_CGROUP_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")  # in versions 2 and 1


class NoRoomError(ModelError):
    """The model is sound, as far as is known, but too large for this machine."""


def memory_to_list(counts: Sequence[int]) -> int:
    """Bytes at the peak of reading or recovering the n-grams. tests/benchmarks/kenlm_loading.py checks it."""
    return (
        200 * counts[0]
        + sum(count * (4 * order + 8) for order, count in enumerate(counts, 1))
        + 150 * max(counts)
    )


def memory_to_index(counts: Sequence[int]) -> int:
    return memory_to_list(counts) + 30 * sum(counts)


def disk_to_index(counts: Sequence[int]) -> int:
    """An n-gram is filed once for each of its words, at worst as a pattern of its own."""
    return sum(count * order * (4 * order + 10) for order, count in enumerate(counts, 1))


def check_room_to_index(name: str, counts: Sequence[int], folder: Path, remedy: str) -> None:
    if max(counts) > MAX_NGRAMS:
        raise NoRoomError(
            f"{name} has {max(counts):,} n-grams of one order, and an index holds {MAX_NGRAMS:,}. {remedy}"
        )
    job = f"{name}: indexing its {sum(counts):,} n-grams"
    elsewhere = "Or run `fastsubs-lm index -o FOLDER` on a larger machine, and load that folder."
    _check(job, memory_to_index(counts), "of memory", _free_memory(), f"{remedy} {elsewhere}")
    elsewhere = "Or set FASTSUBS_CACHE to a folder with more room."
    _check(
        job, disk_to_index(counts), f"in {folder}", shutil.disk_usage(folder).free, f"{remedy} {elsewhere}"
    )


def check_room_to_list(name: str, counts: Sequence[int]) -> None:
    job = f"{name}: listing its {sum(counts):,} n-grams"
    _check(job, memory_to_list(counts), "of memory", _free_memory(), "Do this on a larger machine.")


def _check(job: str, needed: int, where: str, free: int, remedy: str) -> None:
    if needed > free:
        from rich.filesize import decimal

        raise NoRoomError(
            f"{job} needs about {decimal(needed)} {where}, and {decimal(free)} is free. {remedy}"
        )


def _free_memory() -> int:
    import psutil

    free = psutil.virtual_memory().available
    for limit in _CGROUP_LIMITS:  # in a container, such as a Space, psutil sees the host's memory
        with suppress(OSError, ValueError):
            free = min(free, int((_CGROUP / limit).read_text()) - psutil.Process().memory_info().rss)
    return max(free, 0)
