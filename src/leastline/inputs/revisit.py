"""The second pass: the same pairs again, now with their residuals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from leastline.core.deviations import deviations
from leastline.core.errors import data_changed
from leastline.core.line import Line
from leastline.core.moments import Tally
from leastline.core.points import Points, x_spread
from leastline.core.rounding import nearest
from leastline.core.units import Units, doubles
from leastline.inputs.gather import present, straightened, tally_of
from leastline.inputs.sources import COPIED_ROWS, Pairs, Source

# Short enough that the arithmetic on a chunk stays in the processor's cache.
CHUNK_ROWS = 1 << 14


def unchanged(source: Source, units: Units, line: Line) -> Iterator[Pairs]:
    """The pairs again. Unless they are our own copy they are summed again, and must give the same sums."""
    if source.held is not None and all(_is_copy(pairs) for pairs in source.held):
        yield from source.held
        return
    total = Tally()
    for pairs in source.pairs():
        total = total.plus(tally_of(pairs, units, source))
        yield pairs
    if total.moments.reduced() != line.moments.reduced():
        raise data_changed()


def _is_copy(pairs: Pairs) -> bool:
    return pairs.x.size <= COPIED_ROWS or all(isinstance(c.values, list) for c in filter(None, pairs[:4]))


def _used(pairs: Pairs) -> Pairs:
    """Only the rows that the line was fitted to, with their numbers as an array."""
    kept = present(pairs)
    if not kept.all():
        return pairs.take(np.flatnonzero(kept))
    return pairs._replace(rows=pairs.row_numbers())


def points_of(batches: Iterable[Pairs], units: Units, line: Line) -> Iterator[Points]:
    spread, mean_weight = x_spread(line), nearest(line.total_weight / line.n)
    for batch in batches:
        for start in range(0, batch.x.size, CHUNK_ROWS):
            pairs = _used(batch.part(start, start + CHUNK_ROWS))
            rows = pairs.rows
            if not rows.size:
                continue
            x, y, weights, freq = straightened(pairs, units)[:4]
            offsets, residuals = deviations(line, x, y, units.per)
            yield Points(
                doubles(pairs.x, None if units.dated else units.per),
                doubles(pairs.y),
                np.asarray(offsets) / spread,
                np.asarray(residuals) if line.sse else np.zeros(rows.size),
                None if weights is None else doubles(weights) / mean_weight,
                None if freq is None else doubles(freq),
                rows,
                np.full(rows.size, pairs.origin, object) if pairs.origin else None,
            )
