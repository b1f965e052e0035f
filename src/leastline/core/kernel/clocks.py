"""Taking the time of day out of cells, so that a column of distinct times becomes a few days."""

from __future__ import annotations

import numpy as np

from leastline.core.kernel.calling import call, is_worth
from leastline.core.kernel.digits import Array
from leastline.core.kernel.lanes import byte_at
from leastline.core.kernel.marking import inner
from leastline.core.kernel.numerals import SPACE, ZERO
from leastline.core.kernel.spans import CELL_COST
from leastline.core.times import NANOSECONDS_A_SECOND

COLON, POINT, COMMA, LETTER_A, LETTER_T, LETTER_Z = b":.,ATZ"
NOON, DAY_HOURS = 12, 24


@inner
def _is_digit(byte: int) -> bool:
    return 0 <= byte - ZERO < 10


@inner
def _sixtieths(text: Array, at: int, end: int) -> int:
    """The 34 of :34, or −1."""
    if at + 2 >= end or byte_at(text, at) != COLON:
        return -1
    tens, units = byte_at(text, at + 1) - ZERO, byte_at(text, at + 2) - ZERO
    return 10 * tens + units if 0 <= tens < 6 and 0 <= units < 10 else -1


@inner
def _turn_back(text: Array, start: int, end: int, guess: int) -> tuple[int, int]:
    """Return the nanoseconds by which the cell's clock was turned back, and how far in its colon was."""
    colon = start + guess
    if colon >= end or byte_at(text, colon) != COLON or byte_at(text, max(colon - 3, start)) == COLON:
        colon = start
        while colon < end and byte_at(text, colon) != COLON:
            colon += 1
    minute, second = _sixtieths(text, colon, end), _sixtieths(text, colon + 3, end)
    # A cell that starts with a sign may count backwards.
    if minute < 0 or not ZERO <= byte_at(text, start) < 0x80:
        return 0, 0
    first, hour = colon, 0
    while first > max(start, colon - 2) and _is_digit(byte_at(text, first - 1)):
        first, hour = first - 1, hour + (byte_at(text, first - 1) - ZERO) * (1 if first == colon else 10)
    # With nothing before it, 25:30 may be minutes and seconds.
    before = byte_at(text, first - 1) if first > start else SPACE * (second >= 0)
    if first == colon or hour >= DAY_HOURS or (before != SPACE and before != LETTER_T):
        return 0, 0
    stop, fraction, worth = colon + (3 if second < 0 else 6), 0, NANOSECONDS_A_SECOND
    if second >= 0 and stop + 1 < end and byte_at(text, stop) == POINT:
        stop += 1
        while stop < end and worth > 1 and _is_digit(byte_at(text, stop)):
            worth //= 10
            stop, fraction = stop + 1, fraction + worth * (byte_at(text, stop) - ZERO)
    after, has_words = byte_at(text, stop) if stop < end else SPACE, False
    if _is_digit(after) or after == COLON or after == POINT or after == COMMA:  # noqa: SIM109
        return 0, 0
    for at in range(stop, end):
        has_words |= LETTER_A <= byte_at(text, at) != LETTER_Z
    # The words may be am or pm, and then only the hours from 1 to 11 run in order.
    if not has_words or 0 < hour < NOON:
        text[first], text[colon - 1], hour = ZERO, ZERO + has_words, hour - has_words
    else:
        hour = 0
    for at in range(colon + 1, stop):
        text[np.uint64(at)] = ZERO if _is_digit(byte_at(text, at)) else byte_at(text, at)
    return ((hour * 60 + minute) * 60 + max(second, 0)) * NANOSECONDS_A_SECOND + fraction, colon - start


def turn_clocks_back(starts: Array, ends: Array, text: Array, nanoseconds: Array) -> None:
    guess = 0
    for line in range(starts.size):
        nanoseconds[line], guess = _turn_back(text, starts[line], ends[line], guess)


def without_clocks(block: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """A block in which each cell's time is earlier, and by how many nanoseconds. It only recognises."""
    text, nanoseconds = block.copy(), np.zeros(starts.size, np.int64)
    if is_worth(CELL_COST * starts.size, turn_clocks_back, (starts, ends), (text, nanoseconds)):
        call(turn_clocks_back, (starts, ends), (text, nanoseconds))
    return text, nanoseconds
