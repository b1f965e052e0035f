"""The scanner's loop. It copies a chunk at a time between margins, and so never reads outside its block."""

from __future__ import annotations

import numpy as np

from leastline.core.kernel.cells import LF, STRIDE, cells_before, find_cells
from leastline.core.kernel.digits import Array
from leastline.core.kernel.lanes import byte_at, copy_bytes
from leastline.core.kernel.marking import called, inner
from leastline.core.kernel.numerals import (
    BATCH,
    EXPONENT,
    EXTENT,
    TABLE,
    ZERO,
    Numbers,
    convert,
    is_listed,
    lay_out,
    trimmed,
    u64,
    without_exponent,
)
from leastline.core.kernel.settling import settle_block, settle_chunk

# A line that starts with one of these may be a comment.
COMMENTS = np.isin(np.arange(256), list(b"#/%!`@"))
MARGIN = 2 * STRIDE
# The margin holds a 0 here, which stands in for the cells of an odd line.
A_ZERO = STRIDE
# A chunk stays in the first-level cache, unless it must grow to hold a few lines.
CHUNK, FEW_LINES, LONGEST_LINE = 1 << 13, 8, 1 << 17

# A chunk's text, the `ends` and `feeds` of `find_cells`, and how many cells end by each feed. The last two
# start with an entry for "line −1".
Chunk = tuple[Array, Array, Array, Array]


@inner
def _cell(chunk: Chunk, line: int, place: int) -> tuple[int, int]:
    _, ends, feeds, totals = chunk
    at = totals[u64(line)] + place
    start, end = ends[u64(at - 1)] if place else feeds[u64(line)], ends[u64(at)]
    return start + 1, end


@called
def _mark_odd_lines(chunk: Chunk, strides: Array, width: int, odd: Array) -> None:
    text, ends, feeds, totals = chunk
    start, before = feeds[0] + 1, 0
    for line in range(odd.size):
        end = feeds[u64(line + 1)]
        total = totals[u64(line + 1)] = cells_before(strides, end)
        is_ragged_or_bare = total - before != width or ends[u64(total - 1)] - start < width
        odd[line] = is_ragged_or_bare or COMMENTS[u64(byte_at(text, start))]
        start, before = end + 1, total


@inner
def _lay_out_any(
    chunk: Chunk, first: int, place: int, odd: Array, table: Array, dress: tuple[bool, bool]
) -> int:
    """`dress` says whether to look for padding, and for an exponent. Return the longest cell's length."""
    longest = 0
    for row in range(odd.size):
        start, end = _cell(chunk, first + row, place) if not odd[row] else (A_ZERO, A_ZERO + 1)
        if dress[0]:
            start, end = trimmed(chunk[0], start, end)
        if dress[1]:
            end, table[u64(row + EXPONENT)] = without_exponent(chunk[0], start, end)
        lay_out(chunk[0], start, end, table, row)
        longest = max(longest, end - start)
    return longest


@inner
def _lay_out_even(chunk: Chunk, first: int, count: int, place: int, table: Array) -> int:
    """The same, for bare cells in lines that all have as many."""
    text, ends, feeds, totals = chunk
    width, at = totals[u64(first + 1)] - totals[u64(first)], totals[u64(first)] + place
    befores, before, step = (ends, at - 1, width) if place else (feeds, first, 1)
    for row in range(count):
        lay_out(text, befores[u64(before + row * step)] + 1, ends[u64(at + row * width)], table, row)
    longest = 0
    for row in range(count):
        longest = max(longest, table[u64(row + EXTENT)] >> 8)
    return longest


