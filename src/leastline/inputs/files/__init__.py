"""Files, as people save them, become tables."""

from __future__ import annotations

import csv
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from leastline.core.column import Column
from leastline.core.errors import InputError
from leastline.inputs.files.cells import GAP, NUMBER, kind
from leastline.inputs.files.numerals import plain_value
from leastline.inputs.files.options import Reading, checked
from leastline.inputs.names import find_column
from leastline.inputs.table import Batch, Remarks, Selector

__all__ = ["FileTable", "Reading", "open_files"]


class FileTable:
    row_word, streamed, repeatable = "line", False, True

    def __init__(self, text: str, paths: list[Path]) -> None:
        self.paths = paths
        self.names, *self.rows = csv.reader(
            text.strip().splitlines(), delimiter="\t" if "\t" in text else ","
        )

    def usable(self) -> list[str]:
        return [name for i, name in enumerate(self.names) if any(kind(row[i]) == NUMBER for row in self.rows)]

    def find(self, selector: Selector) -> str:
        return find_column(self.names, selector)

    def batches(
        self,
        numeric: Sequence[str],
        keys: Sequence[str] = (),
        progress: Callable[[float], None] | None = None,
    ) -> Iterator[Batch]:
        cells = {name: [row[i].strip() for row in self.rows] for i, name in enumerate(self.names)}
        try:
            columns = [
                Column([None if kind(c) == GAP else plain_value(c) for c in cells[n]]) for n in numeric
            ]
        except ArithmeticError:
            raise InputError("A cell is not a number.") from None
        yield Batch(columns, range(2, len(self.rows) + 2), [cells[name] for name in keys])

    def remarks(self) -> Remarks:
        return Remarks("decimal")


def open_files(source: Any, wanted: Sequence[Selector], reading: Reading) -> FileTable:
    checked(reading)
    if source == "-" or hasattr(source, "read"):
        data = (sys.stdin if source == "-" else source).read()
        return FileTable(data if isinstance(data, str) else data.decode(), [])
    path = Path(source[0] if isinstance(source, list) else source)
    return FileTable(path.read_text(encoding="utf-8"), [path])
