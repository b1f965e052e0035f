"""What one row below the header looks like, before its neighbours are considered."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from leastline.inputs.files.cells.conventions import is_year, period_of
from leastline.inputs.files.cells.kinds import GAP, NUMBER, TEXT, TIME, VALUES, is_comment, is_gap, kind
from leastline.inputs.files.cells.numerals import is_plain
from leastline.inputs.files.cells.times import spans_two_years
from leastline.inputs.files.layout.columns import Layout
from leastline.inputs.files.layout.headers import is_misplaced_word
from leastline.inputs.files.layout.totals import OUTRIGHT, role_of

# PROSE has words where values belong, and no values; MIXED has both; THIN has too few values for a pair.
DATA, BLANK, COMMENT, HEADER, SUMMARY, PROSE, MIXED, THIN = range(8)
COMMENT_SIGNS = ("#", "/", "%", "!", "`", "@")
_NOTE = r"(?i)[*†‡©]|[(\[]\w[)\]]|(?:source|note|end|copyright|rows?|records?|count|n)s?\b|.*[:=]"


class Shapes:
    """`ordinary` holds labels that the table is known to use for data, whatever they seem to say."""

    def __init__(
        self, layout: Layout, chosen: Sequence[int], sample: list[list[str]], missing: Sequence[str]
    ) -> None:
        self.kinds, self.header, self.chosen = layout.kinds, layout.header, chosen
        self.width = len(self.kinds)
        self.usual_width = max(
            (widths := Counter(map(len, filter(any, sample)))), key=widths.__getitem__, default=0
        )
        self.valued = sorted({*layout.numeric, *(index for index in chosen if self.kinds[index] != TEXT)})
        self.missing = {text.casefold() for text in missing}
        self.expected = [(index, self.kinds[index]) for index in chosen]
        # Cells to the right with no name are a spreadsheet's side notes, and say nothing about the row.
        self.labels = [
            index
            for index in range(self.width)
            if (index < min(chosen, default=0) and index <= min(self.valued, default=0))
            or (self.kinds[index] == TEXT and any(self.header[index : index + 1] or "unnamed"))
        ]
        self.first = next((index for index, each in enumerate(self.kinds) if each != GAP), 0)
        self.periods = next(
            (index for index in (*chosen, self.first, *self.valued[:3]) if _has_periods(index, sample)), None
        )
        self.ordinary = {
            label
            for above, below in pairwise(sample)
            for index in self.labels
            if (label := cell_at(above, index)) == cell_at(below, index)
            and role_of(label) not in ("total", "subtotal")
        }

    def of(self, cells: list[str]) -> int:
        if len(cells) >= self.width and cells != self.header and not cells[0].startswith(COMMENT_SIGNS):
            for index, expected in self.expected:
                if kind(cells[index]) != expected:
                    break
            else:
                return self._labelled(cells) if self.labels else DATA
        return self._unusual(cells)

    def _labelled(self, cells: list[str]) -> int:
        if self.summary_label(cells):
            return SUMMARY
        first = cells[self.first]
        is_word = self.kinds[self.first] in VALUES and self.first in self.labels and not first[:1].isdigit()
        is_header = self.header[self.first : self.first + 1] == [first] and kind(first) == TEXT
        return MIXED if is_header or (is_word and self._is_misplaced(cells, self.first)) else DATA

    def _unusual(self, cells: list[str]) -> int:
        filled = [cell for cell in cells if cell]
        if not filled or all(len(cell) > 1 and not cell.strip("-=:+_ ") for cell in filled):
            return BLANK
        if filled == [cell for cell in self.header if cell]:
            return HEADER
        if self._is_comment(cells):
            return COMMENT
        words = {index for index in self.valued if self._is_misplaced(cells, index)}
        values = {
            index for index in self.valued if index not in words and not self._is_gap(cell_at(cells, index))
        }
        if not values:
            return PROSE if words else THIN if any(kind(cell) == TEXT for cell in filled) else DATA
        if self.summary_label(cells):
            return SUMMARY
        if words & {self.first, *self.chosen}:
            return MIXED
        return THIN if len(cells) < self.width and len(values) < min(2, len(self.valued)) else DATA

    def _is_gap(self, cell: str) -> bool:
        return is_gap(cell) or cell.casefold() in self.missing

    def _is_misplaced(self, cells: list[str], index: int) -> bool:
        cell = cell_at(cells, index)
        is_period = index == self.periods and period_of(cell)
        return not is_period and is_misplaced_word(cell, self.kinds[index]) and not self._is_gap(cell)

    def _is_comment(self, cells: list[str]) -> bool:
        if cells[0].startswith("#") and self.kinds[0] in VALUES:
            # #N/A, #DIV/0! and ##### are a spreadsheet's cells.
            return len(cells) == 1 or not (is_gap(cells[0]) or re.fullmatch(r"#[A-Z/0]+[!?]|#{3,}", cells[0]))
        return is_comment(cells)

    def conforms(self, cells: list[str]) -> bool:
        """Whether a row has every column, a first cell, and no word where a value belongs."""
        return (
            len(cells) >= min(self.width, self.usual_width)
            and bool(cell_at(cells, self.first))
            and not any(self._is_misplaced(cells, index) for index in self.valued)
        )

    def is_data_but_for_label(self, cells: list[str]) -> bool:
        return all(kind(cell_at(cells, index)) == each for index, each in self.expected)

    def summary_label(self, cells: list[str]) -> str:
        """Among numbers, a word is a label only if no value comes before it."""
        for index in (*self.labels, *self.chosen):
            label = cell_at(cells, index)
            if not is_plain(label) and role_of(label) and label not in self.ordinary:
                is_leading = not any(kind(cell) in VALUES for cell in cells[:index])
                is_leading = is_leading or (self.kinds[index] == TIME and role_of(label) in OUTRIGHT)
                if self.kinds[index] == TEXT or (is_leading and not self._is_gap(label)):
                    return label
        return ""

    def may_have_slid(self, cells: list[str], separator: str) -> bool:
        """Whether a row's values may be in the wrong columns, for a separator too many or too few."""
        filled = [index for index, each in enumerate(self.kinds) if each != TEXT] if separator == " " else []
        end, last = max([*filled, *self.valued, *self.chosen], default=0) + 1, max(self.chosen, default=0)
        if len(cells) <= self.width:
            # With its label left out, a short row has a number in the label's place.
            lacks_label = (
                self.first < last and self.kinds[self.first] in (TEXT, TIME) and len(cells) < self.usual_width
            )
            numbers = [kind(cell) == NUMBER and not period_of(cell) for cell in cells[self.first :][:2]]
            return (separator == " " and last < len(cells) < end) or (lacks_label and numbers == [True, True])
        spills = any(cells[self.width :]) and kind(cells[end]) in VALUES
        is_long = len(cells) > self.usual_width
        if is_long and any(self._is_misplaced(cells, index) for index in self.valued if index < last):
            return True
        if separator != ",":
            return spills and (is_long or separator == " ")
        # Only a label or the start of a number such as 1,234 can have held the comma.
        if spills:
            return any(
                kind(cell) == TEXT or cell[-1:].isdigit() > ("." in cell) for cell in cells[: last + 1]
            )
        pairs = map(",".join, pairwise(cells[: last + 2]))
        return is_long and any(re.fullmatch(r"\D?\d{1,3},\d{3}(\.\d+)?", pair) for pair in pairs)


