"""Summing rows into their groups.

Each group has an open piece of plain sums in one cache line. The piece is merged into the group's shape
before its roundings can matter, or when a much heavier row would leave its pivot far from the mean.
"""

from __future__ import annotations

import numpy as np

from leastline.bulk.columns import is_rounded, lows_of, words, words_of
from leastline.bulk.kernel.merging import ADD_COST, MERGE_COST, absorb, counts, merge_rows, point, weight_at
from leastline.bulk.kernel.summing import are_ordinary, shape_of, terms
from leastline.bulk.kernel.vectors import add_into
from leastline.bulk.shapes import DROPPED, FIELDS, PIECE_ROWS, Array, is_coarse, is_rough
from leastline.core.kernel.calling import aligned_words, call
from leastline.core.kernel.machine import prefetch
from leastline.core.kernel.marking import called, inner
from leastline.core.resources import map_in_threads, thread_count
from leastline.inputs.source import Batch

X0, Y0, COUNT, U, V, UU, UV, VV, W, HEAVIEST = range(10)
HEAVIER = 4
# Columns that need converting are converted this many rows at a time, and so stay in the cache.
CHUNK_ROWS = 1 << 18
# Each share looks at every row's code, so more than these would gain little.
MOST_SHARES = 8
ROWS_AHEAD = 64
CACHED_DOUBLES = 1 << 14


@inner
def width(w: Array | None) -> int:
    return W if w is None else HEAVIEST + 1


@called
def close(pieces: Array, x0: Array, y0: Array, slot: int, size: int, shapes: Array) -> None:
    at = slot * size
    p = pieces[at : at + size]
    if p[COUNT]:
        sums = p[COUNT], p[W] if size > W else p[COUNT], p[U], p[V], p[UU], p[UV], p[VV]
        absorb(shapes, slot, shape_of(sums, x0[at + X0], y0[at + Y0], 0.0))
        for field in range(size):
            p[field] = 0


@inner
def add_plain_rows(
    x: Array,
    y: Array,
    w: Array | None,
    codes: Array,
    first: int,
    start: int,
    pieces: Array,
    x0: Array,
    y0: Array,
) -> int:
    """Add rows until one needs more than that, and return its place. Calls here would slow every row."""
    last = x.size - 1
    for place in range(start, x.size):
        # Unsigned indexes spare the test for a negative one.
        row = np.uint64(place)
        if pieces.size > CACHED_DOUBLES:
            prefetch(pieces, (codes[np.uint64(min(place + ROWS_AHEAD, last))] - first) * width(w))
        at, a, b, weight = (codes[row] - first) * width(w), x[row], y[row], weight_at(w, row)
        count = pieces[np.uint64(at + COUNT)]
        if not (are_ordinary(a, b, weight) & (count < PIECE_ROWS)):
            return place
        if count == 0:
            x0[np.uint64(at + X0)], y0[np.uint64(at + Y0)] = a, b
            if w is not None:
                pieces[np.uint64(at + HEAVIEST)] = HEAVIER * weight
        if w is not None:
            if weight > pieces[np.uint64(at + HEAVIEST)]:
                return place
            pieces[np.uint64(at + W)] += weight
        _, _, u, v, uu, uv, vv = terms(
            weight, float(a - x0[np.uint64(at + X0)]), float(b - y0[np.uint64(at + Y0)])
        )
        add_into(pieces, at + COUNT, (1.0, u))
        add_into(pieces, at + V, (v, uu, uv, vv))
    return x.size


def add_rows(
    x: Array, y: Array, w: Array | None, codes: Array, first: int, last: bool,
    pieces: Array, x0: Array, y0: Array, shapes: Array,
) -> None:  # fmt: skip
    """`x0` and `y0` are `pieces` again, viewed as the types of x and y."""
    row = 0
    while True:
        row = add_plain_rows(x, y, w, codes, first, row, pieces, x0, y0)
        if row == x.size:
            break
        slot, a, b, weight = codes[row] - first, x[row], y[row], weight_at(w, row)
        if are_ordinary(a, b, weight):
            close(pieces, x0, y0, slot, width(w), shapes)
            continue
        if counts(a, b, weight):
            absorb(shapes, slot, point(a, b, weight))
        else:
            shapes[slot, DROPPED] += 1
        row += 1
    for slot in range(len(shapes) if last else 0):
        close(pieces, x0, y0, slot, width(w), shapes)


def sum_groups(rows: Batch, codes: Array, first: int, size: int, precise: bool) -> Array:
    """The shapes of `size` groups, whose codes count up from `first`."""
    _sum_into(shapes := np.empty((size, FIELDS)), rows, codes, first, precise, False)
    return shapes


def sum_many_groups(rows: Batch, codes: Array, first: int, size: int, precise: bool) -> Array:
    """The same, where each core takes a share of the groups and not of the rows, which leaves nothing to merge."""
    shapes, step = np.empty((size, FIELDS)), -(-size // min(thread_count(), MOST_SHARES))
    map_in_threads(
        lambda start: _sum_into(
            shapes[start : start + step], rows, codes, first + start, precise, step < size
        ),
        range(0, size, step),
    )
    return shapes


def _sum_into(shapes: Array, rows: Batch, codes: Array, first: int, precise: bool, is_share: bool) -> None:
    shapes[:] = 0
    pieces = aligned_words(len(shapes) * (HEAVIEST + 1 if rows.weights else W)).view(float)
    x0, y0 = (pieces.view(words(column.part(0, 0)).dtype) for column in (rows.x, rows.y))

    def chunk(start: int) -> tuple[Batch, Array]:
        part = rows.part(start, start + CHUNK_ROWS)
        own = np.require(codes[start : start + CHUNK_ROWS], np.int64, ["C", "A"])
        if not is_share:
            return part, own
        kept = np.flatnonzero((own >= first) & (own < first + len(shapes)))
        return part.take(kept), own[kept]

    starts = range(0, rows.size, CHUNK_ROWS)
    for start, (part, own) in zip(starts, map(chunk, starts), strict=True):
        reads, cost = (*words_of(part), own, first, start == starts[-1]), ADD_COST * part.size
        call(add_rows, reads, (pieces, x0, y0, shapes), cost + MERGE_COST * min(len(shapes), part.size))
    if not (precise or is_rounded(rows)):
        return
    rough = is_rough(shapes) | is_coarse(shapes) if is_rounded(rows) else is_rough(shapes)
    if rough.any():
        shapes[rough] = 0
        for part, own in map(chunk, starts):
            call(
                merge_rows,
                (*words_of(part), lows_of(part), own - first, rough),
                (shapes,),
                MERGE_COST * part.size,
            )
