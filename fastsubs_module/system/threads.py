"""Sharing jobs among the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

_USUAL_MOST = 8  # for jobs whose numpy, between the kernels, holds the interpreter's lock

Job = TypeVar("Job")
Result = TypeVar("Result")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_threads(
    work: Callable[[Job], Result], jobs: Iterable[Job], most: int = _USUAL_MOST
) -> Iterator[Result]:
    """Results in order. An error or an interrupt cancels the jobs that have not started."""
    threads = min(cores(), most) if most > 1 else 1
    if threads == 1:
        yield from map(work, jobs)
        return
    with ThreadPoolExecutor(threads) as pool:  # made anew each time, so a fork finds no dead threads
        context = copy_context()  # it says whether kernels are interpreted
        yield from pool.map(lambda job: context.copy().run(work, job), jobs)
