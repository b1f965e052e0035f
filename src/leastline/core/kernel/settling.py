"""Giving a block's column of numbers one power of ten, where int64 can then hold its digits.

Each chunk is settled while it is in the cache. Only if the chunks disagree is the block gone over again.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline.core.decimals import GREATEST_WORD
from leastline.core.kernel.digits import Array
from leastline.core.kernel.marking import called, inner
from leastline.core.kernel.numerals import MOST_DIGITS, Numbers, signed, u64

TENS = 10 ** np.arange(MOST_DIGITS, dtype=np.uint64)
# The most that can be multiplied by each, and by any higher power.
LIMITS = np.append(u64(GREATEST_WORD) // TENS, u64(0))
NO_POWER = -(1 << 15)
# In place of a shared power, for a column that has none.
MIXED = 1
# What is settled for each column: its power, its number of gaps, and the power that all its chunks have.
POWER, GAPS, AGREED = range(3)


@called
def _settle(odd: Array, numbers: Numbers, shared: Any) -> tuple[int, int]:
    """Make gaps of the odd lines, and give the rest one power, `shared` or lower, if int64 then holds them.

    Return that power, and the number of gaps.
    """
    digits, powers, negative, gaps = numbers
    highest: Any = NO_POWER
    missing, largest, was_mixed = 0, u64(0), shared == MIXED
    for line in range(odd.size):
        gap = gaps[line] | odd[line]
        value, power = u64(0) if gap else digits[line], np.int64(powers[line])
        digits[line], powers[line], gaps[line] = value, power if value else 0, gap
        shared, highest = min(shared, power if value else 0), max(highest, power if value else NO_POWER)
        missing, largest = missing + gap, max(largest, signed(value, negative[line]))
    if was_mixed or highest <= shared:
        return MIXED if was_mixed or largest > LIMITS[0] else shared, missing
    overflows = 0
    for line in range(odd.size if largest > LIMITS[u64(min(highest - shared, MOST_DIGITS))] else 0):
        limit = LIMITS[u64(min(powers[line] - shared, MOST_DIGITS))]
        overflows += signed(digits[line], negative[line]) > limit
    if overflows:
        return MIXED, missing
    for line in range(odd.size):
        digits[line] *= TENS[u64(min(powers[line] - shared, MOST_DIGITS - 1))]
        powers[line] = shared
    return shared, missing


@inner
def settle_chunk(odd: Array, numbers: Numbers, is_first: bool, settled: Array) -> None:
    """`settled` starts as zeros."""
    power, missing = _settle(odd, numbers, settled[POWER])
    settled[AGREED] = power if is_first or power == settled[AGREED] else MIXED
    settled[POWER], settled[GAPS] = power, settled[GAPS] + missing


@inner
def settle_block(odd: Array, numbers: Numbers, settled: Array) -> None:
    """Digits that share no power are left without their signs."""
    digits, _, negative, _ = numbers
    if settled[AGREED] != settled[POWER]:
        settled[POWER] = _settle(odd, numbers, 0)[0]
    for line in range(odd.size if settled[POWER] == MIXED else 0):
        digits[line] = signed(digits[line], negative[line])
