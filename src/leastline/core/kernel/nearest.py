"""The doubles nearest to decimals, by the same arithmetic whether numpy or a compiled loop does it.

The digits and the power of ten are each two doubles, and their product is good to 102 bits. That decides the
rounding unless the value lies all but halfway between two doubles, and then fractions decide it.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from leastline.core.kernel.calling import call, is_worth
from leastline.core.kernel.digits import Array
from leastline.core.kernel.marking import inner
from leastline.core.rounding import nearest

# Within these powers, nothing in the product overflows or underflows.
USUAL_REACH = 24
REACH = 250
BEYOND_DOUBLE = np.uint64((1 << 11) - 1)
# Multiplying by this splits a double into two of 26 bits (Veltkamp).
SPLITTER = float((1 << 27) + 1)
MARGIN = 1 + 2.0**-40
# What is left over is rounded to 2**-96 of the value, so that 0.5 and 0.50 leave exactly the same.
GRID = 2.0**-44
# numpy does this many rows in the microsecond by which plain work is reckoned.
ROWS_A_MICROSECOND = 30
STRIP = 512


def _two_doubles(value: Fraction) -> tuple[float, float]:
    high = nearest(value)
    return high, 0.0 if math.isinf(high) else nearest(value - Fraction(high))


@cache
def _tens(reach: int) -> Array:
    """10**power is in column power + REACH + 1. All that lies beyond `reach` is NaN."""
    tens = np.full((2, 2 * REACH + 3), math.nan)
    for power in range(-reach, reach + 1):
        tens[:, power + REACH + 1] = _two_doubles(Fraction(10) ** power)
    return tens


@inner
def _top_half(value: Any) -> Any:
    spread = value * SPLITTER
    return spread - (spread - value)


@inner
def _product(digits: Any, ten: Any, ten_low: Any) -> tuple[Any, Any, Any]:
    """The nearest double, what it leaves over, and whether the first is certain."""
    top, bottom = np.float64(digits & ~BEYOND_DOUBLE), np.float64(digits & BEYOND_DOUBLE)
    a = top + bottom
    a_low, product = bottom - (a - top), a * ten
    a_top, ten_top = _top_half(a), _top_half(ten)
    a_rest, ten_rest = a - a_top, ten - ten_top
    error = ((a_top * ten_top - product) + a_top * ten_rest + a_rest * ten_top) + a_rest * ten_rest
    error += a * ten_low + a_low * ten
    high = product + error
    low = error - (high - product)
    return high, (low + high * GRID) - high * GRID, high + low * MARGIN == high


def multiply(digits: Array, power: Array, negative: Array, tens: Array, high: Array, low: Array) -> None:
    for start in range(0, digits.size, STRIP):
        sizes, signs, near, rest = digits[start : start + STRIP], negative[start:], high[start:], low[start:]
        # The powers are looked up first, since the arithmetic can then be done for several rows at once.
        for row in range(sizes.size):
            place = np.uint64(min(max(power[np.uint64(start + row)] + REACH + 1, 0), 2 * REACH + 2))
            near[row], rest[row] = tens[0, place], tens[1, place]
        for row in range(sizes.size):
            value, left, certain = _product(sizes[row], near[row], rest[row])
            sign = 1.0 - 2.0 * signs[row]
            near[row], rest[row] = sign * value if certain else math.nan, sign * left


def nearest_doubles(digits: Array, power: Array, negative: Array) -> tuple[Array, Array]:
    # Most data needs few of the powers, and working them all out would show in a command's time.
    tens = _tens(USUAL_REACH if abs(power).max(initial=0) <= USUAL_REACH else REACH)
    given = (*map(np.ascontiguousarray, (digits, power, negative)), tens)
    high, low = np.empty(digits.size), np.empty(digits.size)
    if is_worth(digits.size / ROWS_A_MICROSECOND, multiply, given, (high, low)):
        call(multiply, given, (high, low))
    else:
        near, rest, certain = _product(digits, *tens[:, power.clip(-REACH - 1, REACH + 1) + (REACH + 1)])
        sign = 1.0 - 2.0 * negative
        high, low = np.where(certain, sign * near, math.nan), sign * rest
    for row in np.flatnonzero(high != high).tolist():
        size = int(digits[row]) * Fraction(10) ** int(power[row])
        high[row], low[row] = _two_doubles(-size if negative[row] else size)
    return high, low
