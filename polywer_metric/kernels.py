"""Compiling kernels, and spreading rows over the cores.

Plain threads over kernels that release the GIL are used in place of numba's own pool, which is not safe
after a fork nor from two threads at once.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.core import event


class Kernel:
    """A compiled function for Python to call. Its machine code is kept if any folder will take it."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self._uncached = njit(nogil=True, **options)(function)
        try:
            self.compiled = njit(nogil=True, cache=True, **options)(function)
        except RuntimeError:  # both the install folder and the home folder are read-only
            self.compiled = self._uncached

    @property
    def stats(self) -> Any:
        return self.compiled.stats

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.compiled(*arguments)
        except OSError:  # the disk is full
            self.compiled = self._uncached
            return self.compiled(*arguments)


kernel = Kernel
# For functions that only kernels call. With no way in from Python, they compile much sooner.
_CALLED_BY_KERNELS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# For code that allocates nothing: counting references to its arrays would cost more than its work. This is
# numba's one private option here. It has no public equal, and numba's own library uses it in the same way.
_UNCOUNTED: dict[str, Any] = {"_nrt": False}

lean_kernel: Callable[..., Kernel] = partial(Kernel, **_UNCOUNTED)
inner = njit(**_CALLED_BY_KERNELS, **_UNCOUNTED)
allocating = njit(**_CALLED_BY_KERNELS)
# For those of a hot loop, where a call would copy a tuple of many arrays. Used widely, it triples compiling.
inlined = njit(**_CALLED_BY_KERNELS, **_UNCOUNTED, forceinline=True)
# For those that Python may call too.
jitted = njit(nogil=True, no_cfunc_wrapper=True)
# For functions that return a view of an array, which an inner function may not.
view = njit(inline="always")

# Numba would compile a function once for a literal 0 and again for the counts that follow it.
ZERO: Any = np.int64(0)

core_limit: ContextVar[int | None] = ContextVar("core_limit", default=None)

Result = TypeVar("Result")


class _FirstRunNotice(event.Listener):
    """Explains the wait to a person watching. Numba reports only what its cache lacks."""

    given = False

    def on_start(self, compiling: event.Event) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith(__package__)
        if ours and not self.given and sys.stderr.isatty():
            self.given = True
            print("Compiling PolyWER's kernels. This happens once, and may take a minute.", file=sys.stderr)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())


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
    shares = min(available_cores(), total // worthwhile, len(weights), most or len(weights))
    if shares <= 1:
        return [work(slice(0, len(weights)))]
    cuts = np.searchsorted(np.cumsum(weights), np.arange(1, shares) * (total // shares)).tolist()
    with ThreadPoolExecutor(shares) as pool:
        return list(pool.map(work, [slice(*ends) for ends in pairwise([0, *cuts, len(weights)])]))
