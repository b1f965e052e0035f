"""JSON, as records, columns or rows, and JSON Lines."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from leastline.core.problems import InputError
from leastline.inputs.files.cells.kinds import kind
from leastline.inputs.files.cells.numerals import Stored
from leastline.inputs.files.cells.survey import SAMPLE_ROWS
from leastline.inputs.files.content import MB, Content, decode
from leastline.inputs.files.layout.columns import MOST_COLUMNS, Layout, Row, Search, column_kind
from leastline.inputs.files.layout.detection import SAMPLES, find_in
from leastline.inputs.files.layout.headers import distinct, has_names
from leastline.inputs.files.layout.sheet import Extraction, Sheet
from leastline.inputs.files.layout.splitting import Dialect
from leastline.inputs.files.layout.text import HELD_LINES, is_held, lines_of
from leastline.inputs.files.streaming.blocks import Blocks
from leastline.inputs.files.streaming.long_text import LongText
from leastline.inputs.request import Progress
from leastline.inputs.source import Batch

LARGEST = 64 * MB
DEEPEST = 32
MOST_CELLS = 50_000_000
# A table of more cells than this is not held as rows.
HELD_CELLS = 200_000
_BETWEEN_RECORDS = re.compile(rb"\}\s*,\s*\{")
_decoder = json.JSONDecoder(parse_float=Stored, parse_constant=Stored)

Items = Callable[[], Iterable[tuple[int, Any]]]


def read_json(content: Content, search: Search, encoding: str | None) -> Sheet:
    first, _, rest = content.head[:MB].lstrip().partition(b"\n")
    if not is_held(content) and first.rstrip().endswith(b"}") and rest.lstrip().startswith(b"{"):
        return _long_lines(Blocks(content, encoding), "line", search)
    data = content.head if content.small else content.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise InputError(
            f"{content.name} is over {LARGEST // MB} MB, the limit for JSON. Write it as JSON Lines."
        )
    if lines := _as_lines(data):
        return _long_lines(Blocks(Content(content.name, lines), encoding), "record", search)
    text = decode(data, encoding)
    opening, _, more = text.lstrip().partition("\n")
    if more.strip() and _is_value(opening):
        items = [
            (n, _parse(line, content.name, n)) for n, line in enumerate(lines_of(text), 1) if line.strip()
        ]
        sheets = _list_sheets(lambda: items, "line", search)
    else:
        sheets = _sheets(_parse(text, content.name, 1), search, DEEPEST)
    best = max(sheets, key=lambda sheet: sheet.rank(search.wanted), default=None)
    if best is None:
        raise InputError(
            f"No table was found in {content.name}. Give a list of records, or a list for each column."
        )
    best.write_out(content.name)
    return best


def _as_lines(data: bytes) -> bytes | None:
    """A long list of flat records, one a line. Every brace must be a record's own, and none inside a text."""
    records = data.count(b"{")
    if (
        records <= HELD_LINES
        or not re.match(rb"\s*\[\s*\{", data)
        or not re.search(rb"\}\s*\]\s*$", data[-100:])
    ):
        return None
    inner = data[data.index(b"{") : data.rindex(b"}") + 1].translate(None, b"\r\n")
    between = _BETWEEN_RECORDS.search(inner)
    lines = inner.replace(between[0], b"}\n{") if between else b""
    return lines if lines.count(b"}\n{") == records - 1 == len(re.findall(rb'\n\{\s*"', lines)) else None


def _is_value(line: str) -> bool:
    try:
        _decoder.decode(line)
    except (ValueError, RecursionError):
        return False
    return True


def _parse(text: str, name: str, line: int, word: str = "line") -> Any:
    try:
        return _decoder.decode(text)
    except json.JSONDecodeError as error:
        where = f"{word.capitalize()} {line + text.rstrip().count(chr(10), 0, error.pos)} of {name}"
        raise InputError(
            f"{where} is not valid JSON ({error.msg}, at character {error.colno}). Correct it."
        ) from None
    except ValueError:
        raise InputError(f"{name} holds a number of thousands of digits, which is past the limit.") from None
    except RecursionError:
        raise _too_deep() from None


def _too_wide() -> InputError:
    return InputError(
        f"The JSON makes a table of over {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells, which is the limit. "
        "Give every record the same keys."
    )


