"""The options with which this package's kernels are compiled."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from polywer_metric.jit import Jitted, Kernel

# Kernels work in arrays that their callers allocate. Without reference counts (`_nrt`) they compile
# sooner and slices cost nothing.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_step = partial(Jitted, no_cpython_wrapper=True, **_OPTIONS)

Decorator = Callable[[Callable[..., Any]], Jitted]

kernel: Decorator = partial(Kernel, **_OPTIONS)
# A part of a kernel. Keep it in the kernel's file: numba's cache watches no other.
step: Decorator = partial(_step, fastmath=False)
# A step whose floating-point sums may be reordered, so that they run on vectors.
summing_step: Decorator = partial(_step, fastmath={"reassoc", "contract"})


class _Prefetch(Jitted):
    @cached_property
    def compiled(self) -> Any:
        import numba
        from llvmlite import ir
        from numba.extending import intrinsic

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
            pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
            kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
            function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
            address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
            builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read, keep close, data

        return intrinsic(lambda _, array, place: (numba.void(array, numba.int64), generate))


@_Prefetch
def prefetch(array: Any, place: Any) -> None:
    """Start loading `array[place]` into the processor's cache. Any place is safe."""
