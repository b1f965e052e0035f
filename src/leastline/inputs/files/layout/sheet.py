"""The table in one file, and one pass over it that turns cells into columns."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any, Self

from leastline.core.column import EXACT_IN_DOUBLE, Column
from leastline.core.packing import packed
from leastline.core.problems import InputError, Place, Remedy
from leastline.core.records import record
from leastline.core.times import NANOSECONDS_A_DAY, NANOSECONDS_A_SECOND
from leastline.inputs.files.cells.conventions import BadCell, Convention
from leastline.inputs.files.cells.kinds import GAP, MEASURE, NUMBER, TIME, VALUES, kind
from leastline.inputs.files.cells.numerals import SIZES, Stored, is_plain, numeral
from leastline.inputs.files.cells.survey import SAMPLE_ROWS, Survey
from leastline.inputs.files.layout.columns import Layout, Row, column_kind, is_counter
from leastline.inputs.files.layout.headers import is_unit
from leastline.inputs.files.layout.shapes import Shapes, cell_at
from leastline.inputs.files.layout.sifting import Sifter
from leastline.inputs.files.layout.skipped import Ledger, NamedRows
from leastline.inputs.files.layout.totals import Tally
from leastline.inputs.names import LONGEST_QUOTE, quote
from leastline.inputs.reading import AS_FOUND, Reading
from leastline.inputs.request import Progress
from leastline.inputs.source import Batch

CHUNK_ROWS = 20_000


class Sheet:
    """`held` are the rows below the header: all of them, or a sample if a subclass reads the rest."""

    # `is_long` says that the rows are too many to hold, however small the file. Parquet has no numerals.
    is_whole, is_long, has_numerals = True, False, True

    def __init__(self, layout: Layout, held: list[Row], word: str, separator: str = "") -> None:
        self.layout, self.held, self.word, self.separator = layout, held, word, separator
        self.above: list[Row] = []
        self.notes: list[str] = []
        self.remedies: list[Remedy] = []
        self.sheet_name = ""
        self.sheet_names: list[str] = []
        # An editor may change the rows of data before they are converted.
        self.amend: Callable[[Extraction, list[Row]], list[Row]] | None = None

    @classmethod
    def among(cls, rows: list[Row], layout: Layout, word: str, separator: str = "") -> Self:
        """The table that `layout` found in these rows."""
        sheet = cls(layout, rows[layout.start :], word, separator)
        if layout.header and not layout.has_words:
            sheet.notes.append(
                f"{word} {rows[layout.start - 1][0]} (numbers, taken as the names of the columns)"
            )
        if word != "column":
            sheet.above = [row for row in rows[: layout.start - bool(layout.header)] if any(row[1])]
        return sheet

    @cached_property
    def _kinds(self) -> list[str]:
        """The layout's, but a column that was empty for as far as that was looked at goes by its later cells."""
        kinds = list(self.layout.kinds)
        empty = {index for index, each in enumerate(kinds) if each == GAP}
        for rows in self.telling_rows(empty) if empty else ():
            for index in empty:
                kinds[index] = column_kind(map(kind, self.cells_in(index, rows)))
            empty -= {index for index in empty if kinds[index] != GAP}
            if not empty:
                break
        return kinds

    def usable(self) -> list[str]:
        names = self.layout.names
        usable = [index for index, each in enumerate(self._kinds) if each in VALUES]
        has_index = self.layout.header and names[0] in ("column 1", "Unnamed: 0") and usable[:1] == [0]
        first = self.sample(0)
        if has_index and len(usable) > 2 and is_counter(first) and first[:1] in (["0"], ["1"]):
            del usable[0]
        # Month names are labels as long as there are two columns of numbers.
        dated = self.times() if len(usable) < 2 else ()
        return [name for index, name in enumerate(names) if index in usable or name in dated]

    def times(self) -> list[str]:
        rows, kinds = self.held[:SAMPLE_ROWS], self.layout.kinds
        return [
            name
            for index, name in enumerate(self.layout.names)
            if (Survey(name, AS_FOUND).is_dated(self.cells_in(index, rows)) if rows else kinds[index] == TIME)
        ]

    def batches(self, run: Extraction, progress: Progress) -> Iterator[Batch]:
        rows = run.sifter.sift(self.held) + run.sifter.finish()
        yield from run.batches(self.amend(run, rows) if self.amend else rows)
        progress(1.0)

    def telling_rows(self, indexes: Collection[int]) -> Iterator[list[Row]]:
        """Rows that show every way in which these columns are written. The columns may grow fewer meanwhile."""
        yield self.held

    def cells(self, index: int) -> Iterator[list[str]]:
        """A column's cells, some at a time, as evidence of its convention."""
        return (self.cells_in(index, rows) for rows in self.telling_rows([index]))

    def sample(self, index: int) -> list[str]:
        """The values among a column's first cells."""
        cells = self.cells_in(index, self.held[:SAMPLE_ROWS])
        return [cell for cell in cells if kind(cell) == self.layout.kinds[index] in VALUES]

    def marks(self) -> set[str]:
        """The decimal marks that some column is known to use."""
        numbers = (index for index, each in enumerate(self.layout.kinds) if each == NUMBER)
        return {self.mark(index) for index in numbers} - {""}

    def mark(self, index: int) -> str:
        survey = Survey("", AS_FOUND)
        survey.add(self.sample(index))
        return survey.proven_mark()

    @staticmethod
    def cells_in(index: int, rows: Iterable[Row]) -> list[str]:
        return [cells[index] for _, cells in rows if index < len(cells) and cells[index]]