def cell_at(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def is_heading(shape: int, cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return shape in (PROSE, THIN) and len(filled) == 1 and kind(filled[0]) == TEXT


def counts_rows(cells: list[str]) -> bool:
    """Whether a row is like "No. Obs, 120, 120"."""
    is_named = re.search(r"(?i)\bobs(?:ervations)?\b|^count$|^n$", cell_at(cells, 0))
    return bool(is_named) and all(map(str.isdecimal, filter(None, cells[1:])))


def is_note(cells: list[str]) -> bool:
    text = " ".join(cell for cell in cells if kind(cell) == TEXT)[:200]
    return bool(re.match(_NOTE, text)) or len(text.split()) >= 3


def _has_periods(index: int, sample: list[list[str]]) -> bool:
    values = [cell for cells in sample if kind(cell := cell_at(cells, index)) in VALUES]
    others = (cell for cell in values if not (period_of(cell) or spans_two_years(cell)))
    # Fewer than a tenth may be anything else, and the search ends at one too many.
    return bool(values) and next(islice(others, (len(values) - 1) // 10, None), None) is None


def column_numbering(cells: list[str], below: list[list[str]], kinds: Sequence[str]) -> bool | None:
    """Whether a first row such as (1), (2), (3) numbers the columns; None if it may as well be data."""
    marks = {
        i: found
        for i, cell in enumerate(cells)
        if (found := re.fullmatch(r"[-(\[]?(\d+)[)\].]?( ?[=(].*)?", cell))
    }
    numbers = [int(found[1][:9]) for found in marks.values()]
    if len(marks) < 2 or numbers[0] > len(kinds) or numbers != [*range(numbers[0], numbers[0] + len(marks))]:
        return False
    if any(len(cell) > 3 or kind(cell) in VALUES for index, cell in enumerate(cells) if index not in marks):
        return False
    over_others = {cell_at([*kinds], index) for index in marks} & {TIME, *[TEXT] * (len(marks) > 2)}
    if over_others or any(cells[index][0] in "([" or marks[index][2] for index in marks):
        return True
    if (
        len(below) > 2
        and any(all(is_year(cell_at(row, index)) for row in below[:3]) for index in marks)
        and marks.keys() > {0, 1}
    ):
        return True
    far = 0
    for index, number in zip(marks, numbers, strict=True):
        texts = (cell_at(row, index).replace(",", "") for row in below)
        if len(sizes := [abs(float(text)) for text in texts if is_plain(text)]) > 2:
            spread = max(sizes) - min(sizes)
            far += len(marks) > 2 and number > max(sizes) and all(size % 1 for size in sizes)
            far += min(sizes) - number > 5 * spread > 0 or (
                len(marks) > 2 and min(sizes) > 10 * max(number, 1)
            )
    return True if len(marks) > 3 and 2 * far >= len(marks) else None if far else False
