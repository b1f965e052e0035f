"""What kind of file some bytes are. The content decides, since names mislead and a paste has none."""

from __future__ import annotations

from leastline.core.errors import InputError
from leastline.inputs.files.layout import Search
from leastline.inputs.files.options import Reading
from leastline.inputs.files.sheet import Sheet
from leastline.inputs.files.sources import Source, decode
from leastline.inputs.files.text import held_text

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
JSON_OPENINGS = (b'{"', b"[{", b"[[", b"[]", b"{}")
JSON_NAMES = (".json", ".jsonl", ".ndjson")


def open_sheet(source: Source, search: Search, reading: Reading) -> Sheet:
    """Each reader is imported only for its own kind of file."""
    head = source.head
    if head.startswith(WORKBOOKS):
        from leastline.inputs.files.workbooks import read_workbook

        return read_workbook(source, search, reading)
    if reading.sheet is not None:
        raise InputError(f"{source.name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if head.startswith(b"PAR1") and b"\0" in head[:4096]:
        from leastline.inputs.files.parquet import Parquet

        return Parquet(source)
    opening = head[:1000].translate(None, b" \t\r\n\0\xef\xbb\xbf\xfe\xff")
    if opening.startswith(JSON_OPENINGS) or (opening and source.name.lower().endswith(JSON_NAMES)):
        from leastline.inputs.files.records import read_json

        return read_json(source, search, reading.encoding)
    if source.small:
        return held_text(source.name, decode(head, reading.encoding), search, reading.skip or 0)
    from leastline.inputs.files.streaming import StreamedText

    return StreamedText(source, reading.encoding, search, reading.skip or 0)
