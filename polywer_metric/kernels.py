"""Compiling kernels, and spreading rows over the cores.

Plain threads over kernels that release the GIL are used in place of numba's own pool, which is not safe
after a fork nor from two threads at once.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache


class _OptionalCache(FunctionCache):
    """What `cache=True` sets up, except that a full disk does not fail the call."""

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function, and keep the machine code if any folder will take it."""
    compiled = njit(nogil=True, **options)(function)
    with suppress(RuntimeError):  # both the install folder and the home folder are read-only
        compiled._cache = _OptionalCache(function)
    return compiled


# For kernels that allocate nothing: counting references to their arrays would cost more than their work.
lean_kernel = partial(kernel, _nrt=False)
# For lean functions that only kernels call. With no way in from Python, they compile much sooner.
inner = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# For those of a hot loop, where a call would copy a tuple of many arrays. Used widely, it triples compiling.
inlined = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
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
