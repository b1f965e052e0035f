"""The careful way: shapes merged by rotations, right at any magnitude and however perfect the line."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from leastline.bulk.columns import GAP
from leastline.bulk.shapes import DROPPED, FIELDS, RISE, RUN, SCATTER, WEIGHT, X_LOW, Y_LOW, Array, N, X, Y
from leastline.core import formulas, splitting
from leastline.core.kernel.machine import fma
from leastline.core.kernel.marking import called, inner

Shape = tuple[float, ...]
EMPTY: Shape = (0.0,) * FIELDS
# Between these, a sum of squares has neither overflowed nor lost digits to underflow.
LEAST_SQUARE, MOST_SQUARE = 1e-280, 1e280
# Under this a spread has lost digits among the subnormals, and no line is better than a wrong one.
LEAST_SPREAD = 1e-290
LOW_BITS = (1 << 11) - 1
# The microseconds that Python takes to add a row to plain sums, and to merge two shapes.
ADD_COST, MERGE_COST = 5, 15

for _formula in (formulas.centred, formulas.slope, formulas.intercept, formulas.r2, formulas.sse):
    inner(_formula)


@inner
def is_gap(value: Any) -> bool:
    if isinstance(value, float):
        return value != value
    return bool(value == GAP)


@inner
def weight_at(weights: Array | None, row: Any) -> Any:
    return 1.0 if weights is None else weights[row]


@inner
def counts(x: Any, y: Any, weight: float) -> bool:
    return (not is_gap(x)) & (not is_gap(y)) & (weight > 0)


two_sum = inner(splitting.two_sum)


@inner
def two_doubles(value: Any, offset: float) -> tuple[float, float]:
    """A double or an int64, plus a small offset."""
    if isinstance(value, float):
        return two_sum(value, offset)
    low = int(value) & LOW_BITS
    high, rest = two_sum(float(int(value) - low), float(low))
    return two_sum(high, rest + offset)


@inner
def length(a: float, b: float) -> float:
    square = a * a + b * b
    if LEAST_SQUARE < square < MOST_SQUARE or (a == 0 and b == 0):
        return math.sqrt(square)
    # Python's own hypot rounds differently from the one that is compiled.
    return float(np.hypot(a, b))


@inner
def rotate(run: float, rise: float, other_run: float, other_rise: float) -> tuple[float, float, float]:
    """Two slopes as one, with the part of their rises that it leaves unexplained."""
    total = length(run, other_run)
    if total == 0:
        return 0.0, rise, other_rise
    cos, sin = run / total, other_run / total
    return total, cos * rise + sin * other_rise, cos * other_rise - sin * rise


@inner
def point(x: Any, y: Any, weight: float) -> Shape:
    """An infinity makes the shape NaN, and so every shape that it is merged into."""
    if not counts(x, y, weight):
        return 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    zero = 0.0 if math.isfinite(x) and math.isfinite(y) and weight < math.inf else math.nan
    (x_high, x_low), (y_high, y_low) = two_doubles(x, zero), two_doubles(y, zero)
    return 1.0, 0.0, weight, x_high, x_low, y_high, y_low, zero, zero, zero


@inner
def point_at(x: Array, y: Array, w: Array | None, lows: Array | None, row: int) -> Shape:
    """`lows[row]` is what the doubles of x and y leave over, where the values are not doubles."""
    s = point(x[row], y[row], weight_at(w, row))
    if lows is not None and s[N]:
        return (
            s[N],
            s[DROPPED],
            s[WEIGHT],
            s[X],
            s[X_LOW] + lows[row, 0],
            s[Y],
            s[Y_LOW] + lows[row, 1],
            s[RUN],
            s[RISE],
            s[SCATTER],
        )
    return s


@inner
def merge(a: Shape, b: Shape) -> Shape:
    # Moving the heavier mean keeps the rounding of the move within the spread.
    if b[WEIGHT] > a[WEIGHT]:
        a, b = b, a
    n, dropped, weight = a[N] + b[N], a[DROPPED] + b[DROPPED], a[WEIGHT] + b[WEIGHT]
    if b[N] == 0:
        return n, dropped, weight, a[X], a[X_LOW], a[Y], a[Y_LOW], a[RUN], a[RISE], a[SCATTER]
    share = b[WEIGHT] / weight
    f = math.sqrt(a[WEIGHT] / weight)
    g = math.sqrt(share) if share > LEAST_SQUARE else math.sqrt(b[WEIGHT]) / math.sqrt(weight)
    # Half the distance between the means cannot overflow.
    dx = (0.5 * b[X] - 0.5 * a[X]) + 0.5 * (b[X_LOW] - a[X_LOW])
    dy = (0.5 * b[Y] - 0.5 * a[Y]) + 0.5 * (b[Y_LOW] - a[Y_LOW])
    run, rise, scatter = 2 * f * g * dx, 2 * f * g * dy, 0.0
    if b[N] > 1:
        run, rise, left = rotate(g * b[RUN], g * b[RISE], run, rise)
        scatter = length(g * b[SCATTER], left)
    run, rise, left = rotate(f * a[RUN], f * a[RISE], run, rise)
    scatter = length(f * a[SCATTER], length(scatter, left) if b[N] > 1 else left)
    if run == 0 and rise != 0:
        rise, scatter = 0.0, length(scatter, rise)
    x, x_low = two_sum(a[X], a[X_LOW] + 2 * share * dx)
    y, y_low = two_sum(a[Y], a[Y_LOW] + 2 * share * dy)
    return n, dropped, weight, x, x_low, y, y_low, run, rise, scatter


@inner
def load(shapes: Array, at: int) -> Shape:
    s = shapes[at]
    return s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9]


@inner
def store(shapes: Array, at: int, shape: Shape) -> None:
    s = shapes[at]
    s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9] = shape


@called
def absorb(shapes: Array, at: int, shape: Shape) -> None:
    store(shapes, at, merge(load(shapes, at), shape))


def merge_rows(
    x: Array, y: Array, w: Array | None, lows: Array | None, slots: Array, wanted: Array, shapes: Array
) -> None:
    for row in range(x.size):
        if wanted[slots[row]]:
            absorb(shapes, slots[row], point_at(x, y, w, lows, row))


def merge_shapes(parts: Array, slots: Array, first: int, by_x: float, by_y: float, shapes: Array) -> None:
    """`shapes` are those from slot `first`. Each part's x and y are multiplied, exactly, by a whole number."""
    for at in range(slots.size):
        slot = slots[at] - first
        if not 0 <= slot < len(shapes):
            continue
        n, dropped, weight, x, x_low, y, y_low, run, rise, scatter = load(parts, at)
        x, x_low = two_sum(x * by_x, fma(x, by_x, -(x * by_x)) + x_low * by_x)
        y, y_low = two_sum(y * by_y, fma(y, by_y, -(y * by_y)) + y_low * by_y)
        absorb(
            shapes,
            slot,
            (n, dropped, weight, x, x_low, y, y_low, run * by_x, rise * by_y, scatter * by_y),
        )


def read_lines(shapes: Array, least: int, first: int, n: Array, lines: Array) -> None:
    """The formulas, with x measured in its own SDs so that no product can overflow."""
    for at in range(len(shapes)):
        s = load(shapes, at)
        resolved = s[RUN] > LEAST_SPREAD and not 0 < abs(s[RISE]) + s[SCATTER] < LEAST_SPREAD
        run = s[RUN] if s[N] >= least and resolved else math.nan
        rise = s[RISE] + 0 * run
        n[first + at] = s[N]
        lines[0, first + at] = formulas.slope(run, rise)
        lines[1, first + at] = formulas.intercept(1.0, s[X] / run, s[Y], 1.0, rise)
        lines[2, first + at] = formulas.r2(1.0, rise / length(rise, s[SCATTER]), 1.0)
