"""Which rows each window holds."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from leastline.bulk.kernel.keys import place_rows
from leastline.bulk.shapes import Array
from leastline.bulk.spans import Window
from leastline.core.column import Column
from leastline.core.kernel.calling import call
from leastline.core.problems import BadValue, InputError, Remedy
from leastline.core.records import record
from leastline.core.resources import policy
from leastline.core.times import DAY
from leastline.inputs.source import Batch


@record
class Arrangement:
    """`order` brings each group's rows together, and is None if they are so already.

    In that order the groups have `sizes`, and each window begins at its `starts`: None if a count of rows tells.
    """

    order: Array | None
    sizes: Array
    starts: Array | None


def arrange(rows: Batch, span: Window, is_all: bool = False) -> Arrangement:
    """Windows keep within the column "group", and the column "on" must be in order within each.

    If these rows are all that there are, that order may be newest first.
    """
    small, times, groups = (
        not policy.compiles_many(rows.size),
        rows.columns.get("on"),
        rows.columns.get("group"),
    )
    # A row with no time has no place in a window of time.
    timed = _known(times) if times and span.timed else None
    order, sizes = _grouped(np.asarray(groups.values) if groups else None, timed, rows.size, small)
    if times and order is not None:
        times = times.take(order)
    if times and _is_newest_first(times, np.cumsum(sizes) - sizes, order, is_all):
        backwards = np.arange(times.size - 1, -1, -1)
        order, sizes, times = (
            backwards if order is None else order[backwards],
            sizes[::-1],
            times.take(backwards),
        )
    return Arrangement(order, sizes, _starts(span, times, sizes, small))


def still_needed(rows: Batch, span: Window, arranged: Arrangement) -> Array:
    """The rows that the window of a later row may hold, with at least each group's last."""
    if span.months:
        # The 29th to the 31st all reach back to a short month's last day, so a start can fall back a day.
        arranged = arrange(rows, replace(span, seconds=span.seconds + DAY))
    stops = np.cumsum(arranged.sizes[arranged.sizes > 0])
    if span.expanding:
        starts = stops - 1
    else:
        starts = (
            np.maximum(stops - (span.rows or 0), 0) if arranged.starts is None else arranged.starts[stops - 1]
        )
    lengths = stops - starts
    places = np.arange(lengths.sum()) + np.repeat(stops - np.cumsum(lengths), lengths)
    return places if arranged.order is None else np.sort(arranged.order[places])


def _known(times: Column) -> Array | None:
    """Which rows have a time, or None if all do."""
    values = times.values
    if isinstance(values, list):
        gaps = np.array([value is None or value != value for value in values], bool)
    else:
        gaps = np.isnan(values) if values.dtype.kind == "f" else np.zeros(1, bool)
        gaps = gaps if times.gaps is None else gaps | times.gaps
    return ~gaps if gaps.any() else None


def _grouped(groups: Array | None, timed: Array | None, size: int, small: bool) -> tuple[Array | None, Array]:
    kept = None if timed is None else np.flatnonzero(timed)
    if groups is None:
        return kept, np.array([size if kept is None else kept.size])
    order, sizes = by_code(groups if kept is None else groups[kept], small)
    return kept if order is None else order if kept is None else kept[order], sizes


def by_code(codes: Array, small: bool) -> tuple[Array | None, Array]:
    """The order that brings equal codes together (None if they are already), and the length of each run."""
    sizes, changes = np.bincount(codes), codes[1:] != codes[:-1]
    if np.count_nonzero(changes) + 1 == np.count_nonzero(sizes):
        return None, np.diff(np.flatnonzero(changes) + 1, prepend=0, append=len(codes))
    if small:
        return np.argsort(codes, kind="stable"), sizes[sizes > 0]
    order = np.empty(len(codes), np.int64)
    call(place_rows, (codes,), (np.cumsum(sizes) - sizes, order), len(codes))
    return order, sizes[sizes > 0]


def _is_newest_first(times: Column, firsts: Array, order: Array | None, may_be: bool) -> bool:
    """Times that are in no order that will do are refused."""
    known = _known(times)
    at = None if known is None else np.flatnonzero(known)
    values = np.array(times.values, object) if isinstance(times.values, list) else times.values
    if at is not None:
        values, firsts = values[at], np.searchsorted(at, firsts)
    back = _within(values[1:] < values[:-1], firsts)
    if not back.size:
        return False
    forth = _within(values[1:] > values[:-1], firsts)
    if may_be and not forth.size:
        return True
    is_later = may_be and forth.size < back.size
    wrong = forth if is_later else back
    wrong = wrong if at is None else at[wrong]
    fault = f"is {'later' if is_later else 'earlier'} than the time before it"
    raise BadValue(
        "on",
        int((wrong if order is None else order[wrong]).min()),
        fault + ", in rows that run newest first" * (forth.size < back.size),
        "Sort the rows by time, oldest first, or name the groups that each start again",
    )


def _within(steps: Array, firsts: Array) -> Array:
    """The rows that these steps lead to, but for those that begin a group."""
    rows = np.flatnonzero(steps) + 1
    return np.asarray(rows[~np.isin(rows, firsts)] if rows.size else rows)


def _starts(span: Window, times: Column | None, sizes: Array, small: bool) -> Array | None:
    firsts = np.cumsum(sizes) - sizes
    if span.timed:
        return _starts_in_time(times, span, firsts, sizes, small)
    if len(sizes) == 1:
        return None
    starts = np.repeat(firsts, sizes)
    if span.rows is not None and span.rows < len(starts):
        np.maximum(starts, np.arange(1 - span.rows, 1 - span.rows + len(starts)), out=starts)
    return starts


def _starts_in_time(times: Column | None, span: Window, firsts: Array, sizes: Array, small: bool) -> Array:
    starts, stops = np.empty(sizes.sum(), np.int64), firsts + sizes
    if not starts.size:
        return starts
    if times is None or times.tick is None:
        raise InputError(
            "A window of time needs dates or times. Give them as x.",
            Remedy("take them from another column", "on"),
        )
    if span.months and times.elapsed:
        raise InputError("Months and years vary in length, so they need dates. Give the window in days.")
    if small or isinstance(times.values, list) or int(times.values.max()) - int(times.values.min()) >> 63:
        numbers = times.numbers()
        trail(numbers, span.ticks(numbers, times.tick), firsts.tolist(), stops.tolist(), starts)
    else:
        values = np.require(times.values, np.int64, ["C", "A"])
        call(trail, (values, span.ticks(values, times.tick), firsts, stops), (starts,), len(starts))
    return starts


def trail(times: Any, reaches: Array, firsts: Any, stops: Any, starts: Array) -> None:
    """Each window holds the rows less than its reach before its own. This runs both plain and compiled."""
    for group in range(len(firsts)):
        start = firsts[group]
        for row in range(firsts[group], stops[group]):
            reach = reaches[row if len(reaches) > 1 else 0]
            while len(reaches) > 1 and start > firsts[group] and times[row] - times[start - 1] < reach:
                start -= 1
            while times[row] - times[start] >= reach:
                start += 1
            starts[row] = start
