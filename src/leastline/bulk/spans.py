"""What a window is: so many rows, a length of time, or everything so far."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any, NamedTuple

from leastline.core.errors import InputError
from leastline.core.units import SECONDS_PER
from leastline.inputs.arrays import to_column

SHORT_UNITS = {
    "ns": "nanosecond", "us": "microsecond", "µs": "microsecond", "ms": "millisecond", "s": "second",
    "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day", "w": "week", "mo": "month",
    "y": "year", "yr": "year",
}  # fmt: skip
TERM = r"(\d{1,18}(?:\.\d{1,18})?) *([a-zµ]+) *"
EXAMPLES = "Give a count of rows such as 250, a time such as '30d', '12h' or '15min', or 'expanding'"


class Span(NamedTuple):
    """An expanding window has neither."""

    rows: int | None = None
    seconds: Fraction | None = None


def span_of(window: Any) -> Span:
    if isinstance(window, str):
        text = window.strip()
        if text.lower() == "expanding":
            return Span()
        span = Span(int(text)) if text.isdecimal() and len(text) < 19 else Span(None, _seconds(text))
    elif type(window).__name__.lower().startswith("timedelta"):
        column = to_column([window], "window")
        span = Span(None, Fraction(column.numbers()[0] or 0) * (column.tick or 1))
    elif hasattr(window, "__index__"):
        span = Span(window.__index__())
    else:
        raise InputError(f"window cannot be {window!r}. {EXAMPLES}.")
    if span.rows is not None and span.rows < 2:
        raise InputError(f"window is {span.rows}, but a line needs at least 2 rows. {EXAMPLES}.")
    if span.seconds is not None and span.seconds <= 0:
        raise InputError(f"window is {window!r}, which is no time at all. {EXAMPLES}.")
    return span


def _seconds(text: str) -> Fraction:
    total = Fraction(0)
    # To pandas "MS" is the start of a month, and "m" has meant both minutes and months.
    readable = len(text) < 100 and "MS" not in text and re.fullmatch(f"(?:{TERM})+", text.lower())
    for amount, unit in re.findall(TERM, text.lower()) if readable else [("", "")]:
        name = SHORT_UNITS.get(unit) or SHORT_UNITS.get(unit.removesuffix("s")) or unit.removesuffix("s")
        if name not in SECONDS_PER:
            advice = "Write 'min' for minutes or 'mo' for months" if unit == "m" else EXAMPLES
            raise InputError(f"window cannot be {text[:60]!r}. {advice}.")
        total += Fraction(amount) * SECONDS_PER[name]
    return total


def least_pairs(min_pairs: Any, span: Span) -> int:
    if min_pairs is None:
        return min(span.rows or 2, 1 << 62)
    if not hasattr(min_pairs, "__index__") or min_pairs < 1:
        raise InputError(f"min_pairs is a whole number, 1 or more, not {min_pairs!r}.")
    if span.rows is not None and min_pairs > span.rows:
        raise InputError(f"min_pairs is {min_pairs}, but the window has only {span.rows} rows. Lower it.")
    return min(int(min_pairs), 1 << 62)
