"""Whether a batch's dates are whole months."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import compress
from typing import Any

from leastline.core.calendar import anchor_at, in_months
from leastline.core.column import Column
from leastline.core.distinct import sorted_distinct
from leastline.inputs.source import Batch

GLANCED_ROWS, FEW_ROWS = 8, 1000


def whole_months(
    batch: Batch, used_rows: Callable[[Batch], Any]
) -> tuple[Fraction, Column, list[int]] | None:
    """The anchor, x in months, and the distinct months in use; or None unless every date in use has that anchor."""
    if batch.x.tick is None or batch.x.elapsed:
        return None
    # Most dates fail within a few rows, which spares a look at the rest. They are far apart, since dates repeat.
    glances = (
        batch.part(at, at + GLANCED_ROWS) for at in range(0, batch.size, max(batch.size // 3, FEW_ROWS))
    )
    for rows in (*glances, batch):
        used = used_rows(rows)
        first = next(compress(range(rows.size), used), None)
        if first is None:
            continue
        anchor = anchor_at(Fraction(rows.x.part(first, first + 1).numbers()[0] or 0) * batch.x.tick)
        if anchor is None:
            return None
        months = in_months(rows.x, anchor)
        distinct = _distinct_whole(months.values, used)
        if distinct is None:
            return None
        if rows is batch:
            return anchor, months, distinct
    return None


def _distinct_whole(months: Any, used: Any) -> list[int] | None:
    if isinstance(months, list):
        distinct = set(compress(months, used))
        return None if any(month % 1 for month in distinct) else list(distinct)
    months = months[used]
    return (
        None if months.dtype.kind == "f" and (months % 1).any() else list(map(int, sorted_distinct(months)))
    )
