"""`Fit`: one line and all that can be asked of it. Each thing is worked out when it is first asked for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from leastline import calibration, hypotheses, prediction
from leastline.axes import Axes, several
from leastline.core import formulas
from leastline.core.errors import InputError
from leastline.core.inference import bounds, critical, slope_ratio
from leastline.core.line import Line, Point, Variances
from leastline.core.rounding import nearest, root
from leastline.core.units import Units, choice
from leastline.explain.equation import equation, x_text
from leastline.hypotheses import Anova, Test, Versus, double
from leastline.sums import State, Sums

if TYPE_CHECKING:
    from matplotlib.axes import Axes as PlotAxes

    from leastline.calibration import DetectionLimits, Inverse
    from leastline.core.points import Doubles
    from leastline.explain.cautions import Caution
    from leastline.inputs.sample import Sample
    from leastline.inputs.sources import Source
    from leastline.observations import Observations
    from leastline.output import StrPath

Interval = tuple[float, float] | tuple[None, None]


class Fit:
    """A least-squares line, made by `leastline.fit`. An undefined statistic is None.

    Under a `model`, the slope, intercept, R² and residuals are those of the straightened values,
    while the equation, predictions and their intervals are in the original units.
    """

    def __init__(
        self,
        state: State,
        through: tuple[Any, Any] | None = None,
        errors: str = "classic",
        lags: int | None = None,
        source: Source | None = None,
        sample: Sample | None = None,
    ) -> None:
        self._state, self.errors, self._lags, self.source, self._sample = state, errors, lags, source, sample
        moments = state.tally.moments
        if moments.n < 2:
            gaps = (
                f" ({self.dropped:,} more were dropped as missing or of zero weight)" if self.dropped else ""
            )
            raise InputError(f"A line needs at least two pairs, but the data has {moments.n}{gaps}.")
        self.exact: Line = Line(moments, None if through is None else self._point(through))
        if not self.exact.cxx:
            value = x_text(self, state.tally.low)
            raise InputError(
                f"{self.x_name} is constant (always {value}), so no slope exists. Choose an x that varies."
            )
        if errors != "classic" and not (source and source.repeatable):
            raise InputError(
                f"{errors} errors need the rows twice, which sums and streams cannot give. Fit a file or a frame."
            )

    def _point(self, through: Any) -> Point:
        given = several(through)
        if len(given) != 2:
            raise InputError(f"through is a point (x, y), such as (0, 0), not {through!r}.")
        return self.axes.exact(given[0], "x"), self.axes.exact(given[1], "y")

    # What was fitted

    @property
    def sums(self) -> Sums:
        return Sums(self._state)

    @property
    def units(self) -> Units:
        return self._state.units

    @cached_property
    def axes(self) -> Axes:
        return Axes(self.units, self.source.reading if self.source else None)

    @property
    def paths(self) -> Sequence[StrPath]:
        """The files that the data came from."""
        return self.source.paths if self.source else ()

    @property
    def x_name(self) -> str:
        return self._state.x_name or "x"

    @property
    def y_name(self) -> str:
        return self._state.y_name or "y"

    @property
    def model(self) -> str:
        return self.units.model

    @property
    def per(self) -> str | None:
        return self.units.per

    @property
    def n(self) -> int:
        return self.exact.n

    @property
    def df(self) -> int:
        return self.exact.df

    @property
    def dropped(self) -> int:
        return self._state.tally.dropped

    @property
    def straight_range(self) -> Point:
        return Fraction(self._state.tally.low), Fraction(self._state.tally.high)

    @property
    def x_range(self) -> tuple[Any, Any]:
        low, high = map(self.axes.x_value, self.straight_range)
        return (high, low) if self.model == "reciprocal" and high < low else (low, high)

    # The line. Dividing the integers directly spares these three the cost of fractions.

    @property
    def slope(self) -> float:
        line = self.exact
        try:
            return formulas.slope(line.cxx, line.cxy)  # type: ignore[no-any-return]
        except OverflowError:
            return nearest(line.slope)

    @property
    def intercept(self) -> float:
        line = self.exact
        try:
            return formulas.intercept(line.w, line.x, line.y, line.cxx, line.cxy)  # type: ignore[no-any-return]
        except OverflowError:
            return nearest(line.intercept)

    @property
    def r2(self) -> float | None:
        line = self.exact
        return formulas.r2(line.cxx, line.cxy, line.cyy) if line.cyy else None

    @property
    def r(self) -> float | None:
        size = _root(self.exact.r2)
        return -size if size and self.exact.cxy < 0 else size

    @property
    def mean_x(self) -> float:
        return nearest(self.exact.mean_x)

    @property
    def mean_y(self) -> float:
        return nearest(self.exact.mean_y)

    @property
    def sse(self) -> float:
        return nearest(self.exact.sse)

    @property
    def residual_sd(self) -> float | None:
        return _root(self.exact.residual_variance)

    @cached_property
    def equation(self) -> str:
        """With enough digits to reproduce the predictions."""
        return equation(self)

    def predict(self, x: Any) -> Any:
        """The line's y at x: a number for a number or date, an array for several."""
        return prediction.predict(self, x)

    def reach(self, x: Any) -> str:
        """Where x lies: "inside" the observed range, "outside" it, or "far", by over half its length."""
        return self.reach_of(self.axes.exact(x, "x"))

    def reach_of(self, straight: Fraction) -> str:
        low, high = self.straight_range
        if low <= straight <= high:
            return "inside"
        if self.units.x_transform:
            (start, end), x = self.x_range, self.axes.x_number(straight)
            return "far" if max(start - x, x - end) > (end - start) / 2 else "outside"
        return "far" if max(low - straight, straight - high) > (high - low) / 2 else "outside"

    def x_on_y(self) -> Fit:
        """The line that predicts x from y. It is not this line rearranged, unless R² is 1."""
        from leastline.swapping import x_on_y

        return x_on_y(self, self._lags)

    # Uncertainty

    @cached_property
    def lags(self) -> int | None:
        if self.errors != "newey-west":
            return None
        if self._lags is not None and self._lags >= self.n:
            raise InputError(f"lags is {self._lags}, but {self.n} pairs allow at most {self.n - 1}.")
        return self.observations.usual_lags(self.n) if self._lags is None else int(self._lags)

    @cached_property
    def variances(self) -> Variances | None:
        """Of the kind that `errors` names."""
        return (
            self.exact.variances
            if self.errors == "classic"
            else self.observations.variances(self.errors, self.lags)
        )

    @property
    def slope_se(self) -> float | None:
        return _root(self.variances and self.variances.of_slope)

    @property
    def intercept_se(self) -> float | None:
        return _root(self.exact.variance_at_zero(self.variances))

    @cached_property
    def _chance(self) -> Decimal | None:
        return slope_ratio(self.exact, self.variances).p_value

    @property
    def p_value(self) -> float | None:
        """Two-sided, for a slope of 0. Below the double range it is 0.0: see `log10_p_value`."""
        return double(self._chance)

    @property
    def log10_p_value(self) -> float | None:
        return hypotheses.log10(self._chance)

    def slope_interval(self, level: float = 0.95) -> Interval:
        return self.interval_about(self.exact.slope, self.variances and self.variances.of_slope, level)

    def intercept_interval(self, level: float = 0.95) -> Interval:
        variance = self.exact.variance_at_zero(self.variances)
        return self.interval_about(self.exact.intercept, variance, level)

    def interval_about(self, estimate: Fraction, variance: Fraction | None, level: float) -> Interval:
        t = critical(level, max(self.df, 1))
        if variance is None:
            return None, None
        low, high = bounds(estimate, variance, t)
        return nearest(low), nearest(high)

    def interval(
        self, x: Any, kind: str = "mean", level: float = 0.95, weight: Any = None
    ) -> tuple[Any, Any]:
        """(low, high) for the "mean" of y at x, or for one "new" observation of the given `weight`."""
        return prediction.interval(self, x, kind, level, weight)

    def test(self, slope: Any = None, intercept: Any = None) -> Test:
        """Test the slope, the intercept or both together against given values."""
        return hypotheses.test(self, slope, intercept)

    @property
    def anova(self) -> Anova:
        return hypotheses.anova(self)

    def versus(self, slope: Any, intercept: Any) -> Versus:
        """Score another line, such as one drawn by eye, against this one."""
        return hypotheses.versus(self, slope, intercept)

    # Calibration

    def inverse(
        self, y: Any, replicates: Any = 1, level: float = 0.95, method: str = "fieller", weight: Any = None
    ) -> Inverse:
        """(x, low, high) for a reading that is the mean of `replicates`, or arrays for several readings."""
        return calibration.inverse(self, y, replicates, level, method, weight)

    def x_intercept(self, level: float = 0.95, method: str = "fieller") -> Inverse:
        """Where the line crosses y = 0."""
        if self.units.y_transform:
            raise InputError(f"A curve of the {self.model} model never reaches y = 0.")
        return self.inverse(0, math.inf, level, method)

    def detection_limits(self, sigma: Any = None) -> DetectionLimits:
        """`sigma` is "residual" (the default without weights), "intercept", or the SD of blanks."""
        return calibration.detection_limits(self, sigma)

    # Row by row: one value for each pair used

    @cached_property
    def observations(self) -> Observations:
        from leastline.observations import Observations

        if self.source is None:
            raise InputError(
                "This needs the rows, and this line was fitted from sums alone. Fit the data itself."
            )
        return Observations(self.source, self._sample, self.units, self.exact)

    def _per_row(self, name: str) -> Doubles:
        from leastline.explain.rows import COLUMNS

        return COLUMNS[name](self, self.observations.all).copy()

    @property
    def residuals(self) -> Doubles:
        return self._per_row("residual")

    @property
    def fitted(self) -> Doubles:
        return self._per_row("fitted")

    @property
    def leverage(self) -> Doubles:
        return self._per_row("leverage")

    @property
    def cooks_distance(self) -> Doubles:
        return self._per_row("cooks_distance")

    @property
    def back_calculated(self) -> Doubles:
        """The x that the line gives for each observed y."""
        return self._per_row("back_calculated")

    @cached_property
    def warnings(self) -> list[Caution]:
        """Reasons to doubt the line. Each has `kind` and `rows`, and reads as a sentence."""
        from leastline.explain.cautions import cautions

        return cautions(self)

    # Showing it. `questions` are at, inverse, level and the other fields of `Questions`.

    def summary(self, format: str = "text", *, fragment: bool = False, **questions: Any) -> str:
        from leastline.explain.answers import Questions
        from leastline.explain.summary import summary
        from leastline.render.formats import render

        return render(summary(self, Questions(**questions)), format, fragment=fragment)

    def to_dict(self, **questions: Any) -> dict[str, Any]:
        """Everything in the summary, ready for strict JSON."""
        from leastline.explain.answers import Questions
        from leastline.explain.record import record

        return record(self, Questions(**questions))

    def plot(
        self, ax: PlotAxes | StrPath | None = None, kind: str = "line", *, at: Any = None, level: float = 0.95
    ) -> PlotAxes:
        """Draw the "line", the "residuals" or the "squares": on `ax`, on a new figure, or to a file."""
        from leastline.explain.charts import chart
        from leastline.plotting import show

        return show(chart(self, kind, several(at), level), ax, self.paths)

    def image(self, format: str = "png", kind: str = "line", *, at: Any = None, level: float = 0.95) -> bytes:
        """The plot as the bytes of a PNG, SVG or PDF file."""
        from leastline.explain.charts import chart
        from leastline.output import PLOT_ENDINGS
        from leastline.render.figures import image

        return image(chart(self, kind, several(at), level), choice("format", format, PLOT_ENDINGS))

    def report(self, path: StrPath | None = None, **questions: Any) -> str:
        """One self-contained HTML page, also written to `path` if that is given."""
        from leastline.explain.answers import Questions
        from leastline.explain.report import report
        from leastline.output import write_bytes

        page = report(self, Questions(**questions))
        if path is not None:
            write_bytes(path, page.encode(), self.paths)
        return page

    def write_rows(self, path: StrPath) -> None:
        """Write each row's fitted value, residual and influence, as CSV, TSV, Parquet or JSON."""
        from leastline.explain.rows import row_tables
        from leastline.output import write_table

        write_table(path, row_tables(self), self.paths)

    def __str__(self) -> str:
        return self.summary().rstrip("\n")

    def __repr__(self) -> str:
        return f"<Fit {self.equation}, n = {self.n:,}>"

    def _repr_html_(self) -> str:
        from leastline.explain.answers import Questions
        from leastline.explain.summary import summary
        from leastline.render.html import for_notebook

        return for_notebook(summary(self, Questions()))

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))


def _root(square: Fraction | None) -> float | None:
    return double(square and root(square))
