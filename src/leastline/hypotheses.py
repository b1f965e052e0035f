"""Tests of one line against given values, and of two lines against each other."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.axes import exact_number
from leastline.core import student
from leastline.core.errors import InputError
from leastline.core.inference import Ratio, contrast, joint_f, slope_ratio
from leastline.core.rounding import context, nearest
from leastline.render.numbers import figure

if TYPE_CHECKING:
    from leastline.result import Fit

USUAL_CHANCE = 0.05


def double(value: Fraction | Decimal | float | None) -> float | None:
    return None if value is None else nearest(value) if isinstance(value, Fraction) else float(value)


def log10(p_value: Decimal | None) -> float | None:
    return None if p_value is None else float(p_value.log10(context(20)))


def p_text(log10_p: float | None) -> str:
    """Right even where the p-value itself is below the double range."""
    if log10_p is None:
        return "p is undefined"
    if log10_p < -1e6:
        return "p = 0" if log10_p == float("-inf") else "p < 1e-1000000"
    return f"p = {figure(context(20).power(10, Decimal(log10_p)), 2)}"


def p_cell(log10_p: float | None) -> str:
    """`p_text` for a column that is already headed p."""
    return p_text(log10_p).removeprefix("p ").removeprefix("= ").removeprefix("is ")


def _verdict(p_value: float | None, differs: str, same: str) -> str:
    return (
        "there is too little to tell by" if p_value is None else differs if p_value < USUAL_CHANCE else same
    )


class Test(NamedTuple):
    """Two-sided. A joint test of slope and intercept has `f` but no `difference`, `se` or `t`."""

    hypothesis: str
    difference: float | None
    se: float | None
    t: float | None
    f: float | None
    df: int
    p_value: float | None
    log10_p_value: float | None

    def __str__(self) -> str:
        statistic = (
            f"F(2, {self.df}) = {figure(self.f, 4)}"
            if self.se is None
            else f"t({self.df}) = {figure(self.t, 4)}"
        )
        verdict = _verdict(self.p_value, "the data speak against it", "the data are consistent with it")
        return f"Test of {self.hypothesis}: {statistic}, {p_text(self.log10_p_value)}; {verdict}."


class AnovaRow(NamedTuple):
    source: str
    df: int
    sum_of_squares: float
    mean_square: float | None = None
    f: float | None = None
    p_value: float | None = None


class Anova(NamedTuple):
    regression: AnovaRow
    residual: AnovaRow
    total: AnovaRow


class Versus(NamedTuple):
    """`ratio` is the line's Σe² over the least possible; None when that is 0."""

    sse: float
    best_sse: float
    excess: float
    ratio: float | None

    def __str__(self) -> str:
        if not self.excess:
            return f"That is the least-squares line: no line has a smaller Σe² than its {figure(self.sse)}."
        more = f"{figure(100 * self.excess / self.best_sse, 3)}% more than" if self.best_sse else "against"
        if self.ratio and self.ratio >= 2:
            more = f"{figure(self.ratio, 3)} times"
        return f"That line has Σe² = {figure(self.sse)}, {more} the least possible, {figure(self.best_sse)}."


class Comparison(NamedTuple):
    """The first line less the second. The `level_` fields are their gap in height if both have `common_slope`."""

    difference: float
    se: float | None
    t: float | None
    df: int
    p_value: float | None
    log10_p_value: float | None
    common_slope: float
    level_difference: float | None
    level_se: float | None
    level_p_value: float | None
    level_log10_p_value: float | None

    def __str__(self) -> str:
        verdict = _verdict(self.p_value, "more than chance would give", "no more than chance would give")
        slopes = (
            f"The slopes differ by {figure(self.difference, 4)} ({p_text(self.log10_p_value)}): {verdict}."
        )
        if self.level_difference is None or (self.p_value or 0) < USUAL_CHANCE:
            return slopes
        side = "above" if self.level_difference >= 0 else "below"
        return (
            f"{slopes} Taken as parallel, with slope {figure(self.common_slope)}, the first line lies "
            f"{figure(abs(self.level_difference), 4)} {side} the second ({p_text(self.level_log10_p_value)})."
        )


def test(fit: Fit, slope: Any, intercept: Any) -> Test:
    line, variances = fit.exact, fit.variances
    b = exact_number(slope or 0, "slope")
    if intercept is None:
        return _t_test(f"slope = {figure(b)}", slope_ratio(line, variances, b))
    a = exact_number(intercept, "intercept")
    if line.through and (slope is not None or not line.centre[0]):
        raise InputError(
            "This line is made to pass through a point, so only its slope is free. Test that alone."
        )
    if slope is None:
        variance = line.variance_at_zero(variances)
        return _t_test(f"intercept = {figure(a)}", Ratio(line.intercept - a, variance, line.df))
    f = variances and joint_f(line, variances, b, a)
    p = None if f is None else student.two_sided_f2(f, line.df)
    hypothesis = f"slope = {figure(b)} and intercept = {figure(a)}"
    return Test(hypothesis, None, None, None, double(f), line.df, double(p), log10(p))


def _t_test(hypothesis: str, ratio: Ratio) -> Test:
    t, p = double(ratio.t), ratio.p_value
    f = None if t is None else t * t
    return Test(hypothesis, nearest(ratio.difference), double(ratio.se), t, f, ratio.df, double(p), log10(p))


def anova(fit: Fit) -> Anova:
    line = fit.exact
    explained, classic = (
        nearest(line.syy - line.sse),
        _t_test("", slope_ratio(line, line.variances)),
    )
    return Anova(
        AnovaRow("regression", 1, explained, explained, classic.f, classic.p_value),
        AnovaRow("residual", line.df, nearest(line.sse), double(line.residual_variance)),
        AnovaRow("total", line.df + 1, nearest(line.syy)),
    )


def versus(fit: Fit, slope: Any, intercept: Any) -> Versus:
    line, b, a = fit.exact, exact_number(slope, "slope"), exact_number(intercept, "intercept")
    sse = line.sse_of(b, a)
    if sse < line.sse:
        raise InputError(
            "That line misses the point that this fit must pass through. Score it against a free fit."
        )
    return Versus(
        nearest(sse),
        nearest(line.sse),
        nearest(sse - line.sse),
        nearest(sse / line.sse) if line.sse else None,
    )


def compare(a: Fit, b: Fit) -> Comparison:
    """Test whether two lines have the same slope and, if they are taken as parallel, the same level."""
    if not (hasattr(a, "exact") and hasattr(b, "exact")):
        raise InputError("compare takes two fitted lines: ll.compare(ll.fit(x1, y1), ll.fit(x2, y2)).")
    if a.units != b.units:
        raise InputError("The two lines differ in model, weighting or unit of time. Fit both the same way.")
    robust = None
    if (a.errors, b.errors) != ("classic", "classic"):
        if a.variances is None or b.variances is None:
            raise InputError("One of the lines has no robust errors. Compare them with classic errors.")
        robust = (a.variances, b.variances)
    found = contrast(a.exact, b.exact, robust)
    slopes, level = _t_test("", found.slopes), found.levels and _t_test("", found.levels)
    return Comparison(
        nearest(found.slopes.difference),
        slopes.se,
        slopes.t,
        *slopes[5:],
        nearest(found.common_slope),
        *(
            (level.difference, level.se, level.p_value, level.log10_p_value)
            if level
            else (None, None, None, None)
        ),
    )
