"""The kinds of kernel, and spreading rows over the cores.

A small job runs its kernels as plain Python. There numpy keeps a number as narrow as the array that it came
from, and adds two booleans as `or`, while numba widens both. So a kernel widens such values by itself.

Plain threads over kernels that release the GIL are used in place of numba's own pool, which is not safe
after a fork nor from two threads at once.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from polywer_metric.jit import Jitted, Kernel

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

kernel = Kernel
# For functions that only kernels call. With no way in from Python, they compile much sooner.
_CALLED_BY_KERNELS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# For code that allocates nothing: counting references to its arrays would cost more than its work. This is
# numba's one private option here. It has no public equal, and numba's own library uses it in the same way.
_UNCOUNTED: dict[str, Any] = {"_nrt": False}

lean_kernel: Callable[..., Kernel] = partial(Kernel, **_UNCOUNTED)
inner: Decorator = partial(Jitted, **_CALLED_BY_KERNELS, **_UNCOUNTED)
allocating: Decorator = partial(Jitted, **_CALLED_BY_KERNELS)
# For those of a hot loop, where a call would copy a tuple of many arrays. Used widely, it triples compiling.
inlined: Decorator = partial(Jitted, **_CALLED_BY_KERNELS, **_UNCOUNTED, forceinline=True)
# For functions that return a view of an array, which an inner function may not.
view: Decorator = partial(Jitted, inline="always")

# Numba would compile a function once for a literal 0 and again for the counts that follow it.
ZERO: Any = np.int64(0)

core_limit: ContextVar[int | None] = ContextVar("core_limit", default=None)

Result = TypeVar("Result")


def available_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return core_limit.get() or allowed or 1


def in_shares(
    work: Callable[[slice], Result], weights: np.ndarray, *, worthwhile: int, most: int | None = None
) -> list[Result]:
    """Call `work` on consecutive slices of about equal weight, in order, with a thread for each.

    A share lighter than `worthwhile` does not repay its thread.
    """
    total = int(weights.sum())
    if total < 2 * worthwhile:
        return [work(slice(0, len(weights)))]
    shares = min(available_cores(), total // worthwhile, len(weights), most or len(weights))
    if shares <= 1:
        return [work(slice(0, len(weights)))]
    cuts = np.searchsorted(np.cumsum(weights), np.arange(1, shares) * (total // shares)).tolist()
    with ThreadPoolExecutor(shares) as pool:
        return list(pool.map(work, [slice(*ends) for ends in pairwise([0, *cuts, len(weights)])]))
