"""Vectors of floats as Numba values, so that the kernels' arithmetic is SIMD by construction.

LLVM's own vectoriser needs the rule and input counts at compile time to reach the same speed,
which would mean compiling again for every size of model.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
)

from anfis_cli.arrays import Floats
from anfis_cli.compiled.cache import PROCESSOR

REGISTER = 16 if "+avx512f" in PROCESSOR[2] else 8
"""The float32 values in one of the processor's registers."""
BLOCK = 4 * REGISTER
"""Rows handled at once: four registers' worth hides the latency of a multiply-add."""


def aligned(*shape: int, dtype: type = np.float32) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    memory: Floats = np.zeros(size + 32, dtype)
    first = -memory.ctypes.data % 64 // memory.itemsize
    return memory[first : first + size].reshape(shape)


class Lanes(types.Type):
    def __init__(self, count: int, element: Any = types.float32) -> None:
        self.count, self.element = count, element
        super().__init__(f"Lanes{count}x{element}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    """The value itself if it is a vector, else a scalar copied to every lane."""
    if isinstance(kind, Lanes):
        return value
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    scalar = context.cast(builder, value, kind, lanes.element)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), lanes.count)(None))


def _define(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Give a binary function a meaning for vectors, and for a vector and a scalar."""

    @type_callable(function)
    def result_type(context: Any) -> Any:
        return lambda a, b: next((kind for kind in (a, b) if isinstance(kind, Lanes)), None)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = (
            _spread(context, builder, value, kind, signature.return_type)
            for value, kind in zip(values, signature.args, strict=True)
        )
        return emit(builder, a, b)

    for kinds in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        lower_builtin(function, *kinds)(lower)


def _arithmetic(instruction: str) -> Callable[..., Any]:
    # "contract" allows fused multiply-adds and nothing else: NaN and the order of sums are kept.
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",))


for _functions, _instruction in (
    ((operator.add, operator.iadd), "fadd"),
    ((operator.sub,), "fsub"),
    ((operator.mul, operator.imul), "fmul"),
    ((operator.truediv,), "fdiv"),
):
    for _function in _functions:
        _define(_function, _arithmetic(_instruction))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


def _call(builder: Any, name: str, returns: Any, *values: Any, flags: Any = ()) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in values])
    vector = values[-1].type
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, values, fastmath=flags)


@type_callable(abs)
def _abs_type(context: Any) -> Any:
    return lambda a: a if isinstance(a, Lanes) else None


@lower_builtin(abs, Lanes)
def _abs(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _call(builder, "fabs", values[0].type, values[0])


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: Lanes) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    element = builder.gep(array.data, [values[1]])
    return builder.bitcast(element, context.get_value_type(lanes).as_pointer())


@intrinsic(prefer_literal=True)
def load(typing: Any, array: Any, offset: Any, count: Any) -> Any:
    """`count` values of a contiguous array, from a flat offset. Bounds are not checked."""
    lanes = Lanes(count.literal_value, array.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, lanes)
        return builder.load(address, align=4, typ=context.get_value_type(lanes))

    return lanes(array, types.intp, count), emit


@intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, lanes), align=4)

    return types.void(array, types.intp, lanes), emit


@intrinsic(prefer_literal=True)
def filled(typing: Any, value: Any, count: Any) -> Any:
    lanes = Lanes(count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _spread(context, builder, values[0], value, lanes)

    return lanes(value, count), emit


@intrinsic
def filled_like(typing: Any, value: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _spread(context, builder, values[0], value, lanes)

    return lanes(value, lanes), emit


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        scalar = values[0].type.element
        return _call(
            builder, "vector.reduce.fadd", scalar, scalar(-0.0), *values, flags=["reassoc"]
        )

    return lanes.element(lanes), emit


@intrinsic
def times_power_of_two(typing: Any, lanes: Any, exponents: Any) -> Any:
    """Add the whole numbers in the low bits of `exponents` to the exponents of `lanes`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = ir.VectorType(ir.IntType(lanes.element.bitwidth), lanes.count)
        bits, exponent = (builder.bitcast(value, whole) for value in values)
        shifted = builder.shl(exponent, whole([np.finfo(lanes.element.name).nmant] * lanes.count))
        return builder.bitcast(builder.add(bits, shifted), values[0].type)

    return lanes(lanes, exponents), emit
