"""What a page says, as data. Every string is plain text: each format escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Heading(NamedTuple):
    text: str
    level: int = 1


class Paragraph(NamedTuple):
    """A "result" is the line that the reader came for; a "note" is an aside."""

    text: str
    tone: Literal["plain", "result", "warning", "note"] = "plain"


class Facts(NamedTuple):
    """Labels, each with its value beside it."""

    items: Sequence[tuple[str, str]]


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    totals: Sequence[str] | None = None


class Picture(NamedTuple):
    """Only HTML shows it; the other formats leave it out."""

    svg: str
    caption: str


Block = Heading | Paragraph | Facts | Grid | Picture


class Document(NamedTuple):
    title: str
    blocks: Sequence[Block]
