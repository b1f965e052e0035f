"""From y back to x: inverse prediction, and the limits of detection."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.axes import exact_number, is_single, several
from leastline.core.column import Column
from leastline.core.errors import InputError
from leastline.core.inference import critical, inverse_bounds
from leastline.core.rounding import nearest, root
from leastline.core.units import choice
from leastline.prediction import new_weights

if TYPE_CHECKING:
    from leastline.result import Fit

DETECTION_SDS, QUANTITATION_SDS = Fraction(33, 10), 10


class _Ends(NamedTuple):
    x: Any
    low: Any
    high: Any


class Inverse(_Ends):
    """(x, low, high). `outside` says that x is past the standards' range.

    `bounded` is False when the slope is too uncertain to confine x; the limits are then infinite.
    """

    outside: Any = False
    bounded: Any = True

    def flagged(self, outside: Any, bounded: Any) -> Inverse:
        self.outside, self.bounded = outside, bounded
        return self


class DetectionLimits(NamedTuple):
    detection: float
    quantitation: float
    definition: str


def inverse(fit: Fit, y: Any, replicates: Any, level: float, method: str, weight: Any) -> Inverse:
    choice("method", method, ("fieller", "wald"))
    if is_single(y):
        return _one(fit, y, replicates, level, method, weight)
    import numpy as np

    readings = several(y)
    counts, weights = (
        [given] * len(readings) if is_single(given) else list(given) for given in (replicates, weight)
    )
    if not len(readings) == len(counts) == len(weights):
        raise InputError("Give replicates and weight as one number each, or one for every reading.")
    found = [
        _one(fit, *each[:2], level, method, each[2]) for each in zip(readings, counts, weights, strict=True)
    ]
    x, low, high = (np.array([each[place] for each in found]) for place in range(3))
    return Inverse(x, low, high).flagged(
        np.array([f.outside for f in found]), np.array([f.bounded for f in found])
    )


def _one(fit: Fit, y: Any, replicates: Any, level: float, method: str, weight: Any) -> Inverse:
    line, axes = fit.exact, fit.axes
    if not line.slope:
        raise InputError("The line is flat, so no value of y points to one x.")
    count = None if replicates == math.inf else exact_number(replicates, "replicates")
    if count is not None and count < 1:
        raise InputError(
            f"replicates is how many readings were averaged: 1 or more, or inf. It is {replicates!r}."
        )
    if y is None or y != y:
        return Inverse(math.nan, math.nan, math.nan)
    reading = axes.exact(y, "y")
    straight = (reading - line.intercept) / line.slope
    outside, t = fit.reach_of(straight) != "inside", critical(level, max(line.df, 1))
    if fit.variances is None or line.residual_variance is None:
        return Inverse(axes.x_value(straight), None, None).flagged(outside, False)
    noise = Fraction(0)
    if count is not None:
        own = new_weights(fit, Column([axes.x_number(straight)]), weight)
        noise = line.residual_variance / count / Fraction(float(several(own)[0]))
    ends = inverse_bounds(line, fit.variances, reading, noise, t, method)
    if ends is None or (fit.model == "reciprocal" and ends[0] <= 0 <= ends[1]):
        return Inverse(axes.x_value(straight), -math.inf, math.inf).flagged(outside, False)
    low, high = map(axes.x_value, ends[::-1] if fit.model == "reciprocal" else ends)
    return Inverse(axes.x_value(straight), low, high).flagged(outside, True)


def detection_limits(fit: Fit, sigma: Any) -> DetectionLimits:
    line = fit.exact
    if fit.model != "linear" or fit.units.dated or not line.slope:
        raise InputError("Detection limits need a straight, sloping calibration line with numbers as x.")
    if sigma is None:
        sigma = "intercept" if fit.units.weighting else "residual"
    if sigma == "residual":
        if fit.units.weighting:
            raise InputError(
                "A weighted line has no single residual SD. Use sigma='intercept', or a blank's SD."
            )
        variance, meaning = line.residual_variance, "the residual SD"
    elif sigma == "intercept":
        variance, meaning = (
            line.variance_at_zero(fit.variances),
            "the intercept's standard error",
        )
        if line.through:
            raise InputError(
                "This line's intercept is fixed, and so has no error. Give a blank's SD as sigma."
            )
    else:
        variance, meaning = exact_number(sigma, "sigma") ** 2, "the given SD of blanks"
    if variance is None:
        raise InputError(
            "Two standards leave no scatter to measure. Add standards, or give a blank's SD as sigma."
        )
    step = root(variance / line.slope**2)
    definition = f"ICH Q2: 3.3σ/slope and 10σ/slope, where σ is {meaning}"
    return DetectionLimits(nearest(DETECTION_SDS * step), nearest(QUANTITATION_SDS * step), definition)
