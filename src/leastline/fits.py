"""`Fits`: many lines, with the names of `Fit` as arrays."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from leastline.axes import Axes, several
from leastline.bulk import errors
from leastline.bulk.columns import in_two_doubles
from leastline.bulk.frames import LIBRARIES, frame, written_out
from leastline.bulk.shapes import DROPPED, RISE, RUN, X_LOW, Array, Lines, N, X, Y, in_units
from leastline.core.errors import InputError
from leastline.core.units import Units, choice, restore, stretch

if TYPE_CHECKING:
    from matplotlib.axes import Axes as PlotAxes

    from leastline.inputs.sources import Source
    from leastline.output import StrPath

COLUMNS = ("n", "slope", "intercept", "r", "r2", "residual_sd", "slope_se", "intercept_se", "p_value")
STATISTICS = (*COLUMNS, "dropped", "df", "sse", "mean_x", "mean_y", "log10_p_value")
WRITTEN_ROWS = 1 << 18


class Origin(NamedTuple):
    """Where the lines came from. `kind` is "groups", "windows" or "series"; `labels` tell the lines apart."""

    kind: str
    names: dict[str, str]
    library: str | None
    labels: dict[str, Any]
    source: Source | None = None
    row_index: Any = None
    layout: tuple[int, ...] = (0,)
    shape: tuple[int, ...] = (-1,)


class Fits:
    """Many least-squares lines, made by `fit_groups`, `rolling` or `fit_many`.

    Each statistic is a read-only array, with NaN where it is undefined.
    """

    def __init__(self, lines: Lines, units: Units, origin: Origin) -> None:
        self._lines, self.units, self.origin = lines, units, origin

    def _shaped(self, flat: Array) -> Array:
        array = flat.reshape(self.origin.shape)
        if array.ndim > 1:
            array = array.transpose(np.argsort(self.origin.layout))
        array.flags.writeable = False
        return array

    def __len__(self) -> int:
        return self._lines.n.size

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled, the lines leave their data behind, so what needs it is worked out first."""
        lines = self._lines._replace(shapes=self._stored.view)
        return Fits, (lines, self.units, self.origin._replace(source=None))

    # What was fitted

    @property
    def x_name(self) -> str:
        return self.origin.names.get("x", "x")

    @property
    def y_name(self) -> str:
        return self.origin.names.get("y", "y")

    @property
    def model(self) -> str:
        return self.units.model

    @property
    def per(self) -> str | None:
        return self.units.per

    @cached_property
    def keys(self) -> Array | None:
        """Each group's key, or a tuple for several; a frame's column names for series; None for windows."""
        columns = list(self.origin.labels.values())
        if self.origin.kind == "windows" or not columns:
            return None
        if len(columns) > 1:
            values = (column if column.dtype.kind in "Mm" else column.tolist() for column in columns)
            return self._shaped(np.fromiter(zip(*values, strict=True), object))
        return self._shaped(columns[0])

    # The lines

    @cached_property
    def n(self) -> Array:
        return self._shaped(self._lines.n.astype(np.int64, copy=False))

    @property
    def df(self) -> Array:
        return self._shaped(self._df)

    @cached_property
    def _df(self) -> Array:
        return np.asarray(np.maximum(self._lines.n - 2, 0), np.int64)

    @property
    def slope(self) -> Array:
        return self._shaped(self._lines.slope)

    @property
    def intercept(self) -> Array:
        return self._shaped(self._lines.intercept)

    @property
    def r2(self) -> Array:
        return self._shaped(self._lines.r2)

    @cached_property
    def r(self) -> Array:
        return self._shaped(np.copysign(np.sqrt(self._lines.r2), self._lines.slope))

    # Worked out when first asked for

    @cached_property
    def _stored(self) -> Array:
        return self._lines.shapes()

    @cached_property
    def _shapes(self) -> Array:
        return in_units(self._stored, self._lines.scales)

    @cached_property
    def _errors(self) -> errors.Errors:
        return errors.errors_of(self._shapes, ~np.isnan(self._lines.slope))

    @property
    def dropped(self) -> Array:
        return self._shaped(self._shapes[:, DROPPED].astype(np.int64))

    @property
    def mean_x(self) -> Array:
        return self._shaped(np.where(self._shapes[:, N] > 0, self._shapes[:, X], np.nan))

    @property
    def mean_y(self) -> Array:
        return self._shaped(np.where(self._shapes[:, N] > 0, self._shapes[:, Y], np.nan))

    @property
    def sse(self) -> Array:
        return self._shaped(self._errors.sse)

    @property
    def residual_sd(self) -> Array:
        return self._shaped(self._errors.residual_sd)

    @property
    def slope_se(self) -> Array:
        return self._shaped(self._errors.slope_se)

    @property
    def intercept_se(self) -> Array:
        return self._shaped(self._errors.intercept_se)

    @cached_property
    def _p_values(self) -> Array:
        return errors.p_values(self._errors.t, self._df)

    @property
    def p_value(self) -> Array:
        """Two-sided, for a slope of 0. Below the double range it is 0.0: see `log10_p_value`."""
        return self._shaped(self._p_values)

    @cached_property
    def log10_p_value(self) -> Array:
        return self._shaped(errors.log10_p_values(self._p_values, self._errors.t, self._df))

    def slope_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        return self._interval(self.slope, self.slope_se, level)

    def intercept_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        return self._interval(self.intercept, self.intercept_se, level)

    def _interval(self, estimate: Array, se: Array, level: float) -> tuple[Array, Array]:
        half = self._shaped(errors.critical_values(level, self._df)) * se
        return estimate - half, estimate + half

    def predict(self, x: Any) -> Array:
        """Each line's y at one x, or at an x of its own if there is one for each line."""
        axes = Axes(self.units, self.origin.source.reading if self.origin.source else None)
        at = axes.straight(axes.given(x, "x"), "x")
        if at.size != 1 and at.size != len(self):
            raise InputError(f"Give one x, or one for each of the {len(self):,} lines, not {at.size:,}.")
        by_x, by_y = self._lines.scales
        high, low = (
            part[0] if at.size == 1 else part.reshape(self.slope.shape)
            for part in in_two_doubles(at, Fraction(stretch(at, self.per)) / by_x)
        )
        # Measured from each line's centre, so that no offset costs digits.
        x, x_low, y, run, rise = (self._shaped(self._stored[:, field]) for field in (X, X_LOW, Y, RUN, RISE))
        with np.errstate(all="ignore"):
            height = (y + rise * (((high - x) + (low - x_low)) / run)) * float(by_y)
        return np.asarray(restore(np.where(np.isnan(self.slope), np.nan, height), self.units.y_transform))

    def compare(self) -> errors.SlopeTest:
        """Test whether the slopes differ: `f`, its degrees of freedom, `p_value` and `common_slope`."""
        has_line = ~np.isnan(self._lines.slope)
        if self.origin.kind == "windows":
            raise InputError("Windows share their rows, so their slopes cannot be tested against each other.")
        if has_line.sum() < 2:
            raise InputError(f"Comparing slopes needs at least two lines, and there are {has_line.sum()}.")
        return errors.slopes_differ(self._shapes[has_line])

    # As a table

    def statistics(self, columns: Sequence[str] = COLUMNS, at: Any = None) -> dict[str, Array]:
        """Flat copies of the statistics named, then the lines' predictions `at` each x given."""
        names = [choice("A column", name, STATISTICS) for name in several(columns)]
        table = {name: getattr(self, name).flatten() for name in names}
        return table | {f"at_{x}": self.predict(x).flatten() for x in several(at)}

    def to_dict(self, columns: Sequence[str] = COLUMNS, at: Any = None) -> dict[str, Array]:
        """The keys, and then the `statistics`."""
        table, labels = self.statistics(columns, at), self.origin.labels
        if self.origin.kind == "series" and not labels:
            places = np.indices(self.slope.shape).reshape(self.slope.ndim, len(self))
            labels = {
                "series" if len(places) == 1 else f"index_{axis}": each for axis, each in enumerate(places)
            }
        return {name + "_key" * (name in table): written_out(each) for name, each in labels.items()} | table

    def to_frame(self, columns: Sequence[str] = COLUMNS, at: Any = None, library: str | None = None) -> Any:
        """One row a line, in "pandas", "polars" or "pyarrow": by default, whichever the data came in."""
        library = library or self.origin.library or ("pandas" if "pandas" in sys.modules else "polars")
        return frame(self.to_dict(columns, at), choice("library", library, LIBRARIES), self.origin.row_index)

    def write(self, target: StrPath | BinaryIO, columns: Sequence[str] = COLUMNS, at: Any = None) -> None:
        """Write the table as CSV, TSV, Parquet, JSON or JSON Lines, as the name ends; to a stream, as CSV."""
        from leastline.output import write_table
        from leastline.render import tables

        table, index = self.to_dict(columns, at), self.origin.row_index
        if index is not None:
            table = {str(index.name or "index"): index.to_numpy(), **table}
        whole = frame(table, "polars")
        parts = (
            whole.slice(start, WRITTEN_ROWS).to_dict() for start in range(0, len(self) or 1, WRITTEN_ROWS)
        )
        if isinstance(target, str | os.PathLike):
            write_table(target, parts, self.paths)
        else:
            tables.write(target, parts, "csv")

    @property
    def paths(self) -> Sequence[StrPath]:
        """The files that the data came from."""
        return self.origin.source.paths if self.origin.source else ()

    # Showing them

    def plot(self, ax: PlotAxes | StrPath | None = None) -> PlotAxes:
        """A few groups' points and lines, or the slope of each window: on `ax`, a new figure, or a file."""
        from leastline.explain.many_charts import chart
        from leastline.plotting import show

        return show(chart(self), ax, self.paths)

    def summary(
        self, format: str = "text", *, level: float = 0.95, at: Any = None, fragment: bool = False
    ) -> str:
        from leastline.explain.many_summary import summary
        from leastline.render.formats import render

        return render(summary(self, level, several(at)), format, fragment=fragment)

    def record(self, columns: Sequence[str] = COLUMNS, at: Any = None, level: float = 0.95) -> dict[str, Any]:
        """What `--json` prints."""
        from leastline.explain.many_summary import record

        return record(self, columns, level, several(at))

    def __str__(self) -> str:
        return self.summary().rstrip("\n")

    def __repr__(self) -> str:
        return f"<Fits of {self.y_name} on {self.x_name} for {len(self):,} {self.origin.kind}>"

    def _repr_html_(self) -> str:
        from leastline.explain.many_summary import summary
        from leastline.render.html import for_notebook

        return for_notebook(summary(self, 0.95, []))

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))
