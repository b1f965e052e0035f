"""Finding where the cells and lines of a chunk of text end, 64 bytes at a time.

A mask has a bit for each byte. Each line is judged alone, so a quote left open spoils no line but its own.
"""

from __future__ import annotations

import numpy as np

from leastline.core.kernel.digits import Array
from leastline.core.kernel.lanes import bit_count, matches, put_places
from leastline.core.kernel.machine import prefetch
from leastline.core.kernel.marking import called, inner
from leastline.core.kernel.numerals import QUOTE, SPACE, TAB

LF, CR = b"\n\r"
STRIDE = 64


@inner
def _boundaries(text: Array, at: int, separator: int) -> int:
    found = matches(text, at, separator) | matches(text, at, LF) | matches(text, at, CR)
    return found | matches(text, at, TAB) if separator == SPACE else found


@inner
def _quoted(text: Array, at: int, separator: int, quotes: int, feeds: int, carried: int) -> tuple[int, int]:
    """The bytes from each opening quote up to its closing one, and those that make a line odd."""
    inside, stray = quotes, 0
    for shift in (1, 2, 4, 8, 16, 32):
        inside ^= inside << shift
    inside ^= carried
    while inside & feeds:
        feed = (inside & feeds) & -(inside & feeds)
        inside, stray = inside ^ -feed, stray | feed
    may_open = _boundaries(text, at - 1, separator) | matches(text, at - 1, QUOTE)
    may_close = _boundaries(text, at + 1, separator) | matches(text, at + 1, QUOTE)
    return inside, stray | quotes & ((inside & ~may_open) | (~inside & ~may_close))


@inner
def _list_places(places: Array, slot: int, at: int, mask: int) -> int:
    stop, rest = slot + bit_count(mask), put_places(places, slot, at, mask)
    while rest:
        rest = put_places(places, stop - bit_count(rest), at, rest)
    return stop


@inner
def cells_before(strides: Array, at: int) -> int:
    """How many cells end at or before a place."""
    stride = np.uint64(at >> 6)
    return int(strides[stride, 0] + bit_count(strides[stride, 1] << (~at & STRIDE - 1)))


@called
def find_cells(
    text: Array, start: int, stop: int, separator: int, ahead: Array,
    ends: Array, feeds: Array, strides: Array, spoilt: Array,
) -> tuple[int, int]:  # fmt: skip
    """Return the number of whole lines, and of entries in `spoilt`, which lists the lines that are odd.

    `ends` gets where each cell ends, `feeds` where each line does, and `strides` what `cells_before` needs.
    Meanwhile the text `ahead` is fetched from memory.
    """
    cells = lines = odd = carried = after_return = 0
    after_blank = 1
    for at in range(start, stop, STRIDE):
        within = -1 if stop - at >= STRIDE else (1 << (stop - at)) - 1
        feed, returns = matches(text, at, LF) & within, matches(text, at, CR)
        quotes, stray, inside = matches(text, at, QUOTE), matches(text, at, 0), 0
        line_ends = feed
        if returns | after_return:
            stray |= returns & ~matches(text, at + 1, LF)
            line_ends, after_return = returns | feed & ~(returns << 1 | after_return), int(returns < 0)
        if quotes | carried:
            inside, misquoted = _quoted(text, at, separator, quotes, feed, carried)
            carried, stray = inside >> 63, stray | misquoted
        end = (matches(text, at, separator) | line_ends) & ~inside & within
        if separator == SPACE:
            blank = _boundaries(text, at, separator) & ~inside & within
            end, after_blank = blank & ~(blank << 1 | after_blank), int(blank < 0)
        stray &= within
        while stray:
            spoilt[np.uint64(odd)] = lines + bit_count(feed & ((stray & -stray) - 1))
            odd, stray = odd + 1, stray & (stray - 1)
        strides[np.uint64(at >> 6), 0], strides[np.uint64(at >> 6), 1] = cells, end
        lines, cells = _list_places(feeds, lines, at, feed), _list_places(ends, cells, at, end)
        prefetch(ahead, at - start)
    return lines, odd
