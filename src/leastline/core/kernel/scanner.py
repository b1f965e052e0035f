"""Reading the plain numbers of delimited text exactly, with no doubles in between.

The scanner only recognises. A line that needs any judgement is listed as odd, for the plain reader.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from leastline.core.column import Column
from leastline.core.decimals import Decimals, scaled
from leastline.core.kernel.calling import aligned_words, call, is_worth
from leastline.core.kernel.cells import LF, STRIDE
from leastline.core.kernel.digits import Array
from leastline.core.kernel.lines import LONGEST_LINE, MARGIN, scan_lines
from leastline.core.kernel.numerals import BATCH, TABLE, WORD_BYTES
from leastline.core.kernel.settling import MIXED
from leastline.core.kernel.spans import cells_with, distinct_cells, joined_cells
from leastline.core.records import record
from leastline.core.resources import ROWS_WORTH_LOADING, policy

# No line that is recognised holds a NUL.
NO_MARK = 0
# The plain reader takes about this many microseconds over a line.
LINE_COST = 3
OPENING_BYTES = 1 << 14


@record
class Scanned:
    """One row for each line. `starts` has each line's offset, and then the block's length.

    `odd` lists the lines that were not recognised; each is a gap in every column, and has empty `spans`.
    A span is the offsets at which a text cell starts and ends, inside its blanks and quotes.
    """

    block: Array
    starts: Array
    odd: Array
    columns: dict[int, Column]
    spans: dict[int, tuple[Array, Array]]

    @property
    def lines(self) -> int:
        return len(self.starts) - 1

    def distinct(self, place: int) -> tuple[Array, list[bytes]]:
        """A code for each line, and the cells that the codes stand for, in order of first sight."""
        return distinct_cells(self.block, *self.spans[place])

    def having(self, place: int, words: Iterable[bytes]) -> Array:
        """The lines whose cell starts or ends with one of the words, in either case of ASCII."""
        return cells_with(self.block, *self.spans[place], words)

    def cells(self, place: int) -> bytes:
        """A text column alone, with a line feed after each cell."""
        return joined_cells(self.block, *self.spans[place])


def _room(size: int) -> tuple[Array, ...]:
    text, strides = aligned_words(size // WORD_BYTES).view(np.uint8), np.empty((size // STRIDE, 2), np.int64)
    return text, np.empty((4, size), np.int32), strides, aligned_words(TABLE + BATCH + 1)


class Scanner:
    """For lines of `width` cells. A `separator` of " " stands for any run of spaces and tabs.

    `numbers` maps each wanted column's place to its decimal mark, or to "" if it has none. An empty cell is a
    gap, as are those in `gaps`. Any number of threads may scan at once.
    """

    def __init__(
        self,
        separator: str,
        width: int,
        numbers: Mapping[int, str],
        gaps: Iterable[str] = (),
        texts: Sequence[int] = (),
    ) -> None:
        self.numbers, self.texts = list(numbers), list(texts)
        if not (separator.isascii() and all(0 <= place < width for place in (*numbers, *texts))):
            raise ValueError("the separator must be ASCII, and each place within the width")
        words = [
            int.from_bytes(gap, "little") for gap in map(str.encode, ("", *gaps)) if len(gap) <= WORD_BYTES
        ]
        self._settings = (
            ord(separator),
            width,
            np.array([*numbers, *texts], np.int64),
            np.array([ord(mark) if mark else NO_MARK for mark in numbers.values()], np.int64),
            np.array(words, np.uint64).view(np.int64),
        )
        self._lines_a_byte = 0.0
        self._spare_rooms: list[tuple[Array, ...]] = []

    def is_worth(self, lines: float) -> bool:
        """Whether to scan a long text. As a rule it is not, if the compiler would take longer than these lines."""
        room, cost = _room(0), max(LINE_COST * lines, ROWS_WORTH_LOADING)
        return policy.waits_for_scanner() or is_worth(
            cost, scan_lines, (room[0], *self._settings), (*room, *self._outputs(0))
        )

    def _outputs(self, lines: int) -> tuple[Array, ...]:
        shape = len(self.numbers), lines
        return (
            np.empty(lines + 1, np.int32),
            np.empty(lines, bool),
            *(np.empty(shape, kind) for kind in (np.uint64, np.int16, bool, bool)),
            np.empty((len(self.texts), 2, lines), np.int32),
            np.zeros((len(self.numbers), 3), np.int64),
        )

    def scan(self, lines: Any) -> Scanned:
        """`lines` is any buffer of whole lines. The last need not end in a line feed."""
        block = np.frombuffer(lines, np.uint8)
        try:
            room = self._spare_rooms.pop()
        except IndexError:
            room = _room(LONGEST_LINE + 2 * MARGIN)
        # Blocks are alike, so the last one, or else this one's start, tells how many lines to make room for.
        opening = block[:OPENING_BYTES]
        density = self._lines_a_byte or (np.count_nonzero(opening == LF) + 1) / max(opening.size, 1)
        count, capacity = int(block.size * density * 1.1), -1
        while count > capacity:
            capacity, outputs = count, self._outputs(count)
            count = call(scan_lines, (block, *self._settings), (*room, *outputs))
        self._spare_rooms.append(room)
        self._lines_a_byte = count / max(block.size, 1)
        starts, settled = outputs[0][: count + 1], outputs[-1].tolist()
        odd, digits, powers, negative, gaps, spans = (each[..., :count] for each in outputs[1:-1])
        columns = {
            place: Decimals(digits[i], powers[i], negative[i], gaps[i] if missing else None)
            if power == MIXED
            else scaled(digits[i].view(np.int64), power, gaps[i] if missing else None)
            for i, (place, (power, missing, _)) in enumerate(zip(self.numbers, settled, strict=True))
        }
        odd_lines = np.flatnonzero(odd)
        spans[..., odd_lines] = 0
        texts = {place: (span[0], span[1]) for place, span in zip(self.texts, spans, strict=True)}
        return Scanned(block, starts, odd_lines, columns, texts)
