"""What the scanner makes of one block, given what the rows so far have shown. It decides nothing."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any, Protocol

import numpy as np

from leastline.core.column import EXACT_IN_DOUBLE, Column
from leastline.core.decimals import apart, together
from leastline.core.distinct import sorted_distinct
from leastline.core.kernel.scanner import Scanned, Scanner
from leastline.core.kernel.spans import distinct_cells
from leastline.core.records import record
from leastline.core.units import doubles
from leastline.inputs.files.cells.kinds import NUMBER, TEXT, TIME, is_gap
from leastline.inputs.files.cells.numerals import is_plain
from leastline.inputs.files.layout.columns import Layout, Row
from leastline.inputs.files.layout.shapes import cell_at
from leastline.inputs.files.layout.sheet import Extraction
from leastline.inputs.files.layout.splitting import Dialect
from leastline.inputs.files.layout.totals import ROLES
from leastline.inputs.files.streaming import dates, spellings
from leastline.inputs.files.streaming.blocks import Blocks

# A label that `role_of` knows, or that starts a comment, is this short, or starts or ends with an alarm.
SHORT = 2
_WORDS = [last for word in ROLES if len((last := word.rpartition("-")[2]).encode()) > SHORT]
ALARMS = [
    *{
        form.encode()
        for word in (*_WORDS, *"*_()[]:.-'\"#/%!`@")
        for form in (word, word.title(), word.upper())
    }
]
NO_LINES = np.empty(0, np.int64)


class Scannable(Protocol):
    """A long table, as `LongText` describes it."""

    blocks: Blocks
    dialect: Dialect
    layout: Layout
    held: list[Row]
    first_line: int
    scanned_by: str | None
    usual_mark: str

    def scannable(self, block: bytes) -> Any: ...

    def placed(self, index: int) -> int: ...

    def fixed_cells(self, width: int) -> tuple[int, dict[int, bytes]]: ...


@record
class DistinctCells:
    """A column's distinct cells, and which of them each of some `lines` has."""

    lines: Any
    codes: Any
    cells: list[str]

    def where(self, holds: Callable[[str], object]) -> Any:
        chosen = np.array([bool(holds(cell)) for cell in self.cells], bool)
        found = np.flatnonzero(chosen[self.codes]) if chosen.any() else np.empty(0, np.int64)
        return found if self.lines is None else self.lines[found]


@record
class Scan:
    """One row for each line of a block. The `odd` ones were not read, and the `blank` ones only space the rows;
    `labels` holds the cells that may matter."""

    starts: Any
    odd: Any
    blank: Any
    columns: dict[int, Column]
    labels: dict[int, DistinctCells]


