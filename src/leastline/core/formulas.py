"""Each statistic of a line, written once for integers, fractions, arrays and compiled loops.

`w` is the total weight (n when unweighted), and `x` and `y` are weighted totals. `cxx`, `cxy` and `cyy`
are w times the sums about the centre, as in nΣxy − ΣxΣy. The formulas on them divide once, last:
on Python integers that division is the only rounding, and on fractions there is none.
"""

from typing import Any

# Any type with arithmetic; Python's types cannot say "int gives float, the rest give themselves".
Value = Any


def centred(w: Value, a: Value, b: Value, ab: Value) -> Value:
    return w * ab - a * b


def slope(cxx: Value, cxy: Value) -> Value:
    return cxy / cxx


def intercept(w: Value, x: Value, y: Value, cxx: Value, cxy: Value) -> Value:
    return (y * cxx - x * cxy) / (w * cxx)


def r2(cxx: Value, cxy: Value, cyy: Value) -> Value:
    return cxy * cxy / (cxx * cyy)


def sse(w: Value, cxx: Value, cxy: Value, cyy: Value) -> Value:
    return (cxx * cyy - cxy * cxy) / (w * cxx)


def slope_variance(residual_variance: Value, w: Value, cxx: Value) -> Value:
    return residual_variance * w / cxx


def height_variance(at_centre: Value, of_slope: Value, covariance: Value, offset: Value) -> Value:
    """The variance of the line's height at `offset` from the centre. Classic errors have no covariance."""
    return at_centre + offset * (2 * covariance + offset * of_slope)
