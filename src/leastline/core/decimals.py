"""Decimals held exactly, as arrays of digits and powers of ten."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from leastline.core.column import EXACT_IN_DOUBLE, Column, Number
from leastline.core.records import record

if TYPE_CHECKING:
    from numpy.typing import NDArray

GREATEST_WORD = (1 << 63) - 1
# The highest power of ten that is a double.
EXACT_POWER = 22


@record
class Decimals(Column):
    """Each value is `digits` × 10**`power`. A gap's digits are 0.

    Usually the digits are int64 and share one power, of 0 or less. Where that cannot hold them they are
    uint64, and `power` and `negative` are arrays too. `values` are the nearest doubles, made on first use.
    """

    values: NDArray[Any] = field(init=False)
    digits: Any = None
    power: Any = 0
    negative: Any = None

    def __init__(self, digits: Any, power: Any, negative: Any = None, gaps: Any = None, **_: Any) -> None:
        self.__dict__.update(digits=digits, power=power, negative=negative, gaps=gaps)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name != "values":
                raise AttributeError(name)
            return self.__dict__.setdefault(name, self._nearest())

    @property
    def size(self) -> int:
        return len(self.digits)

    @property
    def shares_power(self) -> bool:
        return self.negative is None

    def _each(self, change: Any) -> Decimals:
        fields = (self.digits, self.power, self.negative, self.gaps)
        return Decimals(*(each if isinstance(each, int | None) else change(each) for each in fields))

    def part(self, start: int, stop: int) -> Decimals:
        return self._each(lambda array: array[start:stop])

    def take(self, positions: NDArray[Any]) -> Decimals:
        return self._each(lambda array: array[positions])

    def copy(self) -> Decimals:
        return self._each(lambda array: array.copy())

    def numbers(self) -> list[Number | None]:
        digits, power, negative = (each.tolist() for each in apart(self))
        exact = [Decimal(f"{'-' * sign}{d}e{p}") for d, p, sign in zip(digits, power, negative, strict=True)]
        gaps = [False] * len(exact) if self.gaps is None else self.gaps.tolist()
        return [None if gap else value for value, gap in zip(exact, gaps, strict=True)]

    def halves(self) -> tuple[Any, Any]:
        """The nearest doubles, and what they leave over, to 96 bits in all. A gap is NaN."""
        from leastline.core.kernel.nearest import nearest_doubles

        high, low = nearest_doubles(*apart(self))
        return self._blanked(high), low

    def extremes(self) -> list[float]:
        """The least and greatest values, or nothing if all are gaps. It needs a shared power, and makes no doubles."""
        digits, gaps = self.digits, self.gaps
        if not self.size or (gaps is not None and gaps[first := gaps.argmin()]):
            return []
        if gaps is not None:
            # A gap's digits are 0, so this puts one of the values in its place.
            digits = digits + gaps * digits[first]
        return [float(f"{end}e{self.power}") for end in (digits.min(), digits.max())]

    def _nearest(self) -> Any:
        digits = self.digits
        if self.shares_power and self.power >= -EXACT_POWER and _largest(digits) <= EXACT_IN_DOUBLE:
            # Both sides of the division are exact, so it rounds once.
            return self._blanked(digits / float(10**-self.power))
        return self.halves()[0]

    def _blanked(self, doubles: Any) -> Any:
        if self.gaps is not None:
            doubles[self.gaps] = float("nan")
        return doubles


def is_listed(column: Column) -> bool:
    """Whether the values are a list. Asking that of `values` itself would make the doubles of decimals."""
    return not isinstance(column, Decimals) and isinstance(column.values, list)


def _largest(digits: Any) -> int:
    return max(int(digits.max(initial=0)), -int(digits.min(initial=0)))


def apart(column: Column) -> tuple[Any, Any, Any]:
    """The uint64 digits, int16 powers and signs of a column of decimals or int64."""
    import numpy as np

    if isinstance(column, Decimals) and not column.shares_power:
        return column.digits, column.power, column.negative
    digits, power = (column.digits, column.power) if isinstance(column, Decimals) else (column.values, 0)
    whole = np.asarray(digits, np.int64)
    return np.abs(whole).view(np.uint64), np.full(whole.size, power, np.int16), whole < 0


def together(digits: Any, power: Any, negative: Any, gaps: Any) -> Column:
    """The reverse of `apart`, in the simplest form that holds the values."""
    import numpy as np

    if gaps is not None:
        digits = np.where(gaps, np.uint64(0), digits)
    shared = int(power[digits > 0].min(initial=0))
    shifts = np.where(digits > 0, power - shared, 0)
    tens = 10 ** np.arange(len(str(GREATEST_WORD)), dtype=np.uint64)
    if shifts.max(initial=0) >= tens.size or (digits > (np.uint64(GREATEST_WORD) // tens)[shifts]).any():
        return Decimals(digits, power, negative, gaps)
    whole = (digits * tens[shifts]).view(np.int64)
    return scaled(np.where(negative, -whole, whole), shared, gaps)


def scaled(digits: Any, power: int, gaps: Any) -> Column:
    return Decimals(digits, power, None, gaps) if power else Column(digits, gaps)


def as_decimals(values: Sequence[Any]) -> Column | None:
    """None unless each value is None, or an int or a finite Decimal whose digits fit 64 bits."""
    import numpy as np

    if not set(map(type, values)) <= {int, Decimal, type(None)}:
        return None
    digits, powers = [], []
    try:
        for value in values:
            mantissa, _, exponent = str(value or 0).upper().partition("E")
            whole, _, fraction = mantissa.partition(".")
            digits.append(int(whole + fraction))
            powers.append(int(exponent or 0) - len(fraction))
        sizes, power = np.array(list(map(abs, digits)), np.uint64), np.array(powers, np.int16)
    except (ValueError, OverflowError):
        return None
    gaps = np.array([value is None for value in values], bool)
    return together(sizes, power, np.array([each < 0 for each in digits], bool), gaps if gaps.any() else None)
