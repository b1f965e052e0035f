"""From a request to its many lines: by group, by window or by series."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np

from leastline.analysis.many import SEASON, FittedMany
from leastline.analysis.many_lines import Origin
from leastline.bulk import groups, labelled, runs
from leastline.bulk.dates import Found
from leastline.bulk.grids import is_frame
from leastline.bulk.melting import has_several_y, with_one_y
from leastline.bulk.series import SeriesGrid, fit_series
from leastline.bulk.shapes import Array
from leastline.bulk.spans import least_pairs, span_of
from leastline.clusters import is_spread
from leastline.core.column import Column
from leastline.core.problems import InputError, Remedy
from leastline.core.resources import policy
from leastline.core.units import Units, doubles
from leastline.inputs.choosing import open_table
from leastline.inputs.memory.arrays import library
from leastline.inputs.memory.frames import (
    LIBRARIES,
    named_columns,
    pandas_among,
    require_aligned,
    require_same_length,
)
from leastline.inputs.memory.keys import key_columns, texts_of
from leastline.inputs.opening import open_source
from leastline.inputs.request import Request
from leastline.inputs.source import Batch, Source


def refuse_others(keywords: dict[str, Any], kind: str) -> None:
    """Those of the single fit that these lines do not take."""
    for name in keywords.keys() & {option.name for option in fields(Request)}:
        remedies = [Remedy("weigh each row by its error bar", "weights", "1/sigma^2")] * (name == "sigma")
        raise InputError(
            f"{name} does not apply to {kind}. Leave it out, or fit one line at a time.", *remedies
        )


def by_group(request: Request) -> FittedMany:
    if request.by is None and not has_several_y(request):
        raise InputError(
            "by is None. Give a key for each row or a list of y columns, or use fit for one line."
        )
    if request.data is not None and is_spread(request):
        from leastline.clusters.fitting import groups_of

        _require_rows_unneeded(request)
        found, source = groups_of(request)
        source = with_one_y(source, request)
        labels = dict(zip(source.key_names, found.labels, strict=True))
        origin = Origin(
            "groups",
            source.names,
            "pandas",
            labels,
            key_names=source.key_names,
            shares_rows=has_several_y(request),
        )
        return FittedMany(found.found, origin, request.errors)
    opened, has_seasons = _opened(request)

    def shaped(source: Source) -> Source:
        if has_seasons:
            source = source.wrapped(partial(map, _with_season), key_names=source.key_names[:-1])
        return with_one_y(source, request)

    def runs_of(wanted: Array, sizes: Array) -> Iterator[runs.Runs]:
        return runs.of_groups(shaped(_timed(opened)), found.labels, wanted, sizes)

    source = _evenly_read(shaped(opened))
    if not (has_rows := source.held is not None or source.about.repeatable):
        _require_rows_unneeded(request)
    found = groups.fit_groups(source, _plain_units(request), request.progress)
    labels = dict(zip(source.key_names, found.labels, strict=True))
    origin = replace(_origin("groups", request, source), labels=labels, runs=runs_of if has_rows else None)
    return _finished(found.found, origin, request)


def _evenly_read(source: Source) -> Source:
    """The last bits of many fits follow their batches, so a first run must cut a large file as later ones will."""
    policy.needs_scanner |= source.held is None and source.about.kind == "file"
    return source


def _opened(request: Request) -> tuple[Source, bool]:
    """And whether its last key is the seasons. As for one line, a calendar's name goes by dates if there are any."""
    if request.season is None:
        return open_source(request), False
    from leastline.inputs.seasons import cycle_named

    if cycle_named(request.season):
        source = open_source(request)
        first = _first_batch(source.timed())
        if request.data is None or not first or first.x.tick or "on" in first.columns:
            return source, False
    keys = [] if request.by is None else key_columns(request.by, request.data)
    return open_source(replace(request, by=[*keys, request.season])), True


def _with_season(batch: Batch) -> Batch:
    seasons = Column(texts_of(batch.keys[-1]).tolist())
    require_same_length({"x": batch.size, "season": seasons.size})
    return Batch({**batch.columns, SEASON: seasons}, batch.rows, batch.keys[:-1], batch.origin)


def by_window(request: Request, window: Any, min_pairs: int | None) -> FittedMany:
    from leastline.analysis.many_windows import windows_of

    span, data = span_of(window), request.data
    least = least_pairs(min_pairs, span)
    if request.errors not in (None, "auto", "classic"):
        raise InputError(
            f"Windows have classic errors only. For {request.errors} errors, fit one window's rows."
        )
    if data is not None and is_spread(request):
        raise InputError(
            "rolling needs the rows in order on one machine. Call it on each partition or group."
        )
    source, in_pandas = open_source(request), pandas_among(data, request.x, request.y)
    is_indexed = in_pandas is not None and in_pandas.index.dtype.kind == "M"
    if not is_indexed and (span.timed or source.about.kind == "file"):
        source = _in_time(source, request, span.timed)
    source = _evenly_read(with_one_y(source, request))
    origin = replace(
        _origin("windows", request, source), row_index=None if in_pandas is None else in_pandas.index
    )
    return windows_of(request, source, span, least, origin)


