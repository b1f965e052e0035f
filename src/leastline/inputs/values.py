"""Python's own numbers, dates and text become a column."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from leastline.core import summing
from leastline.core.column import EXACT_IN_DOUBLE, MAX_EXPONENT, Column, Number
from leastline.core.errors import InputError
from leastline.inputs.names import quote

NANOSECOND = Fraction(1, 10**9)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
READY = {int, float, Fraction, type(None)}
MISSING_TYPES = ("NAType", "NaTType", "MaskedConstant")


class Time(NamedTuple):
    nanoseconds: int
    elapsed: bool


def from_sequence(values: Sequence[Any], name: str) -> Column:
    # A glance at the first value spares lists of decimals a kernel that they could not use.
    is_long = len(values) > summing.SMALL and isinstance(values[0], int | float | None)
    if is_long and summing.is_compiled_for(len(values)) and (array := as_array(values)) is not None:
        return Column(array)
    if set(map(type, values)) <= READY:
        return Column(list(values))
    exact: list[Any] = []
    for index, value in enumerate(values):
        try:
            exact.append(_exact(value))
        except InputError as error:
            raise InputError(f"{name} at index {index}: {error}") from None
    times = {value.elapsed for value in exact if isinstance(value, Time)}
    if not times:
        return Column(exact)
    for index, value in enumerate(exact):
        if len(times) > 1 or not (isinstance(value, Time) or value is None or value != value):
            raise InputError(
                f"{name} mixes kinds of value (see index {index}). Give all dates or all numbers."
            )
    counts: list[Any] = [value.nanoseconds if isinstance(value, Time) else None for value in exact]
    return Column(counts, None, NANOSECOND, times.pop())


def as_array(values: Sequence[Any]) -> Any:
    """The values as one array, or None if that could change any of them."""
    import numpy as np

    try:
        array = (
            np.arange(values.start, values.stop, values.step)
            if isinstance(values, range)
            else np.array(values)
        )
        if array.dtype == object and set(map(type, values)) <= {int, float, type(None)}:
            array = array.astype(float)
    except (ValueError, OverflowError):
        return None
    if array.ndim != 1 or array.dtype.kind not in "fi":
        return None
    # Among floats, a long integer has been rounded.
    may_be_rounded = array.dtype.kind == "f" and np.fmax.reduce(np.abs(array)) >= EXACT_IN_DOUBLE
    return None if may_be_rounded and not set(map(type, values)) <= {float, type(None)} else array


def _exact(value: Any) -> Number | Time | None:
    kind = type(value)
    if kind in READY:
        return value  # type: ignore[no-any-return]
    if isinstance(value, Decimal):
        if value.is_finite() and abs(value.adjusted()) > MAX_EXPONENT:
            raise InputError(f"{value:.3e} is past the limit of 1e±{MAX_EXPONENT}. Use other units.")
        return None if value.is_nan() else value
    if kind.__name__ in MISSING_TYPES:
        return None
    if isinstance(value, date | timedelta):
        return _time(value)
    if isinstance(value, str):
        from leastline.inputs.files.cells import GAP, parse_value
        from leastline.inputs.files.cells import kind as cell_kind

        return None if cell_kind(value.strip()) == GAP else _exact(parse_value(value))
    if kind.__name__ in ("datetime64", "timedelta64"):
        from leastline.inputs.arrays import from_array

        column = from_array(value.reshape(1), "the time")
        count: Any = column.numbers()[0]
        return None if count is None else Time(int(count * column.tick / NANOSECOND), column.elapsed)
    if isinstance(value, numbers.Integral) or kind.__name__ == "bool":
        return int(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "as_integer_ratio"):
        double = float(value)
        return double if double == value or double != double else Fraction(*value.as_integer_ratio())
    if getattr(value, "ndim", None) == 0 and type(value.item()) is not kind:
        return _exact(value.item())
    raise InputError(f"{quote(str(value))} is not a real number or a date. Use None for a missing value.")


def _time(value: date | timedelta) -> Time:
    """A time without a zone is taken as UTC. pandas adds nanoseconds to both of the standard types."""
    if isinstance(value, timedelta):
        span, extra = value, getattr(value, "nanoseconds", 0)
    elif isinstance(value, datetime):
        span = datetime.__sub__(value, EPOCH if value.tzinfo else EPOCH.replace(tzinfo=None))
        extra = getattr(value, "nanosecond", 0)
    else:
        span, extra = value - EPOCH.date(), 0
    microseconds = (span.days * 86400 + span.seconds) * 10**6 + span.microseconds
    return Time(microseconds * 1000 + extra, isinstance(value, timedelta))
