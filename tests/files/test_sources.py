"""Workbooks, Parquet, compression, standard input, several files, and the limits."""

import argparse
import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from importlib import import_module

import duckdb
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from files.reading_help import opened, pairs, rows_of, seconds

import leastline as ll
from leastline import InputError
from leastline.cli.main import parse
from leastline.cli.reading import add_reading_options, reading_options
from leastline.core.resources import kernels
from leastline.inputs.files import content as sources
from leastline.inputs.files.formats import records, workbooks
from leastline.inputs.reading import READING_OPTIONS

TEXT = "x,y\n1,2\n3,5\n"
POINTS = [(1, 2), (3, 5)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def parquet(**columns):
    data = io.BytesIO()
    pl.DataFrame(columns).write_parquet(data)
    return data.getvalue()


def test_the_sheet_with_the_table_is_found_and_named():
    offset = [[], [None, "Results"], [], [None, "x", "y"], [None, 1, 2], [None, 3, 5], [None, "Total", 7]]
    data = workbook(Notes=[["Read me"], ["Year", 2020]], Data=offset, More=[["a", "b"], [7, 8], [9, 9]])
    table = opened(data)
    assert rows_of(table, table.usable()) == [(5, 1, 2), (6, 3, 5)]
    assert table.about.row_word == "row"
    assert "'Data'" in table.remarks().skipped[-1]
    assert pairs(data, "a", "b") == pairs(data, sheet="more") == pairs(data, sheet=3) == [(7, 8), (9, 9)]
    with pytest.raises(InputError, match="The sheets are 'Notes'"):
        opened(data, sheet="Other")


def test_workbook_cells_keep_their_types():
    rows = [
        ["day", "clock", "lap", "v"],
        [date(2024, 2, 1), time(6, 30), timedelta(hours=30), 1.234],
        [datetime(2024, 3, 1, 12), time(7), timedelta(seconds=1.5), "2,5"],
        ["2024-04-01", None, None, "#N/A"],
    ]
    assert rows_of(opened(workbook(Data=rows)), rows[0]) == [
        (2, seconds("2024-02-01"), 23400, 108000, Fraction("1.234")),
        (3, seconds("2024-03-01T12:00"), 25200, 1.5, 2.5),
        (4, seconds("2024-04-01"), None, None, None),
    ]
    with pytest.raises(InputError, match=r"Row 3, column 'y': '#DIV/0!'"):
        pairs(workbook(Data=[["x", "y"], [1, 2], [2, "#DIV/0!"], [3, 4]]))


def open_document(*rows):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="A">{"".join(rows)}</table:table>')
    return data.getvalue()


def row(*cells, attributes=""):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    cells = (each if isinstance(each, str) else cell.format(each) for each in cells)
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def test_open_document_sheets_are_read():
    assert pairs(open_document(row(1, 2), row(3, 5))) == POINTS
    merged = '<table:table-cell office:value-type="float" office:value="1" table:number-rows-spanned="2"/>'
    rows = (
        row(merged, 2),
        row("<table:covered-table-cell/>", 5),
        row(3, 6, attributes='table:visibility="filter"'),
    )
    table = opened(open_document(*rows))
    assert rows_of(table, ["x", "y"]) == [(1, 1, 2), (2, 1, 5), (3, 3, 6)]
    assert "Row 3 is hidden" in table.remarks().notes[0]


def test_a_far_cell_is_refused_before_room_is_made_for_it():
    empty = '<table:table-cell table:number-columns-repeated="1000"/>'
    with pytest.raises(InputError, match="cells, which is the limit"):
        opened(
            open_document(
                row(1, 2), row(empty, attributes='table:number-rows-repeated="100000"'), row(empty, 1)
            )
        )


def edited(rows, edit):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows)))
    edit(book.active)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_cell_merged_down_fills_its_rows():
    data = edited([["x", "y"], [1, 2], [None, 3], [2, 5]], lambda sheet: sheet.merge_cells("A2:A3"))
    assert pairs(data) == [(1, 2), (1, 3), (2, 5)]


@pytest.mark.parametrize(("sheet", "notes"), [("plain", []), ("hiding", ["Row 3 is hidden"])])
def test_hidden_rows_of_an_xls_sheet_are_mentioned(sheet, notes, tmp_path):
    book = xlwt.Workbook()
    for name in ("plain", "hiding"):
        page = book.add_sheet(name)
        for place, cells in enumerate([["x", "y"], [1, 2], [2, 9], [3, 5], [4, 7]]):
            for column, cell in enumerate(cells):
                page.write(place, column, cell)
    page.row(2).hidden = True
    book.save(tmp_path / "old.xls")
    fit = ll.fit(data=tmp_path / "old.xls", sheet=sheet)
    assert fit.n == 4 and re.findall(r"Row \d+ is hidden", fit.summary()) == notes


