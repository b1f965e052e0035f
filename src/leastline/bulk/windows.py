"""One line for each row, through the window that ends at it."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from leastline.bulk import exact
from leastline.bulk.arranging import Arrangement
from leastline.bulk.columns import fits_words, is_rounded, lows_of, words, words_of
from leastline.bulk.kernel.merging import ADD_COST, MERGE_COST, read_lines
from leastline.bulk.kernel.windows import room_to_slide, slide, slide_carefully
from leastline.bulk.shapes import DROPPED, FIELDS, Array, Lines, Scales
from leastline.bulk.spans import Window
from leastline.core.kernel.calling import call
from leastline.core.problems import require_unchanged
from leastline.core.resources import map_in_threads, policy
from leastline.inputs.source import Batch

CHUNK_ROWS = 1 << 16
# A chunk sums its first window afresh, so it should be several windows long.
WINDOWS_A_CHUNK = 4


def fit_windows(rows: Batch, scales: Scales, arranged: Arrangement, span: Window, least: int) -> Lines:
    size, order, starts = rows.size, arranged.order, arranged.starts
    if order is not None:
        columns = map_in_threads(lambda column: column.take(order), list(rows.columns.values()))
        rows = Batch(dict(zip(rows.columns, columns, strict=True)), range(len(order)))
    length = min(span.rows or size, size)
    if fits_words(rows) and policy.compiles_many(size):
        lines = _Slider(rows, starts, length, least).lines().scaled(scales)
    else:
        stops = np.arange(1, rows.size + 1)
        lines = exact.fit_runs(
            rows, np.maximum(stops - length, 0) if starts is None else starts, stops, scales, least
        )
    return lines if order is None else _put_back(lines, order, size)


def _put_back(lines: Lines, order: Array, size: int) -> Lines:
    def back(values: Array, blank: Any) -> Array:
        shape = (size, *values.shape[1:])
        whole = np.empty(shape, values.dtype) if len(order) == size else np.full(shape, blank, values.dtype)
        whole[order] = values
        return whole

    blanks = [(lines.n, 0), (lines.slope, np.nan), (lines.intercept, np.nan), (lines.r2, np.nan)]
    n, slope, intercept, r2 = map_in_threads(lambda each: back(*each), blanks)
    return Lines(
        n, slope, intercept, r2, lambda: back(lines.shapes(), np.arange(FIELDS) == DROPPED), lines.scales
    )


class _Slider:
    """The compiled way, a chunk of rows at a time on every core. The chunks depend on the data alone."""

    def __init__(self, rows: Batch, starts: Array | None, length: int, least: int) -> None:
        self.rows, self.starts, self.least = rows, starts, least
        self.length = length if starts is None else _longest(starts)
        self.step = max(CHUNK_ROWS, WINDOWS_A_CHUNK * self.length)

    def lines(self) -> Lines:
        n, lines, weighed = self._quickly()

        def shapes() -> Array:
            for before, after in zip((lines, weighed), self._quickly()[1:], strict=True):
                require_unchanged(before, after)
            whole = np.empty((self.rows.size, FIELDS))
            self._each(lambda chunk, rows, place: self._carefully(rows, place, whole[chunk]))
            return whole

        return Lines(n, lines[0], lines[1], lines[2], shapes)

    def _each(self, work: Callable[[slice, Batch, tuple[Any, ...]], Any]) -> list[Any]:
        def job(first: int) -> Any:
            stop = min(first + self.step, self.rows.size)
            if self.starts is None:
                base, starts = max(first - self.length + 1, 0), None
            else:
                base = int(self.starts[first:stop].min())
                starts = self.starts[base:stop]
            return work(
                slice(first, stop), self.rows.part(base, stop), (starts, base, self.length, first - base)
            )

        return map_in_threads(job, range(0, self.rows.size, self.step))

    def _quickly(self) -> tuple[Array, Array, Array]:
        """Also a checksum of the weights, which can change the errors and leave the lines as they were."""
        n = np.empty(self.rows.size, np.int32 if self.length < 1 << 31 else np.int64)
        lines = np.empty((3, self.rows.size))

        def work(chunk: slice, rows: Batch, place: tuple[Any, ...]) -> Any:
            written = n[chunk], *lines[:, chunk], *room_to_slide(self._room(rows))
            cost = 3 * ADD_COST * rows.size
            if is_rounded(rows) or not call(slide, (*words_of(rows), *place, self.least), written, cost):
                shapes = self._carefully(rows, place, np.empty((chunk.stop - chunk.start, FIELDS)))
                call(read_lines, (shapes, self.least, chunk.start), (n, lines), ADD_COST * len(shapes))
            return _checksum(rows)

        return n, lines, np.array(self._each(work), np.int64)

    def _carefully(self, rows: Batch, place: tuple[Any, ...], shapes: Array) -> Array:
        tails = np.zeros((self._room(rows) + 1, FIELDS))
        call(
            slide_carefully,
            (*words_of(rows), lows_of(rows), *place),
            (shapes, tails),
            3 * MERGE_COST * rows.size,
        )
        return shapes

    def _room(self, rows: Batch) -> int:
        return self.length if self.starts is None else rows.size


def _checksum(rows: Batch) -> int:
    return zlib.crc32(words(rows.weights, whole=False).data) if rows.weights else 0


def _longest(starts: Array) -> int:
    """About the rows of the longest window, from a look at one in so many."""
    step = 256
    return int((np.arange(0, len(starts), step) - starts[::step]).max(initial=0)) + step