def _in_time(source: Source, request: Request, is_needed: bool) -> Source:
    """With the table's dates, if the windows need them, or if a count of rows would look into the future."""
    is_streamed = source.held is None
    if "on" in source.names or (is_streamed and not (source.about.paths and source.about.repeatable)):
        return source
    if is_streamed:
        times = open_table(request.data, list(source.names.values()), request.reading).times()
        if not times or source.names["x"] in times:
            return source
        timed = open_source(replace(request, on=times[0]))
    else:
        timed = _timed(source)
    first = _first_batch(timed)
    if not first or first.x.tick or "on" not in first.columns:
        return source
    steps = np.diff(doubles(first.columns["on"]))
    return timed if is_needed or (steps < 0).sum() > 2 * (steps > 0).sum() else source


def _timed(source: Source) -> Source:
    """`Source.timed`, keeping the keys that were given as values."""
    timed = source.timed()
    if timed is source or not (source.held and timed.held) or len(source.held) != len(timed.held):
        return timed
    batches = [old.having(on=new.columns["on"]) for old, new in zip(source.held, timed.held, strict=True)]
    return Source(timed.names, batches, source.about, source.key_names)


def _first_batch(source: Source) -> Batch | None:
    with closing(source.batches()) as batches:
        return next(batches, None)


def by_series(request: Request, axis: int | None, dim: Any) -> FittedMany:
    y, given, template, names = request.y, {"x": request.x, **request.columns}, None, {}
    labels: dict[str, Any] = {}
    if dim is not None:
        if axis is not None:
            raise InputError("Both axis and dim are given. Name the dimension, or count it, but not both.")
        template, axis = labelled.template_of(y, dim), y.get_axis_num(dim)
        x = given["x"] = dim if request.x is None and dim in y.coords else request.x
        named = {"x": x if isinstance(x, str) else getattr(x, "name", None), "y": y.name}
        labels, names = (
            template.labels(),
            {role: name for role, name in named.items() if isinstance(name, str)},
        )
    elif is_frame(y) or library(y) == "pandas":
        labels = _frame_labels(y, given, axis in (None, 0, -2))
    if library(y) == "xarray" and hasattr(y, "get_axis_num"):
        given = {role: labelled.beside(values, role, y) for role, values in given.items()}
    grid = SeriesGrid(
        y, 0 if axis is None else axis, {role: each for role, each in given.items() if each is not None}
    )
    origin = Origin(
        "series", names, _library(y), labels, layout=grid.layout, shape=grid.shape, template=template,
        request=request, runs=partial(runs.of_series, grid),
    )  # fmt: skip
    return _finished(fit_series(grid, _plain_units(request)), origin, request)


def _frame_labels(y: Any, beside: dict[str, Any], by_column: bool) -> dict[str, Any]:
    """What a frame calls its series, once it is clear that nothing is paired with the wrong labels."""
    tables = {role: each for role, each in beside.items() if is_frame(each)}
    along = beside if by_column or not is_frame(y) else tables
    require_aligned({role: pandas_among(each) for role, each in {**along, "y": y}.items()})
    if not is_frame(y):
        return {}
    names = list(y.columns if library(y) == "pandas" else named_columns(y) or ())
    for role, each in beside.items():
        own = getattr(each, "columns" if role in tables else "" if by_column else "index", None)
        if (
            library(each) in ("pandas", "polars")
            and own is not None
            and names != list(own)
            and set(names) == set(own)
        ):
            raise InputError(f"{role} has the labels of y's columns in another order. Put them in one order.")
    if by_column:
        return {"series": np.fromiter(names, object)}
    return {"series": y.index.to_numpy(copy=True)} if library(y) == "pandas" else {}


def _origin(kind: str, request: Request, source: Source) -> Origin:
    library = _library(request.data, request.x, request.y, request.by)
    shared = has_several_y(request)
    return Origin(
        kind,
        source.names,
        library,
        {},
        source,
        key_names=source.key_names,
        shares_rows=shared,
        request=request,
    )


def _is_plain(request: Request) -> bool:
    is_least_squares = request.method == "least-squares" and request.sigma is None and request.season is None
    return is_least_squares and request.errors != "newey-west"


def _plain_units(request: Request) -> Units:
    """Error bars are left to the single fits."""
    return request.units if request.sigma is None else replace(request.units, weighting=None)


def _require_rows_unneeded(request: Request) -> None:
    if not _is_plain(request) or request.errors not in (None, "auto", "classic"):
        raise InputError(
            "For groups, robust errors, error bars, seasons and other methods need the rows twice, "
            "which a stream or a cluster cannot give. Fit a file or a frame."
        )


def _finished(found: Found, origin: Origin, request: Request) -> FittedMany:
    if _is_plain(request):
        return FittedMany(found, origin, request.errors)
    from leastline.analysis.many_alone import FittedAlone

    return FittedAlone(FittedMany(found, origin), request)


def _library(*given: Any) -> str | None:
    return next((name for name in map(library, given) if name in LIBRARIES), None)
