"""What the line says about each row."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.core.errors import InputError
from leastline.core.points import Doubles, Points, cooks_distance, leverage, standardised, x_spread
from leastline.core.rounding import nearest
from leastline.core.units import restore, straighten

if TYPE_CHECKING:
    from leastline.result import Fit


def _fitted(fit: Fit, points: Points) -> Any:
    transform = fit.units.y_transform
    return restore(straighten(points.y, transform) - points.residuals, transform)


@np.errstate(all="ignore")
def _back_calculated(fit: Fit, points: Points) -> Any:
    line = fit.exact
    if not line.slope:
        raise InputError("The line is flat, so no value of y points to one x.")
    offsets = (points.z + points.residuals / nearest(line.slope * Fraction(x_spread(line)))) * x_spread(line)
    return restore(nearest(line.centre[0]) + offsets, fit.units.x_transform)


COLUMNS: dict[str, Callable[[Fit, Points], Doubles]] = {
    "fitted": _fitted,
    "residual": lambda _, points: points.residuals,
    "standardised_residual": lambda fit, points: standardised(points, fit.exact),
    "leverage": lambda fit, points: leverage(points, fit.exact),
    "cooks_distance": lambda fit, points: cooks_distance(points, fit.exact),
    "back_calculated": _back_calculated,
}


def as_times(seconds: Doubles) -> Any:
    return np.rint(seconds * 1e6).astype(np.int64).astype("datetime64[us]")


def row_tables(fit: Fit) -> Iterator[dict[str, Any]]:
    observations = fit.observations
    shown = [
        name for name in COLUMNS if name != "back_calculated" or (fit.exact.slope and not fit.units.dated)
    ]
    for points in observations.parts():
        table: dict[str, Any] = {} if points.origins is None else {"file": points.origins.tolist()}
        table[observations.source.row_word] = points.rows
        for name, values in (
            (fit.x_name, as_times(points.x) if fit.units.dated else points.x),
            (fit.y_name, points.y),
        ):
            while name in table or name in COLUMNS:
                name += "_"
            table[name] = values
        yield table | {name: COLUMNS[name](fit, points) for name in shown}