def _too_deep() -> InputError:
    return InputError(f"The JSON is nested over {DEEPEST} levels deep, which is the limit. Flatten it.")


def _sheets(value: Any, search: Search, depth: int) -> Iterator[Records]:
    """Every table that a JSON value could be, or holds."""
    if not depth:
        raise _too_deep()
    inner: Iterable[Any] = ()
    if isinstance(value, list):
        yield from _list_sheets(partial(enumerate, value, 1), "record", search)
        inner = value if len(value) <= 8 else ()
    elif isinstance(value, dict):
        yield from _object_sheets(value)
        inner = islice(value.values(), 100)
    for each in inner:
        if isinstance(each, list | dict):
            yield from _sheets(each, search, depth - 1)


def _list_sheets(items: Items, word: str, search: Search) -> Iterator[Records]:
    kinds = {type(item) for _, item in items()} - {type(None)}
    if kinds == {dict}:
        if (
            sheet := next(_records(lambda: ((number, item or {}) for number, item in items()), word), None)
        ) is None:
            raise _too_wide()
        yield sheet
    elif kinds == {list}:

        def rows() -> Iterator[Row]:
            return ((number, [_cell(value) for value in item or ()]) for number, item in items())

        sample = list(islice(rows(), SAMPLES[0][0]))
        if finding := find_in(sample, search, len(sample) < SAMPLES[0][0], Dialect("")):
            every = partial(iter, finding.rows) if finding.across else rows
            sheet = Records(finding.layout, lambda: islice(every(), finding.layout.start, None), word)
            sheet.above = Sheet.among(finding.rows, finding.layout, word).above
            yield sheet


def _object_sheets(value: dict[str, Any]) -> Iterator[Records]:
    def zipped(names: Iterable[str], rows: Iterable[Any]) -> Iterator[tuple[int, Any]]:
        return enumerate((dict(zip(names, row, strict=False)) for row in rows), 1)

    def keyed(key: str, row: dict[str, Any]) -> dict[str, Any]:
        return row if key.isdecimal() else {"key": key} | row

    names, data = value.get("columns", value.get("fields")), value.get("data", value.get("rows"))
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        names = distinct([_cell(name.get("name") if isinstance(name, dict) else name) for name in names])
        yield from _records(partial(zipped, names, data), "record")
        return
    lists = {
        name: each
        for name, each in value.items()
        if isinstance(each, list) and each and not isinstance(each[0], list | dict)
    }
    for sheet in (
        _records(lambda: zipped(lists, zip_longest(*lists.values())), "record") if len(lists) > 1 else ()
    ):
        sheet.lengths = [len(each) for each in lists.values()]
        yield sheet
    if len(value) > 1 and all(isinstance(each, dict) for each in value.values()):
        # pandas writes an object for each column, keyed by row; others write one for each row.
        keys = dict.fromkeys(key for column in value.values() for key in column)
        if len(value) <= MOST_COLUMNS and len(keys) * len(value) <= MOST_CELLS:
            yield from _records(
                lambda: enumerate(
                    (keyed(k, {name: each.get(k, "") for name, each in value.items()}) for k in keys), 1
                ),
                "record",
            )
        yield from _records(lambda: enumerate((keyed(*each) for each in value.items()), 1), "record")


