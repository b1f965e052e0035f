"""The kernel's entry: take each block by the fast path if it can be, and the general one if not."""

from __future__ import annotations

import numpy as np

from leastline.core.kernel.digits import (
    DIGIT_BYTES,
    DIGITS,
    SUMS,
    UNIT_DIGIT,
    Array,
    W,
    deposit,
    occupied,
    settle,
)
from leastline.core.kernel.fast import BLOCK, Scans, add_block, add_weighted_block, is_common
from leastline.core.kernel.general import ALL_WORDS, add_rows, empty_into
from leastline.core.kernel.machine import array_at
from leastline.core.kernel.marking import inner
from leastline.core.kernel.screening import (
    DOUBLES,
    INTEGERS,
    LEAST_WORD,
    MAGNITUDE,
    NOTHING_SEEN,
    RowBlock,
    Weighted,
    blank_gaps,
    extent,
    ordered,
    scan,
    to_doubles,
)
from leastline.core.kernel.small import add_small_integers

# The room starts with the results: the digits in each sum, how many of them lie below the point, the least
# and greatest x as x holds them, and then the sums. The rest is for the working.
HEADING = 4
DIGITS_AT = 640
PARTS_AT = DIGITS_AT + SUMS * DIGITS
SPARE_AT = PARTS_AT + 6 * BLOCK
BINS_AT = SPARE_AT + 3 * BLOCK
ROOM = BINS_AT + ALL_WORDS


@inner
def clear(words: Array) -> None:
    for i in range(words.size):
        words[i] = 0


@inner
def scan_doubles(block: RowBlock, kinds: tuple[int, int], weighted: Weighted) -> Scans:
    return (
        scan(block[0]) if kinds[0] == DOUBLES else NOTHING_SEEN,
        scan(block[1]) if kinds[1] == DOUBLES else NOTHING_SEEN,
        scan(block[2]) if weighted is not None else NOTHING_SEEN,
    )


@inner
def largest(seen: Scans) -> float:
    return max(seen[0][0], seen[1][0], seen[2][0])


def sum_columns(x: Array, y: Array, weighted: Weighted, x_kind: int, y_kind: int, room: Array) -> int:
    """Return the rows used, or −1 on a bad value. `room` is ROOM zeros at first, and may be used again."""
    w = x if weighted is None else weighted
    digits = array_at(room[DIGITS_AT:].ctypes.data, (SUMS, DIGITS), np.int64)
    parts, bins = array_at(room[PARTS_AT:].ctypes.data, (6, BLOCK), np.int64), room[BINS_AT:]
    spare = array_at(room[SPARE_AT:].ctypes.data, (3, BLOCK), np.float64)
    binned, are_small = False, weighted is None and x_kind == INTEGERS and y_kind == INTEGERS
    used, low, high = 0, MAGNITUDE, LEAST_WORD
    seen, scanned = (NOTHING_SEEN, NOTHING_SEEN, NOTHING_SEEN), False
    # Three factors use up the span sooner, and a shorter block spans less.
    step = BLOCK if weighted is None else BLOCK // 2
    for start in range(0, x.size, step):
        stop = min(start + step, x.size)
        block, kinds, kept = (x[start:stop], y[start:stop], w[start:stop]), (x_kind, y_kind), stop - start
        if are_small:
            are_small, least, most = add_small_integers(digits, block[0], block[1])
            if are_small:
                used, low, high = used + kept, min(low, least), max(high, most)
                continue
        if not scanned:
            seen = scan_doubles(block, kinds, weighted)
        blank = kinds != (DOUBLES, DOUBLES) or largest(seen) == np.inf
        if blank or (weighted is not None and extent(block[2])[0] <= 0):
            copy = spare[0, :kept], spare[1, :kept], spare[2, :kept]
            kept, least, most = blank_gaps(block, kinds, weighted, copy)
            block, kinds = copy, (to_doubles(copy[0], x_kind), to_doubles(copy[1], y_kind))
            seen = scan_doubles(block, kinds, weighted)
        else:
            least, most = extent(block[0])
        if largest(seen) == np.inf:
            used = -1
            break
        used, low, high = used + kept, min(low, least), max(high, most)
        common = kinds == (DOUBLES, DOUBLES) and is_common(seen, 2 if weighted is None else 3)
        following = stop if stop + step <= x.size else start
        scanned = common and following == stop
        ahead = x[following:], y[following:], w[following:]
        if not common:
            if not binned:
                clear(bins)
            binned = True
            add_rows(bins, block, kinds, weighted, parts, ahead)
        elif weighted is None:
            seen = add_block(digits, block, seen, ahead)
        else:
            seen = add_weighted_block(digits, block, seen, ahead)
    if binned:
        empty_into(digits, bins, weighted is not None)
    if weighted is None:
        deposit(digits, W, used, 0)
    first, end = occupied(digits)
    settle(digits, first, end, array_at(room[HEADING:].ctypes.data, (SUMS * DIGITS * DIGIT_BYTES,), np.uint8))
    room[0], room[1] = end - first, UNIT_DIGIT - first
    room[2], room[3] = ordered(low, x_kind), ordered(high, x_kind)
    return used
