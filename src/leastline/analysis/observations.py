"""What a fit can learn by going back to its rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from leastline.analysis import robust
from leastline.analysis.checks import verdict
from leastline.analysis.checks.diagnostics import KINDS, Diagnosis, diagnose
from leastline.analysis.checks.drift import autocorrelation
from leastline.analysis.checks.ordering import ORDERS, Orders
from leastline.analysis.checks.panel import Panel, Refit, ratio
from leastline.analysis.methods.other import OtherLine
from leastline.analysis.points import CHUNK_ROWS, Points, in_chunks, is_within_doubles, join, residual_spread
from leastline.analysis.revisit import points_of, unchanged, used_rows
from leastline.core.inference import Uncertainty
from leastline.core.line import Line
from leastline.core.problems import InputError
from leastline.core.records import record
from leastline.core.rounding import nearest
from leastline.core.units import Units, doubles, straighten
from leastline.inputs.sample import RUN, SAMPLED_ROWS, Sample, is_scattered, sampled_runs
from leastline.inputs.source import Batch, Source

# A sample whose scatter is under these shares of the whole's may have missed, or has missed, some wild rows.
SLIGHT_SHORTFALL, PLAIN_SHORTFALL = 0.992, 0.7
MOST_WILD = 200


@record
class Finding:
    """`size` is as in `Diagnosis`, and `positions` are among the checked rows. `cycle` goes with "seasonal"."""

    kind: str
    size: float
    positions: Sequence[int] = ()
    cycle: str | None = None


class Observations:
    def __init__(self, source: Source, sample: Sample | None, units: Units, line: Line) -> None:
        self.source, self._sample, self.units, self.line = source, sample, units, line

    # The rows

    def parts(self, source: Source | None = None) -> Iterator[Points]:
        """Every row used, a chunk at a time. `source` is the fit's own with more columns beside it."""
        if not self.source.about.repeatable:
            raise InputError(
                "This needs the rows again, and a stream can be read only once. Fit a file or a frame."
            )
        if not is_within_doubles(self.line):
            raise InputError(
                "Work row by row needs values that vary by between 1e-300 and 1e300. Use other units."
            )
        if source is None and "all" in vars(self):
            return iter([self.all])
        return self._points_of(unchanged(source or self.source, self.units, self.line))

    @cached_property
    def all(self) -> Points:
        return join(self.parts())

    def _points_of(self, batches: Iterable[Batch]) -> Iterator[Points]:
        line, units = self.line, self.units
        for whole in batches:
            if line.is_plain and not whole.columns.keys() & {"on", "sigma"}:
                yield from (replace(p, time=p.x) if units.per else p for p in points_of([whole], units, line))
                continue
            for start in range(0, whole.size, CHUNK_ROWS):
                batch = used_rows(whole.part(start, start + CHUNK_ROWS))
                if batch.size:
                    points, beside = join(points_of([batch], units, line)), batch.columns
                    time = doubles(beside["on"]) if "on" in beside else points.x if units.per else None
                    points = replace(
                        points, time=time, sigma=doubles(beside["sigma"]) if "sigma" in beside else None
                    )
                    yield line.completed(points, batch) if isinstance(line, OtherLine) else points

    @cached_property
    def _timed(self) -> Source:
        return self.source if self.units.per else self.source.timed()

    def _timed_parts(self) -> Iterator[Points]:
        return in_chunks(self.parts(None if self._timed is self.source else self._timed))

    @cached_property
    def sample(self) -> Sample | None:
        if self._sample is not None or sum(batch.size for batch in self.source.batches()) <= SAMPLED_ROWS:
            return self._sample
        sample = Sample()
        for batch in unchanged(self._timed, self.units, self.line):
            sample.offer(batch)
        return sample

    @property
    def sampled(self) -> bool:
        return self.sample is not None and not self.sample.complete

    # The checks

    @cached_property
    def _usual(self) -> Points | None:
        """Every row, or the sample's."""
        if not is_within_doubles(self.line):
            return None
        if self.sample is None:
            return self.all if self._timed is self.source else join(self._timed_parts())
        parts = list(self._points_of(self.sample.batches()))
        points = join(parts) if sum(part.z.size for part in parts) >= 2 else None
        if points and points.time is not None and self.sampled and self.source.about.repeatable:
            return self._resampled_in_time(points) if is_scattered(points.time) else points
        return points

    def _resampled_in_time(self, scattered: Points) -> Points:
        """The rows in some stretches of time, which stand in for the runs of a sample of sorted rows."""
        times, runs = np.asarray(scattered.time), self.line.n // RUN
        start, span = np.nanmin(times), np.nanmax(times) - np.nanmin(times)
        chosen, kept, size = sampled_runs(self.line.n), [], 0
        for part in self._timed_parts():
            kept.append(part.where(np.isin(np.floor((part.time - start) / span * runs), chosen)))
            size += kept[-1].z.size
            if size > 2 * SAMPLED_ROWS:
                break
        return join(kept) if size > SAMPLED_ROWS / 8 else scattered

    def _panel(self, points: Points) -> Panel:
        line, spread = self.line, residual_spread(self.line)
        y = straighten(points.y, self.units.y_transform)
        noise = verdict.rounding_noise(points.x, y, nearest(line.intercept), self.units.per is None) / spread
        given = {name: getattr(points, name) for name in ("z", "weights", "freq", "time", "pull")}
        given |= {"y": y, "residuals": points.residuals / spread, "noise": noise, "leverage": points.hat}
        arrays = {name: np.asarray(each)[None] for name, each in given.items() if each is not None}
        return Panel(pinned=line.through is not None, spent=max(line.parameters - 2, 0), **arrays)

    @cached_property
    def _orders(self) -> Orders:
        assert self._usual is not None
        return Orders(self._panel(self._usual))

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        return diagnose(self._orders.panel, self._orders)

    @cached_property
    def _examined(self) -> tuple[Points | None, list[Finding]]:
        points = self._usual
        if points is None:
            return None, []
        found = _findings(self._diagnosis)
        if self.sampled and self.line.sse:
            share = float(Refit(self._orders.panel).scatter[0])
            if self.source.about.repeatable and share < (PLAIN_SHORTFALL if found else SLIGHT_SHORTFALL):
                wider = self._with_wildest(points)
                again = _findings(diagnose(panel := self._panel(wider), Orders(panel)))
                if any(finding.kind == "outlier" for finding in again):
                    return wider, again
            elif share < PLAIN_SHORTFALL and not any(each.kind in ("outlier", "spread") for each in found):
                found = [Finding("outlier", 0.0), *found]
        return points, found + self._seasonal(points)

    def _with_wildest(self, sample: Points) -> Points:
        """The sample, and the rows whose residuals are larger than any in it."""

        def sizes(points: Points) -> np.ndarray:
            return np.asarray(np.sqrt(points.weighted(1.0)) * np.abs(points.residuals))

        largest, wild = sizes(sample).max(), sample.where(slice(0))
        for part in self._timed_parts():
            if (beyond := sizes(part) > largest).any():
                wild = join([wild, part.where(beyond)])
                wild = wild.where(np.argsort(-sizes(wild))[:MOST_WILD])
        return join([sample, wild])

    def _seasonal(self, points: Points) -> list[Finding]:
        if not self.line.is_plain or self.line.through or points.time is None or self._diagnosis.is_exact[0]:
            return []
        dates = self._timed.held[0].columns.get("on") if self._timed.held else None
        if not (
            (dates.tick and not dates.elapsed)
            if dates
            else self.units.dated and "on" not in self.source.names
        ):
            return []
        from leastline.analysis.checks.cycles import strongest_cycle

        best = strongest_cycle(points.time, self._orders.panel.residuals[0])
        return [Finding("seasonal", best[1], cycle=best[0])] if best else []

    @property
    def checked(self) -> Points | None:
        """The rows that the checks look at, or None if they are too few or too extreme to check."""
        return self._examined[0]

    @property
    def findings(self) -> list[Finding]:
        return self._examined[1]

    @property
    def has_replicates(self) -> bool:
        return self._usual is not None and (self._orders.x.has_ties or self._usual.freq is not None)

    @cached_property
    def drift_order(self) -> str:
        """One of `ORDERS`."""
        return ORDERS[int(verdict.drift_order(self._diagnosis, self._orders)[0])]

    # The errors

    @cached_property
    def called_for(self) -> Uncertainty | None:
        """The errors that the checks call for, or None if they are the classic ones."""
        errors = "classic" if self._usual is None else str(verdict.called_for(self._diagnosis)[0])
        found = None if errors == "classic" else self.uncertainty(errors, None)
        return found if found and found.variances else None

    def uncertainty(self, errors: str, lags: int | None) -> Uncertainty:
        """From every row; but a stream that cannot be read again has only its sample."""
        line, df = self.line, self.line.df
        from_sample = self.sampled and not self.source.about.repeatable

        def panels() -> Iterable[Panel]:
            if self._usual is None or (self.sampled and not from_sample):
                return map(self._panel, self._timed_parts())
            return [self._orders.panel]

        if errors == "newey-west":
            lags = self._usual_lags() if lags is None else int(lags)
            return Uncertainty(errors, robust.as_variances(robust.newey_west(panels, lags), line), df, lags)
        parts = panels()
        gain = line.n / float(Refit(self._orders.panel).n[0]) if from_sample else 1
        if errors == "hc3":
            found = sum(verdict.hc3(part, line.n) for part in parts) * gain
        else:
            if self.sampled and not from_sample:
                found = verdict.long_ar1(parts, self._orders.panel, self.drift_order, line.n)
            else:
                # The sample's own variance errs on the safe side: more rows tell little of a slow drift.
                order = np.array([ORDERS.index(self.drift_order)])
                found = verdict.ar1(self._orders.panel, self._orders, order, np.array([True]))[:, 0]
            found, df = found[:3] * gain**2, int(np.nan_to_num(found[3])) or df
        return Uncertainty(errors, robust.as_variances(found, line), df, from_sample=from_sample)

    def _usual_lags(self) -> int:
        if self._usual is None:
            return robust.usual_lags(self.line.n, 0)
        fit, order = Refit(self._orders.panel), self._orders.time
        errors = ratio(order.totals(fit.roots * fit.errors), np.sqrt(order.totals(fit.roots**2)))
        dates = int(order.sizes[0]) if order.has_ties else self.line.n
        return robust.usual_lags(dates, float(autocorrelation(errors)[0]))


def _findings(diagnosis: Diagnosis) -> list[Finding]:
    wild = np.flatnonzero(diagnosis.outliers[0])
    positions = {
        "outlier": wild[np.argsort(-diagnosis.outliers[0, wild], kind="stable")].tolist(),
        "leverage": diagnosis.far.tolist(),
    }
    return [
        Finding(kind, float(diagnosis.sizes[kind][0]), positions.get(kind, ()))
        for kind in KINDS
        if diagnosis.found(kind)[0]
    ]
