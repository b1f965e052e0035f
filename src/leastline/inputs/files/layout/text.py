"""Text files that are small enough to hold."""

from __future__ import annotations

import io
import re

from leastline.core.problems import InputError, Remedy
from leastline.inputs.files.content import Content
from leastline.inputs.files.layout.columns import MOST_COLUMNS, Row, Search
from leastline.inputs.files.layout.detection import Candidate, detect
from leastline.inputs.files.layout.sheet import Sheet

# Fewer lines than this are read row by row in the time that the scanner takes to load.
HELD_LINES = 3500


def is_held(content: Content) -> bool:
    """Whether a text is short enough to be split whole, and kept as rows."""
    return content.small and content.estimated_lines() <= HELD_LINES


def lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline=None).readlines()


def find_in_text(name: str, lines: list[str], search: Search, may_turn: bool) -> Candidate:
    if not any(map(str.strip, lines)):
        raise InputError(f"There is nothing in {name}{' past the skipped lines' if search.at_top else ''}.")
    if lines[0].lstrip().lower().startswith(("<!doctype", "<html", "<?xml", "<table")):
        raise InputError(f"{name} is a web page or a document. Save its table as CSV or as a workbook.")
    finding = detect(lines, search, may_turn)
    if finding is None and max(map(len, lines)) > 2 * MOST_COLUMNS:
        raise InputError(
            f"No table of up to {MOST_COLUMNS:,} columns, the limit, is in {name}. Write a row a line."
        )
    if finding is None:
        raise InputError(
            f"No rows of numbers were found in {name}. The table may start far down.",
            Remedy("pass over the lines above its header", "skip"),
        )
    return finding


def held_text(name: str, text: str, search: Search, skip: int) -> Sheet:
    lines = lines_of(_unbracketed(text))[skip:]
    finding = find_in_text(name, lines, search, may_turn=True)
    if finding.across:
        return Sheet.among(finding.rows, finding.layout, "column", finding.dialect.separator.strip(" ,"))
    sheet = sampled(finding, skip)
    start = finding.rows[finding.layout.start][0]
    sheet.held = list(finding.dialect.rows(lines[start:], skip + start + 1))
    return sheet


def _unbracketed(text: str) -> str:
    """Points written as in a textbook, (2, 65), (3, 70), as one a line."""
    if not text.lstrip("[{ \r\n").startswith("("):
        return text
    point = r"\(([-+−\d. ]+,[-+−\d. ]+)\)"
    return text if re.sub(point, "", text).strip("[]{},; \r\n") else "\n".join(re.findall(point, text))


def sampled(finding: Candidate, skip: int) -> Sheet:
    rows: list[Row] = [(skip + number + 1, cells) for number, cells in finding.rows]
    return Sheet.among(rows, finding.layout, "line", finding.dialect.separator)
