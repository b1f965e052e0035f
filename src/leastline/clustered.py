"""Fits to Dask and Spark collections: what each partition makes, and how two of those merge."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, cast

from leastline.bulk import groups
from leastline.core.errors import InputError
from leastline.core.units import Units, weight_rule
from leastline.engines.jobs import Job
from leastline.inputs.arrays import library
from leastline.inputs.sources import Source, open_source, reading_from
from leastline.inputs.table import Selector
from leastline.sums import CLUSTERS, Sums, asked_units


def is_spread(data: Any) -> bool:
    return library(data) in CLUSTERS


def sums_of(
    x: Any, y: Any, data: Any, weights: Any, freq: Any, per: str | None, model: str, reading: dict[str, Any]
) -> Sums:
    x, data = (None, x) if data is None and y is None else (x, data)
    rule, weights = weight_rule(weights), asked_units(weights, per, model, data is None)[1]
    options = {"per": per, "model": model, **reading, **({"weights": rule} if rule else {})}
    if data is not None:
        engine, source = _survey(x, y, data, weights, freq, (), reading)
        job = Job(partial(_sums_of_columns, {**source.names, **options}), _total)
        return cast(Sums, engine.run_on_frame(data, list(source.names.values()), job))
    if "pyspark" in (library(x), library(y)):
        raise InputError("Give the Spark DataFrame as data=, and the names of its columns as x and y.")
    from leastline.engines.on_dask import run_on_columns

    given = {"x": x, "y": y, "weights": weights, "freq": freq}
    columns = {role: values for role, values in given.items() if values is not None}
    return cast(Sums, run_on_columns(columns, Job(partial(_sums_of_values, options), _total)))


def fit_groups(
    x: Any, y: Any, data: Any, weights: Any, by: Sequence[Any], asked: Units, reading: dict[str, Any]
) -> tuple[groups.Groups, dict[str, str], Sequence[str]]:
    """The groups, the names of x and y, and the names of the keys."""
    engine, source = _survey(x, y, data, weights, None, by, reading)
    job = Job(partial(_groups_of, source.names, source.key_names, asked), groups.merged)
    part = engine.run_on_frame(data, [*source.names.values(), *source.key_names], job)
    return groups.finish(part, asked), source.names, source.key_names


def _survey(
    x: Any, y: Any, data: Any, weights: Any, freq: Any, by: Sequence[Any], reading: dict[str, Any]
) -> tuple[Any, Source]:
    """Settle the columns from the schema alone, so that a wrong name is refused before any work starts."""
    if not all(isinstance(each, Selector | None) for each in (weights, freq, *by)):
        raise InputError("With a Dask or Spark DataFrame, weights, freq and by are the names of its columns.")
    engine = import_module(f"leastline.engines.on_{library(data).removeprefix('py')}")
    return engine, open_source(x, y, engine.empty_frame(data), weights, freq, reading_from(reading), by)


def _sums_of_columns(options: dict[str, Any], partition: Any) -> Sums:
    return Sums.of(data=partition, **options)


def _sums_of_values(options: dict[str, Any], columns: dict[str, Any]) -> Sums:
    return Sums.of(**columns, **options)


def _total(parts: list[Sums]) -> Sums:
    return sum(parts, Sums())


def _groups_of(names: dict[str, str], by: Sequence[str], asked: Units, partition: Any) -> groups.Part | None:
    return groups.summarise(
        open_source(names["x"], names["y"], partition, names.get("weights"), keys=by), asked
    )
