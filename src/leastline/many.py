"""`fit_groups`, `rolling` and `fit_many`: many lines in one call."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline import clustered
from leastline.bulk import groups, keys
from leastline.bulk.columns import joined, located, prepared
from leastline.bulk.frames import LIBRARIES
from leastline.bulk.series import fit_series
from leastline.bulk.spans import Span, least_pairs, span_of
from leastline.bulk.windows import fit_windows
from leastline.core.column import Column
from leastline.core.errors import BadValue, InputError, no_rows
from leastline.fits import Fits, Origin
from leastline.inputs.arrays import is_pandas_series, library, to_column
from leastline.inputs.frames import named_columns, require_aligned, require_same_length
from leastline.inputs.gather import require_per_used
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
    if isinstance(on, str) and data is None:
        raise InputError(f"on is the text {on[:60]!r}. To name a column, also give data=.")
    on = _or_level(on, data)
    # A source carries a fourth column, freq, which many fits have no other use for.
    source = _open(x, y, data, weights, on if isinstance(on, Selector) else None, by, reading)
    batches, from_text = list(source.pairs(progress)), groups.is_from_files(source)
    if not batches:
        raise no_rows()
    rows, units = prepared(batches, asked, source)
    require_per_used(asked, units)
    in_pandas = _pandas_among(data, x, y)
    role, times = _times(batches, on, span, in_pandas)
    coded = None if by is None else keys.encode_batches(list(map(groups.key_columns, batches)), from_text)
    try:
        lines = fit_windows(rows, rows.scales(units), span, least, times, coded)
    except BadValue as bad:
        raise located(BadValue(role, bad.position, bad.problem), batches, source) from None
    labels: dict[str, Any] = {source.row_word: _row_numbers(batches)} if from_text else {}
    labels |= {} if coded is None else dict(zip(source.key_names, keys.by_row(coded), strict=True))
    if times and in_pandas is None:
        labels[source.names.get(role, role)] = times.copy()
    index = None if in_pandas is None else in_pandas.index
    return Fits(lines, units, Origin("windows", source.names, _library(data, x, y), labels, source, index))


def fit_many(
    x: Any, y: Any, axis: int = 0, *, weights: Any = None, per: str | None = None, model: str = "linear"
) -> Fits:
    """Fit one line to each series that runs along `axis` of the array y. Results have y's other axes.

    x, weights: one value for each step of a series, or an array of y's shape. An x of None counts from 0.
    """
    asked, weights = asked_units(weights, per, model, True)
    labels = {}
    if library(y) in ("pandas", "polars") and hasattr(y, "columns") and axis in (0, -2):
        require_aligned({"x": x, "y": _pandas_among(y), "weights": weights})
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
    columns = [] if by is None else [_or_level(each, data) for each in _key_columns(by, data is not None)]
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
            require_aligned({"x": _pandas_among(data, x, y), "by": column})
            name = getattr(column, "name", "")
            if not isinstance(name, str) or not name or name in source.key_names:
                name = "key" if len(columns) == 1 else f"key_{place}"
        source.key_names.append(name)
        given.append(column)
    source.held = [pairs._replace(keys=given)]
    return source


def _key_columns(by: Any, has_data: bool) -> list[Any]:
    """A list is several keys if it holds columns or their names, and is itself one key if it holds labels."""
    if getattr(by, "nlevels", 1) > 1:
        return [by.get_level_values(level) for level in range(by.nlevels)]
    if library(by) in LIBRARIES and hasattr(by, "columns"):
        return list((named_columns(by) or {}).values())[: len(by.columns)]
    if not isinstance(by, list | tuple):
        return [by]
    if any(hasattr(each, "__len__") and not isinstance(each, str | bytes | tuple) for each in by[:MOST_KEYS]):
        return list(by)
    names = has_data and all(isinstance(each, Selector) for each in by) and len(set(by)) == len(by)
    return list(by) if names else [by]


def _or_level(given: Any, data: Any) -> Any:
    """The level of a pandas MultiIndex that `given` names, if it names one."""
    names = data.index.names if hasattr(data, "iloc") and data.index.nlevels > 1 else ()
    is_level = isinstance(given, str) and given in names and given not in data.columns
    return data.index.get_level_values(given) if is_level else given


def _pandas_among(*given: Any) -> Any:
    """A pandas Series with the index of the first of these that has one."""
    found = next((each for each in given if library(each) == "pandas" and hasattr(each, "iloc")), None)
    return found if found is None or is_pandas_series(found) else found.index.to_series()


def _times(batches: list[Pairs], on: Any, span: Span, in_pandas: Any) -> tuple[str, Column | None]:
    """The column that must be in order, and its role: `on`, or else a dated x, or else a dated index."""
    if named := [pairs.freq for pairs in batches if pairs.freq]:
        return "freq", joined(named)
    if on is not None:
        require_aligned({"x": in_pandas, "on": on})
        times = to_column(on, "on")
        require_same_length({"x": sum(pairs.x.size for pairs in batches), "on": times.size})
        return "on", times
    if any(pairs.x.tick and (span.timed or not pairs.x.elapsed) for pairs in batches):
        return "x", joined([pairs.x for pairs in batches])
    index = None if in_pandas is None else in_pandas.index
    # A count of rows may run over a shuffled index, but over a reversed one it would look into the future.
    if index is not None and index.dtype.kind == "M" and (span.timed or index.is_monotonic_decreasing):
        return "The time", to_column(index, "The index")
    return "", None


def _row_numbers(batches: list[Pairs]) -> Any:
    return np.concatenate([pairs.row_numbers() for pairs in batches]).astype(np.int64)


def _library(*given: Any) -> str | None:
    return next((name for name in map(library, given) if name in LIBRARIES), None)
