"""Summing rows into their groups.

Each group has an open piece of plain sums in one cache line. The piece is merged into the group's shape
before its roundings can matter, or when a much heavier row would leave its pivot far from the mean.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.extending import register_jitable

from leastline.bulk.columns import Rows, words
from leastline.bulk.kernel.calling import call
from leastline.bulk.kernel.merging import absorb, counts, merge_rows, point, read_lines, weight_at
from leastline.bulk.kernel.summing import are_ordinary, shape_of, terms
from leastline.bulk.shapes import DROPPED, FIELDS, PIECE_ROWS, Array, is_rough

COUNT, X0, Y0, U, V, UU, UV, VV, W, HEAVIEST = range(10)
HEAVIER = 4
CACHE_LINE = 64
# Columns that need converting are converted this many rows at a time, and so stay in the cache.
CHUNK_ROWS = 1 << 16


@register_jitable(error_model="numpy", _nrt=False)
def close(pieces: Array, x0: Array, y0: Array, slot: Any, shapes: Array) -> None:
    piece = pieces[slot]
    weight = piece[W] if piece.size > W else piece[COUNT]
    sums = piece[COUNT], weight, piece[U], piece[V], piece[UU], piece[UV], piece[VV]
    absorb(shapes, slot, shape_of(sums, x0[slot, X0], y0[slot, Y0], 0.0))
    for field in range(piece.size):
        piece[field] = 0


def add_rows(
    x: Array, y: Array, w: Array | None, codes: Array, first: int, last: bool,
    pieces: Array, x0: Array, y0: Array, shapes: Array,
) -> None:  # fmt: skip
    """`x0` and `y0` are `pieces` again, viewed as the types of x and y."""
    for row in range(x.size):
        slot, a, b, weight = np.uint64(codes[row] - first), x[row], y[row], weight_at(w, row)
        if not are_ordinary(a, b, weight):
            if counts(a, b, weight):
                absorb(shapes, slot, point(a, b, weight))
            else:
                shapes[slot, DROPPED] += 1
            continue
        count = pieces[slot, COUNT]
        if count == PIECE_ROWS or (w is not None and count > 0 and weight > pieces[slot, HEAVIEST]):
            close(pieces, x0, y0, slot, shapes)
            count = 0.0
        if count == 0:
            x0[slot, X0], y0[slot, Y0] = a, b
            if w is not None:
                pieces[slot, HEAVIEST] = HEAVIER * weight
        _, _, u, v, uu, uv, vv = terms(weight, float(a - x0[slot, X0]), float(b - y0[slot, Y0]))
        pieces[slot, COUNT] = count + 1
        pieces[slot, U] += u
        pieces[slot, V] += v
        pieces[slot, UU] += uu
        pieces[slot, UV] += uv
        pieces[slot, VV] += vv
        if w is not None:
            pieces[slot, W] += weight
    for slot in range(np.uint64(len(pieces) if last else 0)):
        if pieces[slot, COUNT]:
            close(pieces, x0, y0, slot, shapes)


def sum_groups(rows: Rows, codes: Array, first: int, size: int, precise: bool) -> Array:
    """The shapes of `size` groups, whose codes count up from `first`."""
    shapes, pieces = np.zeros((size, FIELDS)), _aligned_zeros(size, HEAVIEST + 1 if rows.weights else W)
    x0, y0 = (pieces.view(words(column.part(0, 0)).dtype) for column in (rows.x, rows.y))

    def chunk(start: int) -> tuple[Any, ...]:
        stop = start + CHUNK_ROWS
        return *rows.part(start, stop).words(), np.require(codes[start:stop], np.int64, "CA")

    starts = range(0, rows.size, CHUNK_ROWS)
    for start in starts:
        call(add_rows, (*chunk(start), first, start == starts[-1]), (pieces, x0, y0, shapes))
    if precise and (rough := is_rough(shapes)).any():
        shapes[rough] = 0
        for x, y, w, slots in map(chunk, starts):
            call(merge_rows, (x, y, w, slots - first, rough), (shapes,))
    return shapes


def _aligned_zeros(rows: int, width: int) -> Array:
    room = np.zeros(rows * width + CACHE_LINE // 8)
    skip = -room.ctypes.data % CACHE_LINE // 8
    return room[skip : skip + rows * width].reshape(rows, width)


def lines_of(shapes: Array) -> tuple[Array, Array, Array, Array]:
    n, lines = np.empty(len(shapes), np.int64), np.empty((3, len(shapes)))
    call(read_lines, (shapes, 2, 0), (n, lines))
    return n, lines[0], lines[1], lines[2]
