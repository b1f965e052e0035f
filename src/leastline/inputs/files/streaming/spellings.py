"""Numbers that the scanner cannot read by itself, such as $1,234.50.

No rule is repeated here. `Convention.read` reads one cell of each pattern, and the rest follow.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from leastline.core.column import Column
from leastline.core.decimals import GREATEST_WORD, apart, together
from leastline.core.kernel.patterns import as_patterns
from leastline.core.kernel.scanner import Scanned, Scanner
from leastline.core.kernel.spans import distinct_cells, numbered_cells
from leastline.inputs.files.cells.conventions import BadCell, Convention

Texts = Callable[[list[bytes]], list[str]]
NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
UNREAD = Decimal("NaN")


def read_or_not(convention: Convention, text: str) -> Any:
    try:
        return convention.read(text.strip())
    except BadCell:
        return UNREAD


def dressed_numbers(found: Scanned, place: int, convention: Convention, texts: Texts) -> tuple[Column, Any]:
    """A cell is its digits, with the sign and the power of ten that its pattern gives them.

    The mask is of the lines that could not be read.
    """
    codes, patterns = distinct_cells(as_patterns(found.block), *found.spans[place])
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
    if not count and read_or_not(convention, pattern) is None:
        return 0, False, 0, True
    ones, sevens, zeros = (read_or_not(convention, pattern.replace("1", digit)) for digit in "170")
    if 0 < count < 19 and ones and ones == ones and sevens == 7 * ones:
        scale = (Decimal(ones) / int("1" * count)).normalize().as_tuple()
        if scale.digits == (1,):
            return int(scale.exponent), bool(scale.sign), 0 if zeros == 0 else 10 ** (count - 1), False
    return 0, False, GREATEST_WORD, False


def telling_lines(found: Scanned, are_times: Mapping[int, bool]) -> Iterator[Any]:
    """At each place, the first and last line of each day or pattern of marks. They say all that its cells can."""
    patterns, lines = as_patterns(found.block, keeps_zeros=True), np.arange(found.lines)
    for place, is_time in are_times.items():
        starts, ends = found.spans[place]
        if is_time:
            codes = numbered_cells(found.block, starts, np.minimum(ends, starts + len("31/12/2024")))[0]
        else:
            codes = numbered_cells(patterns, starts, ends)[0]
        first, last = np.zeros((2, codes.max(initial=0) + 1), np.int64)
        first[codes[::-1]], last[codes] = lines[::-1], lines
        yield from (first, last)
