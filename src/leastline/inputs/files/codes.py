"""Numbers such as -999 that stand for a missing value, and would wreck a line if fitted."""

from __future__ import annotations

import math
from typing import Any

from leastline.core.column import Column
from leastline.core.decimals import Decimals
from leastline.core.problems import InputError, Remedy
from leastline.inputs.files.layout.skipped import Ledger
from leastline.inputs.names import quote

INTEGER_LIMITS = frozenset({32767, -32767, -32768, 65535, 2147483647, -2147483647, -2147483648})
FILL_VALUES = frozenset({"1e+20", "1e+30", "9.969e+36", "9.9e+37", "9.91e+37", "3.403e+38"})


def _strength(value: float) -> int:
    """How much a number looks like a code: its count of nines, or 0."""
    if value in INTEGER_LIMITS or f"{abs(value):.4g}" in FILL_VALUES:
        return 4
    digits = f"{abs(value):.7g}".replace(".", "") if abs(value) < 1e7 else f"{abs(value):.0f}"
    if not (value <= -9 or value >= 99):
        return 0
    if set(digits) == {"9"} or (len(digits) > 3 and set(digits[:-1]) == {"9"} and digits[-1] in "78"):
        return len(digits)
    return len(digits) if value < -700 and len(set(digits)) == 1 else 0


class CodeWatch:
    """Follows one column's extremes through its batches, setting aside those that look like codes."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.low, self.high = math.inf, -math.inf
        self.suspects: dict[float, tuple[int, str, str]] = {}

    def see(self, column: Column, rows: Any, ledger: Ledger) -> None:
        if column.tick is not None:
            return
        if isinstance(column, Decimals) and column.shares_power and (extremes := column.extremes()):
            low, high = extremes
            if not (_strength(low) or _strength(high)):
                self.low, self.high = min(self.low, low), max(self.high, high)
                return
        values: Any = column.values
        is_list = isinstance(values, list)
        if is_list:
            rest: Any = [value for value in values if value is not None and value == value]
        else:
            rest = values if column.gaps is None else values[~column.gaps]
        while len(rest):
            ends = (min(rest), max(rest)) if is_list else (rest.min(), rest.max())
            if ends[0] != ends[0]:
                rest = rest[rest == rest]
                continue
            low, high = (float(str(end)) for end in ends)
            code = ends[0] if _strength(low) else ends[1] if _strength(high) else None
            if code is None:
                self.low, self.high = min(self.low, low), max(self.high, high)
                return
            others = [value for value in rest if value != code] if is_list else rest[rest != code]
            place = values.index(code) if is_list else int((values == code).argmax())
            count, where, text = self.suspects.get(
                float(str(code)), (0, ledger.where(rows[place]), str(code).removesuffix(".0"))
            )
            self.suspects[float(str(code))] = count + len(rest) - len(others), where, text
            rest = others

    def check(self) -> None:
        for code, (count, where, text) in self.suspects.items():
            if self.low <= self.high and self._stands_out(code, count):
                times = "once" if count == 1 else f"{count:,} times"
                raise InputError(
                    f"{quote(self.name)} holds {text} {times} (first in {where[0].lower()}{where[1:]}), "
                    f"far from its other values, which run from {self.low:g} to {self.high:g}.",
                    Remedy(f"take {text} as a gap", "missing", text),
                    Remedy("take it as real", "missing", "none"),
                    code="gap-code",
                    value=code,
                )

    def _stands_out(self, code: float, count: int) -> bool:
        strength, span = _strength(code), self.high - self.low
        distance = max(self.low - code, code - self.high)
        if count == 1:
            return span > 0 and strength >= (3 if code < 0 else 4) and distance > 10 * span
        if code < 0:
            is_far = distance > span / 10 if strength > 2 else distance > span and self.low > code / 2
            return is_far or (self.low >= 0 and strength > 1)
        if span == 0 or all(f"{end:g}".endswith("99") for end in (self.low, self.high)):
            return False  # Two levels of a design, or a list of prices.
        if code > 999:
            return distance > span / 2
        return self.high < code / 2 and distance > (1 if code == 999 else 3) * span
