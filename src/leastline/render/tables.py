"""Columns of results as a data file."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

import polars as pl

# A spreadsheet would run text that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write(stream: BinaryIO, parts: Iterable[Mapping[str, Any]], format: str) -> None:
    """Each part maps the same names to columns. NaN is written as a gap."""
    frames = (pl.DataFrame(dict(part), nan_to_null=True) for part in parts)
    for piece in _pieces(frames, format):
        stream.write(piece)


def _pieces(frames: Iterator[pl.DataFrame], format: str) -> Iterator[Any]:
    """Bytes pass through Python's own write, so that a full disk or a closed pipe is an ordinary OSError."""
    if format == "parquet":
        frames = iter([pl.concat(frames)])
    for index, frame in zip(itertools.count(), frames):
        buffer = io.BytesIO()
        if format == "parquet":
            frame.write_parquet(buffer)
        elif format == "jsonl":
            frame.write_ndjson(buffer)
        elif format == "json":
            buffer.write((b"," if index else b"[") + frame.write_json().encode()[1:-1])
        else:
            _inert(frame).write_csv(
                buffer, include_header=not index, separator="," if format == "csv" else "\t"
            )
        yield buffer.getbuffer()
    if format == "json":
        yield b"]\n"


def _inert(frame: pl.DataFrame) -> pl.DataFrame:
    columns = []
    for column in frame:
        if column.dtype in (pl.String, pl.Categorical, pl.Enum):
            text = column.cast(pl.String)
            risky = text.str.slice(0, 1).is_in(FORMULA_STARTS) & text.cast(pl.Float64, strict=False).is_null()
            column = ("'" + text).zip_with(risky, text).alias(column.name)
        columns.append(column.alias("'" + column.name) if column.name.startswith(FORMULA_STARTS) else column)
    return pl.DataFrame(columns)
