"""Whether the residuals of one dated series repeat with the calendar."""

from __future__ import annotations

import numpy as np

from leastline.analysis.checks.panel import Array, dot, f_score
from leastline.inputs.seasons import CYCLES, periods_since_1970

# In normal SDs, for the periods' means and for their changes, whose F is less regular: under 0.5% together.
SCORES = 3.1, 4.0
# The share of the squared errors that the seasons must explain.
SEASON_FLOOR = 0.05


def strongest_cycle(seconds: Array, residuals: Array) -> tuple[str, float] | None:
    """The calendar's cycle that explains the most, and its share of the squared errors."""
    known = ~np.isnan(seconds)
    seconds, residuals, found = seconds[known], residuals[known], []
    for cycle, names in CYCLES.items():
        periods, places = np.unique(periods_since_1970(seconds, cycle), return_inverse=True)
        steps = np.diff(periods)
        if (
            steps.size < 7
            or (steps > 1).mean() >= 0.5
            or (cycle == "quarter" and steps.size < 0.6 * seconds.size)
        ):
            continue
        # Days that drift together would make any month look special, so each period counts once.
        means, seasons = np.bincount(places, residuals) / np.bincount(places), periods % len(names)
        # A trend's own bends swamp the means, and a gentle cycle is lost in the changes, so either may show it.
        views = (seasons, means), (seasons[1:][steps == 1], np.diff(means)[steps == 1])
        if any(f_score(*_explained(*view)) > least for view, least in zip(views, SCORES, strict=True)):
            share, terms, df = _explained(seasons[places], residuals)
            if share - terms / (terms + df) > SEASON_FLOOR:
                found.append((cycle, share))
    return max(found, key=lambda each: each[1], default=None)


def _explained(seasons: Array, values: Array) -> tuple[float, Array, Array]:
    """The share that a mean for each season explains, with the terms that takes and the df it leaves."""
    values, counts = values - values.mean(), np.bincount(seasons)
    totals, seen = np.bincount(seasons, values), np.count_nonzero(counts)
    share = dot(totals, totals / np.maximum(counts, 1)) / (dot(values, values) or 1)
    return float(share), np.float64(seen - 1), np.float64(values.size - seen - 1)
