"""A fit as a chart: the line, its residuals, or the squares that it minimises."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.core.column import Column
from leastline.core.errors import InputError
from leastline.core.points import Points
from leastline.core.rounding import nearest
from leastline.core.units import SECONDS_PER, choice, restore
from leastline.explain.meaning import straight_names, time_meaning
from leastline.explain.rows import COLUMNS
from leastline.explain.summary import errors_text, level_text
from leastline.prediction import limits
from leastline.render.figures import Band, Chart, Curve, Density, Dots, Marks
from leastline.render.numbers import figure, share

if TYPE_CHECKING:
    from leastline.result import Fit

KINDS = ("line", "residuals", "squares")
MOST_DOTS, MOST_SQUARES, MOST_LABELS, MOST_MARKS = 20_000, 500, 8, 20
CELLS_ACROSS, CELLS_UP, CURVE_STEPS = 300, 180, 200
DAY = 86400


def chart(fit: Fit, kind: str, at: Sequence[Any], level: float) -> Chart:
    y_name = straight_names(fit)[1]
    r2 = "undefined" if fit.exact.r2 is None else share(fit.exact.r2)
    scale = "" if fit.model == "linear" else " for {1} on {0}".format(*straight_names(fit))
    subtitle = f"R² = {r2}{scale},  n = {fit.n:,}.  {time_meaning(fit)}".rstrip(" .")
    x_label = fit.x_name + (f" ({fit.per}s)" if fit.units.elapsed else "")
    base = Chart(fit.equation, subtitle, x_label, fit.y_name, dated=fit.units.dated)
    if choice("The plot's kind", kind, KINDS) == "residuals":
        return _with_rows(fit, base, lambda points: points.residuals)._replace(
            title=f"Residuals of {fit.equation}",
            y_label=f"{y_name}: observed − fitted",
            curves=[Curve([_across(fit, end) for end in fit.straight_range], [0, 0])],
        )
    if kind == "squares":
        return _squares(fit, base)
    has_rows = fit.source is not None and (fit.source.repeatable or fit.observations.checked is not None)
    return _with_line(fit, _with_rows(fit, base, lambda points: points.y) if has_rows else base, at, level)


def _across(fit: Fit, straight: Fraction) -> float:
    """A straight x as a place on the chart."""
    if fit.units.dated:
        return nearest(straight * SECONDS_PER[str(fit.per)] / DAY)
    return fit.axes.x_number(straight)


def _places(fit: Fit, points: Points) -> Any:
    return points.x / DAY if fit.units.dated else points.x


def _heights(fit: Fit, places: Any, kind: str, level: float) -> Any:
    """The two ends of a band, or the line itself, at places on the chart."""
    if fit.model == "reciprocal":
        places = np.where(places == 0, np.nan, places)
    tick = Fraction(DAY) if fit.units.dated else fit.per and SECONDS_PER[fit.per]
    column = Column(places, None, tick or None, fit.units.elapsed)
    return restore(np.array(limits(fit, column, kind, level, None)), fit.units.y_transform)


def _with_line(fit: Fit, chart: Chart, at: Sequence[Any], level: float) -> Chart:
    start, end = sorted(_across(fit, straight) for straight in fit.straight_range)
    asked = [_across(fit, fit.axes.exact(x, "x")) for x in at]
    first, last = min([start, *asked]), max([end, *asked])
    stretches = [
        (start, end, "least-squares line"),
        (first, start, "extrapolated"),
        (end, last, "extrapolated"),
    ]
    curves: list[Curve] = []
    for left, right, label in stretches:
        if left < right:
            places = np.linspace(left, right, CURVE_STEPS)
            key = "" if any(curve.label == label for curve in curves) else label
            curves.append(Curve(places, _heights(fit, places, "line", level)[0], key, dashed=bool(curves)))
    bands, places = [], np.linspace(first, last, CURVE_STEPS)
    if fit.variances is not None and fit.exact.sse:
        robust = "" if fit.errors == "classic" else f" ({errors_text(fit.errors, fit.lags)})"
        shown = [("mean", f"the mean{robust}", 0.28), ("new", "one more", 0.1)]
        weight_known = fit.units.weighting is None or (fit.units.weighting != "column" and first > 0)
        for kind, label, opacity in shown[: 1 + weight_known]:
            low, high = _heights(fit, places, kind, level)
            bands.append(Band(places, low, high, f"{level_text(level)} for {label}", opacity))
    heights = [fit.predict(x) for x in at]
    predicted = (
        [Marks(asked, heights, [figure(y, 4) for y in heights[:MOST_LABELS]], "predicted", True)]
        if at
        else []
    )
    return chart._replace(curves=curves, bands=bands, marks=[*chart.marks, *predicted])


def _with_rows(fit: Fit, chart: Chart, up: Callable[[Points], Any]) -> Chart:
    observations = fit.observations
    points = observations.checked
    if points is None:
        points = observations.all
    flagged = sorted({at for finding in observations.findings for at in finding.positions[:MOST_MARKS]})
    # Rings on a few rows of a sample would suggest that the rows beyond them are sound.
    if flagged and not observations.sampled:
        ringed = points.where(flagged)
        texts = (
            [f"{observations.source.row_word} {row}" for row in ringed.rows]
            if len(flagged) <= MOST_LABELS
            else []
        )
        chart = chart._replace(marks=[Marks(_places(fit, ringed), up(ringed), texts, "flagged")])
    if points.z.size <= MOST_DOTS and not observations.sampled:
        areas = 1.0 if points.freq is None else np.clip(points.freq / np.median(points.freq), 0.3, 12)
        return chart._replace(dots=[Dots(_places(fit, points), up(points), areas=areas)])
    if not observations.source.repeatable and observations.sampled:
        chart = chart._replace(subtitle=f"{chart.subtitle}. Shading shows a sample")
    density, strays = _density(fit, up, up(points))
    return chart._replace(density=density, dots=[strays])


def _density(fit: Fit, up: Callable[[Points], Any], typical: Any) -> tuple[Density, Dots]:
    """Counts on a grid over the checked rows' heights, and as dots the few rows above or below it."""
    observations = fit.observations
    left, right = sorted(_across(fit, straight) for straight in fit.straight_range)
    margin = (typical.max() - typical.min()) / 10 or abs(typical.max()) / 100 or 1
    bottom, top = typical.min() - margin, typical.max() + margin
    counts, strays = np.zeros(CELLS_ACROSS * CELLS_UP), [np.empty((2, 0))]
    for points in (
        observations.parts() if observations.source.repeatable else filter(None, [observations.checked])
    ):
        x, y = _places(fit, points), up(points)
        outside = (y < bottom) | (y >= top)
        if outside.any():
            strays.append(np.array([x[outside], y[outside]])[:, : MOST_DOTS // len(strays) + 1])
        across = np.clip((x - left) / (right - left or 1) * CELLS_ACROSS, 0, CELLS_ACROSS - 1).astype(np.intp)
        cells = (
            np.clip((y - bottom) / (top - bottom) * CELLS_UP, 0, CELLS_UP - 1).astype(np.intp) * CELLS_ACROSS
        )
        np.add.at(counts, cells + across, points.counted(np.where(outside, 0.0, 1.0)))
    return Density(counts.reshape(CELLS_UP, -1), (left, right, bottom, top)), Dots(*np.hstack(strays))


def _squares(fit: Fit, chart: Chart) -> Chart:
    if fit.units.y_transform:
        raise InputError(
            f"The {fit.model} model minimises squares in ln({fit.y_name}). Plot the residuals instead."
        )
    points = fit.observations.checked
    if points is None or points.z.size > MOST_SQUARES or fit.observations.sampled:
        raise InputError(
            f"Squares can be told apart for at most {MOST_SQUARES} points. Plot the residuals instead."
        )
    x, weighted = _places(fit, points), "weighted " * bool(fit.units.weighting or points.freq is not None)
    return _with_line(fit, chart, (), 0.95)._replace(
        subtitle=f"The {weighted}squares total Σe² = {figure(fit.exact.sse)}; no other line makes that smaller",
        dots=[Dots(x, points.y)],
        bands=[],
        squares=(x, points.y, COLUMNS["fitted"](fit, points)),
    )
