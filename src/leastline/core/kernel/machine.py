"""Processor operations that Python has no spelling for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WORD_BITS = 64


def _fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c with one rounding."""
    return types.float64(*[types.float64] * 3), lambda context, builder, signature, args: builder.fma(*args)


def _reinterpret(source: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(target))

    return intrinsic(lambda _, value: (target(source), emit))


def _extreme(name: str) -> Any:
    """min or max of two doubles, neither of them NaN. That promise lets a loop over them vectorise."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic(name, [double], ir.FunctionType(double, [double, double]))
        return builder.call(function, args, fastmath=("nnan", "nsz"))

    return intrinsic(lambda _, a, b: (types.float64(types.float64, types.float64), emit))


def _add_product(_: Any, words: Any, start: Any, factors: Any) -> Any:
    """Add the product of k int64 factors to the signed integer held in k + 1 words from `start`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        product = builder.extract_value(args[2], 0)
        for index in range(1, factors.count):
            width = ir.IntType(WORD_BITS * (index + 1))
            factor = builder.sext(builder.extract_value(args[2], index), width)
            product = builder.mul(builder.sext(product, width), factor)
        wide = ir.IntType(WORD_BITS * (factors.count + 1))
        data = context.make_array(words)(context, builder, args[0]).data
        place = builder.bitcast(builder.gep(data, [args[1]]), wide.as_pointer())
        builder.store(builder.add(builder.load(place, align=8), builder.sext(product, wide)), place, align=8)
        return context.get_dummy_value()

    return types.none(words, types.int64, factors), emit


def _prefetch(_: Any, values: Any, index: Any) -> Any:
    """Start fetching an element into the cache. An index past the end is harmless."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.gep(context.make_array(values)(context, builder, args[0]).data, [args[1]])
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [place.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, data = flag(0), flag(3), flag(1)
        builder.call(hint, [place, for_reading, keep_close, data])
        return context.get_dummy_value()

    return types.none(values, types.int64), emit


fma: Callable[[float, float, float], float] = intrinsic(_fma)
bits: Callable[[float], int] = _reinterpret(types.float64, types.int64)
from_bits: Callable[[int], float] = _reinterpret(types.int64, types.float64)
lesser: Callable[[float, float], float] = _extreme("llvm.minnum")
greater: Callable[[float, float], float] = _extreme("llvm.maxnum")
add_product: Callable[[Any, int, tuple[int, ...]], None] = intrinsic(_add_product)
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
