"""The test for lack of fit: the means at each x against the scatter of their replicates."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastline.analysis.checks.panel import Array, dot
from leastline.analysis.points import Points, in_chunks, residual_spread
from leastline.core import student
from leastline.core.line import Line
from leastline.core.rounding import double, log10, nearest


class LackOfFit(NamedTuple):
    """The two parts of the residual sum of squares. F and p are None if the replicates agree exactly."""

    f: float | None
    p_value: float | None
    log10_p_value: float | None
    df: int
    sum_of_squares: float
    pure_df: int
    pure_sum_of_squares: float


def lack_of_fit(parts: Iterable[Points], line: Line) -> LackOfFit | None:
    """None without replicates, or with too few values of x to show a misfit."""
    spread, pure, waiting = residual_spread(line), 0.0, [np.empty((3, 0))]
    for points in in_chunks(parts):
        waiting.append(
            np.array(
                [points.x, points.weighted(points.counted(np.ones(points.z.size))), points.residuals / spread]
            )
        )
        if sum(each.size for each in waiting) > 2 * waiting[0].size:
            waiting[:], within = _pooled(waiting)
            pure += within
    ((_, weights, means),), within = _pooled(waiting)
    df, pure_df = means.size - line.parameters, line.n - means.size
    if df < 1 or pure_df < 1:
        return None
    unit = Fraction(spread) ** 2 * line.total_weight / line.n
    lack, left = Fraction(dot(weights * means, means)) * unit, Fraction(pure + within) * unit
    f = lack / df / (left / pure_df) if left > lack / 10**24 else None
    chance = None if f is None else student.f_tail(f, df, pure_df)
    return LackOfFit(double(f), double(chance), log10(chance), df, nearest(lack), pure_df, nearest(left))


def _pooled(parts: list[Array]) -> tuple[list[Array], float]:
    """Each x once, with its weight and mean residual; and the sum of squares about those means."""
    x, weights, values = np.hstack(parts)
    distinct, places = np.unique(x, return_inverse=True)
    totals = np.bincount(places, weights)
    means = np.bincount(places, weights * values) / totals
    return [np.array([distinct, totals, means])], float(dot(weights, (values - means[places]) ** 2))
