"""The line as an equation, and x values as text."""

from __future__ import annotations

from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from leastline.core.rounding import context, decimal
from leastline.render.numbers import DIGITS, digits_to_resolve, figure, moment, rounded

if TYPE_CHECKING:
    from leastline.result import Fit

# Over the observed x, the printed line strays from the true one by at most this share of y's SD.
TOLERANCE = Fraction(1, 100_000)
MOST_DIGITS = 60
# Past this, e**intercept is too long to be worth multiplying out.
LARGEST_LOG = 700


def equation(fit: Fit) -> str:
    line, x, y = fit.exact, fit.x_name, fit.y_name
    digits = coefficient_digits(fit)
    slope, intercept = figure(line.slope, digits), figure(abs(line.intercept), digits)
    plus = f" {'-' if line.intercept < 0 else '+'} {intercept}" if line.intercept else ""
    if fit.units.y_transform is None:
        term = {"linear": f"× {x}", "log": f"× ln({x})", "reciprocal": f"/ {x}"}[fit.model]
        return f"{y} = {slope} {term}{plus}"
    if abs(line.intercept) > LARGEST_LOG:
        return f"{y} = exp({slope} × {x if fit.model == 'exp' else f'ln({x})'}{plus})"
    factor = figure(decimal(line.intercept, digits + 5).exp(context(digits + 5)), digits)
    return f"{y} = {factor} × exp({slope} × {x})" if fit.model == "exp" else f"{y} = {factor} × {x}^{slope}"


def coefficient_digits(fit: Fit) -> int:
    line = fit.exact
    allowed = TOLERANCE**2 * line.syy / line.total_weight
    for digits in range(DIGITS, MOST_DIGITS):
        slope, intercept = (Fraction(rounded(value, digits)) for value in (line.slope, line.intercept))
        errors = [intercept + slope * x - line.predict(x) for x in fit.straight_range]
        if all(error**2 <= allowed for error in errors) or not allowed:
            break
    return digits


def value_text(value: Any, step: Any = 0) -> str:
    """A number or date, with digits enough to tell it from one `step` away."""
    if isinstance(value, datetime):
        return moment(value)
    return figure(value, digits_to_resolve(value or 0, step))


def x_text(fit: Fit, straight: Any) -> str:
    low, high = map(fit.axes.x_number, fit.straight_range)
    return value_text(fit.axes.x_value(straight), (high - low) / 10)
