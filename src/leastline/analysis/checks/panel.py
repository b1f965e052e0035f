"""Series of one length, side by side. The checks run along the last axis, so one fit is a panel of one."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from leastline.core import student
from leastline.core.records import record

Array = Any


@record
class Panel:
    """Each array has a row for each series, and no gaps. All are on the scale where the model is straight.

    z: x less the line's centre, in units of its weighted root mean square.
    residuals: in any unit. `noise` is the scatter, in that unit, that rounding alone could give each series.
    weights: with a mean of 1.
    time: each row's date in seconds, whether x or another column holds it.
    pull, leverage: where the line is not plain least squares, each row's part in the slope, and its hat value.
    spent: parameters fitted besides the slope and one level.
    """

    z: Array
    y: Array
    residuals: Array
    noise: Array
    weights: Array = None
    freq: Array = None
    time: Array = None
    pinned: bool = False
    pull: Array = None
    leverage: Array = None
    spent: int = 0

    def series(self, chosen: Array) -> Panel:
        return replace(self, **{name: v[chosen] for name, v in vars(self).items() if np.ndim(v)})

    def rows(self, chosen: Array) -> Panel:
        return replace(self, **{name: v[:, chosen] for name, v in vars(self).items() if np.ndim(v) == 2})

    def weighted(self, values: Array) -> Array:
        return values if self.weights is None else self.weights * values

    def counted(self, values: Array) -> Array:
        return values if self.freq is None else self.freq * values


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def ratio(top: Array, bottom: Array) -> Array:
    """0 where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.inf)


def unlikely_share(df: Array, chance: float) -> Array:
    """The share of a sum of squares that one more term, leaving `df`, explains with only this chance."""
    whole = np.asarray(df, np.int64)
    if whole.size == 1:
        return np.full(whole.shape, _unlikely_share(whole.item(), chance))
    distinct, places = np.unique(whole, return_inverse=True)
    return np.array([_unlikely_share(each, chance) for each in distinct.tolist()])[places]


@lru_cache(maxsize=4096)
def _unlikely_share(df: int, chance: float) -> float:
    # A threshold needs few digits, and each exact one would show in a command's time.
    critical = student.critical if df < 30 else student.from_normal
    return math.inf if df < 1 else 1 / (1 + df / critical(chance, df) ** 2)


def f_score(share: Array, terms: Array, df: Array) -> Array:
    """How many SDs beyond chance it is that `terms` explain this share, leaving `df`. Paulson (1942)."""
    with np.errstate(all="ignore"):
        a, b = 2 / (9 * terms), 2 / (9 * df)
        cube_root = np.cbrt(share / np.maximum(1 - share, 1e-30) * df / terms)
        score = ((1 - b) * cube_root - (1 - a)) / np.sqrt(b * cube_root**2 + a)
    return np.where((terms > 0) & (df > 0), score, 0)


class Refit:
    """A weighted polynomial fit to the residuals of the `kept` rows, built up one orthonormal term at a time.

    `errors` are scaled by the root of each row's weight and count, so that plain sums of squares apply.
    """

    def __init__(self, panel: Panel, kept: Array = None) -> None:
        self.panel = panel
        self.counts = panel.counted(np.ones(panel.z.shape) if kept is None else kept * 1.0)
        self.n = np.rint(self.counts.sum(-1))
        self.roots = (
            self.counts if panel.weights is None is panel.freq else np.sqrt(panel.weighted(self.counts))
        )
        residuals = panel.residuals if kept is None else panel.residuals * kept
        self.unit = np.abs(residuals).max(-1)
        self.errors = self.roots * ratio(residuals, self.unit[:, None])
        self.terms: list[Array] = []
        self.df = self.n - panel.spent
        if not panel.pinned:
            self._add(self.roots.copy(), True)
        self.raise_degree()

    @property
    def scatter(self) -> Array:
        return self.unit * np.sqrt(ratio(dot(self.errors, self.errors), dot(self.roots, self.roots)))

    def raise_degree(self, where: Array = True) -> Array:
        """Add the next power of x to some series, and give the share of the squared errors that it explains."""
        return self._add((self.terms[-1] if self.terms else self.roots) * self.panel.z, where)

    def _add(self, term: Array, where: Array) -> Array:
        before, total = dot(term, term), dot(self.errors, self.errors)
        for earlier in self.terms:
            term -= dot(term, earlier)[:, None] * earlier
        length = dot(term, term)
        is_new = where & (length > 1e-20 * before)
        term *= ratio(is_new, np.sqrt(length))[:, None]
        along = dot(term, self.errors)
        self.errors = self.errors - along[:, None] * term
        self.terms, self.df = [*self.terms, term], self.df - is_new
        return ratio(along * along, total)

    def leverage(self) -> Array:
        total = sum(term * term for term in self.terms)
        return total if self.panel.freq is None else total / self.panel.freq

    def shares(self) -> Array:
        """The share of the squared errors that would go if one observation of each row did."""
        slack = self.panel.counted(np.maximum(1 - self.leverage(), 1e-9))
        return self.errors**2 / slack * ratio(1, dot(self.errors, self.errors))[:, None]
