"""The rows that a line was fitted to, each with its residual and influence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.core.line import Line
from leastline.core.records import record
from leastline.core.rounding import nearest, root

Doubles = NDArray[np.float64]
HUGE = 10**300
# Long enough to hide the cost of each call, and short enough that the arithmetic stays in the processor's cache.
CHUNK_ROWS = 1 << 16


@record
class Points:
    """x and y are as given, with dates in seconds; the rest are on the scale where the model is straight.

    So that no square can overflow, `z` is x less the centre in units of `x_spread`, and `weights`
    have a mean of 1. Any after `residuals`, but for `rows`, is None where there is none.
    `time` puts the rows in order, `sigma` holds their error bars, and `pull` and `hat` are as in `Panel`.
    """

    x: Doubles
    y: Doubles
    z: Doubles
    residuals: Doubles
    weights: Doubles | None
    freq: Doubles | None
    rows: NDArray[Any]
    origins: NDArray[Any] | None
    time: Doubles | None = None
    sigma: Doubles | None = None
    pull: Doubles | None = None
    hat: Doubles | None = None

    def where(self, chosen: Any) -> Points:
        taken: dict[str, Any] = {
            name: None if field is None else field[chosen] for name, field in vars(self).items()
        }
        return Points(**taken)

    def weighted(self, values: Any) -> Any:
        return values if self.weights is None else self.weights * values

    def counted(self, values: Any) -> Any:
        return values if self.freq is None else self.freq * values


def join(parts: Iterable[Points]) -> Points:
    fields: Iterable[Any] = zip(*(vars(part).values() for part in parts), strict=True)
    joined: list[Any] = [
        field[0] if field[0] is None or len(field) == 1 else np.concatenate(field) for field in fields
    ]
    return Points(*joined)


def in_chunks(parts: Iterable[Points]) -> Iterator[Points]:
    """The same rows in chunks of one length, so that no sum's last bits depend on how they arrived."""
    waiting: list[Points] = []
    room = CHUNK_ROWS
    for part in parts:
        while part.z.size >= room:
            yield join([*waiting, part.where(slice(room))])
            part, waiting, room = part.where(slice(room, None)), [], CHUNK_ROWS
        if part.z.size:
            waiting.append(part)
            room -= part.z.size
    if waiting:
        yield join(waiting)


def is_within_doubles(line: Line) -> bool:
    """Whether the values leave room for arithmetic on each row in floating point."""
    spreads = [root(total / line.total_weight) for total in (line.sxx, line.syy, line.sse)]
    sizes = [*spreads, line.total_weight / line.n]
    return all(abs(value) < HUGE for value in (*line.centre, *sizes)) and all(
        not s or s * HUGE > 1 for s in sizes
    )


def x_spread(line: Line) -> float:
    return nearest(root(line.sxx / line.total_weight))


def residual_spread(line: Line) -> float:
    """The root mean square residual, or 1 for a perfect line, where any unit serves."""
    return nearest(root(line.sse / line.total_weight)) or 1.0


def leverage(points: Points, line: Line) -> Doubles:
    plain = points.weighted(points.z**2 + (line.through is None)) / line.n
    share: Doubles = plain if points.hat is None else points.hat.copy()
    # A point that fixes the line alone must come out as 1, and not a rounding error either side of it.
    share[share > 1 - 1e-14] = 1
    return share


def standardised(points: Points, line: Line) -> Doubles:
    """Each residual over its own standard error; NaN where that is 0."""
    scaled = points.residuals / residual_spread(line)
    slack = (1 - leverage(points, line)) * bool(line.sse)
    ratio: Doubles = scaled * np.sqrt(points.weighted(line.df / line.n) / np.where(slack > 0, slack, np.nan))
    return ratio


def cooks_distance(points: Points, line: Line) -> Doubles:
    share = leverage(points, line)
    with np.errstate(all="ignore"):
        return standardised(points, line) ** 2 * share / (1 - share) / line.parameters
