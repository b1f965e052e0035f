"""One pass over a long table. Each line that needs judgement goes to the sifter, and the others go by in bulk."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from leastline.core.column import Column
from leastline.core.decimals import Decimals
from leastline.core.distinct import sorted_distinct
from leastline.core.packing import concatenated, packed
from leastline.core.records import record
from leastline.core.resources import thread_count
from leastline.inputs.files.cells.conventions import period_of
from leastline.inputs.files.layout.columns import Row
from leastline.inputs.files.layout.shapes import COMMENT_SIGNS, DATA
from leastline.inputs.files.layout.sheet import Extraction
from leastline.inputs.files.layout.totals import Figures, role_of
from leastline.inputs.files.streaming.scanning import NO_LINES, Scan, Scannable, ScanPlan, basis_of
from leastline.inputs.memory.keys import ByRow
from leastline.inputs.request import Progress
from leastline.inputs.source import Batch

# Totals and footnotes are at the end, so this many last lines are always judged.
LAST_LINES = 50
# The row before an odd line may be the table's last, or a heading, and a blank line may part the two.
LINES_BEFORE = 2
# So many odd lines in a block suggest that the plan is out of date.
MANY_ODD = 200
MOST_WORKERS = 4
# Two blocks are in hand at a time, and two more keep the workers busy meanwhile.
SPARE_BLOCKS = 4
WORKING_BYTES = 30 << 20


@record
class DataRows:
    """Rows of data. Each of `keys` is a code for each row, and the labels that the codes stand for."""

    rows: Any
    columns: dict[int, Column]
    keys: list[tuple[Any, list[str | None]]]

    def chosen(self, lines: Any) -> DataRows:
        if isinstance(lines, slice):
            columns = {index: column.part(lines.start, lines.stop) for index, column in self.columns.items()}
        else:
            columns = {index: column.take(lines) for index, column in self.columns.items()}
        is_range = isinstance(self.rows, range) and not isinstance(lines, slice)
        rows = self.rows.start + lines if is_range else self.rows[lines]
        return DataRows(rows, columns, [(codes[lines], labels) for codes, labels in self.keys])


class _Ahead:
    """A block that has been read, and perhaps scanned."""

    def __init__(self, block: bytes) -> None:
        self.block = block
        self.plan: ScanPlan | None = None
        self.future: Future[Scan] | None = None


class Pass:
    def __init__(self, sheet: Scannable, run: Extraction) -> None:
        self.sheet, self.run, self.sifter = sheet, run, run.sifter
        self.ahead: deque[_Ahead] = deque()
        self.plan: ScanPlan | None = None
        # The number of the block's first line, and the place in the block of the next line to be read.
        self.first, self.at = sheet.first_line, 0

    def batches(self, progress: Progress) -> Iterator[Batch]:
        parts = self._parts(progress)
        if not self.run.job.streamed:
            held = list(parts)
            parts = iter([_joined(held)] if held else [])
        return map(self._batch, parts)

    def _batch(self, part: DataRows) -> Batch:
        keys = [ByRow(np.array(labels, object), codes) for codes, labels in part.keys]
        return self.run.job.batch(
            part.columns, part.rows, keys if self.run.job.streamed else [key.tolist() for key in keys]
        )

    def _parts(self, progress: Progress) -> Iterator[DataRows]:
        workers = min(thread_count(), MOST_WORKERS)
        _ask_for_large_pages()
        with (
            self.sheet.blocks.open(self.first - 1) as (blocks, share),
            ThreadPoolExecutor(workers, initializer=_ask_for_large_pages) as self.pool,
        ):
            while not self.sifter.ended:
                self.ahead += map(_Ahead, islice(blocks, workers + SPARE_BLOCKS - len(self.ahead)))
                if not self.ahead:
                    break
                yield from self._scanned_block() if self.sifter.started else self._plain_block()
                progress(share())
        yield from self._of_rows(self.sifter.finish())

    def _of_rows(self, rows: list[Row]) -> list[DataRows]:
        if not rows:
            return []
        columns = {index: packed(column) for index, column in self.run.columns(rows).items()}
        keys = [(np.arange(len(rows)), self.run.labels(index, rows)) for index in self.run.job.keys]
        return [DataRows(np.array([number for number, _ in rows]), columns, keys)]

    def _plain_block(self) -> list[DataRows]:
        lines = self.sheet.blocks.lines(self.ahead.popleft().block)
        rows = self.sifter.sift(self._rows(len(lines), lines.__getitem__, lambda: True))
        self.first, self.at = self.first + len(lines), self.at - len(lines)
        return self._of_rows(rows)

    def _rows(self, count: int, line_at: Callable[[int], str], goes_on: Callable[[], bool]) -> Iterator[Row]:
        """Rows from `at`, while `goes_on()`. A quoted cell may run past the block's `count` lines."""

        def lines() -> Iterator[str]:
            while self.at < count:
                self.at += 1
                yield line_at(self.at - 1)
            for line in self.sheet.blocks.lines(self.ahead[0].block) if self.ahead else ():
                self.at += 1
                yield line

        rows = self.sheet.dialect.rows(lines(), self.first + self.at)
        while self.at < count and goes_on():
            yield next(rows)

    def _scans(self) -> Scan:
        """Keep the workers on the blocks ahead, under the latest plan. Returns the first block's scan."""
        if self.plan is None or self.plan.basis != basis_of(self.run):
            self.plan = ScanPlan(self.sheet, self.run)
        for each in self.ahead:
            if each.plan is not self.plan:
                each.plan, each.future = self.plan, self.pool.submit(self.plan.read, each.block)
        return self._scan_at(0)

    def _scan_at(self, place: int) -> Scan:
        future = self.ahead[place].future
        assert future is not None
        return future.result()

    def _scanned_block(self) -> list[DataRows]:
        scan, block = self._scans(), self.ahead[0].block
        if b"\r" in b"\n".join([*_cut(block, scan, scan.odd), b""]).replace(b"\r\n", b""):
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            self.ahead[0] = _Ahead(block)
            scan = self._scans()
        if len(scan.odd) > MANY_ODD:
            self._study(self.sheet.blocks.texts(_cut(block, scan, scan.odd[:: len(scan.odd) // MANY_ODD])))
            scan = self._scans()
        following = self._odd_lines(self._scan_at(1), 0, is_next=True) if len(self.ahead) > 1 else None
        self.ahead.popleft()
        count = len(scan.starts) - 1
        tail = LAST_LINES if following is None else LINES_BEFORE * bool((following[:1] < LINES_BEFORE).any())
        whole = DataRows(
            range(self.first, self.first + count),
            scan.columns,
            [
                (
                    scan.labels[index].codes,
                    [None if cell in self.run.blank_keys else cell for cell in scan.labels[index].cells],
                )
                for index in self.run.job.keys
            ],
        )
        kept, passed = self._judged(block, scan, count, np.arange(max(count - tail, 0), count))
        self.first, self.at = self.first + count, self.at - count
        if len(passed) == 1 and not len(scan.blank):
            start = whole.rows[passed[0].start]
            before, after = ([row for row in kept if (row[0] > start) == side] for side in (False, True))
            return [*self._of_rows(before), whole.chosen(passed[0]), *self._of_rows(after)]
        parts = self._of_rows(kept)
        if passed:
            is_row = np.zeros(count, bool)
            for stretch in passed:
                is_row[stretch] = True
            is_row[scan.blank] = False
            parts.append(whole.chosen(np.flatnonzero(is_row)))
            joined = _joined(parts)
            return [joined.chosen(np.argsort(joined.rows, kind="stable")) if kept else joined]
        return parts

    def _judged(self, block: bytes, scan: Scan, count: int, tail: Any) -> tuple[list[Row], list[slice]]:
        """The rows of data that the sifter saw, and the stretches of lines that went by."""
        sifter, texts = self.sifter, self.sheet.blocks.texts
        kept: list[Row] = []
        passed: list[slice] = []
        lines: dict[int, str] = {}
        known, odd = -1, NO_LINES

        def line_at(at: int) -> str:
            return (lines[at] if at in lines else texts(_cut(block, scan, [at]))[0]).rstrip("\r") + "\n"

        def goes_on() -> bool:
            return not sifter.is_idle or (self.at in lines and known == self._learnt())

        while self.at < count and not sifter.ended:
            if known != self._learnt():
                known, odd = self._learnt(), self._odd_lines(scan, count)
                before = (odd[:, None] - np.arange(LINES_BEFORE + 1)).clip(0)
                odd = sorted_distinct(before, tail) if len(odd) else tail
                lines = dict(zip(odd.tolist(), texts(_cut(block, scan, odd)), strict=True))
            if goes_on():
                kept += sifter.sift(self._rows(count, line_at, goes_on))
                continue
            place = odd.searchsorted(self.at)
            passed.append(stretch := slice(self.at, int(odd[place]) if place < len(odd) else count))
            summed = sifter.tally.fitted if sifter.shapes.labels else ()
            figures = {
                index: _figures(scan.columns[index].part(stretch.start, stretch.stop)) for index in summed
            }
            kept += sifter.pass_over(figures, stretch.stop - stretch.start)
            self.at = stretch.stop
        return kept, passed

    def _learnt(self) -> int:
        return len(self.sifter.shapes.ordinary) + len(self.sifter.periods)

    def _odd_lines(self, scan: Scan, count: int, is_next: bool = False) -> Any:
        """With the lines that the user named, and those whose labels may mark something other than data."""
        shapes, named = self.sifter.shapes, (self.run.job.drops, self.run.job.keeps)

        def is_named(label: str) -> bool:
            return any(rows.labels and rows.label(label) for rows in named)

        def is_notable(index: int, cell: str) -> bool:
            if index == shapes.periods and (period := period_of(cell)):
                return period not in self.sifter.periods or is_named(cell) or is_named(f"{period}s")
            is_summary = index in shapes.labels and role_of(cell) and cell not in shapes.ordinary
            is_first = index == shapes.first and (
                cell.startswith(COMMENT_SIGNS) or [cell] == shapes.header[index : index + 1] != [""]
            )
            return bool(is_summary or is_first or is_named(cell))

        found = [labels.where(partial(is_notable, index)) for index, labels in scan.labels.items()]
        for span, _ in () if is_next else (*named[0].spans, *named[1].spans):
            found.append(np.arange(max(span.start - self.first, 0), min(span.stop - self.first, count)))
        return sorted_distinct(scan.odd, *found) if any(map(len, found)) else scan.odd

    def _study(self, lines: list[str]) -> None:
        """Let some odd lines show what the first rows did not, such as a decimal mark or a way to write a gap."""
        shapes, drops = self.sifter.shapes, self.run.job.drops
        rows = [cells for _, cells in self.sheet.dialect.loosely(lines) if len(cells) >= shapes.width]
        for index in () if drops or self.sifter.waiting else self.run.surveys:
            self.run.convention(index, [cells[index] for cells in rows if shapes.of(cells) == DATA])


def _ask_for_large_pages() -> None:
    """numpy asks for them under a large array, and where the allocator keeps that memory, later ones have them too."""
    np.empty(WORKING_BYTES, np.uint8)


def _cut(block: bytes, scan: Scan, lines: Any) -> list[bytes]:
    """Some lines of a block, without their line feeds."""
    if not len(lines):
        return []
    starts, lines = scan.starts, np.asarray(lines)
    bounds = zip(starts[lines].tolist(), starts[lines + 1].tolist(), strict=True)
    return [block[start:end].removesuffix(b"\n") for start, end in bounds]


def _figures(column: Column) -> Figures:
    if isinstance(column, Decimals) and column.shares_power and (extremes := column.extremes()):
        count = column.size - (0 if column.gaps is None else int(np.count_nonzero(column.gaps)))
        return Figures(
            count, float(np.einsum("i->", column.digits, dtype=float)) * 10.0**column.power, *extremes
        )
    values: Any = column.values if column.gaps is None else column.values[~column.gaps]
    if not values.size:
        return Figures()
    return Figures(values.size, float(values.sum(dtype=float)), float(values.min()), float(values.max()))


def _joined(parts: list[DataRows]) -> DataRows:
    columns = {index: concatenated([part.columns[index] for part in parts]) for index in parts[0].columns}
    keys = []
    for coded in zip(*(part.keys for part in parts), strict=True):
        offsets = np.cumsum([0, *(len(labels) for _, labels in coded)])
        codes = np.concatenate([codes + offset for (codes, _), offset in zip(coded, offsets, strict=False)])
        keys.append((codes, [label for _, labels in coded for label in labels]))
    rows = [_numbers(part.rows) for part in parts]
    return DataRows(np.concatenate(rows), columns, keys)


def _numbers(rows: Any) -> Any:
    return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows
