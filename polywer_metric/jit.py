"""Functions that numba compiles when a job is large, and that run as plain Python while it is small.

Importing numba takes half a second and compiling takes several, so neither happens until a kernel is
called outside a small job. FASTSUBS's kernels use this too.
"""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

# About what it takes to import numba and load machine code from its cache.
INTERPRETED_SECONDS = 0.5
# With no machine code yet: about what it takes to compile it, and the longest job that does without.
_COMPILING_SECONDS, _BEARABLE_SECONDS = 20, 3

_interpreting = ContextVar("interpreting", default=False)


class Jitted:
    """A function that kernels may call. Called from Python, it runs as Python."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.function, self._options = function, options
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @cached_property
    def compiled(self) -> Any:
        return self._compile()

    def _compile(self, **options: Any) -> Any:
        """Numba is given a copy of the function, in which each name of a `Jitted` means its compiled form."""
        from numba import njit

        _watch_compiling()
        function = self.function
        used = {name: function.__globals__.get(name) for name in function.__code__.co_names}
        callees = {name: value.compiled for name, value in used.items() if isinstance(value, Jitted)}
        copy = FunctionType(function.__code__, function.__globals__ | callees, None, function.__defaults__)
        return njit(**self._options, **options)(copy)


class Intrinsic(Jitted):
    """A function whose compiled form is written by hand, as `numba.extending.intrinsic` takes it."""

    def __init__(self, function: Callable[..., Any], definition: Callable[..., Any]) -> None:
        super().__init__(function)
        self._definition = definition

    def _compile(self, **options: Any) -> Any:
        from numba.extending import intrinsic

        return intrinsic(self._definition)


class Kernel(Jitted):
    """A compiled function for Python to call. Its machine code is kept if any folder will take it."""

    def __call__(self, *arguments: Any) -> Any:
        if _interpreting.get():
            # Hashes wrap around, as they do when compiled. Under numpy 1, each thread must say so itself.
            with np.errstate(over="ignore"):
                return self.function(*arguments)
        try:
            return self.compiled(*arguments)
        except OSError:  # the disk is full
            self.compiled = self._compile(nogil=True)
            return self.compiled(*arguments)

    @cached_property
    def compiled(self) -> Any:
        try:
            return self._compile(nogil=True, cache=True)
        except RuntimeError:  # both the install folder and the home folder are read-only
            return self._compile(nogil=True)

    @property
    def is_compiled(self) -> bool:
        """In this process, or in an earlier one."""
        folder, module = self.compiled.stats.cache_path, self.function.__module__.rpartition(".")[2]
        kept = folder and any(Path(folder).glob(f"{module}.{self.function.__name__}-*.nbi"))
        return bool(kept or self.compiled.signatures)


class SmallJobs:
    """Lets a group of kernels run as Python until that has cost as much time as loading them would.

    While the `typical` one is not compiled, loading them means compiling them, so they wait far longer.
    """

    def __init__(self, typical: Kernel | None = None) -> None:
        self._seconds, self._typical = 0.0, typical

    def admit(self, seconds: float) -> bool:
        """Whether a job that would take this long as Python is small. After one that is not, none is."""
        self._seconds += seconds
        if self._seconds < INTERPRETED_SECONDS:
            return True
        bearable = seconds < _BEARABLE_SECONDS and self._seconds < _COMPILING_SECONDS
        if bearable and self._typical and not self._typical.is_compiled:
            return True
        self._typical = None
        return False

    def running(self, seconds: float) -> AbstractContextManager[None]:
        """A block in which kernels are interpreted, if the job is admitted."""
        return interpreted() if self.admit(seconds) else nullcontext()


@contextmanager
def interpreted() -> Iterator[None]:
    """Run the kernels that this thread calls in the block as Python."""
    token = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(token)


@cache
def _watch_compiling() -> None:
    """Explain the wait to a person watching. Numba reports only what its cache lacks."""
    from numba.core import event

    notices = {
        "polywer_metric": "Compiling PolyWER's kernels. This happens once, and may take a minute.",
        "fastsubs_module": "Compiling FASTSUBS's kernels. This happens once, and takes a few seconds.",
    }

    class Notice(event.Listener):
        def on_start(self, compiling: event.Event) -> None:
            if (package := _package_of(compiling)) in notices and is_watched():
                print(notices.pop(package), file=sys.stderr)

        def on_end(self, compiling: event.Event) -> None:
            pass

    class CollectorPause(event.Listener):
        """The compiler makes millions of objects, and searching them for garbage slows it by a tenth."""

        paused_for = None

        def on_start(self, compiling: event.Event) -> None:
            if _package_of(compiling) in packages and gc.isenabled():
                self.paused_for = compiling.data["dispatcher"]
                gc.disable()

        def on_end(self, compiling: event.Event) -> None:
            if self.paused_for is compiling.data["dispatcher"]:
                self.paused_for = None
                gc.enable()

    packages = set(notices)
    event.register("numba:compile", Notice())
    event.register("numba:compile", CollectorPause())


def _package_of(compiling: Any) -> str:
    return str(compiling.data["dispatcher"].py_func.__module__).partition(".")[0]


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
