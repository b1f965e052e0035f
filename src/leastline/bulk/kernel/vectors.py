"""Additions that use the processor's vector registers, which numba would not choose by itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from leastline.core.kernel.marking import intrinsic


def _add_in_any_order(_: Any, a: Any, b: Any) -> Any:
    """An addition that may be regrouped with its like, so that a running sum can be kept in lanes."""
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(*args, flags=("reassoc", "nsz"))

    return types.float64(types.float64, types.float64), emit


def _add_into(_: Any, totals: Any, start: Any, values: Any) -> Any:
    """Add a tuple of doubles to as many neighbouring elements, from `start`."""
    from llvmlite import ir
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(ir.DoubleType(), values.count)
        vector = ir.Constant(kind, None)
        for lane in range(values.count):
            vector = builder.insert_element(
                vector, builder.extract_value(args[2], lane), ir.IntType(32)(lane)
            )
        data = context.make_array(totals)(context, builder, args[0]).data
        place = builder.bitcast(builder.gep(data, [args[1]]), kind.as_pointer())
        builder.store(builder.fadd(builder.load(place, align=8), vector), place, align=8)
        return context.get_dummy_value()

    return types.none(totals, types.int64, values), emit


def _plainly_add_into(totals: Any, start: int, values: tuple[float, ...]) -> None:
    totals[start : start + len(values)] += values


add_in_any_order: Callable[[float, float], float] = intrinsic(_add_in_any_order)
add_into: Callable[[Any, int, tuple[float, ...]], None] = intrinsic(_add_into, _plainly_add_into)
