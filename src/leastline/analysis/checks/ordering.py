"""Rows put in order. Those at one time make one cell, so that nothing depends on how ties happen to lie."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from leastline.analysis.checks.panel import Array, Panel

ORDERS = ("time", "x", "row")
FEWEST_CELLS = 10
# A table is ranked by y if this share of its steps go one way.
RANKED = 0.9


class Ranking:
    """Each series' rows by a key, or as they lie if that is None. `sizes` counts each series' cells."""

    def __init__(self, key: Array, shape: tuple[int, int]) -> None:
        self._sorter, self._cells, self.sizes = None, None, np.full(shape[0], shape[1])
        if key is None:
            return
        if not (key[:, 1:] >= key[:, :-1]).all():
            self._sorter = np.argsort(key, -1) + np.arange(0, key.size, shape[1])[:, None]
            key = key.take(self._sorter)
        is_new = np.ones(shape, bool)
        np.not_equal(key[:, 1:], key[:, :-1], out=is_new[:, 1:])
        if not is_new.all():
            cells = np.cumsum(is_new, -1)
            self.sizes = cells[:, -1]
            self._cells = (cells + np.arange(-1, key.size - 1, shape[1])[:, None]).ravel()

    @property
    def has_ties(self) -> bool:
        return self._cells is not None

    def totals(self, values: Array) -> Array:
        """The total in each cell, followed by zeros."""
        values = values if self._sorter is None else values.take(self._sorter)
        if self._cells is None:
            return values
        return np.bincount(self._cells, values.ravel(), values.size).reshape(values.shape)

    def by_size(self, columns: Sequence[Array], wanted: Array) -> Iterator[tuple[Array, Array]]:
        """The `wanted` series that have one number of cells, with their totals as (column, series, cell)."""
        if wanted.any():
            totals = [self.totals(values) for values in columns]
            for size in sorted(set(self.sizes[wanted].tolist())):
                chosen = np.flatnonzero(wanted & (self.sizes == size))
                rows = slice(None) if len(chosen) == len(wanted) else chosen
                yield chosen, np.array([each[rows, :size] for each in totals])


class Orders:
    """The orders in which a panel's rows may have been observed."""

    def __init__(self, panel: Panel) -> None:
        self.panel, self.shape = panel, panel.z.shape

    @cached_property
    def time(self) -> Ranking:
        return Ranking(self.panel.time, self.shape)

    @cached_property
    def x(self) -> Ranking:
        return Ranking(self.panel.z, self.shape)

    @cached_property
    def row(self) -> Ranking:
        return Ranking(None, self.shape)

    def __getitem__(self, name: str) -> Ranking:
        order: Ranking = getattr(self, name)
        return order

    @cached_property
    def plausible(self) -> dict[str, Array]:
        """For each order, the series to which it may apply: the dates if they tell enough, else x and the rows."""
        panel, dated = self.panel, np.zeros(self.shape[0], bool)
        if panel.time is not None:
            dated = self.time.sizes >= np.minimum(FEWEST_CELLS, self.x.sizes)
        runs, rises = np.diff(panel.z), np.diff(panel.y)
        # Rows in order of x can show something more only among its ties.
        steps = (runs == 0) | ((runs > 0).any(-1) & (runs < 0).any(-1))[:, None]
        up, down = ((rises > 0) & steps).sum(-1), ((rises < 0) & steps).sum(-1)
        is_ranked = np.maximum(up, down) >= RANKED * (up + down)
        return {"time": dated, "x": ~dated, "row": ~dated & ~is_ranked}


def coarser(totals: Array, cells: int) -> Array:
    """Neighbours added together to leave this many cells, alike from either end."""
    edges = np.rint(np.arange(cells) * (totals.shape[-1] / cells)).astype(np.intp)
    return np.add.reduceat(totals, edges, -1)
