"""Processor operations that Python has no spelling for."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from leastline.core.kernel.marking import intrinsic
from leastline.core.rounding import nearest

WORD_BITS = 64


def _fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c with one rounding."""
    from numba import types

    return types.float64(*[types.float64] * 3), lambda context, builder, signature, args: builder.fma(*args)


def _plain_fma(a: float, b: float, c: float) -> float:
    is_finite = all(map(math.isfinite, (a, b, c)))
    return nearest(Fraction(a) * Fraction(b) + Fraction(c)) if is_finite else a * b + c


def _reinterpret(source: str, target: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(signature.return_type))

    def define(_: Any, value: Any) -> Any:
        from numba import types

        return getattr(types, target)(getattr(types, source)), emit

    return intrinsic(define)


def _word_at(_: Any, address: Any) -> Any:
    from llvmlite import ir
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], ir.IntType(WORD_BITS).as_pointer()))

    return types.int64(types.int64), emit


def _array_at(_: Any, address: Any, shape: Any, element: Any) -> Any:
    """Memory seen as a contiguous array. numba's own `carray` and `reshape` need its runtime."""
    from llvmlite import ir
    from numba import types

    kind = types.Array(element.dtype, shape.count, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, held = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
        lengths = [builder.extract_value(args[1], axis) for axis in range(shape.count)]
        strides = [ir.IntType(WORD_BITS)(context.get_abi_sizeof(held))]
        for length in lengths[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        data = builder.inttoptr(args[0], held.as_pointer())
        context.populate_array(
            array, data=data, shape=lengths, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return array._getvalue()

    return kind(types.int64, types.UniTuple(types.int64, shape.count), element), emit


def _extreme(name: str) -> Any:
    """min or max of two doubles, neither of them NaN. That promise lets a loop over them vectorise."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from llvmlite import ir

        double = ir.DoubleType()
        function = builder.module.declare_intrinsic(name, [double], ir.FunctionType(double, [double, double]))
        return builder.call(function, args, fastmath=("nnan", "nsz"))

    def define(_: Any, a: Any, b: Any) -> Any:
        from numba import types

        return types.float64(types.float64, types.float64), emit

    return intrinsic(define)


def _add_product(_: Any, words: Any, start: Any, factors: Any) -> Any:
    """Add the product of k factors, signed or not, to the integer held in k + 1 words from `start`."""
    from llvmlite import ir
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        widen = builder.sext if factors.dtype.signed else builder.zext
        product = builder.extract_value(args[2], 0)
        for index in range(1, factors.count):
            width = ir.IntType(WORD_BITS * (index + 1))
            factor = widen(builder.extract_value(args[2], index), width)
            product = builder.mul(widen(product, width), factor)
        wide = ir.IntType(WORD_BITS * (factors.count + 1))
        data = context.make_array(words)(context, builder, args[0]).data
        place = builder.bitcast(builder.gep(data, [args[1]]), wide.as_pointer())
        builder.store(builder.add(builder.load(place, align=8), widen(product, wide)), place, align=8)
        return context.get_dummy_value()

    return types.none(words, types.int64, factors), emit


def _prefetch(_: Any, values: Any, index: Any) -> Any:
    """Start fetching an element into the cache. An index past the end is harmless."""
    from llvmlite import ir
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.gep(context.make_array(values)(context, builder, args[0]).data, [args[1]])
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [place.type, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        for_reading, keep_close, data = flag(0), flag(3), flag(1)
        builder.call(hint, [place, for_reading, keep_close, data])
        return context.get_dummy_value()

    return types.none(values, types.int64), emit


fma: Callable[[float, float, float], float] = intrinsic(_fma, _plain_fma)
bits: Callable[[float], int] = _reinterpret("float64", "int64")
from_bits: Callable[[int], float] = _reinterpret("int64", "float64")
word_at: Callable[[int], int] = intrinsic(_word_at)
array_at: Callable[[int, tuple[int, ...], Any], Any] = intrinsic(_array_at)
lesser: Callable[[float, float], float] = _extreme("llvm.minnum")
greater: Callable[[float, float], float] = _extreme("llvm.maxnum")
add_product: Callable[[Any, int, tuple[int, ...]], None] = intrinsic(_add_product)
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch, lambda values, index: None)
