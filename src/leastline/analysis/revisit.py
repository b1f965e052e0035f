"""The second pass: the same pairs again, now with their residuals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from leastline.analysis.points import CHUNK_ROWS, Points, x_spread
from leastline.core.decimals import is_listed
from leastline.core.deviations import deviations
from leastline.core.line import Line
from leastline.core.problems import require_unchanged
from leastline.core.rounding import nearest
from leastline.core.sums import Sums
from leastline.core.units import Units, doubles
from leastline.inputs.gather import present, straightened, sum_batch
from leastline.inputs.source import COPIED_ROWS, Batch, Source


def unchanged(source: Source, units: Units, line: Line) -> Iterator[Batch]:
    """The pairs again. Unless they are our own copy they are summed again, and must give the same sums."""
    if source.held is not None and all(_is_copy(batch) for batch in source.held):
        yield from source.held
        return
    total = Sums()
    for batch in source.batches():
        total = total.plus(sum_batch(batch, units, source))
        yield batch
    require_unchanged(line.moments.reduced(), total.moments.reduced())


def _is_copy(batch: Batch) -> bool:
    return batch.x.size <= COPIED_ROWS or all(map(is_listed, batch.columns.values()))


def used_rows(batch: Batch) -> Batch:
    """Only the rows that the line was fitted to, with their numbers as an array."""
    kept = present(batch)
    if not kept.all():
        return batch.take(np.flatnonzero(kept))
    return replace(batch, rows=batch.row_numbers())


def points_of(batches: Iterable[Batch], units: Units, line: Line) -> Iterator[Points]:
    spread, mean_weight = x_spread(line), nearest(line.total_weight / line.n)
    for whole in batches:
        for start in range(0, whole.size, CHUNK_ROWS):
            batch = used_rows(whole.part(start, start + CHUNK_ROWS))
            rows = batch.rows
            if not rows.size:
                continue
            straight = straightened(batch, units)
            weights, freq = straight.weights, straight.freq
            offsets, residuals = deviations(line, straight.x, straight.y, units.per)
            yield Points(
                doubles(batch.x, None if units.dated else units.per),
                doubles(straight.y if units.y_dated else batch.y),
                np.asarray(offsets) / spread,
                np.asarray(residuals) if line.sse else np.zeros(rows.size),
                None if weights is None else doubles(weights) / mean_weight,
                None if freq is None else doubles(freq),
                rows,
                np.full(rows.size, batch.origin, object) if batch.origin else None,
            )