def test_hidden_rows_are_used_and_mentioned():
    data = edited(
        [["x", "y"], [1, 2], [2, 9], [3, 5]], lambda sheet: sheet.row_dimensions.group(3, hidden=True)
    )
    table = opened(data)
    assert len(rows_of(table, ["x", "y"])) == 3 and "Row 3 is hidden" in table.remarks().notes[0]
    assert pairs(data, drop=table.remarks().remedies[0].value) == POINTS


def test_formulas_with_no_value_are_refused_only_where_they_are_fitted():
    data = workbook(Data=[["x", "y", "z"], [1, 2, "=A2*2"], [3, 5, "=A3*2"], ["Total", "=SUM(B2:B3)"]])
    assert pairs(data, "x", "y") == POINTS
    with pytest.raises(InputError, match="Row 2, column 'z', is a formula that has not been calculated"):
        pairs(data, "x", "z")


@pytest.mark.parametrize("shown", ["h:mm", "[h]:mm:ss"])
def test_durations_may_pass_a_day(shown):
    def show(sheet):
        for cell in sheet["A"][1:]:
            cell.number_format = shown

    data = edited([["x", "y"], [0.5, 1], [1, 2], [2.5, 3]], show)
    assert [hours / 3600 for hours, _ in pairs(data)] == [12, 24, 60]


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"<stata_dta><header>", "Stata"),
        (b"\x72\x02\x01\x00", "Stata"),
        (b"$FL2@(#) IBM", "SPSS"),
        (bytes(12) + b"\xc2\xea\x81\x60", "SAS"),
        (b"\x89PNG\r\n", "picture"),
        (b"\xff\xd8\xff\xe0", "picture"),
    ],
)
def test_other_formats_are_named(start, name):
    with pytest.raises(InputError, match=name):
        opened(start + b"\n1,2\n3,4\n")


def test_parquet_keeps_old_dates_beside_odd_columns(tmp_path):
    days = pa.array([datetime(1600, 1, 1), datetime(2400, 1, 1)], pa.timestamp("us"))
    pq.write_table(
        pa.table({"t": days, "y": [1, 2]}),
        tmp_path / "a",
        use_deprecated_int96_timestamps=True,
        store_schema=False,
    )
    assert pairs(tmp_path / "a") == [(seconds("1600-01-01"), 1), (seconds("2400-01-01"), 2)]
    pq.write_table(
        pa.table({"t": days.cast(pa.timestamp("us", "+05:30")), "x": [1, 3], "y": [2, 5]}), tmp_path / "b"
    )
    duckdb.sql("FROM (VALUES (INTERVAL 1 DAY, 1, 2), (NULL, 3, 5)) t(span, x, y)").write_parquet(
        str(tmp_path / "c")
    )
    assert pairs(tmp_path / "b", "x", "y") == pairs(tmp_path / "c") == POINTS


@pytest.mark.parametrize("form", ["lines", "records", "indented", "nested", "columns"])
@pytest.mark.parametrize("is_compiled", [False, True])
def test_long_json_is_read_exactly(form, is_compiled):
    items = [{"id": f"a{n}", "x": n, "y": n % 1000 / 8} for n in range(7000)]
    items[5000:5004] = [
        {"y": 1, "x": 2, "id": "b"},
        {"x": 3},
        {"id": 'c", "x": 9', "x": 4, "y": "2.5"},
        {"id": "d,\\", "x": 5, "y": None},
    ]
    text = {
        "lines": "\n".join(map(json.dumps, items)),
        "records": json.dumps(items),
        "indented": json.dumps(items, indent=2),
        "nested": json.dumps({"data": items}),
        "columns": json.dumps({key: [item.get(key) for item in items] for key in items[0]}),
    }[form]
    with kernels(is_compiled):
        rows = rows_of(pickle.loads(pickle.dumps(opened(text))), ["x", "y"], ["id"])
    assert [row[1:3] for row in rows] == [
        (item["x"], item.get("y") and Fraction(item["y"])) for item in items
    ]
    assert all(row[3] == item["id"] for row, item in zip(rows, items, strict=True) if "id" in item)


def test_a_file_that_shrinks_while_it_is_read_is_refused(tmp_path):
    (path := tmp_path / "d.csv").write_text("x,y,pad\n" + f"1,2,{'a' * 1000}\n" * 30_000)
    batches = opened(path).batches({"x": "x"})
    next(batches)
    os.truncate(path, 1000)
    with pytest.raises(InputError, match="shrank"):
        list(batches)


