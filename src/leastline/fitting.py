"""`fit`: from whatever the caller has to its least-squares line."""

from __future__ import annotations

from typing import Any

from leastline.core.errors import InputError
from leastline.core.units import Units, choice
from leastline.inputs.sources import Progress, Source
from leastline.result import Fit
from leastline.sums import Sums, cluster_is_loaded, open_request, state_of, sum_on_cluster

ERRORS = ("classic", "hc3", "newey-west")


def fit(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    weights: Any = None,
    freq: Any = None,
    through: tuple[Any, Any] | None = None,
    per: str | None = None,
    model: str = "linear",
    errors: str = "classic",
    lags: int | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Fit:
    """Fit the least-squares line of y on x.

    x, y: values; or, with `data`, the names of its columns. A `Sums` or a table may stand alone as x.
    data: a path, a dict of columns, a dataframe, or a stream of batches.
    weights: 1/variance of each y (0 drops a row), or the rule "1/x" or "1/x^2".
    freq: how many times each pair was seen.
    through: a point (x0, y0) that the line must pass through.
    per: the slope's unit when x holds dates, from "nanosecond" to "decade"; the default is "day".
    model: "linear", "exp", "power", "log" or "reciprocal".
    errors: "classic", "hc3" for uneven scatter, or "newey-west" (with `lags`) for serial correlation.
    progress: called with the share of a large file read so far.
    reading: for files: sheet, skip, missing, drop, decimal, day_first, encoding and numbers.
    """
    if errors != "classic" or lags is not None:
        _check_errors(errors, lags, freq)
    if isinstance(x, Sums):
        if any(given is not None for given in (y, data, weights, freq, per)) or reading:
            raise InputError(
                "Sums already hold their pairs, weights and units. Give those to Sums.of instead."
            )
        if model not in ("linear", x.state.units.model):
            raise InputError(f"These sums were made for the {x.state.units.model} model, not {model!r}.")
        return Fit(x.state, through, errors, lags)
    if cluster_is_loaded() and (sums := sum_on_cluster(x, y, data, weights, freq, per, model, reading)):
        return Fit(sums.state, through, errors, lags)
    source, units = open_request(x, y, data, weights, freq, per, model, reading)
    return fit_source(source, units, through, errors, lags, progress)


def fit_source(
    source: Source,
    units: Units,
    through: tuple[Any, Any] | None,
    errors: str,
    lags: int | None,
    progress: Progress | None = None,
) -> Fit:
    sample = None
    if source.held is None:
        from leastline.inputs.sample import Sample

        sample = Sample()
    return Fit(state_of(source, units, progress, sample), through, errors, lags, source, sample)


def _check_errors(errors: str, lags: object, freq: object) -> None:
    if choice("errors", errors, ERRORS) != "newey-west":
        if lags is not None:
            raise InputError("lags applies only to Newey-West errors. Also ask for errors='newey-west'.")
    elif freq is not None:
        raise InputError("Newey-West errors need the rows in their order, which counts have lost. Use 'hc3'.")
    elif lags is not None and (not hasattr(lags, "__index__") or lags.__index__() < 0):
        raise InputError(f"lags is a whole number, 0 or more, not {lags!r}.")
