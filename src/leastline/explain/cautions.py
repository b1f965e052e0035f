"""Each reason to doubt a line, as one plain sentence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from leastline.render.numbers import figure, percent

if TYPE_CHECKING:
    from leastline.core.diagnostics import Finding
    from leastline.result import Fit

MOST_NAMED = 5


class Caution(str):
    """The sentence itself. `rows` are indexes from 0 for values in memory, and line numbers for a file."""

    kind: str = ""
    rows: Sequence[int] = ()

    def about(self, kind: str, rows: Sequence[int] = ()) -> Caution:
        self.kind, self.rows = kind, rows
        return self


def cautions(fit: Fit) -> list[Caution]:
    found = [_caution(fit, finding) for finding in fit.observations.findings] if fit.source else []
    r2 = fit.exact.r2
    if r2 is not None and 2 * r2 < 1:
        weak = (
            f"The line accounts for {'' if r2 < 0.001 else 'only '}{percent(r2)} of the variation in {fit.y_name}, "
            "so single predictions are unreliable: go by their intervals."
        )
        found.insert(0, Caution(weak).about("weak"))
    return found


def _caution(fit: Fit, finding: Finding) -> Caution:
    points, x, y = fit.observations.checked, fit.x_name, fit.y_name
    assert points is not None and fit.source
    rows = points.rows[list(finding.positions)].tolist()
    from_file = fit.source.row_word != "index"
    leave_out = f"--drop {','.join(map(str, rows))}" if from_file and len(rows) <= MOST_NAMED else ""
    without = f" ({leave_out})" if leave_out and points.origins is None else ""

    def option(name: str, value: str) -> str:
        return f"--{name} {value}" if from_file else f'{name}="{value}"'

    if finding.kind == "curved":
        others = (
            "another model" if fit.model != "linear" else f"another model, such as {option('model', 'exp')}"
        )
        if fit.exact.through:
            others = "a line that need not pass through the given point"
        sentence = (
            f"The points follow a curve, which accounts for {percent(finding.size)} of the squared errors: "
            f"look at the residual plot, and try a narrower range of {x} or {others}."
        )
    elif finding.kind == "outlier" and not rows:
        sentence = (
            "Some rows outside the checked sample lie far from the line: "
            f"write out every residual ({'--rows' if from_file else 'fit.residuals'}) and check the largest."
        )
    elif finding.kind == "outlier":
        lie, them = ("lies", "it") if len(rows) == 1 else ("lie", "them")
        sentence = (
            f"{_named(fit, finding.positions)} {lie} far from the line that the rest follow: "
            f"check {them}, and compare the fit without {them}{without}."
        )
    elif finding.kind == "leverage":
        sentence = (
            f"{_named(fit, finding.positions)} is so far out in {x} that it largely sets the slope by itself: "
            f"get data in between, or compare the fit without it{without}."
        )
    elif finding.kind == "spread":
        trend = -finding.size if fit.model == "reciprocal" else finding.size
        change = f"{'widens' if trend > 0 else 'narrows'} as {x} rises" if trend else f"is uneven along {x}"
        # Newey-West errors allow for both faults, and HC3 errors for only one.
        robust = "newey-west" if any(each.kind == "serial" for each in fit.observations.findings) else "hc3"
        advice = "try weights" if fit.errors != "classic" else f"use {option('errors', robust)}, or weights"
        sentence = f"The scatter in {y} {change}, so intervals that assume it even will mislead: {advice}."
    else:
        advice = f"use {option('errors', 'newey-west')}"
        if fit.errors == "newey-west":
            advice = "the Newey-West errors allow for this, but a cycle or drift may be worth modelling"
        sentence = (
            f"Each residual resembles the one before (correlation {figure(finding.size, 2)}), "
            f"so classic intervals are too narrow: {advice}."
        )
    return Caution(sentence).about(finding.kind, rows)


def _named(fit: Fit, positions: Sequence[int]) -> str:
    points = fit.observations.checked
    assert points is not None and fit.source
    labels = [
        f"{points.rows[at]}{'' if points.origins is None else f' of {points.origins[at]}'}"
        for at in positions[:MOST_NAMED]
    ]
    word = fit.source.row_word
    if len(positions) == 1:
        return f"The point at {word} {labels[0]}"
    last = f"{len(positions) - MOST_NAMED:,} more" if len(positions) > MOST_NAMED else labels.pop()
    return f"The points at {'indexes' if word == 'index' else word + 's'} {', '.join(labels)} and {last}"
