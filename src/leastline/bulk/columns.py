"""Columns made ready for many fits: straightened, checked, and as 64-bit words where they fit in them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from leastline.bulk.exact import two_doubles
from leastline.bulk.shapes import Array, Scales
from leastline.core.column import EXACT_IN_DOUBLE, Column
from leastline.core.errors import BadValue, InputError, negative_weight
from leastline.core.plain import INFINITIES, is_gap
from leastline.core.units import Units, doubles, stretch
from leastline.inputs.arrays import NOT_A_TIME
from leastline.inputs.gather import straightened, with_time
from leastline.inputs.sources import Pairs, Source
from leastline.inputs.values import as_array

# An integer has no NaN, so the kernels take the least one for a gap, as numpy does for times.
GAP = NOT_A_TIME
MOST = -GAP - 1


class Rows(NamedTuple):
    x: Column
    y: Column
    weights: Column | None

    @property
    def size(self) -> int:
        return self.x.size

    @property
    def fit_words(self) -> bool:
        """Whether the kernels can take these values without rounding them."""
        return not any(isinstance(column.values, list) for column in self if column)

    def scales(self, units: Units) -> Scales:
        return stretch(self.x, units.per), stretch(self.y, None)

    def part(self, start: int, stop: int) -> Rows:
        x, y, weights = self
        return Rows(x.part(start, stop), y.part(start, stop), weights and weights.part(start, stop))

    def take(self, order: Array) -> Rows:
        return Rows(self.x.take(order), self.y.take(order), self.weights and self.weights.take(order))

    def words(self) -> tuple[Array, Array, Array | None]:
        return words(self.x), words(self.y), self.weights and words(self.weights, whole=False)


def prepared(batches: Sequence[Pairs], asked: Units, source: Source) -> tuple[Rows, Units]:
    """The batches end to end, on the scale where the model is straight."""
    x, y, weights = (column[0] and joined(column) for column in zip(*(b[:3] for b in batches), strict=True))
    pairs = Pairs(x, y, weights, None, ())
    units = with_time(asked, pairs, source)
    try:
        x, y, weights = straightened(pairs, units)[:3]
        if weights:
            weights = packed(weights)
            refuse_negative(weights)
    except BadValue as bad:
        raise located(bad, batches, source) from None
    return Rows(packed(x), packed(y), weights), units


def located(bad: BadValue, batches: Sequence[Pairs], source: Source) -> InputError:
    """The error for a position counted across all the batches."""
    for pairs in batches[:-1]:
        if bad.position < pairs.x.size:
            return source.explain(bad, pairs)
        bad.position -= pairs.x.size
    return source.explain(bad, batches[-1])


def refuse_negative(weights: Column) -> None:
    values = weights.values
    if isinstance(values, list):
        negative = np.array([value is not None and value < 0 for value in values], bool)
    else:
        negative = values < 0 if weights.gaps is None else (values < 0) & ~weights.gaps
    if negative.any():
        at = int(negative.argmax())
        raise negative_weight(at, values[at])


def packed(column: Column) -> Column:
    """An array if every value is a double or every value an int64, and otherwise a list of exact numbers."""
    values = column.values
    if not isinstance(values, list):
        wide = values.itemsize > 8 or (values.dtype.kind == "u" and values.max(initial=0) > MOST)
        return column._replace(values=column.numbers(), gaps=None) if wide else column
    kinds = set(map(type, values))
    try:
        if kinds <= {int, type(None)}:
            return _packed_integers(column, values, type(None) in kinds)
    except OverflowError:
        return column
    array = as_array(values) if kinds <= {int, float, type(None)} else None
    return column if array is None else column._replace(values=array)


def _packed_integers(column: Column, values: list[Any], has_gaps: bool) -> Column:
    gaps = np.array([value is None for value in values]) if has_gaps else None
    values, tick = [value or 0 for value in values] if has_gaps else values, column.tick
    # Python's dates arrive in nanoseconds, which pass int64 before the year 1678.
    if tick and (step := math.gcd(86400 * 10**9, *values)) > 1:
        values, tick = [value // step for value in values], tick * step
    return Column(np.array(values, np.int64), gaps, tick, column.elapsed)


def words(column: Column, whole: bool = True) -> Array:
    """Contiguous int64 for 64-bit integers if they may stay `whole`, and doubles for all else."""
    values = np.asarray(column.values)
    whole = whole and values.dtype.kind in "iu" and values.itemsize == 8
    values = np.require(values, np.int64 if whole else np.float64, ["C", "A"])
    return values if column.gaps is None else np.where(column.gaps, GAP if whole else np.nan, values)


def in_two_doubles(column: Column, factor: Fraction) -> tuple[Array, Array]:
    """Each value times `factor`, as the nearest double and what that leaves over. A gap is NaN."""
    values = column.values
    if factor == 1 and not isinstance(values, list):
        high = doubles(column._replace(tick=None))
        if values.dtype.kind == "f":
            return high, np.zeros(high.size)
        if (abs(high) < 1 << 62).all():
            return high, (values.astype(np.int64) - high.astype(np.int64)).astype(float)
    pairs = [
        (math.nan, 0.0)
        if is_gap(v) or v in INFINITIES
        else two_doubles(*(Fraction(v or 0) * factor).as_integer_ratio())
        for v in column.numbers()
    ]
    high, low = np.reshape(pairs, (-1, 2)).T
    return high, low


def common_step(steps: Iterable[Fraction | int]) -> Fraction:
    """The largest step that goes a whole number of times into each."""
    tops, bottoms = zip(*(step.as_integer_ratio() for step in steps), strict=True)
    return Fraction(math.gcd(*tops), math.lcm(*bottoms))


def joined(columns: Sequence[Column]) -> Column:
    """The batches of one column, end to end."""
    if len(columns) == 1:
        return columns[0]
    columns = [packed(column) for column in columns]
    ticks = [column.tick for column in columns if column.tick]
    tick = common_step(ticks) if ticks else None
    arrays = [_in_ticks(column, tick) for column in columns]
    mixed = len({array.dtype.kind for array in arrays}) > 1
    if mixed and any(a.dtype.kind in "iu" and abs(a).max(initial=0) > EXACT_IN_DOUBLE for a in arrays):
        arrays = [array.astype(object) for array in arrays]
    values = np.concatenate(arrays)
    gaps = np.concatenate([np.zeros(c.size, bool) if c.gaps is None else c.gaps for c in columns])
    whole = Column(values, gaps if gaps.any() else None, tick, any(column.elapsed for column in columns))
    return whole._replace(values=whole.numbers(), gaps=None) if values.dtype == object else whole


def _in_ticks(column: Column, tick: Fraction | None) -> Array:
    values = column.values
    array = np.array(values, object) if isinstance(values, list) else values
    if tick is None or column.tick == tick:
        return array
    if column.tick is None:
        if any(value is not None and value == value for value in column.numbers()):
            raise InputError("A column changes between dates and numbers. Give all dates or all numbers.")
        return np.full(column.size, None)
    ratio = int(column.tick / tick)
    if array.dtype != object and int(abs(array).max(initial=0)) * ratio <= MOST:
        return array.astype(np.int64) * ratio
    return np.array([value and value * ratio for value in column.numbers()], object)
