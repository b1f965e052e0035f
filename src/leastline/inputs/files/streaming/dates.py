"""A block's dates and times. No rule is repeated here: `Convention.read` reads each distinct cell.

Where those are many, the rules are first asked which digits of each pattern count days, hours, minutes or
seconds. Those are taken out of the cells, which leaves a few for each month, and are added back afterwards.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from leastline.core.column import Column
from leastline.core.decimals import GREATEST_WORD
from leastline.core.kernel.patterns import Field, as_patterns, lowered
from leastline.core.kernel.scanner import Scanned
from leastline.core.kernel.spans import cut, distinct_cells, numbered_cells
from leastline.core.times import NANOSECONDS_A_DAY, NANOSECONDS_A_SECOND
from leastline.inputs.files.cells.conventions import Convention
from leastline.inputs.files.streaming.spellings import UNREAD, Texts, read_or_not

# With no more distinct cells than this among a block's first, reading each is quicker than taking digits out.
FEW_DATES, GLANCED_LINES = 12, 4096
STEPS = {NANOSECONDS_A_DAY, *(NANOSECONDS_A_SECOND * seconds for seconds in (1, 60, 3600))}
# Values that run evenly in any cell: minutes and seconds, hours, days, and hours before am or pm.
SPANS = ((0, 59), (0, 23), (1, 28), (1, 11))
# Ticks up to this leave room in an int64 for what is added back.
MOST_TICKS = GREATEST_WORD - 100 * NANOSECONDS_A_DAY
READ, GAP, UNREADABLE = range(3)
Read = Callable[[str], Any]


def times(found: Scanned, place: int, convention: Convention, tick: int, texts: Texts) -> tuple[Column, Any]:
    """Counts of `tick` nanoseconds, and a mask of the lines that could not be read."""
    tick, read = tick if convention.is_ticked else 1, _reader(convention)
    block, (starts, ends), taken = found.block, found.spans[place], None
    if len(numbered_cells(block, starts[:GLANCED_LINES], ends[:GLANCED_LINES])[1]) > FEW_DATES:
        block, taken = _taken_apart(found, place, convention, texts)
    codes, cells = distinct_cells(block, starts, ends)
    count, state = np.array([_count(read(text), tick) for text in texts(cells)], np.int64).T
    counts = count.take(codes)
    states = state.astype(np.int8).take(codes) if state.any() else np.zeros(len(codes), np.int8)
    if taken is not None:
        counts += (ticks := taken // tick)
        # What is left of a cell may be a time that the user named as a gap.
        states[(ticks * tick != taken) | ((states == GAP) & (taken != 0))] = UNREADABLE
    column = Column(counts, gaps if (gaps := states == GAP).any() else None)
    timed = replace(column, tick=Fraction(tick, NANOSECONDS_A_SECOND), elapsed=convention.elapsed)
    return timed if convention.is_ticked else column, states == UNREADABLE


@lru_cache(maxsize=8)
def _reader(convention: Convention) -> Read:
    return lru_cache(maxsize=100_000)(lambda text: read_or_not(convention, text))


def _count(value: Any, tick: int) -> tuple[int, int]:
    if value is None or value is UNREAD or value % tick or abs(value) // tick > MOST_TICKS:
        return 0, GAP if value is None else UNREADABLE
    return value // tick, READ


def _taken_apart(found: Scanned, place: int, convention: Convention, texts: Texts) -> tuple[Any, Any]:
    """The block without the fields of its cells, and the nanoseconds that they came to."""
    (starts, ends), block = found.spans[place], found.block
    # A gap that the user named is known by all its digits, so it is left whole.
    if named := [word.encode(errors="replace") for word in convention.missing if re.search("[0-9]", word)]:
        ends, lines = ends.copy(), found.having(place, named)
        ends[lines] = starts[lines]
    patterns, firsts = numbered_cells(as_patterns(block), starts, ends)
    cells, known = cut(block, starts[firsts], ends[firsts]), _known_fields(convention)
    fields = []
    for cell, text in zip(cells, texts(cells), strict=True):
        pattern = re.sub(b"[0-9]", b"1", cell)
        if not known.get(pattern) and (cell.isascii() or not named):
            known[pattern] = list(_fields(_reader(convention), cell, text))
        fields.append(known.get(pattern, []))
    return lowered(block, starts, patterns, fields)


@lru_cache(maxsize=8)
def _known_fields(convention: Convention) -> dict[bytes, list[Field]]:
    return {}


def _fields(read: Read, cell: bytes, text: str) -> Iterator[Field]:
    """A run of digits is the fraction of a second, or one field, or pairs of digits as in 20240131."""
    runs = zip(re.finditer(b"[0-9]+", cell), re.finditer("[0-9]+", text), strict=True)
    for in_bytes, run in runs if isinstance(read(text), int) else ():
        size = len(run[0])
        weight = _weight(read, text, run.start(), size, 0, 10**size - 1)
        if abs(weight) * 10**size == NANOSECONDS_A_SECOND:
            yield in_bytes.start(), size, 0, 10**size - 1, weight
            continue
        for skip in range(size % 2 * (size > 1), size, 2):
            digits = min(size, 2)
            for least, most in ((least, min(most, 10**digits - 1)) for least, most in SPANS):
                if abs(weight := _weight(read, text, run.start() + skip, digits, least, most)) in STEPS:
                    yield in_bytes.start() + skip, digits, least, most, weight
                    break


def _weight(read: Read, text: str, at: int, digits: int, least: int, most: int) -> int:
    """What each step of some digits adds to a cell, or 0 if the steps are not even."""
    first, second, last = (
        read(f"{text[:at]}{value:0{digits}}{text[at + digits :]}") for value in (least, least + 1, most)
    )
    is_read = all(isinstance(each, int) for each in (first, second, last))
    return int(second - first) if is_read and last - first == (most - least) * (second - first) else 0
