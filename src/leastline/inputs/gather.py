"""The first pass: a source becomes exact sums, with a sample if it cannot be held."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from leastline.core.column import Column
from leastline.core.decimals import Decimals
from leastline.core.plain import is_gap
from leastline.core.problems import BadValue, InputError
from leastline.core.resources import map_in_threads
from leastline.core.summing import is_compiled_for, sum_columns
from leastline.core.sums import MOST_PARTS, Periods, Sums
from leastline.core.times import SECONDS_PER
from leastline.core.units import PLAIN, Units, choice, doubles, rule_weights, stretch, transformed
from leastline.inputs.memory.values import Measured
from leastline.inputs.periods import whole_months
from leastline.inputs.request import Progress
from leastline.inputs.sigmas import sigma_weights
from leastline.inputs.source import Batch, Source

if TYPE_CHECKING:
    from leastline.inputs.sample import Sample

# Values are transformed this many at a time, so that no whole column is copied.
TRANSFORMED_ROWS = 1 << 16
# Plain numbers in this range may be counted per year or per decade.
YEARS = range(1000, 3000)


def present(batch: Batch) -> Any:
    """Which rows have no gap, and no weight or count of zero."""
    kept: Any = True
    for column in filter(None, (batch.x, batch.y, batch.columns.get("sigma"))):
        # Decimals have no NaN, and their digits spare making their doubles.
        values = column.digits if isinstance(column, Decimals) else doubles(replace(column, tick=None))
        kept = kept & (values == values if column.gaps is None else (values == values) > column.gaps)
    for column in filter(None, (batch.weights, batch.freq)):
        kept = kept & (abs(doubles(column)) > 0)
    return kept


def _is_as_given(units: Units) -> bool:
    return units.model == "linear" and units.weighting in (None, "column") and not units.is_recounted


def straightened(batch: Batch, units: Units) -> Batch:
    """The batch on the scale where the model is straight, with the weights that a rule or error bars give it."""
    if _is_as_given(units):
        return batch
    counted = partial(present, batch)
    columns = {role: transformed(batch.columns[role], role, units, counted) for role in "xy"}
    if units.rule:
        columns["weights"] = rule_weights(batch.x, units, counted)
    elif units.weighting == "sigma":
        columns["weights"] = sigma_weights(batch.columns["sigma"], batch.y, units, counted)
    return batch.having(**columns)


def with_time(units: Units, batch: Batch, source: Source) -> Units:
    """The units once the kind of x is known. `units.per` arrives as what the caller asked for."""
    if units.per is None and not any(column.tick for column in batch.columns.values()):
        return units
    x, y_dated = batch.x, batch.y.tick is not None and not batch.y.elapsed
    if y_dated and (x.tick is None or x.elapsed or units.y_transform):
        name = source.names.get("y", "y")
        raise InputError(
            f"{name!r} holds dates, which can be y only on a straight line against dates. Swap the two columns."
        )
    if any(column and column.tick for column in (batch.weights, batch.freq, batch.columns.get("sigma"))):
        raise InputError("weights, sigma and freq must be numbers, not dates or times.")
    years = x.tick is None and units.per in ("year", "decade") and _are_years(x)
    if x.tick is None and not years:
        return replace(units, per=None, elapsed=False, chosen=False)
    per = choice("per", units.per or "day", SECONDS_PER)
    timed = replace(units, per=per, elapsed=x.elapsed, years=years, y_dated=y_dated)
    if not timed.elapsed and (timed.x_transform or timed.rule):
        needs = (
            f"The {timed.model} model needs" if timed.x_transform else f"Weights of {timed.weighting} need"
        )
        raise InputError(
            f"{needs} an x with a true zero, which dates lack. Give the time since a start instead."
        )
    return timed


def _are_years(x: Column) -> bool:
    values = doubles(x)
    return not ((values < YEARS.start) | (values >= YEARS.stop)).any()


def anchor_of(batch: Batch) -> Fraction | None:
    """The anchor that every date in use has, if they all start a month or all end one."""
    return found[0] if (found := whole_months(batch, _used_rows)) else None


def _used_rows(batch: Batch) -> Any:
    """As `present`, but a small file loads no numpy."""
    if not isinstance(batch.x.values, list):
        return present(batch)
    columns = batch.x, batch.y, batch.weights, batch.freq, batch.columns.get("sigma")
    rows = zip(*(column.numbers() for column in columns if column), strict=True)
    return [not any(map(is_gap, row)) and all(row[2:]) for row in rows]


def _with_periods(sums: Sums, batch: Batch, units: Units, source: Source) -> Sums:
    if not units.dated or units.y_dated or (found := whole_months(batch, _used_rows)) is None:
        return sums
    anchor, x, months = found
    in_whole = sum_batch(batch.having(x=x), replace(units, per="month"), source)
    step = math.gcd(*(month - months[0] for month in months))
    return replace(sums, periods=Periods(anchor, step, replace(in_whole, dropped=0)))


def sum_batch(batch: Batch, units: Units, source: Source) -> Sums:
    straight = batch
    try:
        if units is not PLAIN and not _is_as_given(units):
            if batch.size > TRANSFORMED_ROWS and is_compiled_for(batch.size):
                parts = [
                    batch.part(at, at + TRANSFORMED_ROWS) for at in range(0, batch.size, TRANSFORMED_ROWS)
                ]
                return reduce(Sums.plus, map_in_threads(lambda part: sum_batch(part, units, source), parts))
            straight = straightened(batch, units)
        columns = straight.columns
        x, y = columns["x"], columns["y"]
        sums = sum_columns(x, y, columns.get("weights"), columns.get("freq"))
    except BadValue as bad:
        raise source.locate(bad, batch) from None
    return (
        sums if x.tick is None and y.tick is None else sums.stretched(stretch(x, units.per), stretch(y, None))
    )


def gather(
    source: Source, asked: Units, progress: Progress | None = None, sample: Sample | None = None
) -> Sums:
    held = source.held
    carried: dict[str, str] = {}
    if held and len(held) == 1:
        columns = held[0].columns
        if type(columns["x"]) is Measured or type(columns["y"]) is Measured:
            _note_measures(held[0], carried, source)
        is_plain = asked is PLAIN and len(columns) == 2 and columns["x"].tick is None is columns["y"].tick
        units = asked if is_plain else with_time(asked, held[0], source)
        total = sum_batch(held[0], units, source)
        if units is not asked:
            total, units = (
                (_with_periods(total, held[0], units, source), units) if total.n else (total, asked)
            )
    else:
        total, units = _in_batches(source, asked, progress, sample, carried)
    if units is PLAIN and not (source.names or carried):
        return total
    require_per_used(asked, units)
    measures = source.about.remarks().units if source.about.kind == "file" else carried
    labels = {
        "names": (source.names.get("x"), source.names.get("y")),
        "measures": (measures.get("x"), measures.get("y")),
    }
    return Sums(**{**vars(total), **labels, "units": units})


def _in_batches(
    source: Source, asked: Units, progress: Progress | None, sample: Sample | None, carried: dict[str, str]
) -> tuple[Sums, Units]:
    def sum_up(batch: Batch) -> tuple[Batch, Units, Sums]:
        units = with_time(asked, batch, source)
        return batch, units, _with_periods(sum_batch(batch, units, source), batch, units, source)

    batches, held = source.batches(progress), source.held or ()
    summed: Iterable[tuple[Batch, Units, Sums]]
    if (
        held
        and not any(type(b.x) is Column and isinstance(b.x.values, list) for b in held)
        and is_compiled_for(sum(b.size for b in held))
    ):
        summed = map_in_threads(sum_up, held)
    else:
        summed = map(sum_up, batches)
    by_file: dict[str, Sums] = {}
    settled = None
    for batch, units, sums in summed:
        _note_measures(batch, carried, source)
        by_file[batch.origin] = by_file.get(batch.origin, Sums()).plus(sums)
        if sums.n:
            if settled not in (None, units):
                raise InputError(
                    f"x changes between dates and numbers at {source.about.row_word} {batch.rows[0]}."
                )
            settled = units
        if sample is not None:
            sample.offer(batch)
    parts = tuple(part for sums in by_file.values() for part in sums.fingerprints) if len(by_file) > 1 else ()
    return replace(reduce(Sums.plus, by_file.values(), Sums()), parts=parts[:MOST_PARTS]), settled or asked


def _note_measures(batch: Batch, carried: dict[str, str], source: Source) -> None:
    for role, column in batch.columns.items():
        if isinstance(column, Measured) and carried.setdefault(role, column.measure) != column.measure:
            raise InputError(
                f"The unit of {role} changes from {carried[role]!r} to {column.measure!r} at "
                f"{source.about.row_word} {batch.rows[0]}. Convert one to the other."
            )


def require_per_used(asked: Units, units: Units) -> None:
    if asked.per is not None and units.per is None:
        raise InputError(
            f"A slope per {asked.per} is for dates or years, but x holds other numbers. Leave per out."
        )
