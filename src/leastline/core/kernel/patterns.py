"""Cells that are alike but for their digits have one pattern, and are read by one rule."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline.core.kernel.calling import call, is_worth
from leastline.core.kernel.digits import Array
from leastline.core.kernel.lanes import byte_at
from leastline.core.kernel.marking import inner
from leastline.core.kernel.numerals import ZERO

ONE, NINE = b"19"
# numpy does this many bytes in the microsecond by which plain work is reckoned.
BYTES_A_MICROSECOND = 1000
# The microseconds that the rules take over one date.
DATE_COST = 5
# A field is some digits of a pattern. From its least value to its most, each step adds its weight to the cell.
OFFSET, DIGITS, LEAST, MOST, WEIGHT = range(5)
Field = tuple[int, int, int, int, int]
u8 = np.uint8


@inner
def _levelled(byte: Any, least: Any) -> Any:
    return u8(byte - u8(byte - u8(ONE)) * ((byte >= u8(least)) & (byte <= u8(NINE))))


def level(text: Array, least: int, levelled: Array) -> None:
    for at in range(text.size):
        levelled[at] = _levelled(text[at], least)


def as_patterns(block: Array, keeps_zeros: bool = False) -> Array:
    """The block with a 1 for each digit."""
    least, levelled = ZERO + keeps_zeros, np.empty_like(block)
    if not is_worth(block.size / BYTES_A_MICROSECOND, level, (block, least), (levelled,)):
        return _levelled(block, least)
    call(level, (block, least), (levelled,))
    return levelled


def lower_fields(
    starts: Array, patterns: Array, bounds: Array, fields: Array, text: Array, taken: Array
) -> None:
    for line in range(starts.size):
        pattern, total = np.uint64(patterns[line]), 0
        for index in range(bounds[pattern], bounds[pattern + np.uint64(1)]):
            field = fields[np.uint64(index)]
            first = starts[line] + field[OFFSET]
            last, value = first + field[DIGITS] - 1, 0
            at = first
            while at <= last:
                value, at = 10 * value + byte_at(text, at) - ZERO, at + 1
            if field[LEAST] <= value <= field[MOST]:
                total += (value - field[LEAST]) * field[WEIGHT]
                text[np.uint64(first)] = ZERO
                for at in range(first + 1, last):
                    text[np.uint64(at)] = ZERO
                text[np.uint64(last)] = ZERO + field[LEAST]
        taken[line] = total


def lowered(block: Array, starts: Array, patterns: Array, fields: list[list[Field]]) -> tuple[Array, Array]:
    """The block with fields set to their least values, and what that took from each cell. It may set none."""
    table = np.array([field for own in fields for field in own], np.int64).reshape(-1, WEIGHT + 1)
    reads = starts, patterns, np.cumsum([0, *map(len, fields)]), table
    writes = block.copy(), np.zeros(starts.size, np.int64)
    if is_worth(DATE_COST * starts.size, lower_fields, reads, writes):
        call(lower_fields, reads, writes)
    return writes
