"""Shapes from several batches become one set of lines, even where the batches stored their values differently."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from leastline.bulk.kernel.merging import ADD_COST, MERGE_COST, merge_shapes, read_lines
from leastline.bulk.shapes import FIELDS, Array, Lines, N, Scales
from leastline.core.kernel.calling import call
from leastline.core.packing import common_step
from leastline.core.resources import map_in_threads, thread_count

THREAD_SHAPES = 1 << 14


def merged_shapes(
    parts: Sequence[tuple[Array, Array, Scales]], size: int, finest: Scales | None = None
) -> tuple[Array, Scales]:
    """Each part is some shapes, the slot that each is merged into, and their scales."""
    filled = [scales for shapes, _, scales in parts if shapes[:1, N].any() or shapes[:, N].any()] or [(1, 1)]
    common = finest or _finest(filled)
    merged, step = np.empty((size, FIELDS)), _share(size)

    # Shapes that came from another machine lie wherever its message put them.
    parts = [(np.require(shapes, None, ["C", "A"]), slots, scales) for shapes, slots, scales in parts]

    def merge(first: int) -> None:
        merged[first : first + step] = 0
        for shapes, slots, scales in parts:
            factors = (float(Fraction(own) / least) for own, least in zip(scales, common, strict=True))
            call(
                merge_shapes,
                (shapes, slots, first, *factors),
                (merged[first : first + step],),
                MERGE_COST * slots.size,
            )

    map_in_threads(merge, range(0, size, step))
    return merged, common


def lines_from(shapes: Array, least: int = 2) -> Lines:
    n, lines, step = np.empty(len(shapes), np.int64), np.empty((3, len(shapes))), _share(len(shapes))

    def read(first: int) -> None:
        some = shapes[first : first + step]
        call(read_lines, (some, least, first), (n, lines), ADD_COST * len(some))

    map_in_threads(read, range(0, len(shapes), step))
    return Lines(n, lines[0], lines[1], lines[2], lambda: shapes)


def _share(size: int) -> int:
    return max(THREAD_SHAPES, -(-size // thread_count()))


def stacked(parts: Callable[[], Iterable[Lines]]) -> Lines:
    """End to end. The parts are made again if their shapes are wanted."""
    columns, scales = [], []
    for lines in parts():
        columns.append((lines.n, lines.slope, lines.intercept, lines.r2))
        scales.append(lines.scales)
    finest = _finest(scales)

    def shapes() -> Array:
        each = ((lines.shapes(), np.arange(lines.n.size), lines.scales) for lines in parts())
        return np.concatenate([merged_shapes([part], len(part[1]), finest)[0] for part in each])

    n, slope, intercept, r2 = map(np.concatenate, zip(*columns, strict=True))
    return Lines(n, slope, intercept, r2, shapes, finest)


def _finest(scales: Sequence[Scales]) -> Scales:
    return common_step(each[0] for each in scales), common_step(each[1] for each in scales)
