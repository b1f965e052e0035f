"""The other regression line: x on y."""

from __future__ import annotations

from leastline.core.errors import InputError, data_changed
from leastline.fitting import fit_source
from leastline.inputs.sources import Source
from leastline.result import Fit


def x_on_y(fit: Fit) -> Fit:
    source, through = fit.source, fit.exact.through
    if fit.model != "linear" or fit.units.weighting or fit.per:
        raise InputError(
            "x on y needs a straight, unweighted line of plain numbers. Fit it afresh, columns swapped."
        )
    if source is None or not source.repeatable:
        raise InputError(
            "x on y needs the range of y, which sums and streams do not keep. Sum y and x that way round."
        )
    names = {**source.names, "x": fit.y_name, "y": fit.x_name}
    held = source.held and [pairs._replace(x=pairs.y, y=pairs.x) for pairs in source.held]
    other = Source(names, held, source.table, reading=source.reading)
    swapped = fit_source(other, fit.units, through and through[::-1], fit.errors, None)
    if swapped.exact.moments.swapped().reduced() != fit.exact.moments.reduced():
        raise data_changed()
    return swapped
