"""The first pass: a source of pairs becomes exact sums, with a sample if it cannot be held."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from leastline.core import summing
from leastline.core.column import Column
from leastline.core.errors import BadValue, InputError
from leastline.core.moments import Tally
from leastline.core.threads import map_in_threads
from leastline.core.units import SECONDS_PER, Units, choice, doubles, rule_weights, stretch, transformed
from leastline.inputs.sources import Pairs, Progress, Source

if TYPE_CHECKING:
    from leastline.inputs.sample import Sample

# Values are transformed this many at a time, so that no whole column is copied.
TRANSFORMED_ROWS = 1 << 16
# The most rows of a file that are held while the kernel loads.
EARLY_ROWS = 2_000_000


def present(pairs: Pairs) -> Any:
    """Which rows have no gap, and no weight or count of zero."""
    kept: Any = True
    for column in pairs[:2]:
        values = doubles(column._replace(tick=None))
        kept = kept & (values == values)
    for column in filter(None, pairs[2:4]):
        kept = kept & (abs(doubles(column)) > 0)
    return kept


def _is_as_given(units: Units) -> bool:
    return units.model == "linear" and units.weighting in (None, "column")


def straightened(pairs: Pairs, units: Units) -> Pairs:
    """The pairs on the scale where the model is straight, with the weights that a rule gives them."""
    if _is_as_given(units):
        return pairs
    counted = partial(present, pairs)
    return pairs._replace(
        x=transformed(pairs.x, "x", units, counted),
        y=transformed(pairs.y, "y", units, counted),
        weights=pairs.weights
        if units.weighting in (None, "column")
        else rule_weights(pairs.x, units, counted),
    )


def with_time(units: Units, pairs: Pairs, source: Source) -> Units:
    """The units once the kind of x is known. `units.per` arrives as what the caller asked for."""
    if pairs.y.tick is not None and not pairs.y.elapsed:
        name = source.names.get("y", "y")
        raise InputError(f"{name!r} holds dates, which can be x but not y. Swap the two columns.")
    if any(column and column.tick for column in pairs[2:4]):
        raise InputError("weights and freq must be numbers, not dates or times.")
    if pairs.x.tick is None:
        return units._replace(per=None, elapsed=False)
    timed = units._replace(per=choice("per", units.per or "day", SECONDS_PER), elapsed=pairs.x.elapsed)
    if timed.dated and (timed.x_transform or timed.weighting not in (None, "column")):
        needs = (
            f"The {timed.model} model needs" if timed.x_transform else f"Weights of {timed.weighting} need"
        )
        raise InputError(
            f"{needs} an x with a true zero, which dates lack. Give the time since a start instead."
        )
    return timed


def tally_of(pairs: Pairs, units: Units, source: Source) -> Tally:
    size = len(pairs.rows)
    if size > TRANSFORMED_ROWS and not _is_as_given(units) and summing.is_compiled_for(size):
        parts = [pairs.part(start, start + TRANSFORMED_ROWS) for start in range(0, size, TRANSFORMED_ROWS)]
        return reduce(Tally.plus, map_in_threads(lambda part: tally_of(part, units, source), parts))
    try:
        x, y, weights, freq = straightened(pairs, units)[:4]
        tally = summing.tally(x, y, weights, freq)
    except BadValue as bad:
        raise source.explain(bad, pairs) from None
    return (
        tally
        if x.tick is None and y.tick is None
        else tally.stretched(stretch(x, units.per), stretch(y, None))
    )


def gather(
    source: Source, asked: Units, progress: Progress | None = None, sample: Sample | None = None
) -> tuple[Tally, Units]:
    batches: Iterable[Pairs] = source.held or source.pairs(progress)
    if source.held is None and source.repeatable:
        batches = _with_kernel_loading(iter(batches))

    def sum_up(pairs: Pairs) -> tuple[Pairs, Units, Tally]:
        untimed = asked.per is None and not any(map(_is_time, pairs[:4]))
        units = asked if untimed else with_time(asked, pairs, source)
        return pairs, units, tally_of(pairs, units, source)

    held = source.held or ()
    at_once = len(held) > 1 and all(not isinstance(pairs.x.values, list) for pairs in held)
    at_once = at_once and summing.is_compiled_for(sum(pairs.x.size for pairs in held))
    summed = map_in_threads(sum_up, held) if at_once else map(sum_up, batches)
    total: Tally | None = None
    settled: Units | None = None
    for pairs, units, tally in summed:
        total = tally if total is None else total.plus(tally)
        if tally.moments.n:
            if settled not in (None, units):
                raise InputError(f"x changes between dates and numbers at {source.row_word} {pairs.rows[0]}.")
            settled = units
        if sample is not None:
            sample.offer(pairs)
    require_per_used(asked, settled or asked)
    return total or Tally(), settled or asked


def require_per_used(asked: Units, units: Units) -> None:
    if asked.per is not None and units.per is None:
        raise InputError(f"per={asked.per!r} is for dates, but x holds plain numbers. Leave per out.")


def _is_time(column: Column | None) -> bool:
    return column is not None and column.tick is not None


def _with_kernel_loading(batches: Iterator[Pairs]) -> Iterator[Pairs]:
    """A large file will need the kernel. Load it in the background, and read on while it comes."""
    import numpy  # noqa: F401  Two threads importing it at once can each see it half made.

    loader = threading.Thread(target=summing.load_kernel, daemon=True)
    loader.start()
    early: deque[Pairs] = deque()
    rows = 0
    while loader.is_alive() and rows < EARLY_ROWS and (pairs := next(batches, None)):
        early.append(pairs)
        rows += pairs.x.size
    loader.join()
    while early:
        yield early.popleft()
    yield from batches
