"""What an editor of points needs besides a `Fit`: a file's columns, its pairs as cells, and a chart as data."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from leastline.core.column import Column
from leastline.core.errors import InputError
from leastline.core.plain import is_gap
from leastline.core.units import MODELS, SECONDS_PER, Units, choice, doubles
from leastline.explain.charts import chart
from leastline.fitting import ERRORS, fit_source
from leastline.inputs.files import Reading, cells, open_files
from leastline.inputs.files.formats import WORKBOOKS
from leastline.inputs.sources import Pairs, Source
from leastline.inputs.table import Remarks
from leastline.inputs.values import from_sequence
from leastline.render.figures import Density
from leastline.render.html import STYLESHEET
from leastline.render.numbers import figure, moment
from leastline.result import Fit

__all__ = ["STYLESHEET", "Grid", "GridError", "chart_data", "columns_of", "figure", "for_typist", "grid_rows"]

SHADES = 5
# The number by which the user knows a row, then its x and y as text.
Row = tuple[int, str, str]


class GridError(InputError):
    def __init__(self, problem: str, row: int, axis: str) -> None:
        super().__init__(f"Row {row}: {problem}")
        self.row, self.axis = row, axis


def for_typist(error: InputError) -> str:
    """An ambiguous value that was just typed needs retyping, not an option of the command."""
    problem, ambiguous, _ = str(error).partition(" reads two ways.")
    return f"{problem}{ambiguous} Write it like 1234.5 or 2024-03-01." if ambiguous else problem


def columns_of(data: Any, **reading: Any) -> dict[str, list[str]]:
    """A file's column `names`; the `usable` ones, times before numbers; and a workbook's `sheets`."""
    table = open_files(data, (), Reading(**reading))
    kinds = dict(zip(table.names, table.sheets[0].layout.kinds, strict=True))
    usable = sorted(table.usable(), key=lambda name: kinds[name] != cells.TIME)
    sheets = []
    if table.sources[0].head.startswith(WORKBOOKS):
        from python_calamine import CalamineWorkbook

        with table.sources[0].open() as stream:
            sheets = CalamineWorkbook.from_filelike(stream.file).sheet_names
    return {"names": list(table.names), "usable": usable, "sheets": sheets}


def grid_rows(fit: Fit, most: int) -> list[Row] | None:
    """The fit's pairs as text, or None if they are too many or cells cannot hold them."""
    held = fit.source.held if fit.source else None
    if not held or len(held) > 1 or held[0].x.size > most or held[0].x.elapsed or held[0].y.tick:
        return None
    x, y = held[0][:2]
    return list(zip(map(int, held[0].rows), _texts(fit, x), _texts(fit, y), strict=True))


def _texts(fit: Fit, column: Column) -> list[str]:
    def text(value: Any) -> str:
        if column.tick:
            return moment(fit.axes.x_value(value * column.tick / SECONDS_PER[str(fit.per)]))
        return str(value).lower() if isinstance(value, Decimal) else str(value)

    return ["" if is_gap(value) else text(value) for value in column.numbers()]


class _Typed(NamedTuple):
    """As much of a table as a fit needs in order to name its rows."""

    row_word: str = "row"
    repeatable: bool = True

    def remarks(self) -> Remarks:
        return Remarks("decimal")


class Grid:
    """Typed cells, each the exact decimal or date that it spells."""

    def __init__(self, names: Sequence[str], rows: Sequence[Row]) -> None:
        rows = [row for row in rows if row[1].strip() or row[2].strip()]
        self.names = {axis: name.strip() or axis for axis, name in zip("xy", names, strict=True)}
        self.pairs = Pairs(_column(rows, "x"), _column(rows, "y"), None, None, [row[0] for row in rows])

    def fit(self, model: str = "linear", per: str | None = None, errors: str = "classic") -> Fit:
        table: Any = _Typed()
        units = Units(choice("model", model, MODELS), per=per if self.pairs.x.tick else None)
        source = Source(self.names, [self.pairs], table)
        return fit_source(source, units, None, choice("errors", errors, ERRORS), None)

    def points(self) -> dict[str, Any]:
        """Where each whole pair lies on a chart, whether or not there is a line."""
        x, y = doubles(self.pairs.x, "day"), doubles(self.pairs.y)
        whole = np.isfinite(x) & np.isfinite(y)
        return {
            "rows": np.array(self.pairs.rows, int)[whole].tolist(),
            "x": x[whole].tolist(),
            "y": y[whole].tolist(),
            "dated": self.pairs.x.tick is not None,
        }


def _column(rows: Sequence[Row], axis: str) -> Column:
    values: list[Any] = []
    dated = None
    for row in rows:
        text = (row[1] if axis == "x" else row[2]).strip()
        try:
            value = None if cells.is_gap(text) else cells.parse_value(text)
        except InputError as error:
            raise GridError(for_typist(error), row[0], axis) from None
        if value is not None:
            is_date = not isinstance(value, int | Decimal)
            if dated not in (None, is_date):
                kind = "dates" if dated else "numbers"
                raise GridError(f"the cells above hold {kind}, so this one must too.", row[0], axis)
            dated = is_date
        values.append(value)
    return from_sequence(values, axis)


def chart_data(fit: Fit, kind: str, at: Sequence[Any]) -> dict[str, Any]:
    """What `Fit.plot` would draw, for JSON. A date is in days since 1970, and None breaks a curve."""
    drawn = chart(fit, kind, at, 0.95)
    dots = [_plain(each) for each in drawn.dots]
    if drawn.density:
        dots = [*_shades(drawn.density), *(strays | {"opacity": 1} for strays in dots)]
    return {
        "x_label": drawn.x_label,
        "y_label": drawn.y_label,
        "dated": drawn.dated,
        "dots": dots,
        "curves": [_plain(each) for each in drawn.curves],
        "bands": [_plain(each) for each in drawn.bands],
        "marks": [_plain(each) for each in drawn.marks],
    }


def _plain(layer: Any) -> dict[str, Any]:
    fields = layer._asdict()
    for name in fields.keys() & {"x", "y", "low", "high", "areas"}:
        values = np.asarray(fields[name], float)
        fields[name] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return dict(fields)


def _shades(density: Density) -> list[dict[str, Any]]:
    """A dot in each occupied cell, in a few layers that darken with the logarithm of the count."""
    left, right, bottom, top = density.extent
    up, across = np.nonzero(density.counts)
    x = left + (across + 0.5) * (right - left) / density.counts.shape[1]
    y = bottom + (up + 0.5) * (top - bottom) / density.counts.shape[0]
    depth = np.log1p(density.counts[up, across])
    shade = np.ceil(SHADES * depth / depth.max())
    return [
        {"x": x[shade == each].tolist(), "y": y[shade == each].tolist(), "opacity": each / SHADES}
        for each in range(1, SHADES + 1)
    ]