@record
class Assignment:
    """What is asked of a sheet. `evidence` gives further cells of a column whose first ones are ambiguous."""

    roles: dict[str, int]
    keys: list[int]
    reading: Reading
    streamed: bool
    drops: NamedRows
    keeps: NamedRows
    ledger: Ledger
    evidence: Callable[[int], Iterator[list[str]]]

    @property
    def numeric(self) -> list[int]:
        return list(self.roles.values())

    def batch(self, columns: dict[int, Column], rows: Any, keys: Sequence[Any]) -> Batch:
        """`columns` are by their places in the file."""
        return Batch(
            {role: columns[index] for role, index in self.roles.items()}, rows, keys, self.ledger.origin
        )


class Extraction:
    def __init__(self, sheet: Sheet, job: Assignment) -> None:
        self.sheet, self.job, layout = sheet, job, sheet.layout
        chosen = [*dict.fromkeys(job.numeric)]
        self.surveys = {
            index: Survey(layout.names[index], job.reading, sheet.separator, sheet.marks) for index in chosen
        }
        self.ticks = dict.fromkeys(chosen, NANOSECONDS_A_DAY)
        self.blank_keys = {"", *job.reading.missing}
        self.notes: list[str] = []
        self.remedies: list[Remedy] = []
        self.marks: dict[int, str] = {}
        shapes = Shapes(layout, chosen, [cells for _, cells in sheet.held[:SAMPLE_ROWS]], job.reading.missing)
        summed = [index for index, each in enumerate(layout.kinds) if each in (NUMBER, MEASURE)]
        tally = Tally(
            [i for i in summed if i in chosen], [i for i in summed[:100] if i not in chosen], self._number
        )
        self.sifter = Sifter(shapes, tally, sheet.held, sheet.separator, (job.drops, job.keeps), job.ledger)

    def _number(self, index: int, cells: list[str]) -> Decimal | None:
        """A cell's number for checking a total, which comes before its column's convention is settled."""
        if index not in self.marks:
            guess = "," if self.sheet.separator == ";" else "."
            self.marks[index] = (
                self.job.reading.decimal or self.sheet.mark(index) or min(self.sheet.marks(), default=guess)
            )
        if (cell := cell_at(cells, index)).casefold() in self.sifter.shapes.missing:
            return None
        if is_plain(cell) and self.marks[index] == ".":
            return Decimal(cell)
        if (parts := numeral(cell)) is None:
            return None
        value = parts.value("." if isinstance(cell, Stored) else self.marks[index], SIZES.get(parts.unit, 0))
        return None if value is None else Decimal(value)

    def unit(self, index: int) -> str:
        """What must agree between files: the unit in the cells, or else in a row under the header."""
        convention = self.surveys[index].convention
        stated = (
            cell.strip("()[]") for cells in self.sifter.opening if is_unit(cell := cell_at(cells, index))
        )
        return convention.carried or ("%" if convention.percent else next(stated, ""))

    def stream(self, rows: Iterator[Row]) -> Iterator[Batch]:
        """Batches of all the rows, which are too many to hold."""
        while not self.sifter.ended and (chunk := list(islice(rows, CHUNK_ROWS))):
            yield from self.batches(self.sifter.sift(chunk))
        yield from self.batches(self.sifter.finish())

    def batches(self, rows: list[Row]) -> Iterator[Batch]:
        if rows:
            numbers = [number for number, _ in rows]
            yield self.job.batch(
                self.columns(rows), numbers, [self.labels(index, rows) for index in self.job.keys]
            )

    def labels(self, index: int, rows: list[Row]) -> list[str | None]:
        return [None if cells[index] in self.blank_keys else str(cells[index]) for _, cells in rows]

    def columns(self, rows: list[Row]) -> dict[int, Column]:
        numbers = [number for number, _ in rows]
        return {
            index: self.column(index, [cells[index] for _, cells in rows], numbers) for index in self.surveys
        }

    def column(self, index: int, cells: list[str], numbers: Sequence[int]) -> Column:
        convention = self.convention(index, cells)
        try:
            values = convention.read_all(cells)
        except BadCell:
            raise self._refusal(index, convention, cells, numbers) from None
        if self.job.reading.numbers == "double" and not convention.is_time:
            values = [value if value is None or _is_long_integer(value) else float(value) for value in values]
        column = convention.column(values, self.ticks[index])
        if column.tick:
            self.ticks[index] = int(column.tick * NANOSECONDS_A_SECOND)
        return packed(column) if self.job.streamed else column

    def convention(self, index: int, cells: list[str]) -> Convention:
        """The column's convention, once these further cells have had their say."""
        return self.surveys[index].settle(cells, self.job.evidence(index))

    def _refusal(
        self, index: int, convention: Convention, cells: list[str], numbers: Sequence[int]
    ) -> InputError:
        """The first bad cell, with only such remedies as would mend all of them."""
        faults = []
        for number, cell in zip(numbers, cells, strict=True):
            try:
                convention.read(cell)
            except BadCell as fault:
                faults.append((int(number), cell, fault.what))
        (number, cell, what), ledger, name = faults[0], self.job.ledger, self.sheet.layout.names[index]
        remedies = ledger.offers([fault[0] for fault in faults], numbers[-1] + self.sheet.is_whole)
        if len({fault[1].casefold() for fault in faults}) == 1 and len(cell) <= LONGEST_QUOTE:
            remedies.insert(0, Remedy("name it as a gap", "missing", cell))
        more = f" The same goes for {len(faults) - 1:,} more below." if len(faults) > 1 else ""
        return InputError(
            f"{ledger.where(number)}, column {quote(name)}: {quote(cell)} {what}.{more} "
            + ("If that is a slip, correct it." if len(cells) > len(faults) else "Choose another column."),
            *(remedies if len(cells) - len(faults) > 1 or len(faults) == 1 else ()),
            code="bad-cell",
            place=Place(row=number, column=name),
            cell=cell,
        )


def _is_long_integer(value: int | Decimal) -> bool:
    """These are never rounded."""
    return isinstance(value, int) and abs(value) >= EXACT_IN_DOUBLE
