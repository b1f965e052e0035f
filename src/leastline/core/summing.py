"""Choosing between plain integers and the compiled kernel. Both give the same tally."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from leastline.core.column import Column
from leastline.core.errors import BadValue
from leastline.core.moments import Tally
from leastline.core.plain import tally_plainly

Summer = Callable[[Column, Column, Column | None, Column | None], Tally]

# Loading the kernel costs about as much as summing this many rows plainly. Loading it once that
# much has been spent keeps the total within twice the best choice made with hindsight.
ROWS_WORTH_LOADING = 200_000
SMALL = 16
# Bounds the Python objects that the plain path holds at once.
PLAIN_ROWS = 1 << 16

_kernel: Summer | None = None
_rows_summed_plainly = 0


def load_kernel() -> Summer:
    global _kernel
    from leastline.core.kernel.driver import compiled_sums, tally_compiled

    compiled_sums(False)
    _kernel = tally_compiled
    return _kernel


def tally(x: Column, y: Column, weights: Column | None = None, freq: Column | None = None) -> Tally:
    global _rows_summed_plainly
    if _kernel is not None and not isinstance(x.values, list):
        return _kernel(x, y, weights, freq)
    if x.size > SMALL and not any(isinstance(column.values[0], Decimal | Fraction) for column in (x, y)):
        _rows_summed_plainly += x.size
        if _rows_summed_plainly >= ROWS_WORTH_LOADING:
            return load_kernel()(x, y, weights, freq)
    return tally_in_parts(x, y, weights, freq)


def is_compiled_for(size: int) -> bool:
    """Whether arrays of this length go to the kernel, which is loaded now if they alone repay it."""
    return _kernel is not None or (size >= ROWS_WORTH_LOADING and bool(load_kernel()))


def tally_part(summer: Summer, columns: tuple[Column | None, ...], start: int, stop: int) -> Tally:
    x, y, weights, freq = (column and column.part(start, stop) for column in columns)
    assert x and y
    try:
        return summer(x, y, weights, freq)
    except BadValue as bad:
        raise BadValue(bad.role, start + bad.position, bad.problem) from None


def tally_in_parts(x: Column, y: Column, weights: Column | None, freq: Column | None) -> Tally:
    if x.size <= PLAIN_ROWS:
        return tally_plainly(x, y, weights, freq)
    total = Tally()
    for start in range(0, x.size, PLAIN_ROWS):
        total = total.plus(tally_part(tally_plainly, (x, y, weights, freq), start, start + PLAIN_ROWS))
    return total
