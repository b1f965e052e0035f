"""A table of many lines, which are read afresh on each pass."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from leastline.inputs.files.layout.columns import Row, Search
from leastline.inputs.files.layout.detection import SAMPLES
from leastline.inputs.files.layout.sheet import CHUNK_ROWS, Extraction, Sheet
from leastline.inputs.files.layout.splitting import Dialect
from leastline.inputs.files.layout.text import find_in_text, sampled
from leastline.inputs.files.streaming.blocks import Blocks
from leastline.inputs.request import Progress
from leastline.inputs.source import Batch


class LongText(Sheet):
    is_whole = False
    # The decimal mark that the format implies, for a column that has shown none.
    usual_mark = ""

    def __init__(self, blocks: Blocks, sample: Sheet, dialect: Dialect) -> None:
        super().__init__(sample.layout, sample.held, sample.word, sample.separator)
        self.blocks, self.dialect, self.above, self.notes = blocks, dialect, sample.above, sample.notes
        self.first_line = sample.held[0][0]
        # The separator by which the scanner parts a line as the dialect does, if there is one.
        is_simple = dialect.by_words or (dialect.split is None and dialect.separator.isascii())
        self.scanned_by = dialect.separator if is_simple else None

    def scannable(self, block: bytes) -> Any:
        """A block as the scanner should see it, byte for byte."""
        return block

    def placed(self, index: int) -> int:
        """Where the scanner finds a column."""
        return index

    def fixed_cells(self, width: int) -> tuple[int, dict[int, bytes]]:
        """How many cells the scanner finds in a plain line of `width`, and those that never vary."""
        return width, dict.fromkeys(range(len(self.layout.names), width), b"")

    def _is_scanned(self) -> bool:
        if self.scanned_by is None:
            return False
        from leastline.core.kernel.scanner import Scanner

        return Scanner(self.scanned_by, 1, {0: ""}).is_worth(self.blocks.content.estimated_lines())

    def _rows(self, progress: Progress) -> Iterator[Row]:
        with self.blocks.open(self.first_line - 1) as (blocks, share):

            def lines(block: bytes) -> list[str]:
                progress(share())
                return self.blocks.lines(block)

            yield from self.dialect.rows(chain.from_iterable(map(lines, blocks)), self.first_line)

    def batches(self, run: Extraction, progress: Progress) -> Iterator[Batch]:
        if self._is_scanned():
            from leastline.inputs.files.streaming.passing import Pass

            yield from Pass(self, run).batches(progress)
        elif run.job.streamed:
            yield from run.stream(self._rows(progress))
        else:
            yield from run.batches(run.sifter.sift(self._rows(progress)) + run.sifter.finish())

    def telling_rows(self, indexes: Collection[int]) -> Iterator[list[Row]]:
        if self._is_scanned():
            from leastline.inputs.files.streaming.scanning import telling_rows

            yield from telling_rows(self, indexes)
            return
        rows = self._rows(lambda _: None)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            yield chunk


def long_text(blocks: Blocks, search: Search, skip: int) -> LongText:
    lines = blocks.sample(skip, SAMPLES[-1][0] + 1)
    finding = find_in_text(blocks.content.name, lines, search, may_turn=False)
    return LongText(blocks, sampled(finding, skip), finding.dialect)