class ScanPlan:
    """How to scan. It is made anew whenever `basis` changes, as when a column of whole numbers shows its mark."""

    def __init__(self, sheet: Scannable, run: Extraction) -> None:
        self.sheet, self.job, self.basis = sheet, run.job, basis_of(run)
        self.conventions = {index: survey.convention for index, survey in run.surveys.items()}
        self.ticks, shapes, kinds = dict(run.ticks), run.sifter.shapes, sheet.layout.kinds
        self.spelt = [index for index in self.conventions if self._is_spelt(index)]
        self.unseen = [index for index, survey in run.surveys.items() if not survey.has_values]
        self.in_full = {*run.job.keys}
        if run.job.drops.labels or run.job.keeps.labels:
            self.in_full |= {index for index, each in enumerate(kinds) if each != NUMBER}
        if shapes.periods is not None and not (
            shapes.periods in self.spelt and kinds[shapes.periods] == TIME
        ):
            self.in_full.add(shapes.periods)
        self.screened = {*shapes.labels} - self.in_full
        self.first_name = "".join(shapes.header[shapes.first :][:1]).encode(errors="replace")
        numbers = {
            index: each.mark or sheet.usual_mark
            for index, each in self.conventions.items()
            if index not in self.spelt
        }
        if sheet.scanned_by == " " and TEXT in kinds:
            # A label of two words beside a blank cell shows itself by a word among the numbers.
            numbers = {
                index: "." for index, each in enumerate(kinds) if each == NUMBER and index not in self.spelt
            } | numbers
        texts = [*self.spelt, *self.in_full, *self.screened]
        width, self.fixed = sheet.fixed_cells(
            max(shapes.usual_width, *(index + 1 for index in (*numbers, *texts)))
        )
        gaps = [gap for survey in run.surveys.values() for gap in survey.gaps] + [*run.job.reading.missing]
        self.scanner = Scanner(
            str(sheet.scanned_by),
            width,
            {sheet.placed(index): mark for index, mark in numbers.items()},
            dict.fromkeys(gaps),
            [*{*map(sheet.placed, texts), *self.fixed}],
        )

    def _is_spelt(self, index: int) -> bool:
        """Whether many of a column's cells are more than digits and a decimal mark."""
        known = self.conventions[index]
        cells = [cell_at(row, index) for _, row in self.sheet.held[:100]]
        plain = (is_gap(cell) or bool(is_plain(cell.replace(known.mark or ".", ".", 1))) for cell in cells)
        return bool(known.is_time or known.percent or known.carried) or 10 * sum(plain) < 9 * len(cells)

    def read(self, block: bytes) -> Scan:
        sheet, texts = self.sheet, self.sheet.blocks.texts
        found = self.scanner.scan(sheet.scannable(block))
        columns, unread = {}, [_differs(found, place, cell) for place, cell in self.fixed.items()]
        for index, convention in self.conventions.items():
            place = sheet.placed(index)
            if index not in self.spelt:
                column = found.columns[place]
            elif convention.is_time:
                column, missed = dates.times(found, place, convention, self.ticks[index], texts)
            else:
                column, missed = spellings.dressed_numbers(found, place, convention, texts)
            unread += [missed] if index in self.spelt else []
            if index in self.unseen:
                # Only its first values can tell whether a column holds numbers or dates such as 20240131.
                unread.append(~np.isnan(doubles(column)))
            for code in () if convention.is_time else convention.codes:
                if (coded := doubles(column) == float(code)).any():
                    column = together(*apart(column), coded if column.gaps is None else coded | column.gaps)
            if self.job.reading.numbers == "double" and not convention.is_time:
                column = Column(doubles(column))
                # Only the text tells a long integer, which stays exact, from a large decimal.
                unread.append(np.abs(doubles(column)) >= EXACT_IN_DOUBLE)
            columns[index] = column
        labels = {
            index: self._coded(found, sheet.placed(index), index in self.screened)
            for index in (*self.in_full, *self.screened)
        }
        odd = sorted_distinct(found.odd, *map(np.flatnonzero, unread)) if unread else found.odd
        blank = _spacing_lines(found, columns)
        odd = np.setdiff1d(odd, blank, assume_unique=True) if len(blank) else odd
        return Scan(found.starts, odd, blank, columns, labels)

    def _coded(self, found: Scanned, place: int, is_screened: bool) -> DistinctCells:
        starts, ends = found.spans[place]
        lines = None
        if is_screened:
            sizes = ends - starts
            may_matter = sizes <= SHORT
            may_matter[found.having(place, ALARMS)] = True
            if (is_as_long := sizes == len(self.first_name)).any():
                named = found.having(place, [self.first_name])
                may_matter[named[is_as_long[named]]] = True
            lines = np.flatnonzero(may_matter)
        codes, cells = distinct_cells(
            found.block, *(each if lines is None else each[lines] for each in (starts, ends))
        )
        return DistinctCells(
            lines, codes, [cell.replace('""', '"').strip() for cell in self.sheet.blocks.texts(cells)]
        )


def _differs(found: Scanned, place: int, expected: bytes) -> Any:
    codes, cells = found.distinct(place)
    differs = np.array([cell != expected for cell in cells])
    return differs.take(codes) if differs.any() else np.zeros(len(codes), bool)


def _spacing_lines(found: Scanned, columns: dict[int, Column]) -> Any:
    """The empty lines of a double-spaced block, but for any that may stand before a heading."""
    odd = found.odd[found.odd < found.lines - 1]
    if 4 * len(odd) < found.lines or not columns:
        return NO_LINES
    empty = odd[
        np.isin(found.block[found.starts[odd]], (ord("\r"), ord("\n"))) & (np.diff(found.starts)[odd] < 3)
    ]
    return empty[~np.isnan(doubles(next(iter(columns.values())).take(empty + 1)))]


def basis_of(run: Extraction) -> list[Any]:
    return [
        (survey.convention, survey.has_values, len(survey.gaps), run.ticks[index])
        for index, survey in run.surveys.items()
    ]


def telling_rows(sheet: Scannable, indexes: Collection[int]) -> Iterator[list[Row]]:
    """Those that say most about some columns: whether they hold values, and their decimal marks or orders of dates."""
    width, fixed = sheet.fixed_cells(max(max(indexes) + 1, *(len(cells) for _, cells in sheet.held[:1])))
    scanner = Scanner(str(sheet.scanned_by), width, {}, (), [*{*map(sheet.placed, indexes), *fixed}])
    first, numbered = sheet.first_line, sheet.dialect.numbered
    with sheet.blocks.open(first - 1) as (blocks, _):
        for block in blocks:
            found = scanner.scan(sheet.scannable(block))
            are_times = {sheet.placed(index): sheet.layout.kinds[index] == TIME for index in indexes}
            unusual = (np.flatnonzero(_differs(found, place, cell)) for place, cell in fixed.items())
            lines = sorted_distinct(found.odd, *unusual, *spellings.telling_lines(found, are_times)).tolist()
            cut = [block[found.starts[at] : found.starts[at + 1]] for at in lines]
            if numbered:
                texts = sheet.blocks.texts([line.rstrip(b"\r\n") for line in cut])
                yield [
                    (first + at, numbered(text, first + at)) for at, text in zip(lines, texts, strict=True)
                ]
            else:
                yield sheet.dialect.loosely(sheet.blocks.lines(b"".join(cut)))
            first += found.lines
