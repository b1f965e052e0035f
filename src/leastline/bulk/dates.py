"""What the dates of many fits have in common, which decides the unit that they are counted in."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastline.bulk.shapes import Lines
from leastline.core.calendar import in_months, months_at, own_step
from leastline.core.column import Column
from leastline.core.distinct import sorted_distinct
from leastline.core.packing import packed
from leastline.core.problems import require_unchanged
from leastline.core.records import record
from leastline.core.times import MONTH, SECONDS_PER
from leastline.core.units import Units
from leastline.inputs.gather import anchor_of, present
from leastline.inputs.source import Batch

# The step is judged by this many of a batch's rows.
STEP_ROWS = 2_000


@record
class Dates:
    """The first time and the usual step, in seconds. With an `anchor`, the dates are multiples of `months` apart."""

    first: Fraction
    step: Fraction | None
    anchor: Fraction | None
    months: int


def dates_of(batch: Batch) -> Dates | None:
    """None unless x is a time and some row is in use."""
    if batch.x.tick is None or not (used := np.flatnonzero(present(batch))).size:
        return None
    x = packed(batch.x).take(used)
    counts, tick = np.asarray(x.values), Fraction(x.tick or 1)
    distinct = sorted_distinct(counts[:STEP_ROWS])
    if distinct.size < 3:
        # Many groups share each date.
        distinct = sorted_distinct(counts[:: counts.size // STEP_ROWS + 1])
    steps = np.sort(np.diff(distinct)).tolist()
    anchor, months = anchor_of(batch), 0
    if anchor is not None:
        counted = np.asarray(in_months(Column(sorted_distinct(counts), None, tick), anchor).values, np.int64)
        months = int(np.gcd.reduce(counted - counted[0]))
    first = Fraction(counts.min(keepdims=True).item()) * tick
    return Dates(first, Fraction(steps[(len(steps) - 1) // 2]) * tick if steps else None, anchor, months)


def together(a: Dates | None, b: Dates | None) -> Dates | None:
    if a is None or b is None:
        return a or b
    step = min(filter(None, (a.step, b.step)), default=abs(a.first - b.first) or None)
    if a.anchor is None or a.anchor != b.anchor:
        return Dates(min(a.first, b.first), step, None, 0)
    apart = int(months_at(a.first - a.anchor) - months_at(b.first - a.anchor))
    return Dates(min(a.first, b.first), step, a.anchor, math.gcd(a.months, b.months, apart))


def may_count_months(units: Units) -> bool:
    return units.dated and SECONDS_PER[str(units.per)] >= MONTH


def counted(units: Units, dates: Dates | None) -> Units:
    """In whole months, if the unit is a month or longer and every date allows it."""
    return replace(units, anchor=dates.anchor if dates and may_count_months(units) else None)


def in_own_step(units: Units, dates: Dates | None) -> Units:
    """As a person would count, unless the caller chose. A curve in x, and weights by a rule, depend on the unit."""
    if (
        units.chosen
        or not (dates and dates.step)
        or units.x_transform
        or units.weighting not in (None, "column")
    ):
        return units
    return counted(replace(units, per=own_step(dates.step, dates.months)), dates)


@record
class Found:
    """Lines and their units. `recounted` gives them with or without whole months, as the units given to it say."""

    lines: Lines
    units: Units
    dates: Callable[[], Dates | None]
    recounted: Callable[[Units], Lines] | None = None
    #: Refuses data that has changed since.
    verify: Callable[[], object] = tuple

    @classmethod
    def again(
        cls, lines: Lines, units: Units, dates: Callable[[], Dates | None], fit: Callable[[Units], Lines]
    ) -> Found:
        """For lines that can be fitted afresh."""
        return cls(lines, units, dates, fit, lambda: require_unchanged(lines.intercept, fit(units).intercept))

    def in_units(self, units: Units) -> Found:
        """With time in another unit."""
        old = self.units
        lines = self.lines
        if units.anchor != old.anchor and self.recounted:
            self.verify()
            lines = self.recounted(replace(old, anchor=units.anchor))
        elif units.anchor != old.anchor:
            units = replace(units, anchor=old.anchor)
        factor = Fraction(SECONDS_PER[str(old.per)]) / SECONDS_PER[str(units.per)]
        return replace(
            self, lines=lines.scaled((factor, factor if old.y_dated else 1)), units=units, recounted=None
        )
