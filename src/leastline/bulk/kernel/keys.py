"""Numbering distinct keys by hashing, and ordering rows by group."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline.bulk.shapes import Array
from leastline.core.kernel.calling import call, zeros
from leastline.core.kernel.machine import prefetch
from leastline.core.kernel.marking import inner

# Odd, with bits as far from any pattern as can be: 2⁶⁴ over the golden ratio.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
ALL_BITS = np.uint64((1 << 64) - 1)
FIRST_BITS, CACHED_BITS = 12, 13
ROWS_AHEAD = 32
# The microseconds that Python takes over a word of a key.
HASH_COST = 4


@inner
def _hash(keys: Array, row: Any, width: int) -> np.uint64:
    """Distinct for distinct keys of one word, since each step can be undone."""
    mixed = np.uint64(0)
    for place in range(width):
        mixed = (mixed ^ np.uint64(keys[row, place])) * GOLDEN
        mixed ^= mixed >> HALF
    return mixed * GOLDEN


@inner
def _holds(table: Array, at: Any, keys: Array, row: Any, mixed: Any, width: int) -> bool:
    """The hash and the other words settle the last word."""
    differences = table[at, 0] ^ mixed
    for place in range(width - 1):
        differences |= table[at, place + 2] ^ np.uint64(keys[row, place])
    return bool(differences == 0)


@inner
def _enter(table: Array, at: Any, keys: Array, row: Any, mixed: Any, code: int, width: int) -> None:
    table[at, 0], table[at, 1] = mixed, code + 1
    for place in range(width - 1):
        table[at, place + 2] = keys[row, place]


def number_rows(
    keys: Array, bits: int, row: int, count: int, codes: Array, firsts: Array, table: Array
) -> int:
    """Give equal rows equal codes, until the table is a third full, and return how many codes there are.

    `firsts` is where each code first occurs. Each entry of the table is a hash, its code plus 1, and the key's
    words but the last.
    """
    # The usual widths get loops of their own, in which the compiler knows them.
    if keys.shape[1] == 1:
        return _number(keys, 1, bits, row, count, codes, firsts, table)
    if keys.shape[1] == 2:
        return _number(keys, 2, bits, row, count, codes, firsts, table)
    return _number(keys, keys.shape[1], bits, row, count, codes, firsts, table)


@inner
def _number(
    keys: Array, width: int, bits: int, row: int, count: int, codes: Array, firsts: Array, table: Array
) -> int:
    shift, mask, is_large = np.uint64(64 - bits), np.uint64((1 << bits) - 1), bits > CACHED_BITS
    for code in range(count):
        mixed = _hash(keys, firsts[code], width)
        at = mixed >> shift
        while table[at, 1]:
            at = (at + np.uint64(1)) & mask
        _enter(table, at, keys, firsts[code], mixed, code, width)
    while row < len(keys) and 3 * count < len(table):
        if is_large:
            ahead = _hash(keys, np.uint64(min(row + ROWS_AHEAD, len(keys) - 1)), width)
            prefetch(table, table.shape[1] * np.int64(ahead >> shift))
        place = np.uint64(row)
        mixed = _hash(keys, place, width)
        at = mixed >> shift
        while table[at, 1] and not _holds(table, at, keys, place, mixed, width):
            at = (at + np.uint64(1)) & mask
        if not table[at, 1]:
            _enter(table, at, keys, place, mixed, count, width)
            firsts[count] = row
            count += 1
        codes[place] = np.int64(table[at, 1]) - 1
        row += 1
    return count


def number(keys: Array) -> tuple[Array, Array]:
    """Codes and first positions for an array of any fixed width, compared by its bytes."""
    if keys.itemsize > 8 and keys.itemsize % 8:
        keys = keys.view(f"S{keys.itemsize}").astype(f"S{keys.itemsize + -keys.itemsize % 8}")
    word = next(size for size in (8, 4, 2, 1) if keys.itemsize % size == 0)
    table = np.require(keys, None, ["C", "A"]).view(f"u{word}").reshape(len(keys), -1)
    codes = np.empty(len(keys), np.int32 if len(keys) < 1 << 31 else np.int64)
    table, firsts = np.require(table, None, "A"), np.empty(len(keys), np.int64)
    bits, row, count = FIRST_BITS, 0, 0
    while True:
        hashes = zeros((1 << bits, table.shape[1] + 1), np.uint64)
        count = call(
            number_rows, (table, bits, row, count), (codes, firsts, hashes), HASH_COST * (table.size - row)
        )
        if 3 * count < len(hashes):
            return codes, firsts[:count].copy()
        bits, row = bits + 1, int(firsts[count - 1]) + 1


@inner
def _word_at(text: Array, start: Any, length: Any) -> Any:
    """Up to 8 bytes. Where all 8 are there to read, the compiler makes one load of them."""
    word = np.uint64(0)
    if start + 8 > text.size:
        for place in range(min(length, 8)):
            word |= np.uint64(text[start + place]) << np.uint64(8 * place)
        return word
    for place in range(8):
        word |= np.uint64(text[np.uint64(start) + np.uint64(place)]) << np.uint64(8 * place)
    half = np.uint64(4 * max(min(length, 8), 0))
    return word & ~((ALL_BITS << half) << half)


def pack_texts(ends: Array, text: Array, words: Array) -> bool:
    """Arrow's strings as two words each, with the length in the last byte. False if one has over 15 bytes."""
    for row in range(len(words)):
        start, length = np.int64(ends[row]), np.int64(ends[row + 1] - ends[row])
        if length > 15:
            return False
        words[row, 0] = _word_at(text, start, length)
        words[row, 1] = _word_at(text, start + 8, length - 8) | np.uint64(length) << np.uint64(56)
    return True


def count_unlike(values: Array, codes: Array, expected: Array) -> int:
    unlike = 0
    for row in range(values.size):
        unlike += values[row] != expected[np.uint64(codes[row])]
    return unlike


def agree(values: Array, codes: Array, firsts: Array) -> bool:
    """Whether rows with one code all have one value."""
    return not call(
        count_unlike, (np.require(values, None, ["C", "A"]), codes, values[firsts]), (), len(codes)
    )


def place_rows(codes: Array, places: Array, order: Array) -> None:
    """A stable counting sort. `places` starts as where each group begins."""
    for row in range(codes.size):
        order[places[codes[row]]] = row
        places[codes[row]] += 1