@called
def _read_numbers(
    chunk: Chunk, first: int, place: int, mark: int, gap_words: Array, odd: Array, table: Array, numbers: Numbers
) -> None:  # fmt: skip
    """One batch of a column, from the chunk's line `first`. Each cell is first taken to be like that line's."""
    text, gaps = chunk[0], numbers[3]
    whole = _cell(chunk, first, place) if not odd[0] else (A_ZERO, A_ZERO + 1)
    start, end = trimmed(text, *whole)
    dress, is_uneven = ((start, end) != whole, without_exponent(text, start, end)[0] != end), False
    for row in range(odd.size):
        table[u64(row + EXPONENT)], is_uneven = 0, is_uneven | odd[row]
    if is_uneven or dress[0] or dress[1]:
        longest = _lay_out_any(chunk, first, place, odd, table, dress)
    else:
        longest = _lay_out_even(chunk, first, odd.size, place, table)
    if not convert(table, odd.size, longest, mark, numbers):
        return
    failed = retried = 0
    for row in range(odd.size):
        table[u64(TABLE + failed)], failed = row, failed + gaps[row]
    for row in table[TABLE : TABLE + failed]:
        start, end = _cell(chunk, first + row, place)
        start, end = trimmed(text, start, end)
        if not is_listed(text, start, end, gap_words):
            end, table[u64(row + EXPONENT)] = without_exponent(text, start, end)
            lay_out(text, start, end, table, row)
            table[u64(TABLE + retried)], retried, longest = row, retried + 1, max(longest, end - start)
    if retried and convert(table, odd.size, longest, mark, numbers):
        for row in table[TABLE : TABLE + retried]:
            odd[row] = gaps[row]


@inner
def _read_spans(chunk: Chunk, place: int, offset: int, odd: Array, starts: Array, ends: Array) -> None:
    for line in range(odd.size):
        start = end = -offset
        if not odd[line]:
            start, end = _cell(chunk, line, place)
            start, end = trimmed(chunk[0], start, end)
        starts[line], ends[line] = start + offset, end + offset


def scan_lines(
    block: Array, separator: int, width: int, places: Array, marks: Array, gap_words: Array,
    text: Array, found: Array, strides: Array, table: Array, starts: Array, odd: Array,
    digits: Array, powers: Array, negative: Array, gaps: Array, spans: Array, settled: Array,
) -> int:  # fmt: skip
    """Return the number of lines. If `odd` is shorter than that, they are only counted.

    `places` are those of the columns of numbers, which have `marks`, and then those of text. `text`, `found`,
    `strides` and `table` are room to work in.
    """
    ends, feeds, totals, spoilt = found[0], found[1], found[2], found[3]
    chunk, at, first, reach = (text, ends, feeds, totals), 0, 0, CHUNK
    text[MARGIN - 1], text[A_ZERO], feeds[0], totals[0] = LF, ZERO, MARGIN - 1, 0
    while at < block.size:
        stop = MARGIN + copy_bytes(block, at, text, MARGIN, min(reach, block.size - at))
        offset, text[stop] = at - MARGIN, 0
        if stop + offset == block.size and text[stop - 1] != LF:
            text[stop], stop = LF, stop + 1
        ahead = block[stop + offset :]
        count, strays = find_cells(text, MARGIN, stop, separator, ahead, ends, feeds[1:], strides, spoilt)
        if count < FEW_LINES and stop + offset < block.size and reach < LONGEST_LINE:
            reach *= 2
            continue
        if not count:
            while at < block.size and block[at] != LF:
                at += 1
            count, strays, feeds[1], spoilt[0] = 1, 1, MARGIN, 0
        else:
            at = feeds[count] + offset
        at, last = at + 1, first + count
        if last <= odd.size:
            these = odd[first:last]
            _mark_odd_lines(chunk, strides, width, these)
            for line in range(count):
                starts[u64(first + line)] = feeds[line] + 1 + offset
            for i in range(strays):
                if spoilt[i] < count:
                    these[spoilt[i]] = True
            for i in range(marks.size):
                for row in range(first, last, BATCH):
                    numbers = digits[i][row:], powers[i][row:], negative[i][row:], gaps[i][row:]
                    batch = odd[row : min(row + BATCH, last)]
                    _read_numbers(chunk, row - first, places[i], marks[i], gap_words, batch, table, numbers)
            for i in range(marks.size):
                numbers = digits[i][first:], powers[i][first:], negative[i][first:], gaps[i][first:]
                settle_chunk(these, numbers, first == 0, settled[i])
            for i in range(len(spans)):
                _read_spans(
                    chunk, places[marks.size + i], offset, these, spans[i, 0][first:], spans[i, 1][first:]
                )
        first = last
    if first <= odd.size:
        starts[first] = block.size
        for i in range(marks.size):
            settle_block(odd[:first], (digits[i], powers[i], negative[i], gaps[i]), settled[i])
    return first
