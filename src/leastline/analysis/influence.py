"""What the line says about each row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import compress
from typing import Any

import numpy as np

from leastline.analysis.fitted import Fitted
from leastline.analysis.observations import Observations
from leastline.analysis.points import Doubles, Points, cooks_distance, leverage, standardised, x_spread
from leastline.core.problems import InputError
from leastline.core.rounding import nearest
from leastline.core.units import restore, straighten
from leastline.inputs.gather import present
from leastline.inputs.source import Batch

LABEL = "label:"


def _fitted(fitted: Fitted, points: Points) -> Any:
    transform = fitted.units.y_transform
    return restore(straighten(points.y, transform) - points.residuals, transform)


@np.errstate(all="ignore")
def _back_calculated(fitted: Fitted, points: Points) -> Any:
    line = fitted.line
    if not line.slope:
        raise InputError("The line is flat, so no value of y points to one x.")
    offsets = (points.z + points.residuals / nearest(line.slope * Fraction(x_spread(line)))) * x_spread(line)
    return restore(nearest(line.centre[0]) + offsets, fitted.units.x_transform)


COLUMNS: dict[str, Callable[[Fitted, Points], Doubles]] = {
    "fitted": _fitted,
    "residual": lambda _, points: points.residuals,
    "standardised_residual": lambda fitted, points: standardised(points, fitted.line),
    "leverage": lambda fitted, points: leverage(points, fitted.line),
    "cooks_distance": lambda fitted, points: cooks_distance(points, fitted.line),
    "back_calculated": _back_calculated,
}


def as_times(seconds: Doubles) -> Any:
    return np.rint(seconds * 1e6).astype(np.int64).astype("datetime64[us]")


def _labelled(observations: Observations) -> Iterator[tuple[Points, dict[str, list[Any]]]]:
    """Each chunk of rows, with the cells that those rows have in the table's columns of text and dates."""
    waiting: defaultdict[str, list[Any]] = defaultdict(list)

    def noting(batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            used = present(batch)
            for role, column in batch.columns.items():
                if role.startswith(LABEL):
                    cells = column.numbers()
                    waiting[role.removeprefix(LABEL)] += (
                        cells if used.all() else compress(cells, used.tolist())
                    )
            yield batch

    source = observations.source
    labelled = source.labelled() if source.about.repeatable else source
    for points in observations.parts(None if labelled is source else labelled.wrapped(noting)):
        yield points, {name: cells[: points.rows.size] for name, cells in waiting.items()}
        for cells in waiting.values():
            del cells[: points.rows.size]


def row_tables(fitted: Fitted) -> Iterator[dict[str, Any]]:
    shown = [
        name
        for name in COLUMNS
        if name != "back_calculated" or (fitted.line.slope and not fitted.units.dated)
    ]
    for points, labels in _labelled(fitted.observations):
        table: dict[str, Any] = {} if points.origins is None else {"file": points.origins.tolist()}
        table[fitted.about.row_word] = points.rows
        for name, values in (
            *labels.items(),
            (fitted.x_name, as_times(points.x) if fitted.units.dated else points.x),
            (fitted.y_name, points.y),
        ):
            while name in table or name in COLUMNS:
                name += "_"
            table[name] = values
        yield table | {name: COLUMNS[name](fitted, points) for name in shown}
