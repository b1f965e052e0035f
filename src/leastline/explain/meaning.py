"""What the slope, the intercept, r and R² mean, in sentences."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from leastline.core.rounding import nearest
from leastline.explain.equation import value_text
from leastline.render.numbers import figure, percent

if TYPE_CHECKING:
    from leastline.result import Fit

STRENGTHS = (
    (0.9, "a very strong"),
    (0.7, "a strong"),
    (0.4, "a moderate"),
    (0.2, "a weak"),
    (0, "a very weak"),
)


def slope_meaning(fit: Fit) -> str:
    x, y, slope = fit.x_name, fit.y_name, fit.exact.slope
    if not slope:
        return f"The line is flat: {y} neither rises nor falls with {x}."
    moves = "rises" if slope > 0 else "falls"
    step = f"Each {fit.per}" if fit.per else f"For each rise of 1 in {x}"
    if fit.model == "linear":
        return f"{step}, {y} {moves} by {figure(abs(slope))} on average."
    if fit.model == "exp":
        growth = f"{step}, {y} is multiplied by exp({figure(slope)})"
        if abs(slope) < 5:
            growth = f"{step}, {y} {'grows' if slope > 0 else 'shrinks'} by {figure(abs(100 * math.expm1(slope)), 4)}%"
        span = figure(Fraction(math.log(2)) / abs(slope), 4)
        every = f"every {span} {fit.per}s" if fit.per else f"each time {x} rises by {span}"
        return f"{growth}, so it {'doubles' if slope > 0 else 'halves'} {every}."
    if fit.model == "power":
        change = f"{y} {moves} by about {figure(abs(slope), 4)}%"
        return f"When {x} rises by 1%, {change}: the elasticity is {figure(slope, 4)}."
    if fit.model == "log":
        return (
            f"Each time {x} doubles, {y} {moves} by {figure(abs(slope) * Fraction(math.log(2)))} on average."
        )
    return f"As {x} grows, {y} {'falls' if slope > 0 else 'rises'} towards {figure(fit.exact.intercept)}."


def intercept_meaning(fit: Fit) -> str:
    """Silent where x = 0 is far from the data, since the intercept then only places the line."""
    line = fit.exact
    if line.through:
        x = fit.axes.x_value(line.through[0])
        return f"The line is made to pass through ({value_text(x)}, {figure(fit.predict(x))})."
    if fit.units.x_transform or fit.units.dated or fit.reach_of(Fraction(0)) == "far":
        return ""
    height = fit.predict(0) if fit.units.y_transform else line.intercept
    return f"When {fit.x_name} is 0, the line puts {fit.y_name} at {figure(height)}."


def time_meaning(fit: Fit) -> str:
    if fit.per is None:
        return ""
    length = {"month": " of 30.4375 days", "year": " of 365.25 days"}.get(fit.per, "")
    origin = " since 1970-01-01 UTC" if fit.units.dated else ""
    return f"In the equation, {fit.x_name} is in {fit.per}s{length}{origin}."


def straight_names(fit: Fit) -> tuple[str, str]:
    shown = {None: "{}", "log": "ln({})", "reciprocal": "1/{}"}
    return shown[fit.units.x_transform].format(fit.x_name), shown[fit.units.y_transform].format(fit.y_name)


def r_meaning(fit: Fit) -> str:
    r2 = fit.exact.r2
    if r2 is None:
        return f"{fit.y_name} never changes"
    if fit.exact.through:
        return "measured about the given point, so it cannot be read as a strength"
    if not r2:
        return "no linear relation"
    strength = "a perfect" if r2 == 1 else next(word for least, word in STRENGTHS if nearest(r2) >= least**2)
    between = "" if fit.model == "linear" else " between {} and {}".format(*straight_names(fit))
    return f"{strength} {'positive' if fit.exact.cxy > 0 else 'negative'} linear relation{between}"


def r2_meaning(fit: Fit) -> str:
    if fit.exact.r2 is None:
        return "there is no variation to account for"
    about = " about the given point" if fit.exact.through else ""
    kind = "weighted variation" if fit.units.weighting else "variation"
    return f"the line accounts for {percent(fit.exact.r2)} of the {kind} in {straight_names(fit)[1]}{about}"
