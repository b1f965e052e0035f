"""The one-screen account of a fit."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from leastline.core.inference import slope_ratio
from leastline.core.rounding import nearest, root
from leastline.explain import answers, meaning
from leastline.explain.answers import Questions, Reading
from leastline.explain.equation import value_text, x_text
from leastline.explain.record import checked_rows
from leastline.hypotheses import compare, log10, p_cell, p_text
from leastline.render.document import Block, Document, Facts, Grid, Heading, Paragraph
from leastline.render.numbers import between, counted, figure, share

if TYPE_CHECKING:
    from leastline.result import Fit, Interval

MOST_STANDARDS = 60


def title(fit: Fit) -> str:
    return f"Predicting {fit.y_name} from {fit.x_name}"


def summary(fit: Fit, asked: Questions) -> Document:
    blocks = [Heading(title(fit), 3), *overview(fit, asked), *answered(fit, asked), *caveats(fit)]
    return Document(title(fit), blocks)


def overview(fit: Fit, asked: Questions) -> Iterator[Block]:
    yield Paragraph(fit.equation, "result")
    sentences = (meaning.slope_meaning(fit), meaning.intercept_meaning(fit), meaning.time_meaning(fit))
    yield Paragraph(" ".join(filter(None, sentences)))
    line, facts = fit.exact, []
    r = "undefined" if line.r2 is None else share(root(line.r2) * (-1 if line.cxy < 0 else 1))
    facts.append(("r", f"{r}: {meaning.r_meaning(fit)}"))
    facts.append(("R²", f"{'undefined' if line.r2 is None else share(line.r2)}: {meaning.r2_meaning(fit)}"))
    facts += _slope_facts(fit, asked.level)
    if line.residual_variance and not fit.units.weighting:
        scatter = figure(root(line.residual_variance), 4)
        facts.append(("Scatter", f"{scatter}: the residual SD, in units of {meaning.straight_names(fit)[1]}"))
    weights = {None: "", "column": ", weighted"}.get(
        fit.units.weighting, f", weighted by {fit.units.weighting}"
    )
    facts.append(
        ("Pairs", f"{fit.n:,} used{weights}, {fit.dropped:,} dropped; {fit.x_name} from {x_span(fit)}")
    )
    yield Facts(facts)


def x_span(fit: Fit) -> str:
    ends = fit.straight_range
    return " to ".join(x_text(fit, end) for end in (ends[::-1] if fit.model == "reciprocal" else ends))


def level_text(level: float) -> str:
    return f"{figure(100 * Fraction(str(level)), 12)}%"


def errors_text(errors: str, lags: int | None) -> str:
    return {"classic": "classic", "hc3": "robust, HC3"}.get(
        errors
    ) or f"robust, Newey-West, {counted(lags or 0, 'lag')}"


def interval_text(interval: Interval | None) -> str:
    return "–" if interval is None or interval[0] is None else between(*interval)


def _slope_facts(fit: Fit, level: float) -> list[tuple[str, str]]:
    line = fit.exact

    def fact(interval: Interval, log10_p: float | None, label: str) -> str:
        if interval[0] is None:
            return "no interval: " + (
                "one point fixes the slope alone" if line.df else "two points fix the line"
            )
        return f"{level_text(level)} interval {interval_text(interval)}, {p_text(log10_p)}{label and f' ({label})'}"

    if line.df and not line.sse:
        return [("Slope", "exact: every point is on the line")]
    classic = fit.interval_about(line.slope, line.slope_variance, level)
    classic_p = log10(slope_ratio(line, line.variances).p_value)
    if fit.errors != "classic":
        leading = fact(fit.slope_interval(level), fit.log10_p_value, errors_text(fit.errors, fit.lags))
    elif robust := answers.robust(fit, level):
        label = errors_text(robust.errors, robust.lags) + (
            ", from the sample" if fit.observations.sampled else ""
        )
        leading = fact(robust.slope_interval, robust.log10_p_value, label)
    else:
        return [("Slope", fact(classic, classic_p, ""))]
    return [("Slope", leading), ("", fact(classic, classic_p, "classic"))]


def answered(fit: Fit, asked: Questions) -> Iterator[Block]:
    yield from _predictions(fit, asked)
    if readings := answers.readings(fit, asked):
        rows = [
            [figure(each.y, 15), *_reading_cells(fit, each), _reading_note(fit, each)] for each in readings
        ]
        each = "" if asked.replicates == 1 else f" (mean of {figure(asked.replicates)})"
        interval = f"{level_text(asked.level)} interval ({asked.method.title()})"
        yield Grid([fit.y_name + each, f"implies {fit.x_name}", interval, ""], rows)
    if asked.calibration:
        yield from _calibration(fit, asked)
    if asked.test is not None:
        yield Paragraph(str(fit.test(**asked.test)))
    if asked.versus is not None:
        yield Paragraph(str(fit.versus(*asked.versus)))
    if asked.compare is not None:
        yield Paragraph(f"The second line is {asked.compare.equation}. {compare(fit, asked.compare)}")
    if asked.anova:
        yield anova_table(fit)


def _predictions(fit: Fit, asked: Questions) -> Iterator[Block]:
    found = answers.predictions(fit, asked)
    if not found:
        return
    level, rows = level_text(asked.level), []
    y_step = 0 if fit.units.y_transform else nearest(root(fit.exact.syy / fit.exact.total_weight))
    for each in found:
        intervals = map(interval_text, (each.mean_interval, each.new_interval))
        note = {"inside": "", "outside": "extrapolated", "far": "far extrapolated"}[each.reach]
        x = value_text(each.x) if isinstance(each.x, datetime) else figure(each.x, 15)
        rows.append([x, value_text(each.y, y_step), *intervals, note])
    yield Grid(
        [fit.x_name, f"predicted {fit.y_name}", f"{level} for the mean", f"{level} for one more", ""], rows
    )
    if any(each.reach != "inside" for each in found):
        yield Paragraph(
            f"The data has {fit.x_name} from {x_span(fit)}. "
            "Outside that range, nothing shows that the line still holds.",
            "warning",
        )
    if any(each.new_interval is None for each in found):
        yield Paragraph(
            "The interval for one more observation needs its weight (weight=, --new-weight).", "note"
        )


def _reading_cells(fit: Fit, reading: Reading) -> list[str]:
    if not reading.bounded:
        return [_x_cell(fit, reading.x), "–" if reading.low is None else "unbounded"]
    if fit.units.dated:
        return [_x_cell(fit, reading.x), f"{_x_cell(fit, reading.low)} to {_x_cell(fit, reading.high)}"]
    return [value_text(reading.x, reading.high - reading.low), between(reading.low, reading.high)]


def _x_cell(fit: Fit, x: Any) -> str:
    """Over a span of months, the time of day would be false precision."""
    low, high = fit.x_range
    if isinstance(x, datetime) and isinstance(span := high - low, timedelta) and span.days > 60:
        return value_text(datetime.combine(x.date(), time()))
    return value_text(x)


def _reading_note(fit: Fit, reading: Reading) -> str:
    notes = ["extrapolated"] * reading.outside
    return "; ".join(notes + ["slope too uncertain"] * (not reading.bounded and fit.df > 0))


def _calibration(fit: Fit, asked: Questions) -> Iterator[Block]:
    limits, crossing = fit.detection_limits(), _reading_cells(fit, answers.x_intercept(fit, asked))
    yield Facts(
        [
            ("Detection limit", figure(limits.detection, 3)),
            ("Quantitation limit", figure(limits.quantitation, 3)),
            ("Definition", limits.definition),
            ("x-intercept", f"{crossing[0]}, {level_text(asked.level)} interval {crossing[1]}"),
        ]
    )
    if fit.source is None or fit.source.held is None or fit.n > MOST_STANDARDS:
        return
    points = fit.observations.all
    rows = [
        [figure(x, 15), figure(y, 15), figure(back, 4), f"{100 * back / x:.1f}%" if x else "–"]
        for x, y, back in zip(points.x.tolist(), points.y.tolist(), fit.back_calculated.tolist(), strict=True)
    ]
    yield Grid([fit.x_name, fit.y_name, "back-calculated", "recovery"], rows)


def anova_table(fit: Fit) -> Grid:
    line = fit.exact
    regression, residual, total = (
        [
            row.source.title(),
            f"{row.df:,}",
            *("" if value is None else figure(value) for value in row[2:5]),
            "",
        ]
        for row in fit.anova
    )
    regression[-1] = p_cell(log10(slope_ratio(line, line.variances).p_value))
    return Grid(["Source", "df", "Sum of squares", "Mean square", "F", "p"], [regression, residual], total)


def caveats(fit: Fit) -> Iterator[Block]:
    for warning in fit.warnings:
        yield Paragraph(str(warning), "warning")
    if fit.source is None:
        yield Paragraph(
            "The line came from sums alone, so no rows were checked for curves or outliers.", "note"
        )
        return
    if fit.observations.checked is None:
        yield Paragraph("The rows could not be checked for curves or outliers.", "note")
    elif fit.observations.sampled:
        yield Paragraph(
            f"The line uses every pair; the checks used a sample of {checked_rows(fit):,}.", "note"
        )
    if skipped := fit.source.remarks().skipped:
        yield Paragraph(f"Skipped: {'; '.join(skipped)}.", "note")
