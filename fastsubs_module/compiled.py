"""How this package compiles with numba. Import it only from modules that are themselves imported late."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

# Kernels work in arrays that their callers allocate. Without reference counts (`_nrt`) they compile
# sooner and slices cost nothing.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _OptionalCache(FunctionCache):
    """What `cache=True` sets up, except that a full disk does not fail the call."""

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls, and keep the machine code if any folder will take it."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # both the install folder and the home folder are read-only
        compiled._cache = _OptionalCache(function)
    return compiled


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a part of a kernel. Keep it in the kernel's file: numba's cache watches no other."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def summing_step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A step whose floating-point sums may be reordered, so that they run on vectors."""
    return numba.njit(no_cpython_wrapper=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(function)


def _prefetch(_: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read, keep close, data

    return numba.void(array, numba.int64), generate


# prefetch(array, place) starts loading array[place] into the processor's cache. Any place is safe.
prefetch = intrinsic(_prefetch)
