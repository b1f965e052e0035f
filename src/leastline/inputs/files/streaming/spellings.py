"""Cells that the scanner cannot read by itself: dates, and numbers such as $1,234.50.

No rule is repeated here. `Convention.read` reads each distinct cell, or one cell of each pattern, and
the rest follow. Each function gives a column and a mask of the lines that it could not read.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from leastline.core.column import Column
from leastline.core.decimals import GREATEST_WORD, apart, together
from leastline.core.kernel.clocks import without_clocks
from leastline.core.kernel.scanner import Scanned, Scanner
from leastline.core.kernel.spans import distinct_cells, joined_cells
from leastline.core.resources import require
from leastline.core.times import NANOSECONDS_A_DAY, NANOSECONDS_A_SECOND
from leastline.inputs.files.cells.conventions import BadCell, Convention
from leastline.inputs.files.cells.times import PIVOT

Texts = Callable[[list[bytes]], list[str]]
ONES = bytes.maketrans(b"023456789", b"1" * 9)
ONES_AND_ZEROS = bytes.maketrans(b"23456789", b"1" * 8)
NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
# Dates are read once each if there are no more in a block than this, or than a tenth of its lines.
FEW_DATES = 2000
CLOCKS: tuple[str, ...] = ("", " %H:%M:%S", "T%H:%M:%S", " %H:%M", "T%H:%M", " %H:%M:%S%.f", "T%H:%M:%S%.f")
CLOCKS += (
    " %H:%M:%S%.f%#z",
    "T%H:%M:%S%.f%#z",
    " %H:%M:%S%.f UTC",
    " %I:%M:%S %p",
    " %I:%M %p",
    ":%H%M",
    "%H%M%S",
)
DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%d-%b-%Y")
ORDERED = {"day": ("%d.%m.%Y", "%d/%m/%Y", "%d-%m-%Y"), "month": ("%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y")}
MICROSECONDS_IN_YEAR_1000 = -970 * 365 * 86400 * 10**6
UNREAD = Decimal("NaN")
READ, GAP, UNREADABLE = range(3)


def _read(convention: Convention, text: str) -> Any:
    try:
        return convention.read(text.strip())
    except BadCell:
        return UNREAD


def _translated(block: Any, table: bytes) -> Any:
    return np.frombuffer(block.tobytes().translate(table), np.uint8)


def dressed_numbers(found: Scanned, place: int, convention: Convention, texts: Texts) -> tuple[Column, Any]:
    """A cell is its digits, with the sign and the power of ten that its pattern gives them."""
    codes, patterns = distinct_cells(_translated(found.block, ONES), *found.spans[place])
    rules = np.array([_rule(convention, pattern) for pattern in texts(patterns)], np.int64)
    power, negative, least, is_gap = (rule[codes] for rule in rules.T)
    digits = Scanner(",", 1, {0: ""}).scan(found.cells(place).translate(None, NOT_DIGITS)).columns[0]
    column = together(
        apart(digits)[0], power.astype(np.int16), negative > 0, is_gap > 0 if is_gap.any() else None
    )
    return column, apart(digits)[0].view(np.int64) < least


@lru_cache(maxsize=4096)
def _rule(convention: Convention, pattern: str) -> tuple[int, bool, int, bool]:
    """The power, the sign, the least digits that may fill the pattern, and whether it is a gap."""
    count = pattern.count("1")
    if not count and _read(convention, pattern) is None:
        return 0, False, 0, True
    ones, sevens, zeros = (_read(convention, pattern.replace("1", digit)) for digit in "170")
    if 0 < count < 19 and ones and ones == ones and sevens == 7 * ones:
        scale = (Decimal(ones) / int("1" * count)).normalize().as_tuple()
        if scale.digits == (1,):
            return int(scale.exponent), bool(scale.sign), 0 if zeros == 0 else 10 ** (count - 1), False
    return 0, False, GREATEST_WORD, False


def times(found: Scanned, place: int, convention: Convention, tick: int, texts: Texts) -> tuple[Column, Any]:
    """Counts of `tick` nanoseconds."""
    tick = tick if convention.is_ticked else 1
    block, (starts, ends), clocks = found.block, found.spans[place], None
    # A time that the user named as a gap is known by all its digits.
    if convention.is_ticked and tick <= NANOSECONDS_A_SECOND and ":" not in "".join(convention.missing):
        block, clocks = without_clocks(block, starts, ends)
    parsed = unread = None
    glance = distinct_cells(block, starts[: 2 * FEW_DATES], ends[: 2 * FEW_DATES])[1]
    if len(glance) > FEW_DATES and tick <= NANOSECONDS_A_SECOND:
        parsed, unread = _parsed_by_polars(joined_cells(block, starts, ends), convention, tick)
        ends = np.where(unread, ends, starts)
    codes, cells = distinct_cells(block, starts, ends)
    count, state = np.array([_count(convention, text, tick) for text in texts(cells)], np.int64).T
    counts, states = (
        count.take(codes),
        state.astype(np.int8).take(codes) if state.any() else np.zeros(len(codes), np.int8),
    )
    if unread is not None:
        counts, states = np.where(unread, counts, parsed), states * unread
    if clocks is not None:
        ticks = clocks // tick
        counts += ticks
        states[ticks * tick != clocks] = UNREADABLE
    column = Column(counts, gaps if (gaps := states == GAP).any() else None)
    timed = replace(column, tick=Fraction(tick, NANOSECONDS_A_SECOND), elapsed=convention.elapsed)
    return timed if convention.is_ticked else column, states == UNREADABLE


def _count(convention: Convention, text: str, tick: int) -> tuple[int, int]:
    """A time in ticks, with room left for its clock, and how the cell fared."""
    value = _instant(convention)(text)
    if (
        value is None
        or value is UNREAD
        or value % tick
        or abs(value) // tick > GREATEST_WORD - NANOSECONDS_A_DAY
    ):
        return 0, GAP if value is None else UNREADABLE
    return value // tick, READ


@lru_cache(maxsize=8)
def _instant(convention: Convention) -> Callable[[str], Any]:
    return lru_cache(maxsize=100_000)(lambda text: _read(convention, text))


def _parsed_by_polars(cells: bytes, convention: Convention, tick: int) -> tuple[Any, Any]:
    """The cells that follow a format which reads the first of them as the rules do."""
    require("polars", "Reading a large file's times")
    import polars as pl

    schema = {"cell": pl.String}
    texts = pl.read_csv(
        b"\n" + cells, schema=schema, separator="\0", quote_char=None, encoding="utf8-lossy", has_header=False
    ).to_series()[1:]
    unit = 1 if tick == 1 else 1000

    def parsed(some: pl.Series, form: str) -> pl.Series:
        if convention.elapsed:
            return some.str.to_time(form, strict=False, cache=False).cast(pl.Int64) // unit
        stamps = some.str.to_datetime(form, time_unit="ns" if unit == 1 else "us", strict=False, cache=False)
        return stamps.cast(pl.Int64)

    first = texts.head(FEW_DATES).filter(texts.head(FEW_DATES).str.len_bytes() > 7).head(1)
    expected = _read(convention, first[0]) if len(first) and not convention.missing & {*first} else None
    for form in _forms(first[0], convention) if isinstance(expected, int) else ():
        if parsed(first, form)[0] == expected // unit:  # type: ignore[operator]
            counts = parsed(texts, form).fill_null(-GREATEST_WORD).to_numpy()
            # polars takes the 24 of 01/02/24 for the year 24.
            unread = (counts < (MICROSECONDS_IN_YEAR_1000 if unit > 1 else 1 - GREATEST_WORD)) | (
                counts % (tick // unit) > 0
            )
            unread |= counts > GREATEST_WORD - NANOSECONDS_A_DAY
            if "%y" in form:  # polars and the rules part the centuries at different years.
                unread |= counts >= (PIVOT + 30) * 365 * NANOSECONDS_A_DAY // unit
            if unit > 1 and "%.f" in form:
                unread |= texts.str.contains(r"\.[0-9]{6}0*[1-9]").fill_null(False).to_numpy()
            for gap in convention.missing:
                unread |= (texts.str.to_lowercase() == gap).fill_null(False).to_numpy()
            return counts // (tick // unit), unread
    return np.zeros(len(texts), np.int64), np.ones(len(texts), bool)


def _forms(example: str, convention: Convention) -> list[str]:
    if convention.elapsed:
        return ["%H:%M:%S%.f"]
    dates = [form for form in (*DATES, *ORDERED.get(convention.order or "", ())) if form[2] in f"{example}%"]
    if re.match(r"\d\d?([-/.])\d\d?\1\d\d\b", example):
        dates = [form.replace("%Y", "%y") for form in ORDERED.get(convention.order or "", ())]
    return [date + clock for date in dates for clock in CLOCKS]


def telling_lines(found: Scanned, place: int, is_time: bool) -> list[int]:
    """The first and last line of each day, or of each pattern of marks. They say all that a column's cells can."""
    starts, ends = found.spans[place]
    if is_time:
        codes = distinct_cells(found.block, starts, np.minimum(ends, starts + len("31/12/2024")))[0]
    else:
        codes = distinct_cells(_translated(found.block, ONES_AND_ZEROS), starts, ends)[0]
    lines = np.arange(found.lines)
    first, last = np.zeros((2, codes.max(initial=0) + 1), np.int64)
    first[codes[::-1]], last[codes] = lines[::-1], lines
    return np.unique(np.concatenate([first, last, found.odd])).tolist()  # type: ignore[no-any-return]
