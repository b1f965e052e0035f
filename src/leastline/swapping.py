"""The other regression line: x on y."""

from __future__ import annotations

from leastline.core.errors import InputError, data_changed
from leastline.fitting import fit_source
from leastline.result import Fit


def x_on_y(fit: Fit, lags: int | None) -> Fit:
    """`lags` are those that the caller chose, if any: the default depends on the residuals."""
    source, through = fit.source, fit.exact.through
    if fit.model != "linear" or fit.units.weighting or fit.per:
        raise InputError(
            "x on y needs a straight, unweighted line of plain numbers. Fit it afresh, columns swapped."
        )
    if source is None or not source.repeatable:
        raise InputError(
            "x on y needs the range of y, which sums and streams do not keep. Sum y and x that way round."
        )
    swapped = fit_source(source.swapped(), fit.units, through and through[::-1], fit.errors, lags)
    if swapped.exact.moments.swapped().reduced() != fit.exact.moments.reduced():
        raise data_changed()
    return swapped
