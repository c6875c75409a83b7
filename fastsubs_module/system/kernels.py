"""The options with which this package's kernels are compiled, and their smallest parts."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from polywer_metric.jit import Intrinsic, Jitted, Kernel

# Kernels work in arrays that their callers allocate. Without reference counts (`_nrt`) they compile
# sooner and slices cost nothing.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_step = partial(Jitted, no_cpython_wrapper=True, **_OPTIONS)

Decorator = Callable[[Callable[..., Any]], Jitted]

kernel: Decorator = partial(Kernel, **_OPTIONS)
# A part of a kernel. Keep it in the kernel's file: numba's cache watches no other.
step: Decorator = partial(_step, fastmath=False)
# A step that is called from one place, and that compiles sooner as a part of its caller.
inlined: Decorator = partial(_step, inline="always")
# A step whose floating-point sums may be reordered, so that they run on vectors.
summing_step: Decorator = partial(_step, fastmath={"reassoc", "contract"})


def _define_prefetch(_: Any, array: Any, place: Any) -> Any:
    import numba
    from llvmlite import ir

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read, keep close, data

    return numba.void(array, numba.int64), generate


@partial(Intrinsic, definition=_define_prefetch)
def prefetch(array: Any, place: Any) -> None:
    """Start loading `array[place]` into the processor's cache. Any place is safe."""


def _choosing(comparison: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    def define(typing: Any, first: Any, second: Any) -> Any:
        kind = typing.unify_pairs(first, second)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            test = context.get_function(
                comparison, typing.resolve_function_type(comparison, (kind, kind), {})
            )
            return builder.select(test(builder, arguments), *arguments)

        return kind(kind, kind), generate

    return define


# Numba compiles `min` and `max` as functions of their own, once for each pair of types.
lesser, greater = Intrinsic(min, _choosing(operator.lt)), Intrinsic(max, _choosing(operator.gt))
