"""A fit as one JSON-ready dict."""

from __future__ import annotations

import math
from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from leastline.core.rounding import root
from leastline.explain import answers
from leastline.explain.answers import Questions
from leastline.hypotheses import compare
from leastline.inputs.table import Remarks
from leastline.render.numbers import figure, moment

if TYPE_CHECKING:
    from leastline.result import Fit

NAMES = (
    "x_name",
    "y_name",
    "equation",
    "n",
    "dropped",
    "df",
    "slope",
    "intercept",
    "r",
    "r2",
    "sse",
    "residual_sd",
)
NAMES_OF_ERRORS = ("slope_se", "intercept_se", "p_value", "log10_p_value")
NAMES_OF_SETTING = ("mean_x", "mean_y", "x_range", "model", "per", "errors", "lags")


def record(fit: Fit, asked: Questions) -> dict[str, Any]:
    remarks = fit.source.remarks() if fit.source else Remarks()
    through = fit.exact.through
    content = {name: getattr(fit, name) for name in (*NAMES, *NAMES_OF_ERRORS, *NAMES_OF_SETTING)}
    content |= _past_the_range(fit, content)
    content |= {
        "origin": "1970-01-01T00:00:00Z" if fit.units.dated else None,
        "weights": fit.units.weighting,
        "through": through and [fit.axes.x_value(through[0]), fit.predict(fit.axes.x_value(through[0]))],
        "level": float(asked.level),
        "slope_interval": fit.slope_interval(asked.level),
        "intercept_interval": fit.intercept_interval(asked.level),
        "robust": answers.robust(fit, asked.level),
        "warnings": [{"kind": w.kind, "rows": w.rows, "message": str(w)} for w in fit.warnings],
        "checked_rows": checked_rows(fit),
        "numbers": remarks.numbers,
        "skipped": remarks.skipped,
        "predictions": answers.predictions(fit, asked),
        "inverse": answers.readings(fit, asked),
    }
    if asked.test is not None:
        content["test"] = fit.test(**asked.test)
    if asked.anova:
        content["anova"] = fit.anova
    if asked.calibration:
        content["detection_limits"], content["x_intercept"] = (
            fit.detection_limits(),
            answers.x_intercept(fit, asked),
        )
    if asked.versus is not None:
        content["versus"] = fit.versus(*asked.versus)
    if asked.compare is not None:
        content["compare"] = compare(fit, asked.compare)
    return {name: strict(value) for name, value in content.items()}


def checked_rows(fit: Fit) -> int:
    points = fit.observations.checked if fit.source else None
    return 0 if points is None else points.z.size


def _past_the_range(fit: Fit, content: dict[str, Any]) -> dict[str, str]:
    """Decimal text for each statistic that is too large for a double."""
    line, variances = fit.exact, fit.variances
    squares = {"residual_sd": line.residual_variance}
    if variances:
        squares |= {"slope_se": variances.of_slope, "intercept_se": line.variance_at_zero(variances)}
    return {
        name: figure(root(squares[name] or Fraction(0)) if name in squares else getattr(line, name), 17)
        for name, value in content.items()
        if isinstance(value, float) and math.isinf(value) and name != "log10_p_value"
    }


def strict(value: Any) -> Any:
    """Only what JSON has: NaN becomes null, and an infinity or a date becomes text."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: strict(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return moment(value).replace(" ", "T") if isinstance(value, datetime) else value