class Records(Sheet):
    """A table made from parsed JSON. `lengths` are those of the lists that its columns were given as."""

    lengths: Sequence[int] = ()
    text: LongText | None = None

    def __init__(self, layout: Layout, rows: Callable[[], Iterator[Row]], word: str, count: int = 0) -> None:
        most = max(min(HELD_CELLS // max(len(layout.names), 1), HELD_LINES), 2)
        # JSON writes numbers with points, as a comma-separated file does.
        super().__init__(layout, list(islice(rows(), most)), word, ",")
        self.rows, self.count = rows, count or len(self.held)
        self.is_whole = len(self.held) < most

    def rank(self, wanted: Sequence[str]) -> tuple[bool, int, int, int]:
        return (
            self.count > 1,
            has_names(self.layout.names, wanted),
            min(len(self.layout.numeric), 2),
            self.count,
        )

    def batches(self, run: Extraction, progress: Progress) -> Iterator[Batch]:
        lengths = sorted({self.lengths[index] for index in run.job.numeric}) if self.lengths else []
        if len(lengths) > 1:
            raise InputError(
                f"The lists have {lengths[0]} and {lengths[-1]} values. Write null for each gap."
            )
        return self.text.batches(run, progress) if self.text else super().batches(run, progress)

    def telling_rows(self, indexes: Collection[int]) -> Iterator[list[Row]]:
        return self.text.telling_rows(indexes) if self.text else super().telling_rows(indexes)

    def write_out(self, name: str) -> None:
        """A long table is kept as CSV, which is far smaller than the parsed JSON and can be scanned."""
        if not self.is_whole:
            text = io.StringIO()
            csv.writer(text, lineterminator="\0").writerows(cells for _, cells in self.rows())
            lines = "\n" * (self.held[0][0] - 1) + text.getvalue().replace("\n", " ").replace(
                "\r", " "
            ).replace("\0", "\n")
            self.text = LongText(
                Blocks(Content(name, lines.encode(errors="replace")), "utf_8"), self, Dialect(",")
            )
        self.rows = partial(iter, ())


def _records(items: Items, word: str, more_keys: Iterable[str] = ()) -> Iterator[Records]:
    """The table of some records, unless it would be past the limits."""
    names: dict[str, Any] = {}
    count = 0
    for count, (_, item) in enumerate(items(), 1):
        if not item.keys() <= names.keys() or dict in map(type, item.values()):
            names.update(_flattened(item, "", DEEPEST))
        if len(names) > MOST_COLUMNS or len(names) * count > MOST_CELLS:
            return
    keys = [*{**names, **dict.fromkeys(more_keys)}]

    def rows() -> Iterator[Row]:
        return ((number, _cells(item, keys)) for number, item in items())

    sample = (cells for _, cells in islice(rows(), min(SAMPLE_ROWS, HELD_CELLS // max(len(keys), 1))))
    kinds = [column_kind(map(kind, cells)) for cells in zip(*sample, strict=True)]
    yield Records(Layout(distinct(keys), kinds, keys, 0, [], True), rows, word, count)


def _cells(item: dict[str, Any], keys: list[str]) -> list[str]:
    flat = dict(_flattened(item, "", DEEPEST)) if dict in map(type, item.values()) else item
    return [_cell(flat[key]) if key in flat else "" for key in keys]


def _flattened(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    """A record's values, with those of an inner object named outer.inner."""
    if not depth:
        raise _too_deep()
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.", depth - 1)
        else:
            yield prefix + key, value


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Stored) else value.strip()
    return "null" if value is None else str(value).lower() if isinstance(value, int) else "(a list)"


class JsonLines(LongText):
    """The scanner sees {"x": 1, "y": 2} as x,1,y,2, and any line whose keys are not the usual ones as odd."""

    usual_mark = "."

    def scannable(self, block: bytes) -> Any:
        from leastline.core.kernel.braces import unbraced

        return unbraced(block)

    def placed(self, index: int) -> int:
        return 2 * index + 1

    def fixed_cells(self, width: int) -> tuple[int, dict[int, bytes]]:
        return 2 * width, {
            2 * index: key.encode(errors="replace") for index, key in enumerate(self.layout.header)
        }


def _record(name: str, word: str, line: str, number: int) -> dict[str, Any]:
    if not isinstance(item := _parse(line, name, number, word) if line.strip() else {}, dict):
        raise InputError(
            f"{word.capitalize()} {number} of {name} is not a JSON object like the rest. Correct it."
        )
    return item


def _split_record(name: str, word: str, keys: list[str], line: str, number: int) -> list[str]:
    return _cells(_record(name, word, line, number), keys)


def _long_lines(blocks: Blocks, word: str, search: Search) -> JsonLines:
    """Its columns are the keys of the first records, and any others that are asked for."""
    name, lines = blocks.content.name, blocks.sample(0, 1000)
    items = [(number, _record(name, word, line, number)) for number, line in enumerate(lines, 1)]
    late = [key for key in search.wanted if f'"{key}":'.encode(errors="replace") in blocks.content.head]
    if (sample := next(_records(lambda: items, word, late), None)) is None:
        raise _too_wide()
    return JsonLines(
        blocks, sample, Dialect(",", numbered=partial(_split_record, name, word, sample.layout.header))
    )
