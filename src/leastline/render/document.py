"""What a page says, as data. Every string is plain text: each format escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from leastline.render.maths import Math

# Words, mathematics, or a run of both.
Text = str | Math | Sequence[str | Math]


class Heading(NamedTuple):
    text: Text
    level: int = 1


class Paragraph(NamedTuple):
    """A "result" is the line that the reader came for; a "note" is an aside."""

    text: Text
    tone: Literal["plain", "result", "warning", "note"] = "plain"


class Facts(NamedTuple):
    """Labels, each with its value beside it."""

    items: Sequence[tuple[Text, Text]]


class Bullets(NamedTuple):
    items: Sequence[Text]


class Grid(NamedTuple):
    """A table. The header may be empty."""

    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    totals: Sequence[Text] | None = None

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers, and so is set flush right."""
        return [
            all(not isinstance(row[place], str) or _is_figure(str(row[place])) for row in self.rows)
            for place in range(len(self.header or self.rows[0]))
        ]


class Equation(NamedTuple):
    """One line of working. An empty left side continues the line above."""

    left: Math
    relation: str
    right: Math


class Working(NamedTuple):
    """Equations, aligned at their relation signs."""

    lines: Sequence[Equation]


class Picture(NamedTuple):
    """Only HTML shows it; the other formats leave it out."""

    svg: str
    caption: str


class PageBreak(NamedTuple):
    pass


Block = Heading | Paragraph | Facts | Bullets | Grid | Working | Picture | PageBreak


class Document(NamedTuple):
    title: str
    blocks: Sequence[Block]


def pieces(text: Text) -> Sequence[str | Math]:
    return [text] if isinstance(text, str | Math) else text


def _is_figure(cell: str) -> bool:
    bare = cell.lstrip("−-+≈<>.? ")
    return not bare or bare[0].isdigit() or bare in ("–", "—", "∞", "inf", "undefined")
