"""The statistics of a line in plain fractions, by the deviation method. Shares no code with leastline."""

from fractions import Fraction

import mpmath

EXACT_NAMES = ("n", "mean_x", "mean_y", "slope", "intercept", "r", "r2", "sse", "residual_sd")
ERROR_NAMES = ("slope_se", "intercept_se")


def fraction(value):
    return Fraction(*(value if hasattr(value, "as_integer_ratio") else int(value)).as_integer_ratio())


def double(value):
    try:
        return float(value)
    except OverflowError:
        return float("inf") if value > 0 else -float("inf")


def root(value):
    with mpmath.workprec(400):
        _, mantissa, exponent, _ = mpmath.sqrt(mpmath.mpf(value.numerator) / value.denominator)._mpf_
    return double(int(mantissa) * Fraction(2) ** int(exponent))


def totals(x, y, weights=None):
    """Over the rows with no gap."""
    rows = zip(x, y, [1] * len(x) if weights is None else weights, strict=True)
    rows = [tuple(map(fraction, row)) for row in rows if all(v is not None and v == v for v in row)]
    powers = {"w": (0, 0), "x": (1, 0), "y": (0, 1), "xx": (2, 0), "xy": (1, 1), "yy": (0, 2)}
    return {f"sum_{name}": sum(w * a**i * b**j for a, b, w in rows) for name, (i, j) in powers.items()}


def line(x, y, weights=None, through=None):
    x, y = list(map(fraction, x)), list(map(fraction, y))
    w = [1] * len(x) if weights is None else list(map(fraction, weights))
    mean_x, mean_y = (sum(c * v for c, v in zip(w, values, strict=True)) / sum(w) for values in (x, y))
    x0, y0 = (mean_x, mean_y) if through is None else map(fraction, through)
    rows = [(a - x0, b - y0, c) for a, b, c in zip(x, y, w, strict=True)]
    sxx, syy = sum(c * a * a for a, _, c in rows), sum(c * b * b for _, b, c in rows)
    slope = sum(c * a * b for a, b, c in rows) / sxx
    residuals = [b - slope * a for a, b, _ in rows]
    sse = sum(c * e * e for c, e in zip(w, residuals, strict=True))
    scatter = sse / (len(x) - (1 if through else 2))
    return {
        "n": len(x),
        "mean_x": double(mean_x),
        "mean_y": double(mean_y),
        "slope": double(slope),
        "intercept": double(y0 - slope * x0),
        "r": root(1 - sse / syy) * (1 if slope > 0 else -1),
        "r2": double(1 - sse / syy),
        "sse": double(sse),
        "residual_sd": root(scatter),
        "slope_se": root(scatter / sxx),
        "intercept_se": root(scatter * ((0 if through else Fraction(1) / sum(w)) + x0 * x0 / sxx)),
        "residuals": list(map(double, residuals)),
    }


def assert_same_bits(fit, expected):
    names = (*EXACT_NAMES, *ERROR_NAMES)
    assert {name: getattr(fit, name) for name in names} == {name: expected[name] for name in names}
