"""The single fit's checks and robust errors for many lines: those of one length go through them side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from leastline.analysis.checks.diagnostics import KINDS
from leastline.analysis.checks.verdict import judge
from leastline.bulk.columns import Ready, prepared, unrounded
from leastline.bulk.runs import Runs
from leastline.bulk.shapes import RISE, RUN, SCATTER, Array, N
from leastline.core.problems import require_unchanged
from leastline.core.records import record
from leastline.core.resources import map_in_threads
from leastline.core.splitting import split_column
from leastline.core.units import Units, doubles
from leastline.inputs.gather import present
from leastline.inputs.source import Source

# The checks make many passes over a block, which at this size stays in the cache.
BLOCK_VALUES = 1 << 16
# A spread beyond this power of two is scaled down, so that its variance stays in range.
EXTREME = 100


@record
class Checks:
    """For each line: its kind of errors, their `variances` as `errors_of` takes them, and their `df`.

    `faults[line, k]` says whether the k-th of `KINDS` was found.
    """

    errors: Array
    variances: Array
    df: Array
    faults: Array


def check(runs: Iterable[Runs], shapes: Array, units: Units, errors: str) -> Checks:
    """`shapes` are in the fit's units. Lines that are in none of the runs stay classic."""
    df = np.maximum(shapes[:, N] - 2, 0).astype(np.int64)
    classic = 1 / np.where(df > 0, df, np.nan)
    kinds = np.full(len(shapes), "classic" if errors == "auto" else errors, object)
    checks = Checks(
        kinds, np.array([classic, classic, 0 * classic]), df, np.zeros((len(df), len(KINDS)), bool)
    )
    for each in runs:
        blocks = _Blocks(each, shapes, units)
        work, jobs = partial(blocks.judge, errors, checks), list(blocks)
        # Over small blocks, threads would only wait for each other to let go of Python.
        list(map(work, jobs) if 4 * each.rows.size < BLOCK_VALUES * len(jobs) else map_in_threads(work, jobs))
    return checks


class _Blocks:
    def __init__(self, runs: Runs, shapes: Array, units: Units) -> None:
        rows, self.shapes, self.lines = runs.rows, shapes, runs.lines
        ready, used = prepared(rows, units, Source({}, [])), present(rows)
        self.sizes = np.add.reduceat(used, np.cumsum(runs.sizes) - runs.sizes, dtype=np.int64)
        require_unchanged(shapes[self.lines, N], self.sizes.astype(float))
        self.kept = None if used.all() else np.flatnonzero(used)
        self.x, self.y = _Values(ready, "x", ready.scales[0]), _Values(ready, "y", ready.scales[1])
        self.weights = doubles(ready.rows.weights) if ready.rows.weights else None
        times = rows.columns.get("on") or (rows.x if rows.x.tick else None)
        self.times = doubles(times) if times else None

    def __iter__(self) -> Iterator[tuple[Array, Array, int]]:
        """Some lines, where each starts among the rows in use, and their length."""
        starts, order = np.cumsum(self.sizes) - self.sizes, np.argsort(self.sizes, kind="stable")
        for alike in np.split(order, np.flatnonzero(np.diff(self.sizes[order])) + 1):
            n = int(self.sizes[alike[0]])
            for chosen in np.array_split(alike, min(alike.size, alike.size * n // BLOCK_VALUES + 1)):
                yield self.lines[chosen], starts[chosen], n

    def judge(self, errors: str, checks: Checks, block: tuple[Array, Array, int]) -> None:
        lines, starts, n = block
        at = starts[:, None] + np.arange(n)
        at = at if self.kept is None else self.kept[at]
        run, rise, scatter = (self.shapes[lines, field] for field in (RUN, RISE, SCATTER))
        across, up = _unit(run), _unit(np.hypot(rise, scatter))
        weights, times = (None if each is None else each[at] for each in (self.weights, self.times))
        with np.errstate(all="ignore"):
            found = judge(self.x[at] / across[:, None], self.y[at] / up[:, None], weights, times, errors)
            variances = found.variances * (run / across) ** np.array([[0], [2], [1]]) / (scatter / up) ** 2
        checks.faults[lines] = np.transpose([found.diagnosis.found(kind) for kind in KINDS])
        checks.errors[lines] = found.errors
        # The classic errors are already known, and to more digits.
        robust = (found.errors != "classic") & (scatter > 0)
        checks.variances[:, lines[robust]], checks.df[lines[robust]] = variances[:, robust], found.df[robust]


class _Values:
    """x or y in the fit's units. Unless they are doubles, each line's first is taken off before they are rounded."""

    def __init__(self, ready: Ready, role: str, scale: Fraction | int) -> None:
        column = unrounded(ready.rows, role)
        self.is_exact = column is not ready.rows.columns[role] or np.asarray(column.values).dtype.kind != "f"
        (self.high, self.low), self.scale = split_column(column), float(scale)

    def __getitem__(self, at: Array) -> Array:
        values = self.high[at]
        return np.asarray((values - values[:, :1] + self.low[at] if self.is_exact else values) * self.scale)


def _unit(spread: Array) -> Array:
    power = np.frexp(spread)[1]
    return np.asarray(np.ldexp(1.0, np.where(abs(power) > EXTREME, power - 1, 0)))
