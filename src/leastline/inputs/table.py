"""What every source of rows looks like once it is opened."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from leastline.core.column import Column

# A column's name or, failing that, its position counted from 1.
Selector = str | int


class Batch(NamedTuple):
    """Some consecutive rows of the chosen columns.

    `rows` holds the number by which the user knows each row (a range, list or integer array), and
    `origin` the file it is in when there are several. Each of `keys` is a list or a native series.
    """

    columns: Sequence[Column]
    rows: Any
    keys: Sequence[Any] = ()
    origin: str = ""


class Table(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """Every column's name, in order."""

    @property
    def row_word(self) -> str:
        """What `Batch.rows` counts, such as "line", "row" or "index"."""

    @property
    def streamed(self) -> bool:
        """Whether the rows are too many to hold, so that a second pass is as costly as the first."""

    @property
    def repeatable(self) -> bool:
        """Whether `batches` may be called again."""

    def usable(self) -> list[str]:
        """The names of the columns that hold numbers or times."""

    def find(self, selector: Selector) -> str:
        """The name of the column meant, or an InputError that lists the columns."""

    def batches(
        self,
        numeric: Sequence[str],
        keys: Sequence[str] = (),
        progress: Callable[[float], None] | None = None,
    ) -> Iterator[Batch]:
        """The named columns, in that order. `progress` is told the share read so far."""

    def remarks(self) -> Remarks:
        """What was done to the source; complete once `batches` has run out."""


class Remarks(NamedTuple):
    """`numbers` is "decimal" or "double" for text; each of `skipped` is a phrase that gives rows and reason."""

    numbers: str | None = None
    skipped: tuple[str, ...] = ()
