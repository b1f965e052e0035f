"""The options that ask things of a fitted line, and the showing of their answers."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import leastline as ll
from leastline.cli.showing import deliver
from leastline.cli.terminal import warn
from leastline.output import (
    PLOT_ENDINGS,
    TABLE_ENDINGS,
    format_of,
    refuse_overwrite,
    require_folder,
    write_bytes,
)

if TYPE_CHECKING:
    from leastline.output import StrPath

SEVERAL = {"nargs": "+", "action": "extend"}
OUTPUTS = ("plot", "report", "rows", "save_sums", "output")


def add_question_options(parser: argparse.ArgumentParser) -> None:
    add: Any = parser.add_argument_group("questions").add_argument
    add("--through", **SEVERAL, metavar="N", help="make the line pass through a point, such as 0,0")
    add("--at", **SEVERAL, metavar="X", help="predict y at these values or dates")
    add("--inverse", **SEVERAL, metavar="Y", help="find the x that gives each of these readings")
    add(
        "--replicates",
        type=float,
        default=1,
        metavar="N",
        help="readings averaged in each; inf for a true mean",
    )
    add("--inverse-method", choices=("fieller", "wald"), default="fieller", help="default: fieller")
    add("--new-weight", metavar="W", help="the weight of a new observation or reading")
    add("--level", type=float, default=0.95, help="of every interval (default: 0.95)")
    add("--test", **SEVERAL, metavar="NAME=N", help="test slope=N, intercept=N or both")
    add("--anova", action="store_true", help="show the analysis of variance")
    add("--calibration", action="store_true", help="show detection limits, x-intercept and recoveries")
    add("--versus", **SEVERAL, metavar="N", help="score another line, given as SLOPE,INTERCEPT")
    output = parser.add_argument_group("output")
    add = output.add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--format", choices=("text", "markdown", "latex", "html"), default="text", help="of the summary")
    add_plot_options(output)
    add("--report", metavar="OUT", help="write one HTML page with everything")
    add("--save-sums", metavar="OUT", help="save the exact sums, for 'leastline merge'")


def add_plot_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--plot", metavar="OUT", help="draw to a .png, .svg or .pdf file")
    add("--plot-kind", choices=("line", "residuals", "squares"), default="line", help="default: line")


def input_files(arguments: argparse.Namespace) -> list[str]:
    """In `--at 7 data.csv` the option takes the file too, so give it back."""
    files: list[str] = arguments.files
    for name in ("through", "at", "inverse", "test", "versus"):
        values = getattr(arguments, name) or []
        for value in values[1:] if not files else ():
            if value == "-" or Path(value).exists():
                values.remove(value)
                files.append(value)
    return files


def pair(values: list[str] | None, option: str) -> tuple[str, str] | None:
    if values is None:
        return None
    parts = values if len(values) > 1 else values[0].strip("()").split(",")
    if len(parts) != 2:
        raise ll.InputError(f"{option} takes two values, as in {option} 0,0.")
    return parts[0].rstrip(","), parts[1]


def questions(arguments: argparse.Namespace) -> dict[str, Any]:
    test = arguments.test and {
        name: value for name, _, value in (each.partition("=") for each in arguments.test)
    }
    if test and not (test.keys() <= {"slope", "intercept"} and all(test.values())):
        raise ll.InputError("--test takes slope=N, intercept=N or both, as in --test slope=1.")
    return {
        **{
            name: getattr(arguments, name)
            for name in ("at", "inverse", "level", "replicates", "anova", "calibration")
        },
        "weight": arguments.new_weight,
        "method": arguments.inverse_method,
        "test": test,
        "versus": pair(arguments.versus, "--versus"),
    }


def check_outputs(arguments: argparse.Namespace, inputs: Sequence[StrPath]) -> None:
    targets = [target for name in OUTPUTS if (target := getattr(arguments, name, None))]
    for target in targets:
        refuse_overwrite(target, inputs)
        require_folder(target)
    for name, endings in (("plot", PLOT_ENDINGS), ("rows", TABLE_ENDINGS)):
        if target := getattr(arguments, name, None):
            format_of(target, endings)
    if targets:
        import logging

        # matplotlib copes with a home that cannot be written to, but complains at length.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
    if len({Path(target).resolve() for target in targets}) < len(targets):
        raise ll.InputError(
            "Two outputs have the same name, so one would replace the other. Name them apart."
        )


def show(fit: ll.Fit, arguments: argparse.Namespace, asked: dict[str, Any]) -> None:
    """Everything that can fail on bad input runs before anything is printed."""
    if arguments.json:
        answer = json.dumps(fit.to_dict(**asked), indent=2, allow_nan=False) + "\n"
    else:
        answer = fit.summary(arguments.format, **asked)
    if arguments.plot:
        fit.plot(arguments.plot, arguments.plot_kind, at=arguments.at, level=arguments.level)
    if arguments.report:
        fit.report(arguments.report, **asked)
    if getattr(arguments, "rows", None):
        fit.write_rows(arguments.rows)
    if arguments.save_sums:
        write_bytes(arguments.save_sums, fit.sums.to_json().encode())
    deliver(answer, None, arguments.format)
    if 10 * fit.dropped > fit.n + fit.dropped:
        sys.stdout.flush()
        warn(f"{fit.dropped:,} of {fit.n + fit.dropped:,} pairs were dropped as missing or of zero weight.")
