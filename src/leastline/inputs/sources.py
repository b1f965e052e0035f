"""Whatever the caller gave as x, y and data becomes one source of pairs."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.core.column import Column
from leastline.core.errors import BadValue, InputError
from leastline.core.threads import map_in_threads
from leastline.inputs.arrays import chunk_spans, to_column
from leastline.inputs.frames import Frames, open_frames, require_aligned, require_same_length
from leastline.inputs.names import listing, quote
from leastline.inputs.table import Remarks, Selector, Table

if TYPE_CHECKING:
    from leastline.inputs.files import Reading

Progress = Callable[[float], None]

# Arrays up to this long are copied, so that a second pass cannot see a later change to them.
COPIED_ROWS = 20_000
NO_REMARKS = Remarks()


class Pairs(NamedTuple):
    """Some consecutive rows. `rows`, `origin` and `keys` are as in `Batch`."""

    x: Column
    y: Column
    weights: Column | None
    freq: Column | None
    rows: Any
    origin: str = ""
    keys: Sequence[Any] = ()

    def part(self, start: int, stop: int) -> Pairs:
        """Some of the rows, without their keys."""
        x, y, weights, freq = self[:4]
        return Pairs(
            x.part(start, stop),
            y.part(start, stop),
            weights and weights.part(start, stop),
            freq and freq.part(start, stop),
            self.rows[start:stop],
            self.origin,
        )

    def row_numbers(self) -> Any:
        import numpy as np

        rows = self.rows
        return np.arange(rows.start, rows.stop) if isinstance(rows, range) else np.asarray(rows)

    def take(self, positions: Any) -> Pairs:
        """A copy of some rows, without their keys, and with their numbers as an array."""
        import numpy as np

        rows = self.rows
        numbers = (
            rows.start + rows.step * positions if isinstance(rows, range) else np.asarray(rows)[positions]
        )
        return Pairs._make(
            [*(column and column.take(positions) for column in self[:4]), numbers, self.origin, ()]
        )


class Source:
    """Pairs held in memory or, when `held` is None, streamed from a table.

    `names` gives the column's name for each of "x", "y", "weights" and "freq" that has one.
    """

    __slots__ = ("held", "key_names", "names", "reading", "table")

    def __init__(
        self,
        names: dict[str, str],
        held: list[Pairs] | None,
        table: Table | None = None,
        key_names: Sequence[str] = (),
        reading: Reading | None = None,
    ) -> None:
        self.names, self.held, self.table = names, held, table
        self.key_names, self.reading = key_names, reading

    @property
    def row_word(self) -> str:
        return self.table.row_word if self.table else "index"

    @property
    def repeatable(self) -> bool:
        return self.table is None or self.table.repeatable

    @property
    def paths(self) -> Sequence[os.PathLike[str]]:
        return getattr(self.table, "paths", ())

    def remarks(self) -> Remarks:
        return self.table.remarks() if self.table else NO_REMARKS

    def pairs(self, progress: Progress | None = None) -> Generator[Pairs]:
        if self.held is not None or self.table is None:
            yield from self.held or ()
            return
        for batch in self.table.batches(list(self.names.values()), self.key_names, progress):
            given = dict(zip(self.names, batch.columns, strict=True))
            weights, freq = given.get("weights"), given.get("freq")
            yield Pairs(given["x"], given["y"], weights, freq, batch.rows, batch.origin, batch.keys)

    def swapped(self) -> Source:
        names = {**self.names, "x": self.names.get("y", "y"), "y": self.names.get("x", "x")}
        held = self.held and [pairs._replace(x=pairs.y, y=pairs.x) for pairs in self.held]
        return Source(names, held, self.table, self.key_names, self.reading)

    def explain(self, bad: BadValue, pairs: Pairs) -> InputError:
        name = quote(self.names[bad.role]) if bad.role in self.names else bad.role
        origin = f" of {pairs.origin}" if pairs.origin else ""
        return InputError(f"{name} at {self.row_word} {pairs.rows[bad.position]}{origin} {bad.problem}.")


def is_file(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return bool(data) and all(isinstance(item, str | os.PathLike) for item in data)
    return isinstance(data, str | os.PathLike) or (hasattr(type(data), "read") and hasattr(data, "seekable"))


def reading_from(options: Mapping[str, Any]) -> Reading | None:
    if not options:
        return None
    from leastline.inputs.files import Reading

    if unknown := [name for name in options if name not in Reading._fields]:
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    return Reading(**options)


def open_table(data: Any, wanted: Sequence[Selector], reading: Reading | None = None) -> Table:
    if is_file(data):
        from leastline.inputs.files import Reading, open_files

        return open_files(data, wanted, reading or Reading())
    _refuse_reading(reading)
    return open_frames(data, wanted)


def _refuse_reading(reading: Reading | None) -> None:
    if reading is not None and reading != type(reading)():
        option = next(
            name for name, default in reading._field_defaults.items() if getattr(reading, name) != default
        )
        raise InputError(
            f"{option}= applies only to a file. In memory, put None or NaN in a row to leave it out."
        )


def choose_xy(
    table: Table, x: Selector | None, y: Selector | None, taken: Sequence[str] = ()
) -> tuple[str, str]:
    """The named columns, with any left unnamed settled by there being no other choice."""
    chosen = [None if selector is None else table.find(selector) for selector in (x, y)]
    if None in chosen:
        free = [name for name in table.usable() if name not in (*taken, *chosen)]
        if len(free) > chosen.count(None):
            raise InputError(
                f"Say which columns to fit. These hold numbers or dates: {listing(table.usable())}. "
                f"For example: -x {quote(chosen[0] or free[0])} -y {quote(chosen[1] or free[1])} (x= and y= in Python)."
            )
        if len(free) < chosen.count(None):
            raise InputError(
                f"A line needs two columns of numbers, and {'only one' if table.usable() else 'none'} was found. "
                f"The columns are {listing(table.names)}. Name two with -x and -y to see what is wrong in them."
            )
        if [name.lower() for name in free] == ["y", "x"]:
            free.reverse()
        chosen = [free.pop(0) if name is None else name for name in chosen]
    return str(chosen[0]), str(chosen[1])


def open_source(
    x: Any,
    y: Any,
    data: Any = None,
    weights: Any = None,
    freq: Any = None,
    reading: Reading | None = None,
    keys: Sequence[Selector] = (),
    chunked: bool = False,
) -> Source:
    """`weights` and `freq` are values, or columns of `data`. `keys` are columns of `data` to group by.

    With `chunked`, columns that are in pieces stay so, which spares a copy of them.
    """
    if data is None and y is None:
        if x is None:
            raise InputError("There is nothing to fit. Give x and y, or data=.")
        x, data = None, x
    if data is None:
        _refuse_reading(reading)
        return _from_values(x, y, weights, freq, chunked)
    if any(not isinstance(selector, Selector | None) for selector in (x, y)):
        raise InputError("With data=, x and y are the names of its columns. To give values, leave data= out.")
    extras = {role: given for role, given in (("weights", weights), ("freq", freq)) if given is not None}
    named = {role: given for role, given in extras.items() if isinstance(given, Selector)}
    table = open_table(data, [s for s in (x, y, *named.values(), *keys) if s is not None], reading)
    others = {role: table.find(selector) for role, selector in named.items()}
    key_names = [table.find(key) for key in keys]
    x_name, y_name = choose_xy(table, x, y, [*others.values(), *key_names])
    source = Source({"x": x_name, "y": y_name, **others}, None, table, key_names, reading)
    if not table.streamed:
        if chunked and isinstance(table, Frames) and extras.keys() == named.keys():
            source.held = _by_chunks({role: table[name] for role, name in source.names.items()})
        if source.held is None:
            source.held = [Pairs._make([*map(_kept_safe, pairs[:4]), *pairs[4:]]) for pairs in source.pairs()]
    if x is None and y is None and _only_y_is_dated(source):
        source = source.swapped()
    for role in extras.keys() - named.keys():
        _attach(source, role, extras[role], data)
    return source


def _only_y_is_dated(source: Source) -> bool:
    """Even a stream can show its first batch twice."""
    with closing(source.pairs()) as batches:
        pairs = next(batches, None)
    return pairs is not None and pairs.x.tick is None and pairs.y.tick is not None and not pairs.y.elapsed


def _attach(source: Source, role: str, values: Any, data: Any) -> None:
    if source.held is None or len(source.held) != 1:
        raise InputError(f"For a stream or several files, {role} must be the name of one of their columns.")
    if hasattr(data, "iloc"):
        require_aligned({"the frame's columns": data.iloc[:, 0], role: values})
    column, pairs = _kept_safe(to_column(values, role)), source.held[0]
    require_same_length({"the table": pairs.x.size, role: column.size})
    source.held = [pairs._replace(**{role: column})]


def _kept_safe(column: Any) -> Any:
    if column is None or len(column.values) > COPIED_ROWS or type(column.values) is list:
        return column
    return column.copy()


def _converted(x: Any, y: Any, weights: Any = None, freq: Any = None, start: int = 0) -> Pairs:
    u, v = _kept_safe(to_column(x, "x")), _kept_safe(to_column(y, "y"))
    w = None if weights is None else _kept_safe(to_column(weights, "weights"))
    f = None if freq is None else _kept_safe(to_column(freq, "freq"))
    size = len(u.values)
    if size != len(v.values) or w or f:
        columns = {"x": u, "y": v, "weights": w, "freq": f}
        require_same_length({role: column.size for role, column in columns.items() if column})
    return Pairs(u, v, w, f, range(start, start + size))


def _by_chunks(given: dict[str, Any]) -> list[Pairs] | None:
    spans = chunk_spans(given.values())
    if not spans:
        return None

    def convert(span: tuple[int, int]) -> Pairs:
        return _converted(**{role: values[slice(*span)] for role, values in given.items()}, start=span[0])

    try:
        # The first goes alone, so that whatever it imports is imported once.
        return [convert(spans[0]), *map_in_threads(convert, spans[1:])]
    except InputError:
        return None  # Taken whole, the columns give the same error with the right index.


def _from_values(x: Any, y: Any, weights: Any, freq: Any, chunked: bool) -> Source:
    if type(x).__name__ == type(y).__name__ == "ndarray" and weights is None:
        return Source({}, [_converted(x, y, None, freq)])
    roles = {"x": x, "y": y, "weights": weights, "freq": freq}
    given = {role: values for role, values in roles.items() if values is not None}
    held = (chunked and _by_chunks(given)) or [_converted(x, y, weights, freq)]
    require_aligned(given)
    names = {role: v.name for role, v in given.items() if isinstance(getattr(v, "name", 0), str) and v.name}
    return Source(names, held)
