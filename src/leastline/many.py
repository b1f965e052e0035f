"""`fit_groups`, `rolling` and `fit_many`: many lines in one call."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline import clustered
from leastline.bulk import groups, keys
from leastline.bulk.columns import joined, prepared, require_per_used
from leastline.bulk.frames import LIBRARIES
from leastline.bulk.series import fit_series
from leastline.bulk.spans import least_pairs, span_of
from leastline.bulk.windows import fit_windows
from leastline.core.errors import BadValue, InputError
from leastline.fits import Fits, Origin
from leastline.inputs.arrays import is_pandas_series, library, to_column
from leastline.inputs.frames import named_columns, require_aligned, require_same_length
from leastline.inputs.sources import Pairs, Progress, Source, open_source, reading_from
from leastline.inputs.table import Selector
from leastline.sums import asked_units

# No more of a list than this need be looked at to tell columns from labels.
MOST_KEYS = 64


def fit_groups(
    x: Any = None,
    y: Any = None,
    *,
    by: Any,
    data: Any = None,
    weights: Any = None,
    per: str | None = None,
    model: str = "linear",
    progress: Progress | None = None,
    **reading: Any,
) -> Fits:
    """Fit one line to each group of rows, in the sorted order of their keys.

    by: a key for each row, or a column of `data`; or a list of either, for several keys.
    Rows with no key form the last group. The other arguments are those of `fit`.
    """
    if by is None:
        raise InputError("by is None. Give a key for each row, or use fit for one line.")
    x, data = (None, x) if data is None and y is None else (x, data)
    asked, weights = asked_units(weights, per, model, data is None)
    if clustered.is_spread(data):
        found, names, key_names = clustered.fit_groups(x, y, data, weights, _listed(by), asked, reading)
        origin = Origin("groups", names, "pandas", dict(zip(key_names, found.labels, strict=True)))
        return Fits(found.lines, found.units, origin)
    source = _open(x, y, data, weights, None, by, reading)
    found = groups.fit_groups(source, asked, progress)
    labels = dict(zip(source.key_names, found.labels, strict=True))
    return Fits(
        found.lines, found.units, Origin("groups", source.names, _library(data, x, y, by), labels, source)
    )


def rolling(
    x: Any = None,
    y: Any = None,
    window: Any = None,
    *,
    on: Any = None,
    by: Any = None,
    min_pairs: int | None = None,
    data: Any = None,
    weights: Any = None,
    per: str | None = None,
    model: str = "linear",
    progress: Progress | None = None,
    **reading: Any,
) -> Fits:
    """Fit, for each row, the line through the window of rows that ends at it.

    window: a count of rows; a time such as "30d" or a timedelta; or "expanding", for all rows so far.
    on: the rows' times, oldest first, when x is not the time.
    by: keys, as in `fit_groups`, that each window keeps within.
    min_pairs: the fewest pairs that get a line. The default is the whole of a count of rows, and otherwise 2.
    """
    span = span_of(window)
    least = least_pairs(min_pairs, span)
    x, data = (None, x) if data is None and y is None else (x, data)
    if clustered.is_spread(data):
        raise InputError(
            "rolling needs the rows in order on one machine. Call it on each partition or group."
        )
    asked, weights = asked_units(weights, per, model, data is None)
    index = next(
        (each.index for each in (data, x, y) if library(each) == "pandas" and hasattr(each, "iloc")), None
    )
    if on is None and span.seconds and index is not None and index.dtype.kind == "M":
        on = _unless_x_is_time(index, x, data)
    if isinstance(on, str) and data is None:
        raise InputError(f"on is the text {on[:60]!r}. To name a column, also give data=.")
    # A source carries a fourth column, which many fits have no other use for.
    source = _open(x, y, data, weights, on if isinstance(on, Selector) else None, by, reading)
    batches = list(source.pairs(progress))
    pairs = _whole(batches)
    times, time_role = pairs.freq, "freq"
    if on is not None and times is None:
        require_aligned({"x": x if data is None else _any_column(data), "on": on})
        times, time_role = to_column(on, "on"), "on"
        require_same_length({"x": pairs.x.size, "on": times.size})
    elif on is None and pairs.x.tick is not None and (span.seconds or not pairs.x.elapsed):
        times, time_role = pairs.x, "x"
    rows, units = prepared(pairs._replace(freq=None), asked, source)
    require_per_used(asked, units)
    coded = (
        None
        if by is None
        else keys.encode_batches(list(map(groups.key_columns, batches)), groups.is_from_files(source))
    )
    try:
        lines = fit_windows(rows, rows.scales(units), span, least, times, coded)
    except BadValue as bad:
        raise _located(BadValue(time_role, bad.position, bad.problem), batches, source) from None
    labels: dict[str, Any] = {source.row_word: pairs.rows} if groups.is_from_files(source) else {}
    labels |= {} if coded is None else dict(zip(source.key_names, keys.by_row(coded), strict=True))
    if times and index is None:
        labels[source.names.get(time_role, time_role)] = times.copy()
    origin = Origin("windows", source.names, _library(data, x, y), labels, source, index)
    return Fits(lines, units, origin)


def fit_many(
    x: Any, y: Any, axis: int = 0, *, weights: Any = None, per: str | None = None, model: str = "linear"
) -> Fits:
    """Fit one line to each series that runs along `axis` of the array y. Results have y's other axes.

    x, weights: one value for each step of a series, or an array of y's shape. An x of None counts from 0.
    """
    asked, weights = asked_units(weights, per, model, True)
    labels = {}
    if library(y) in ("pandas", "polars") and hasattr(y, "columns") and axis in (0, -2):
        require_aligned({"x": x, "y": _any_column(y), "weights": weights})
        labels = {"series": np.fromiter(y.columns, object)}
    elif library(y) == "pandas" and hasattr(y, "columns"):
        labels = {"series": y.index.to_numpy(copy=True)}
    found = fit_series(x, y, axis, weights, asked)
    origin = Origin("series", {}, _library(y), labels, layout=found.layout, shape=found.shape)
    return Fits(found.lines, found.units, origin)


def _listed(by: Any) -> list[Any]:
    return list(by) if isinstance(by, list | tuple) else [by]


def _open(x: Any, y: Any, data: Any, weights: Any, on: Any, by: Any, reading: dict[str, Any]) -> Source:
    """A source whose pairs carry their keys, whether those were named or given."""
    columns = [] if by is None else _key_columns(by, data is not None)
    if by is not None and not columns:
        raise InputError("by is empty. Give a key for each row, or name a column.")
    named = [column for column in columns if data is not None and isinstance(column, Selector)]
    source = open_source(x, y, data, weights, on, reading_from(reading), named)
    if len(named) == len(columns):
        return source
    if source.held is None or len(source.held) != 1:
        raise InputError("For a stream or several files, by must name their columns.")
    pairs, found = source.held[0], iter(zip(source.key_names, source.held[0].keys, strict=True))
    source.key_names, given = [], []
    for place, column in enumerate(columns, 1):
        if data is not None and isinstance(column, Selector):
            name, column = next(found)
        else:
            require_aligned(
                {"x": x if is_pandas_series(x) else y if data is None else _any_column(data), "by": column}
            )
            name = getattr(column, "name", None)
            if not isinstance(name, str) or not name or name in source.key_names:
                name = "key" if len(columns) == 1 else f"key_{place}"
        source.key_names.append(name)
        given.append(column)
    source.held = [pairs._replace(keys=given)]
    return source


def _key_columns(by: Any, has_data: bool) -> list[Any]:
    """A list is several keys if it holds columns or their names, and is itself one key if it holds labels."""
    if not isinstance(by, list | tuple):
        return [by]
    if any(hasattr(each, "__len__") and not isinstance(each, str | bytes | tuple) for each in by[:MOST_KEYS]):
        return list(by)
    names = has_data and all(isinstance(each, Selector) for each in by) and len(set(by)) == len(by)
    return list(by) if names else [by]


def _any_column(data: Any) -> Any:
    return data.iloc[:, 0] if hasattr(data, "iloc") and data.shape[1] else None


def _unless_x_is_time(index: Any, x: Any, data: Any) -> Any:
    """As in pandas, a window of time runs over a dated index."""
    columns = {} if data is None else named_columns(data) or {}
    values = x if data is None else columns.get(x)
    return None if getattr(getattr(values, "dtype", None), "kind", "") in ("M", "m") else index


def _whole(batches: list[Pairs]) -> Pairs:
    if not batches:
        raise InputError("The data holds no rows, and a line needs at least two pairs.")
    if len(batches) == 1:
        return batches[0]
    x, y, weights, freq = (
        column[0] and joined(column) for column in zip(*(each[:4] for each in batches), strict=True)
    )
    rows = [
        np.arange(each.rows.start, each.rows.stop) if isinstance(each.rows, range) else each.rows
        for each in batches
    ]
    return Pairs(x, y, weights, freq, np.concatenate(rows).astype(np.int64))


def _located(bad: BadValue, batches: list[Pairs], source: Source) -> InputError:
    for pairs in batches:
        if bad.position < pairs.x.size:
            break
        bad.position -= pairs.x.size
    return source.explain(bad, pairs)


def _library(*given: Any) -> str | None:
    return next((name for name in map(library, given) if name in LIBRARIES), None)
