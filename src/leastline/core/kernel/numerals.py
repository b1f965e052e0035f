"""Recognising cells as numbers, a batch at a time.

The last three words of each cell are first laid side by side. The arithmetic on them has no branches, so the
processor does several cells at once. A cell that fails is looked at again, for padding, quotes, an exponent
or a gap. `text` has room to read three words either side of any cell.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline.core.kernel.digits import Array
from leastline.core.kernel.lanes import bit_count, byte_at, word_from
from leastline.core.kernel.marking import called, inner

TAB, SPACE, QUOTE, PLUS, MINUS, ZERO, LETTER_E = b'\t "+-0e'
LOWER_CASE = 0x20
WORD_BYTES, WORDS, MOST_DIGITS, EXPONENT_DIGITS = 8, 3, 19, 3
# Digits under this may be followed by eight more, and ten times as many by seven and a mark.
ROOM_FOR_EIGHT = 10 ** (MOST_DIGITS - WORD_BYTES)
BATCH = 512
# Where a batch's table keeps each cell's words, its length above its first byte, and its exponent.
LAST, MIDDLE, FIRST, EXTENT, EXPONENT, TABLE = range(0, 6 * BATCH, BATCH)

u64 = np.uint64
EACH_BYTE = 0x0101010101010101
# Adding this to a byte over 9 sets its top bit.
PAST_NINE = u64(0x76 * EACH_BYTE)

# A column's digits, powers, signs and gaps.
Numbers = tuple[Array, Array, Array, Array]
# The digits so far, how many of them follow the mark, the marks seen, and whether all is well.
DigitsSoFar = tuple[Any, int, int, bool]


@inner
def lay_out(text: Array, start: int, end: int, table: Array, row: int) -> None:
    table[u64(row + LAST)] = word_from(text, end - WORD_BYTES)
    table[u64(row + MIDDLE)] = word_from(text, end - 2 * WORD_BYTES)
    table[u64(row + FIRST)] = word_from(text, end - 3 * WORD_BYTES)
    table[u64(row + EXTENT)] = (end - start) << 8 | byte_at(text, start)


@inner
def signed(size: Any, is_negative: bool) -> Any:
    """A size's two's complement if it is negative; and so, from that, the size again."""
    return u64(0) - size if is_negative else size


@inner
def _eight_digits(word: Any) -> Any:
    """Neighbouring lanes are joined three times. The lower of two holds the earlier digits."""
    word = word * u64(1 + (10 << 8)) >> u64(8) & u64(0x00FF00FF00FF00FF)
    word = word * u64(1 + (100 << 16)) >> u64(16) & u64(0x0000FFFF0000FFFF)
    return word * u64(1 + (10_000 << 32)) >> u64(32)


@inner
def _with_word(before: DigitsSoFar, word: int, length: int, mark: int) -> DigitsSoFar:
    """Take in the last `length` bytes of a word."""
    digits, places, marks, is_fine = before
    # Two shifts, since one of 64 is undefined.
    unused = u64(4 * (WORD_BYTES - min(max(length, 0), WORD_BYTES)))
    values = u64(word ^ ZERO * EACH_BYTE) & (~u64(0) << unused << unused)
    other = ((values + PAST_NINE) | values) >> u64(7) & u64(EACH_BYTE)
    later, earlier = u64(0) - (other << u64(8)), other - u64(1)
    # Arithmetic on this count, since LLVM makes `other != 0` a carry that it cannot vectorise.
    others = bit_count(other)
    marked = u64(others & 1)
    is_fine &= (values ^ u64((mark ^ ZERO) * EACH_BYTE)) & ~(later | earlier) == 0
    is_fine &= digits < u64(ROOM_FOR_EIGHT) + (u64(0) - marked & u64(9 * ROOM_FOR_EIGHT))
    values = values & later | (values & earlier) << marked * u64(8)
    digits = digits * (u64(10**8) - (u64(0) - marked & u64(9 * 10**7))) + _eight_digits(values)
    return digits, places + marks * WORD_BYTES + (bit_count(later) >> 3), marks + others, is_fine


@inner
def _convert(table: Array, count: int, mark: int, numbers: Numbers, words: int) -> int:
    digits, powers, negative, failed = numbers
    failures = 0
    for row in range(count):
        sign = table[u64(row + EXTENT)] & 0xFF
        length = (table[u64(row + EXTENT)] >> 8) - ((sign == MINUS) | (sign == PLUS))
        progress = u64(0), 0, 0, length <= words * WORD_BYTES
        if words > 2:
            progress = _with_word(progress, table[u64(row + FIRST)], length - 2 * WORD_BYTES, mark)
        if words > 1:
            progress = _with_word(progress, table[u64(row + MIDDLE)], length - WORD_BYTES, mark)
        size, places, marks, is_fine = _with_word(progress, table[u64(row + LAST)], length, mark)
        fails = not (is_fine & (marks <= 1) & (length > marks))
        digits[row], powers[row] = signed(size, sign == MINUS), table[u64(row + EXPONENT)] - places
        negative[row], failed[row] = sign == MINUS, fails
        failures += fails
    return failures


@called
def convert(table: Array, count: int, longest: int, mark: int, numbers: Numbers) -> int:
    """A sign, digits and a decimal mark. Each cell that is anything else is set as a gap, and counted."""
    if longest <= WORD_BYTES:
        return _convert(table, count, mark, numbers, 1)
    if longest <= 2 * WORD_BYTES:
        return _convert(table, count, mark, numbers, 2)
    return _convert(table, count, mark, numbers, WORDS)


@inner
def _is_blank(byte: int) -> bool:
    return (byte == SPACE) | (byte == TAB)


@inner
def _unpadded(text: Array, start: int, end: int) -> tuple[int, int]:
    while start < end and _is_blank(byte_at(text, start)):
        start += 1
    while start < end and _is_blank(byte_at(text, end - 1)):
        end -= 1
    return start, end


@inner
def trimmed(text: Array, start: int, end: int) -> tuple[int, int]:
    """What is inside the blanks and quotes. A line with a stray quote never comes here."""
    start, end = _unpadded(text, start, end)
    if end - start > 1 and byte_at(text, start) == QUOTE:
        return _unpadded(text, start + 1, end - 1)
    return start, end


@inner
def first_bytes(word: int, count: int) -> int:
    return word & ~(-1 << 4 * count << 4 * count)


@inner
def is_listed(text: Array, start: int, end: int, words: Array) -> bool:
    if end - start > WORD_BYTES:
        return False
    word, found = first_bytes(word_from(text, start), end - start), False
    for i in range(words.size):
        found |= word == words[i]
    return found


@inner
def without_exponent(text: Array, start: int, end: int) -> tuple[int, int]:
    """Where the cell ends without its exponent, and that exponent."""
    stop, exponent, unit = end, 0, 1
    while end - stop < EXPONENT_DIGITS and stop > start and ZERO <= byte_at(text, stop - 1) < ZERO + 10:
        stop, exponent, unit = stop - 1, exponent + unit * (byte_at(text, stop - 1) - ZERO), unit * 10
    sign = byte_at(text, stop - 1)
    stop -= 1 + ((sign == MINUS) | (sign == PLUS))
    if unit > 1 and stop > start and byte_at(text, stop) | LOWER_CASE == LETTER_E:
        return stop, -exponent if sign == MINUS else exponent
    return end, 0
