"""A file's text in blocks of whole lines."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from leastline.core.problems import InputError
from leastline.inputs.files.content import MB, SMALL, Content, decode, guess_encoding
from leastline.inputs.files.layout.text import lines_of

# Blocks grow from the first size to the second. Even the first is longer than any cell.
FIRST_BLOCK, BLOCK = MB // 2, 4 * MB
# What is made of a block takes memory for each line, so short lines have shorter blocks.
BLOCK_LINES = 1 << 18
# The first block has this many lines, which are enough to show how each column is written.
OPENING_LINES = 400
LONGEST_LINE = SMALL


class Blocks:
    """Each block ends at a line feed or at the end. One that was not UTF-8 at its start is made so."""

    def __init__(self, content: Content, encoding: str | None) -> None:
        self.content = content
        head = content.head[: MB // 16]
        is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        # Half a character at the end would hide that the rest is UTF-8.
        end = (
            len(head) - 2 * (head[-1:] >= b"\xd8")
            if is_wide
            else max(head.rfind(b"\n"), head.rfind(b"\r")) + 1
        )
        self.source_encoding = encoding or guess_encoding(head[:end])
        is_utf_8 = codecs.lookup(self.source_encoding).name == "utf-8"
        self.as_it_is = is_utf_8 and head.count(b"\r") <= head.count(b"\r\n") + 1 and b"\0" not in head
        self.encoding = encoding if self.as_it_is else "utf_8"

    @contextmanager
    def open(self, skip: int) -> Iterator[tuple[Iterator[bytes], Callable[[], float]]]:
        """The blocks after `skip` lines, and a function that gives the share read."""
        with self.content.open() as stream:
            file: IO[Any] = stream.file
            if not self.as_it_is:
                file = io.TextIOWrapper(stream.file, self.source_encoding, errors="replace")
            for _ in range(skip):
                if not self._rest_of_line(file):
                    break
            yield self._blocks(file, self.as_it_is and stream.size is not None), stream.share
            if isinstance(file, io.TextIOWrapper):
                file.detach()

    def _blocks(self, file: IO[Any], can_seek: bool) -> Iterator[bytes]:
        opening = bytearray()
        for _ in range(OPENING_LINES):
            opening += _as_bytes(self._rest_of_line(file)) if len(opening) < LONGEST_LINE else b""
        block, length = bytes(opening), FIRST_BLOCK
        longest = min(BLOCK, max(FIRST_BLOCK, len(block) * BLOCK_LINES // OPENING_LINES))
        while block:
            yield block
            if can_seek:
                # Finding the end first saves copying the block to add its last line.
                start = file.tell()
                file.seek(start + length)
                rest = self._rest_of_line(file)
                file.seek(start)
                block = file.read(length + len(rest))
            else:
                block = _as_bytes(file.read(length) + self._rest_of_line(file))
            length = min(2 * length, longest)

    def _rest_of_line(self, file: IO[Any]) -> Any:
        line = file.readline(LONGEST_LINE)
        if len(line) == LONGEST_LINE:
            raise InputError(
                f"{self.content.name} has a line of over {LONGEST_LINE // MB} MB, which is the limit. "
                "Write one row a line."
            )
        return line

    def lines(self, block: bytes) -> list[str]:
        return lines_of(decode(block, self.encoding))

    def texts(self, cells: list[bytes]) -> list[str]:
        """Cells or lines that hold no line feed."""
        return decode(b"\n".join(cells), self.encoding).split("\n") if cells else []

    def sample(self, skip: int, most: int) -> list[str]:
        with self.open(skip) as (blocks, _):
            return self.lines(b"".join(islice(io.BytesIO(b"".join(islice(blocks, 2))), most)))


def _as_bytes(text: str | bytes) -> bytes:
    return text.replace("\0", "").encode(errors="replace") if isinstance(text, str) else text
