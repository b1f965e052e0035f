"""The kernel's entry: take each block by the fast path if it can be, and the general one if not."""

from __future__ import annotations

import numpy as np

from leastline.core.kernel.compiling import inner
from leastline.core.kernel.digits import DIGITS, SUMS, UNIT_DIGIT, Array, W, deposit, occupied, settle
from leastline.core.kernel.fast import BLOCK, Scans, add_block, add_weighted_block, is_common
from leastline.core.kernel.general import ALL_WORDS, add_rows, empty_into
from leastline.core.kernel.machine import from_bits
from leastline.core.kernel.screening import (
    DOUBLES,
    LEAST_WORD,
    MAGNITUDE,
    NOTHING_SEEN,
    Block,
    Weighted,
    blank_gaps,
    extent,
    ordered,
    scan,
    to_doubles,
)


@inner
def scan_doubles(block: Block, kinds: tuple[int, int], weighted: Weighted) -> Scans:
    return (
        scan(block[0]) if kinds[0] == DOUBLES else NOTHING_SEEN,
        scan(block[1]) if kinds[1] == DOUBLES else NOTHING_SEEN,
        scan(block[2]) if weighted is not None else NOTHING_SEEN,
    )


@inner
def largest(seen: Scans) -> float:
    return max(seen[0][0], seen[1][0], seen[2][0])


def sum_columns(
    x: Array, y: Array, weighted: Weighted, x_kind: int, y_kind: int
) -> tuple[int, Array, int, tuple[float, float], tuple[int, int]]:
    """Return the rows used (−1 on a bad value), the sums' digits, how many of those lie below the
    point, and the range of x read as doubles and as integers."""
    w = x if weighted is None else weighted
    digits = np.zeros((SUMS, DIGITS), np.int64)
    bins, parts, spare = np.empty(0, np.int64), np.empty((6, BLOCK), np.int64), np.empty((3, BLOCK))
    used, low, high = 0, MAGNITUDE, LEAST_WORD
    seen, scanned = (NOTHING_SEEN, NOTHING_SEEN, NOTHING_SEEN), False
    # Three factors use up the span sooner, and a shorter block spans less.
    step = BLOCK if weighted is None else BLOCK // 2
    for start in range(0, x.size, step):
        stop = min(start + step, x.size)
        block, kinds, kept = (x[start:stop], y[start:stop], w[start:stop]), (x_kind, y_kind), stop - start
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
            bins = bins if bins.size else np.zeros(ALL_WORDS, np.int64)
            add_rows(bins, block, kinds, weighted, parts, ahead)
        elif weighted is None:
            seen = add_block(digits, block, seen, ahead)
        else:
            seen = add_weighted_block(digits, block, seen, ahead)
    if bins.size:
        empty_into(digits, bins, weighted is not None)
    if weighted is None:
        deposit(digits, W, used, 0)
    first, end = occupied(digits)
    settled = np.empty((SUMS, end - first), np.uint32)
    settle(digits, first, settled)
    doubles = from_bits(ordered(low, DOUBLES)), from_bits(ordered(high, DOUBLES))
    return used, settled, UNIT_DIGIT - first, doubles, (low, high)
