"""Text cells, given by where they start and end in a block."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from leastline.core.kernel.calling import call, is_worth, zeros
from leastline.core.kernel.cells import LF
from leastline.core.kernel.digits import Array
from leastline.core.kernel.lanes import byte_at, copy_bytes, word_from
from leastline.core.kernel.marking import inner
from leastline.core.kernel.numerals import WORD_BYTES, first_bytes

# Odd, with bits as far from any pattern as can be: 2⁶⁴ over the golden ratio.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
HALF, ENTRY = np.uint64(32), np.uint64(4)
# Most columns of text have few distinct cells, and this table holds them in the cache.
FIRST_BITS = 12
# Plain Python takes about this many microseconds over a cell.
CELL_COST = 0.3
LOWERED = np.frombuffer(bytes(range(256)).lower(), np.uint8)


@inner
def _piece(block: Array, at: int, end: int) -> int:
    """The next 8 bytes of a cell, or what is left of it."""
    if at + WORD_BYTES <= block.size:
        return first_bytes(word_from(block, at), min(end - at, WORD_BYTES))
    word = 0
    for place in range(end - at):
        word |= byte_at(block, at + place) << 8 * place
    return word


@inner
def _same_inside(block: Array, start: int, other: int, size: int) -> bool:
    differences = 0
    for at in range(WORD_BYTES, size - WORD_BYTES, WORD_BYTES):
        differences |= word_from(block, start + at) ^ word_from(block, other + at)
    return differences == 0


def number_cells(
    block: Array, starts: Array, ends: Array, bits: int, codes: Array, firsts: Array, table: Array
) -> int:
    """Return how many cells are distinct, or −1 if they would fill a quarter of the 2**bits zeroed entries.

    An entry is a cell's first and last words, its size plus 1 above its start, and its code.
    """
    count, mask = 0, np.uint64((1 << bits) - 1)
    for line in range(starts.size):
        start, end = starts[line], ends[line]
        size, head = end - start, _piece(block, start, end)
        tail = word_from(block, end - WORD_BYTES) if size > WORD_BYTES else 0
        mixed = np.uint64(head) * GOLDEN
        for inside in range(start + WORD_BYTES, end - WORD_BYTES, WORD_BYTES):
            mixed = (mixed ^ mixed >> HALF ^ np.uint64(word_from(block, inside))) * GOLDEN
        slot = (mixed ^ mixed >> HALF ^ np.uint64(tail)) * GOLDEN >> np.uint64(64 - bits)
        while True:
            at = ENTRY * slot
            extent = table[at + np.uint64(2)]
            if (table[at] ^ head) | (table[at + np.uint64(1)] ^ tail) | (extent >> 32 ^ size + 1) == 0:
                if size <= 2 * WORD_BYTES or _same_inside(block, start, extent & 0xFFFFFFFF, size):
                    break
            elif not extent:
                if 4 * count > mask:
                    return -1
                table[at], table[at + np.uint64(1)] = head, tail
                table[at + np.uint64(2)], table[at + np.uint64(3)] = (size + 1) << 32 | start, count
                firsts[count], count = line, count + 1
                break
            slot = (slot + np.uint64(1)) & mask
        codes[line] = table[at + np.uint64(3)]
    return count


def join_cells(block: Array, starts: Array, ends: Array, joined: Array) -> None:
    at = 0
    for line in range(starts.size):
        at += copy_bytes(block, starts[line], joined, at, ends[line] - starts[line]) + 1
        joined[at - 1] = LF


@inner
def _holds(block: Array, at: int, letters: Array, start: int, end: int) -> bool:
    for place in range(end - start):
        if LOWERED[np.uint64(byte_at(block, at + place))] != byte_at(letters, start + place):
            return False
    return True


def find_words(
    block: Array, starts: Array, ends: Array, letters: Array, bounds: Array, by_pair: Array, found: Array
) -> None:
    """Word i is `letters[bounds[i]:bounds[i + 1]]`. `by_pair` says which two bytes start one, and which end one."""
    for line in range(starts.size):
        start, end = starts[line], ends[line]
        size, is_possible = end - start, end - start == 1
        if size > 1:
            is_possible = (
                by_pair[0, block[start], block[start + 1]] | by_pair[1, block[end - 2], block[end - 1]]
            )
        for word in range(bounds.size - 1 if is_possible else 0):
            first, last = bounds[word], bounds[word + 1]
            if last - first <= size and (
                _holds(block, start, letters, first, last)
                or _holds(block, end - (last - first), letters, first, last)
            ):
                found[line] = True
                break


@lru_cache(maxsize=4)
def _spelt_out(words: tuple[bytes, ...]) -> tuple[Array, Array, Array]:
    by_pair: Array = np.zeros((2, 256, 256), bool)
    for word in words:
        # A word of one byte may have any other beside it.
        by_pair[(0, *word[:2])] = by_pair[(1, slice(None), *word) if len(word) == 1 else (1, *word[-2:])] = (
            True
        )
    in_any_case = np.ascontiguousarray(by_pair[:, LOWERED][:, :, LOWERED])
    return np.frombuffer(b"".join(words), np.uint8), np.cumsum([0, *map(len, words)]), in_any_case


def cells_with(block: Array, starts: Array, ends: Array, words: Iterable[bytes]) -> Array:
    lowered, found = tuple(word.lower() for word in words if word), np.zeros(starts.size, bool)
    reads = (block, starts, ends, *_spelt_out(lowered))
    if is_worth(starts.size, find_words, reads, (found,)):
        call(find_words, reads, (found,))
    else:
        cells = map(bytes.lower, cut(block, starts, ends))
        found[:] = [cell.startswith(lowered) or cell.endswith(lowered) for cell in cells]
    return np.flatnonzero(found)


def cut(block: Array, starts: Array, ends: Array) -> list[bytes]:
    text = block.data
    return [text[start:end].tobytes() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def numbered_cells(block: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """A code for each cell, in order of first sight, and where each code is first seen."""
    codes, firsts = np.empty(starts.size, np.intp), np.empty(starts.size, np.intp)
    bits, count, table = FIRST_BITS, -1, zeros(0, np.int64)
    if not is_worth(
        CELL_COST * starts.size, number_cells, (block, starts, ends, bits), (codes, firsts, table)
    ):
        known: dict[bytes, int] = {}
        codes[:] = [known.setdefault(cell, len(known)) for cell in cut(block, starts, ends)]
        return codes, np.unique(codes, return_index=True)[1]
    while count < 0:
        table = zeros(int(ENTRY) << bits, np.int64)
        count, bits = call(number_cells, (block, starts, ends, bits), (codes, firsts, table)), bits + 2
    return codes, firsts[:count]


def distinct_cells(block: Array, starts: Array, ends: Array) -> tuple[Array, list[bytes]]:
    codes, firsts = numbered_cells(block, starts, ends)
    return codes, cut(block, starts[firsts], ends[firsts])


def joined_cells(block: Array, starts: Array, ends: Array) -> bytes:
    joined = np.empty(int(ends.sum() - starts.sum()) + starts.size, np.uint8)
    if not is_worth(CELL_COST * starts.size, join_cells, (block, starts, ends), (joined,)):
        return b"\n".join([*cut(block, starts, ends), b""])
    call(join_cells, (block, starts, ends), (joined,))
    return joined.tobytes()