def test_limits_are_stated(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(data := io.BytesIO())
    with pytest.raises(InputError, match="cells, which is the limit"):
        opened(data.getvalue())
    monkeypatch.setattr(workbooks, "LARGEST_UNPACKED", 10_000)
    with pytest.raises(InputError, match="unpacked, which is the limit"):
        opened(workbook(Data=[["a" * 20_000]]))
    monkeypatch.setattr(records, "LARGEST", 10)
    with pytest.raises(InputError, match="limit for JSON"):
        opened('{"x": [1, 2], "y": [1, 2]}')
    with pytest.raises(InputError, match="100,000 columns"):
        opened(b"1," * 200_000)
    with pytest.raises(InputError, match="line of over 4 MB"):
        opened(b"1," * 3_000_000)


def test_parquet_keeps_its_types():
    data = parquet(
        big=[2**60 + 1, None, 3],
        money=[Decimal("0.10"), Decimal("0.25"), None],
        day=[date(2024, 1, 1), None, date(2024, 1, 3)],
        text=["1,5", "NA", "2"],
        site=["a", None, "b"],
    )
    table = opened(data)
    assert rows_of(table, table.usable(), ["site"]) == [
        (1, 2**60 + 1, Fraction("0.1"), seconds("2024-01-01"), 1.5, "a"),
        (2, None, 0.25, None, None, None),
        (3, 3, None, seconds("2024-01-03"), 2, "b"),
    ]
    assert rows_of(opened(data, drop=["a", 2], missing=3), ["big"]) == [(3, None)]
    with pytest.raises(InputError, match="Row 1, column 'site'"):
        rows_of(table, ["site"])


@pytest.mark.parametrize("packer", [gzip, bz2, lzma, import_module(sources.ZSTD)])
def test_compressed_files(packer):
    data = packer.compress(TEXT.encode())
    assert pairs(data) == POINTS
    for damaged in (data[:-9], data[:7] + b"\xff" * 9 + data[16:]):
        with pytest.raises(InputError, match="damaged"):
            pairs(damaged)


def test_bzip2_at_any_level():
    assert all(pairs(bz2.compress(TEXT.encode(), level)) == POINTS for level in range(1, 10))


@pytest.mark.parametrize("make", [lambda: workbook(A=[[1, 2], [3, 5]]), lambda: parquet(x=[1, 3], y=[2, 5])])
def test_damaged_binary_files_give_rows_or_an_input_error(make):
    rng, data = random.Random(1), make()
    assert pairs(data) == POINTS
    with pytest.raises(InputError):
        pairs(data[: len(data) // 2])
    for _ in range(100):
        damaged = bytearray(data)
        damaged[rng.randrange(4, len(data))] = rng.randrange(256)
        try:
            pairs(bytes(damaged))
        except InputError as error:
            assert "\n" not in str(error)


def test_several_files_are_one_table(tmp_path):
    (tmp_path / "a.csv").write_text("day,y\n01/02/2024,1.5\n")
    (tmp_path / "b.csv").write_text("Y;Day\n2,5;13/02/2024\n7;14/02/2024\n7;Total\n")
    table = opened([tmp_path / "a.csv", str(tmp_path / "*.csv")])
    assert [row[1:] for row in rows_of(table, ["day", "y"])] == [
        (seconds("2024-02-01"), 1.5),
        (seconds("2024-02-13"), 2.5),
        (seconds("2024-02-14"), 7),
    ]
    assert table.about.paths == [tmp_path / "a.csv", tmp_path / "b.csv"]
    assert table.remarks().skipped == (f"line 4 of {tmp_path / 'b.csv'} (totals)",)
    (tmp_path / "c.csv").write_text(TEXT)
    with pytest.raises(InputError, match=r"c\.csv has no column 'day'"):
        pairs([str(tmp_path / "*.csv")])


def test_a_small_file_is_read_once(tmp_path):
    path = tmp_path / "data [1].csv"
    path.write_text(TEXT)
    table = opened(path)
    first = rows_of(table, ["x", "y"])
    path.unlink()
    assert rows_of(table, ["x", "y"]) == first


@pytest.mark.parametrize("name", ["none.csv", "*.none", "", "a" * 5000, "a\0"], ids=range(5))
def test_bad_paths(tmp_path, name):
    with pytest.raises(InputError):
        opened([f"{tmp_path}/{name}"])


def test_large_input_is_spooled_to_a_file_with_no_name(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    table = opened(io.StringIO("x,y,pad\n" + f"1,2,{'a' * 500}\n3,5,b\n" * 10_000))
    assert table.streamed and table.about.paths == [] and not list(tmp_path.iterdir())
    assert len(rows_of(table, ["x"])) == len(rows_of(pickle.loads(pickle.dumps(table)), ["y"])) == 20_000


def test_an_open_file_and_redirected_input_declare_their_paths(tmp_path, monkeypatch):
    (path := tmp_path.resolve() / "d.csv").write_text(TEXT)
    with path.open() as file:
        assert opened(file).about.paths == [path]
    with os.fdopen(os.open(path, os.O_RDONLY)) as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert [each.samefile(path) for each in opened(["-"]).about.paths] == [True]


def test_a_small_file_loads_nothing_heavy():
    code = (
        "import io, sys; import leastline as ll\n"
        f"ll.fit(io.StringIO({TEXT!r})).slope\n"
        "print({'numpy', 'polars', 'numba'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_command_options_are_the_library_keywords():
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    assert set(vars(parser.parse_args([]))) == set(READING_OPTIONS)
    given = parse(["fit", "--missing", "-99.99", "--missing", "---", "--month-first", "--skip", "0"])
    assert reading_options(given) == {"missing": ["-99.99", "---"], "day_first": False, "skip": 0}
