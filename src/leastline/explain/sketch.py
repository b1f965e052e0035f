"""A worked solution as a chart: its scatter diagram or, when it gives no pairs, its lines alone."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from leastline.core.errors import InputError
from leastline.explain.charts import chart
from leastline.fitting import fit
from leastline.render.figures import Chart, Curve, Marks
from leastline.render.numbers import figure

if TYPE_CHECKING:
    from leastline.solution import Solution


def sketch(solution: Solution, kind: str) -> Chart:
    values = {name: float(value) for name, value in solution.values.items()}
    x_name, y_name = solution.x_name or "x", solution.y_name or "y"
    if solution.pairs:
        x, y = ([_number(pair[axis]) for pair in solution.pairs] for axis in (0, 1))
        names = (x_name, y_name) if x_name != y_name else ("x", "y")
        line = fit(*names, data=dict(zip(names, (x, y), strict=True)), freq=solution.frequencies)
        drawn = chart(line, kind, [values["at_x"]] if "at_x" in values else [], 0.95)._replace(bands=[])
    elif kind != "line":
        raise InputError(
            f"The {kind} need the pairs themselves, and this question gives none. Plot the line."
        )
    else:
        drawn = _lines_alone(values, x_name, y_name)
    x_unit, y_unit = (f" ({unit})" if unit else "" for unit in (solution.x_unit, solution.y_unit))
    return drawn._replace(x_label=drawn.x_label + x_unit, y_label=drawn.y_label + y_unit)


def _number(value: Any) -> Fraction | float:
    return value if isinstance(value, Fraction) else float(value)


def _lines_alone(values: dict[str, float], x_name: str, y_name: str) -> Chart:
    if not {"slope", "intercept"} <= values.keys():
        raise InputError("The line does not follow from what is given, so there is nothing to plot.")
    slope, intercept, centre = values["slope"], values["intercept"], values.get("mean_x", 0)
    half = (
        max(2 * values.get("sd_x", 0), 1.2 * abs(values.get("at_x", centre) - centre)) or abs(centre) / 2 or 5
    )
    ends = [centre - half, centre + half]
    curves = [Curve(ends, [intercept + slope * x for x in ends], f"{y_name} on {x_name}")]
    if values.get("slope_xy") and "intercept_xy" in values:
        heights = [(x - values["intercept_xy"]) / values["slope_xy"] for x in ends]
        curves.append(Curve(ends, heights, f"{x_name} on {y_name}", colour=0))
    marks = [
        Marks(
            [values[x]],
            [values[y]],
            [f"({figure(values[x], 4)}, {figure(values[y], 4)})"],
            label,
            x == "at_x",
        )
        for x, y, label in (("mean_x", "mean_y", "the means"), ("at_x", "y_hat", "estimate"))
        if x in values and y in values
    ]
    title = f"{y_name} = {figure(slope)} × {x_name} {'-' if intercept < 0 else '+'} {figure(abs(intercept))}"
    return Chart(
        title,
        f"R² = {figure(values['r2'], 4)}" if "r2" in values else "",
        x_name,
        y_name,
        (),
        curves,
        (),
        marks,
    )
