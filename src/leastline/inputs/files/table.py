"""One or more files as one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from leastline.core.errors import InputError
from leastline.inputs.files.codes import CodeWatch
from leastline.inputs.files.formats import open_sheet
from leastline.inputs.files.layout import Search
from leastline.inputs.files.options import Reading
from leastline.inputs.files.sheet import Extraction, Job, Progress, Sheet
from leastline.inputs.files.skipped import Drops, Ledger
from leastline.inputs.files.sources import SMALL, Source
from leastline.inputs.names import find_column, listing, named, quote
from leastline.inputs.table import Batch, Remarks, Selector

MOST_REMARKS = 8


class FileTable:
    """Columns take their names from the first file, and are found by name in the others."""

    repeatable = True

    def __init__(self, sources: Sequence[Source], wanted: Sequence[Selector], reading: Reading) -> None:
        if len(sources) > 1 and Drops(reading.drop).spans:
            raise InputError("With several files a row's number is ambiguous. Give --drop the row's label.")
        self.sources, self.reading = sources, reading
        self.paths = [source.path for source in sources if source.path]
        self.search = Search([str(each) for each in wanted], at_top=reading.skip is not None)
        # Sheets are kept only while they are few and small; the rest are opened on each pass.
        self.sheets: list[Sheet] = []
        size = 0
        for source in sources:
            if size <= SMALL:
                size += len(source.head)
                self.sheets.append(self._sheet(len(self.sheets)))
        first = self.sheets[0]
        self.names, self.row_word = first.layout.names, first.word
        self.streamed = len(self.sheets) < len(sources) or not all(sheet.is_whole for sheet in self.sheets)
        self.exact = reading.numbers == "decimal" if reading.numbers else not (first.is_text and size > SMALL)
        self.skipped: list[str] = []

    def usable(self) -> list[str]:
        return self.sheets[0].usable()

    def find(self, selector: Selector) -> str:
        return find_column(self.names, selector)

    def remarks(self) -> Remarks:
        skipped, more = self.skipped[:MOST_REMARKS], len(self.skipped) - MOST_REMARKS
        numbers = ("decimal" if self.exact else "double") if self.sheets[0].has_numerals else None
        return Remarks(
            numbers, (*skipped, f"{more:,} more such groups of rows") if more > 0 else tuple(skipped)
        )

    def batches(
        self, numeric: Sequence[str], keys: Sequence[str] = (), progress: Progress | None = None
    ) -> Iterator[Batch]:
        drops = Drops(self.reading.drop)
        watches = (
            [CodeWatch(name) for name in numeric]
            if "none" not in map(str.lower, self.reading.missing)
            else []
        )
        skipped = []
        for place, source in enumerate(self.sources):
            sheet = self._sheet(place)
            ledger = Ledger(sheet.word, source.name if len(self.sources) > 1 else "")
            if sheet.above:
                ledger.add(sheet.above[0], "above the table", sheet.above[-1])
            indexes, key_indexes = (
                [self._index(sheet, name, source) for name in names] for names in (numeric, keys)
            )
            evidence = partial(self._evidence, place, dict(zip(indexes, numeric, strict=True)))
            job = Job(indexes, key_indexes, self.reading, self.exact, self.streamed, drops, ledger, evidence)
            for batch in sheet.batches(Extraction(sheet, job), partial(self._report, progress, place)):
                for watch, column in zip(watches, batch.columns, strict=False):
                    watch.see(column, batch.rows, ledger)
                yield batch
            skipped += ledger.phrases() + sheet.notes
        drops.check_all_met(self.row_word)
        for watch in watches:
            watch.check()
        self.skipped = skipped

    def _sheet(self, place: int) -> Sheet:
        if place < len(self.sheets):
            return self.sheets[place]
        source = self.sources[place]
        sheet = open_sheet(source, self.search, self.reading)
        source.forget()
        return sheet

    def _index(self, sheet: Sheet, name: str, source: Source) -> int:
        names = sheet.layout.names
        matches = named(names, name)
        if len(matches) != 1:
            raise InputError(f"{source.name} has no column {quote(name)}. Its columns are {listing(names)}.")
        return names.index(matches[0])

    def _evidence(self, place: int, names: dict[int, str], index: int) -> Iterator[list[str]]:
        """All of a column's cells: in its own file, then in the others."""
        for other in sorted(range(len(self.sources)), key=lambda other: other != place):
            sheet = self._sheet(other)
            yield from sheet.cells(self._index(sheet, names[index], self.sources[other]))

    def _report(self, progress: Progress | None, place: int, share: float) -> None:
        if progress:
            progress((place + min(share, 1.0)) / len(self.sources))
