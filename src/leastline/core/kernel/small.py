"""Exact sums of integers of up to 32 bits, as most typed decimals are. Their products need no limbs."""

from __future__ import annotations

import numpy as np

from leastline.core.kernel.digits import DIGIT_BITS, DIGIT_MASK, XX, XY, YY, Array, X, Y, deposit
from leastline.core.kernel.machine import bits
from leastline.core.kernel.marking import inner
from leastline.core.kernel.screening import LEAST_WORD, MAGNITUDE


@inner
def _plus(halves: tuple[int, int], product: int) -> tuple[int, int]:
    return halves[0] + (product & DIGIT_MASK), halves[1] + (product >> DIGIT_BITS)


@inner
def add_small_integers(digits: Array, x: Array, y: Array) -> tuple[bool, int, int]:
    """Return whether the block was small enough to be added, and the extent of its x."""
    sum_x = sum_y = lost = 0
    xx = xy = yy = (0, 0)
    low, high = MAGNITUDE, LEAST_WORD
    for i in range(x.size):
        a, b = int(np.int64(np.int32(bits(x[i])))), int(np.int64(np.int32(bits(y[i]))))
        lost |= (a ^ bits(x[i])) | (b ^ bits(y[i]))
        sum_x, sum_y, low, high = sum_x + a, sum_y + b, min(low, a), max(high, a)
        xx, xy, yy = _plus(xx, a * a), _plus(xy, a * b), _plus(yy, b * b)
    if not lost:
        deposit(digits, X, sum_x, 0)
        deposit(digits, Y, sum_y, 0)
        for row, halves in ((XX, xx), (XY, xy), (YY, yy)):
            deposit(digits, row, halves[0], 0)
            deposit(digits, row, halves[1], DIGIT_BITS)
    return not lost, low, high
