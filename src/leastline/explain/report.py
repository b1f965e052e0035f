"""One page with all that a reader would ask about a fit."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leastline import __version__
from leastline.axes import several
from leastline.core.plain import is_gap
from leastline.explain import summary
from leastline.explain.answers import Questions
from leastline.explain.charts import chart
from leastline.explain.equation import value_text
from leastline.explain.rows import COLUMNS, as_times
from leastline.hypotheses import p_text
from leastline.render.document import Block, Document, Grid, Heading, Paragraph, Picture
from leastline.render.figures import image
from leastline.render.formats import render
from leastline.render.numbers import figure
from leastline.solving import solve

if TYPE_CHECKING:
    from leastline.result import Fit

MOST_LISTED, MOST_WORKED, MOST_INFLUENTIAL = 60, 30, 10


def report(fit: Fit, asked: Questions) -> str:
    def picture(kind: str, caption: str) -> Picture:
        return Picture(image(chart(fit, kind, several(asked.at), asked.level), "svg").decode(), caption)

    blocks: list[Block] = [Heading(summary.title(fit)), *summary.overview(fit, asked)]
    blocks += [picture("line", "The data, the line, and how well each is known."), *summary.caveats(fit)]
    if answered := list(summary.answered(fit, asked._replace(anova=False))):
        blocks += [Heading("Answers", 2), *answered]
    blocks += [Heading("Coefficients", 2), _coefficients(fit, asked.level)]
    blocks += [Heading("Analysis of variance", 2), summary.anova_table(fit)]
    if fit.source and fit.observations.checked is not None:
        caption = "If a straight line suits the data, these scatter evenly about zero with no pattern."
        blocks += [Heading("Residuals", 2), picture("residuals", caption), *_rows(fit), *_working(fit)]
    files = ", ".join(Path(path).name for path in fit.paths)
    blocks.append(
        Paragraph(f"Least squares by leastline {__version__}{files and f', from {files}'}.", "note")
    )
    return render(Document(summary.title(fit), blocks), "html")


def _coefficients(fit: Fit, level: float) -> Grid:
    terms = [("Slope", fit.exact.slope, fit.test(slope=0), fit.slope_interval(level))]
    if not fit.exact.through:
        terms.append(("Intercept", fit.exact.intercept, fit.test(intercept=0), fit.intercept_interval(level)))
    errors = "" if fit.errors == "classic" else f" ({summary.errors_text(fit.errors, fit.lags)})"
    return Grid(
        [
            "",
            "Estimate",
            f"Standard error{errors}",
            f"{summary.level_text(level)} interval",
            "t",
            "Against 0",
        ],
        [
            [
                name,
                figure(value),
                figure(test.se, 4),
                summary.interval_text(ends),
                figure(test.t, 4),
                p_text(test.log10_p_value),
            ]
            for name, value, test, ends in terms
        ],
    )


def _rows(fit: Fit) -> Iterator[Block]:
    points = fit.observations.checked
    assert points is not None
    if points.z.size > MOST_LISTED:
        among = " among those checked" * fit.observations.sampled
        yield Paragraph(f"The {MOST_INFLUENTIAL} rows{among} that move the line most:")
        points = points.where((-COLUMNS["cooks_distance"](fit, points)).argsort()[:MOST_INFLUENTIAL])
    x = map(value_text, as_times(points.x).tolist()) if fit.units.dated else (figure(v, 15) for v in points.x)
    shown = {"fitted": 6, "residual": 4, "leverage": 3, "cooks_distance": 3}
    computed = (
        [figure(v, digits) for v in COLUMNS[name](fit, points).tolist()] for name, digits in shown.items()
    )
    columns = [map(str, points.rows), x, (figure(v, 15) for v in points.y), *computed]
    header = [
        fit.observations.source.row_word.title(),
        fit.x_name,
        fit.y_name,
        "Fitted",
        "Residual",
        "Leverage",
    ]
    yield Grid([*header, "Cook's distance"], list(zip(*columns, strict=True)))


def _working(fit: Fit) -> Iterator[Block]:
    """The steps by hand, where the line is the plain one that textbooks work."""
    source, units = fit.observations.source, fit.units
    plain = units.model == "linear" and not (units.weighting or units.per or fit.exact.through)
    if not plain or source.held is None or fit.observations.all.z.size > MOST_WORKED:
        return
    rows: list[Any] = []
    for pairs in source.held:
        columns = (column.numbers() for column in filter(None, pairs[:4]))
        rows += [row for row in zip(*columns, strict=True) if not any(map(is_gap, row)) and row[2:] != (0,)]
    given: dict[str, Any] = dict(zip(("x", "y", "f"), zip(*rows, strict=True), strict=False))
    if not fit.exact.r2 or not all(_is_short(value) for row in rows for value in row):
        return
    yield Heading("The line, worked by hand", 2)
    for step in solve(**given, x_name=fit.x_name, y_name=fit.y_name).steps:
        yield from step.section(3)


def _is_short(value: Any) -> bool:
    """Nobody works seventeen-digit values by hand."""
    exact = Fraction(str(value))
    return abs(exact.numerator) < 10**10 and exact.denominator <= 10**8
