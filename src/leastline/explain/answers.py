"""The further questions that a summary, record or report can be asked, and their answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.axes import several
from leastline.core.errors import InputError
from leastline.core.inference import slope_ratio
from leastline.hypotheses import double, log10

if TYPE_CHECKING:
    from leastline.result import Fit, Interval


class Questions(NamedTuple):
    """`test` holds the keywords of `Fit.test`, `versus` a slope and an intercept, and `compare` another fit."""

    at: Any = None
    inverse: Any = None
    level: float = 0.95
    replicates: float = 1
    weight: Any = None
    method: str = "fieller"
    test: dict[str, Any] | None = None
    anova: bool = False
    calibration: bool = False
    versus: tuple[Any, Any] | None = None
    compare: Fit | None = None


class Prediction(NamedTuple):
    """`reach` is "inside", "outside" or "far". `new_interval` is None when the new weight is unknown."""

    x: Any
    y: float
    reach: str
    mean_interval: Interval
    new_interval: Interval | None


class Reading(NamedTuple):
    y: float
    x: Any
    low: Any
    high: Any
    outside: bool
    bounded: bool


class Robust(NamedTuple):
    errors: str
    lags: int | None
    slope_se: float | None
    slope_interval: Interval
    p_value: float | None
    log10_p_value: float | None


def predictions(fit: Fit, asked: Questions) -> list[Prediction]:
    found = []
    for x in several(asked.at):
        straight = fit.axes.exact(x, "x")
        try:
            new = fit.interval(x, "new", asked.level, asked.weight)
        except InputError:
            if asked.weight is not None:
                raise
            new = None
        mean = fit.interval(x, "mean", asked.level)
        found.append(Prediction(_as_asked(fit, x, "x"), fit.predict(x), fit.reach_of(straight), mean, new))
    return found


def readings(fit: Fit, asked: Questions) -> list[Reading]:
    found = []
    for y in several(asked.inverse):
        answer = fit.inverse(y, asked.replicates, asked.level, asked.method, asked.weight)
        found.append(Reading(_as_asked(fit, y, "y"), *answer, answer.outside, answer.bounded))
    return found


def x_intercept(fit: Fit, asked: Questions) -> Reading:
    answer = fit.x_intercept(asked.level, asked.method)
    return Reading(0, *answer, answer.outside, answer.bounded)


def _as_asked(fit: Fit, value: Any, role: str) -> Any:
    """The value itself, which a trip through a logarithm and back would blur."""
    plain = fit.axes._replace(units=fit.units._replace(model="linear"))
    exact = plain.exact(value, role)
    return plain.x_value(exact) if role == "x" else double(exact)


def robust(fit: Fit, level: float) -> Robust | None:
    """The slope's errors of the kind that the warnings call for, when classic ones were asked."""
    kinds = {warning.kind for warning in fit.warnings}
    if fit.errors != "classic" or not kinds & {"serial", "spread"}:
        return None
    errors = "newey-west" if "serial" in kinds else "hc3"
    variances, lags = fit.observations.estimated_variances(errors)
    if variances is None:
        return None
    ratio = slope_ratio(fit.exact, variances)
    interval = fit.interval_about(fit.exact.slope, variances.of_slope, level)
    return Robust(errors, lags, double(ratio.se), interval, double(ratio.p_value), log10(ratio.p_value))
