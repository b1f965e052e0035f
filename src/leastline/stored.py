"""The saved form of sums. Every version that has been released must go on opening."""

from __future__ import annotations

import json
import zlib
from fractions import Fraction
from typing import Any

from leastline.core.errors import InputError
from leastline.core.line import Line
from leastline.core.moments import Moments, Tally
from leastline.core.units import MODELS, SECONDS_PER, WEIGHT_RULES, Units
from leastline.sums import State

FORMAT, VERSION = "leastline-sums", 1
# Sums of doubles take under 12 kB, and sums of the longest decimals that can be read under 200 kB.
MAX_CHARACTERS = 1 << 20


def write_state(state: State) -> str:
    """Integers are in hexadecimal text: JSON numbers lose digits, and Python limits long decimal ones."""
    moments, dropped, low, high = state.tally
    content = {
        "format": FORMAT,
        "version": VERSION,
        "x_name": state.x_name,
        "y_name": state.y_name,
        **state.units._asdict(),
        "n": moments.n,
        "dropped": dropped,
        "sums": dict(zip(Moments._fields[1:], map(hex, moments.reduced()[1:]), strict=True)),
        "x_range": [list(map(hex, end.as_integer_ratio())) for end in (low, high)] if moments.n else None,
    }
    text = json.dumps({**content, "crc32": _checksum(content)}, indent=1) + "\n"
    if len(text) > MAX_CHARACTERS:
        raise InputError("These sums have too many digits to save. Give the values as floats or decimals.")
    return text


def read_state(text: str | bytes) -> State:
    if len(text) > MAX_CHARACTERS:
        raise InputError("This is not saved sums: those take at most 1 MB. Make them with --save-sums.")
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("This is not saved sums, or it is cut short. Make them with --save-sums.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("This is JSON, but not saved sums. Make them with --save-sums or Sums.to_json.")
    if content.get("version") != VERSION:
        raise InputError(f"These sums are not in format version {VERSION}. Open them with a newer leastline.")
    try:
        if content.pop("crc32") == _checksum(content) and _is_possible(state := _state(content)):
            return state
    except (KeyError, TypeError, ValueError, ZeroDivisionError, RecursionError):
        pass
    raise InputError("These sums are damaged or were edited. Make them again from the data.")


def _checksum(content: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def _state(content: dict[str, Any]) -> State:
    moments = Moments(content["n"], *(int(content["sums"][name], 16) for name in Moments._fields[1:]))
    ends = [Fraction(int(top, 16), int(bottom, 16)) for top, bottom in content["x_range"] or ()]
    units = Units(*(content[name] for name in Units._fields))
    return State(Tally(moments, content["dropped"], *ends), units, content["x_name"], content["y_name"])


def _is_possible(state: State) -> bool:
    (moments, dropped, low, high), units = state[:2]
    well_formed = (
        all(type(count) is int and 0 <= count < 10**30 for count in (moments.n, dropped))
        and all(isinstance(name, str | None) for name in state[2:])
        and units.model in MODELS
        and units.weighting in (None, "column", *WEIGHT_RULES)
        and units.per in (None, *SECONDS_PER)
        and moments.scale > 0
    )
    if not well_formed or not moments.n:
        return well_formed and not any(moments[2:])
    line = Line(moments)
    spreads_agree = min(line.cxx, line.cyy) >= 0 and line.cxy**2 <= line.cxx * line.cyy
    return moments.w > 0 and spreads_agree and low <= line.mean_x <= high and (low < high) == (line.cxx > 0)
