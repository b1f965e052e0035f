"""Files, as people save them, become tables.

`sources` gives bytes and `formats` picks a reader. `layout` finds the table, `sifting` its rows of data,
and `conventions` how each column writes its values. `streaming` applies the same rules to large files.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from leastline.inputs.files.options import Reading, checked
from leastline.inputs.files.sources import find_sources
from leastline.inputs.files.table import FileTable
from leastline.inputs.table import Selector

__all__ = ["FileTable", "Reading", "open_files"]


def open_files(source: Any, wanted: Sequence[Selector], reading: Reading) -> FileTable:
    """`source` is a path, a glob, "-", an open file, or a list of them. `wanted` helps to find the header."""
    reading = checked(reading)
    return FileTable(find_sources(source), wanted, reading)
