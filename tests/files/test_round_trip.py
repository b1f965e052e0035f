"""A random table, written in a random form, reads back the same, whether it is held or streamed."""

import contextlib
import csv
import gzip
import io
import json
import random
import re
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from files.reading_help import opened, rows_of, seconds

from leastline import InputError, fit
from leastline.core.kernel.scanner import Scanner
from leastline.core.resources import kernels
from leastline.inputs.files.cells.conventions import Convention
from leastline.inputs.files.cells.kinds import GAP_MARKS, GAP_WORDS
from leastline.inputs.files.cells.times import MONTHS
from leastline.inputs.files.layout import text as held_text
from leastline.inputs.files.layout.headers import SMALL_WORDS, UNITS
from leastline.inputs.files.layout.sifting import Sifter
from leastline.inputs.files.layout.totals import ROLES
from leastline.inputs.files.streaming import blocks, dates
from leastline.inputs.files.streaming.spellings import read_or_not
from leastline.inputs.names import find_column

DATES = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y", "%Y%m%d"]
DATES += ["%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S.%f", "%d.%m.%Y %H:%M", "%Y-%m-%dT%H:%M:%SZ"]


@pytest.fixture
def scanning(monkeypatch):
    """Makes a short text a long one of many blocks. Gives a list of the stretches of lines that went by in bulk."""

    @contextlib.contextmanager
    def scanned(is_compiled=True):
        passed, pass_over = [], Sifter.pass_over

        def counted(sifter, figures, count):
            passed.append(count)
            return pass_over(sifter, figures, count)

        with monkeypatch.context() as patch, kernels(is_compiled):
            patch.setattr(held_text, "HELD_LINES", 0)
            patch.setattr(blocks, "FIRST_BLOCK", 4500)
            patch.setattr(blocks, "BLOCK", 5000)
            patch.setattr(Sifter, "pass_over", counted)
            yield passed

    return scanned


def outcome(text, *wanted, keys=(), **options):
    try:
        read = opened(text, *wanted, **options)
        return rows_of(read, wanted, keys), read.remarks()
    except InputError as error:
        return error.problem.code, error.problem.place.row


def number_writer(rng, spaced):
    mark, group = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u00a0"), (".", "'")])
    group = "" if spaced and group == "\u00a0" else group
    dress = rng.choice(["{}", "{}", "{}", "${}", "{}€", "{}%", "{}kg", "{}*"])
    minus = rng.choice(["-{}", "-{}", "−{}", "({})"] if dress in ("{}", "${}", "{}%") else ["-{}"])
    places = rng.choice([0, 1, 2, 4])

    def write():
        value = Decimal(rng.randint(-(10**7), 10**8)).scaleb(-places)
        digits = f"{abs(value):,f}".translate({ord(","): group, ord("."): mark})
        text = (minus if value < 0 else "{}").format(dress.format(digits))
        return text, Fraction(value) / (100 if "%" in dress else 1)

    return write


def date_writer(rng, spaced):
    form = rng.choice([form for form in DATES if not (spaced and " " in form)])
    stamp = datetime(2021, 1, 1)

    def write():
        nonlocal stamp
        stamp += timedelta(hours=1, microseconds=rng.randrange(10**10))
        text = stamp.strftime(form)
        return text, seconds(datetime.strptime(text, form).isoformat())

    return write


def written(seed):
    """A file's bytes, and the (line, x, y, label) of each row in it."""
    rng = random.Random(seed)
    separator = rng.choice(",,;\t| ")
    spaced = separator == " "
    writers = rng.choice([number_writer, date_writer])(rng, spaced), number_writer(rng, spaced)
    gap = rng.choice(["NA", "---", "."] + [""] * (not spaced))
    order = rng.sample(range(3), 3)
    lines = rng.choice([[], [["Survey of 2020"], []], [["# exported 2020-01-01"]]])

    def add(*cells):
        lines.append([cells[place] for place in order])

    add("x", "y", "site")
    if rng.random() < 0.3:
        add("(s)", "(m)", "(name)")
    expected = []
    for index in range(700):
        (x_text, x), (y_text, y) = (write() for write in writers)
        if index > 3 and rng.random() < 0.02:
            y_text, y = gap, None
        label = rng.choice(["Århus", "Oslo", "Max", "Bonn" if spaced else "Bonn, Beuel"])
        add(x_text, y_text, label)
        expected.append((len(lines), x, y, label))
        if rng.random() < 0.01:
            lines.append(rng.choice([[], [], ["# pause"]]))
    if rng.random() < 0.3:
        lines += [[], ["Source: a survey"]]
    text = io.StringIO()
    ending = rng.choice(["\n", "\n", "\r\n", "\r"])
    if spaced:
        text.writelines("  ".join(f"{cell:>20}" for cell in line) + ending for line in lines)
    else:
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(lines)
    content = text.getvalue()
    data = content.encode(
        rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * ("−" not in content))
    )
    return gzip.compress(data) if rng.random() < 0.2 else data, expected


@pytest.mark.parametrize("seed", range(60))
def test_any_form_reads_back_the_same(seed, scanning):
    data, expected = written(seed)
    held = outcome(data, "x", "y", keys=["site"])
    assert held[0] == expected
    with scanning(is_compiled=seed % 10 > 0) as passed:
        assert outcome(data, "x", "y", keys=["site"]) == held
    assert sum(passed) > 100 or seed % 10 == 0


KNOWN = [*ROLES, *GAP_WORDS, *GAP_MARKS.strip(), *UNITS, *SMALL_WORDS, *" ".join(MONTHS).split()[::9]]
KNOWN += [
    "#",
    "# a",
    "#1",
    "//",
    "%",
    "%%",
    "!",
    "@",
    "@ a",
    "†",
    "©",
    "(a)",
    "[1]",
    "a: b",
    "a=b",
    "x",
    "name",
]
KNOWN += [
    "Source",
    "Note",
    "End",
    "Rows",
    "Rio de Janeiro",
    "Total Recall",
    "North total",
    "All Saints",
    "**Sum**",
]


@pytest.mark.parametrize("seed", range(12))
def test_no_label_loses_a_row_in_silence(seed, scanning):
    """Every row of a clean table is used, or a question is asked whose answer brings the row back."""
    rng, used = random.Random(seed), 0
    for count in [3, 4, 5, 6, 8, 12, 20, 40] * 3 + [700]:
        words = [
            rng.choice([str, str.title, str.upper])(word)
            for word in rng.sample(KNOWN, rng.choice([2, 5, 40]))
        ]
        labels = rng.choices(words, k=count)
        labels = sorted(labels) if rng.random() < 0.3 else labels
        order, text = rng.sample(range(3), 3), io.StringIO()
        rows = [(label, rng.randrange(1000), rng.randrange(10**5) / 100) for label in labels]
        writer = csv.writer(text, delimiter=rng.choice(",;\t"))
        writer.writerows([row[place] for place in order] for row in [("name", "x", "y"), *rows])
        text, keep = text.getvalue(), []
        while True:
            held = outcome(text, "x", "y", keep=keep)
            with scanning():
                assert outcome(text, "x", "y", keep=keep) == held, text
            if held[0] != "doubtful-row":
                break
            with pytest.raises(InputError) as asked:
                rows_of(opened(text, "x", "y", keep=keep), ["x", "y"])
            answer = asked.value.problem.remedies[0]
            assert answer.option == "keep" and answer.value not in keep
            keep.append(answer.value)
        assert [row[1:] for row in held[0]] == [(x, Fraction(str(y))) for _, x, y in rows], text
        used += not keep
    assert used > 12


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%f+05:30",
        "%d.%m.%y %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%Y%m%d:%H%M",
        "%b %d %Y %H:%M",
    ],
)
def test_many_distinct_times_read_as_they_do_one_by_one(form):
    stamps = [datetime(2049, 12, 20) + timedelta(minutes=7 * n, microseconds=n) for n in range(7000)]
    cells = [stamp.strftime(form) for stamp in stamps]
    cells[3000:3003] = ["", "NA", "2024-01-01 00:00:00.000000001"]
    text = "x,y\n" + "".join(f"{cell},1\n" for cell in cells)
    with kernels(False):
        plain = outcome(text, "x", "y")
    with kernels(True):
        assert outcome(text, "x", "y") == plain
    assert len(plain[0]) == 7000


DAYS = [
    "2024-{m}-{d}",
    "{d}/{m}/2024",
    "{m}.{d}.{d}",
    "févr. {d}, 2024",
    "2024:{m}:{d}",
    "{d}/Feb/1900",
    "2024{m}{d}",
]
CLOCKS = ["", " {H}:{M}", "T{H}:{M}:{M}", " {H}:{M}:{M}.{f}", ":{H}{M}", "{H}{M}{M}", " {H}", " {H}:{M}.{f}"]
ZONES = ["", "", "", "Z", "+{H}:{M}", " -{H}{M}", " PM", "am", "\u202fPM", " pst", "*"]


@pytest.mark.parametrize("seed", range(60))
def test_times_read_in_parts_are_those_read_whole(seed):
    rng, elapsed = random.Random(seed), seed % 4 == 0
    forms = [
        (rng.choice(["", "-", "{d} days"]) if elapsed else rng.choice(DAYS))
        + rng.choice(CLOCKS)
        + rng.choice(ZONES)
        for _ in range(12)
    ]

    def digits(field):
        if field[1] == "f":
            return "".join(rng.choices("0123456789", k=rng.choice([1, 3, 9, 10])))
        value = rng.choice([1, 12, *rng.choices(range({"m": 14, "d": 33, "H": 26, "M": 62}[field[1]]), k=6)])
        return f"{value:0{rng.choice([2] * 9 + [1])}}"

    cells = [re.sub(r"\{(.)\}", digits, rng.choice(forms)).replace("- ", "-").strip() for _ in range(1500)]
    convention = Convention(
        is_time=True,
        elapsed=elapsed,
        in_minutes=seed % 8 == 0,
        order=rng.choice([None, "day", "month", "year"]),
        missing=frozenset(cell.casefold() for cell in rng.sample(cells, seed % 3 * 50)),
    )
    tick = rng.choice([1, 10**9])
    with kernels(True):
        found = Scanner(";", 2, {}, (), [1]).scan("".join(f"a;{cell}\n" for cell in cells).encode())
        column, unread = dates.times(
            found, 1, convention, tick, lambda some: [each.decode() for each in some]
        )
    expected = [read_or_not(convention, cell) for cell in cells]
    for cell, count, is_unread, value in zip(cells, column.numbers(), unread, expected, strict=True):
        assert is_unread or (count and count * tick) == value, cell
    readable = [type(value) is int and not value % tick and abs(value) < 2**62 for value in expected]
    assert sum(readable & ~unread) >= 0.7 * sum(readable)


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S.%f", "%d %b %Y %I:%M %p", "%Y%m%d%H%M%S", "%d/%m/%y"])
def test_few_of_many_times_are_read_by_the_rules(form, monkeypatch):
    stamps = [datetime(2020, 1, 1) + timedelta(seconds=9001 * n, microseconds=n) for n in range(20_000)]
    read, asked = Convention.read, []
    monkeypatch.setattr(Convention, "read", lambda self, text: asked.append(text) or read(self, text))
    with kernels(True):
        assert (
            len(outcome("x,y\n" + "".join(f"{stamp:{form}},1\n" for stamp in stamps), "x", "y")[0]) == 20_000
        )
    assert len(asked) < len(stamps) / (4 if "%p" in form else 10)


def test_a_time_named_as_a_gap_is_not_confused_with_its_neighbours(scanning):
    stamps = [f"2024-01-{n % 28 + 1:02} 00:00:00" for n in range(2000)]
    for gap in stamps[:2]:
        with scanning():
            rows = outcome("x,y\n" + "".join(f"{stamp},1\n" for stamp in stamps), "x", "y", missing=gap)[0]
        assert [row[1] for row in rows] == [None if stamp == gap else seconds(stamp) for stamp in stamps]


@pytest.mark.parametrize("seed", range(10))
def test_the_scanner_and_the_parser_agree_on_json_lines(seed, scanning):
    rng = random.Random(seed)
    names = ["a", "b c", "a{b}", "{", "}", "a,b", ":", 'a":', "a\\", "é", "", None]
    items = [
        {"id": rng.choice(names), "x": rng.choice([n, n / 8, str(n), None]), "y": rng.choice([n, 1e-7 * n])}
        for n in range(1500)
    ]
    between = rng.choice([(",", ":"), (", ", ": ")])
    lines = [json.dumps(item, separators=between, ensure_ascii=False) for item in items]
    broken = [lines[1200][:-1], lines[1200][1:], lines[1200] + "}", "{" + lines[1200]]
    lines[1200] = broken[seed] if seed < len(broken) else lines[1200]
    text = rng.choice(["\n", "\r\n"]).join(lines) + rng.choice(["", "\n"])
    with kernels(False):
        plain = outcome(text, "x", "y", keys=["id"])
    with scanning() as passed:
        assert outcome(text, "x", "y", keys=["id"]) == plain
    assert sum(passed) > 10


@pytest.mark.parametrize("ending", ["\n\n", "\r\r\n", "\r\n\r\n"])
@pytest.mark.parametrize("last", ["a,1,1", "World,1999000,1999000", "Results,,"])
def test_double_spaced_rows_go_by_in_bulk(scanning, ending, last):
    rows = ["name,x,y", *(f"a,{n},{1999 - n}" for n in range(2000)), last, *["b,1,2"] * 500 * ("R" in last)]
    with scanning() as passed:
        found = outcome(ending.join(rows), "x", "y")
    assert found == outcome(ending.join(rows), "x", "y") and sum(passed) > 3000


def test_a_column_that_starts_late_is_judged_by_its_first_values(scanning):
    text = "x,y\n" + "1,\n" * 900 + "".join(f"{n},202401{n % 28 + 1:02}\n" for n in range(900))
    with scanning():
        assert outcome(text, "x", "y")[0][1000][2] == seconds("2024-01-17")


@pytest.mark.parametrize("rows", [3000, 5000, 15_000, 40_000])
def test_a_third_column_that_starts_late_is_still_a_choice(rows):
    lines = (f"{n},{n % 7},{n if n > rows - 50 else ''}\n" for n in range(rows))
    with pytest.raises(InputError, match="Say which columns"):
        fit(data=io.StringIO("a,b,c\n" + "".join(lines)))


def late_table(form, last):
    """Columns a and b, and then c and d, which have nothing until the `last` rows."""
    rows = [(n, n % 7, None, None) for n in range(25_000)] + last
    if form == "csv":
        return "a,b,c,d\n" + "".join(",".join(map(str, row)).replace("None", "NA") + "\n" for row in rows)
    records = [dict(zip("abcd", row, strict=True)) for row in rows]
    return json.dumps(records) if form == "json" else "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("form", ["csv", "json", "json lines"])
def test_a_column_is_known_by_its_cells_however_late_they_come(form, is_compiled):
    with kernels(is_compiled):
        assert fit(data=io.StringIO(late_table(form, [(1, 2, "late", None)]))).n == 25_001
        numbers = late_table(form, [(1, 2, 9, 10), (2, 4, 9, 10), (3, 9, 30, 4)])
        with pytest.raises(InputError, match="'a', 'b', 'c', 'd'"):
            fit(data=io.StringIO(numbers))
        assert fit("a", "b", data=io.StringIO(numbers), where="c < d").slope == 2


def test_a_bad_record_met_in_looking_for_late_cells_is_located():
    with kernels(True), pytest.raises(InputError, match="Line 25001 "):
        fit(data=io.StringIO(late_table("json lines", []) + '\n{"a": 1, "b"\n'))


def test_subtotals_are_proved_from_rows_that_went_by_in_bulk(scanning):
    rows = [[(f"a{n}", n, n % 7) for n in range(start, start + 600)] for start in range(0, 3000, 600)]
    groups = [[*group, ("North total", *(sum(row[i] for row in group) for i in (1, 2)))] for group in rows]
    text = "name,x,y\n" + "".join(f"{a},{x},{y}\n" for group in groups for a, x, y in group)
    with scanning() as passed:
        found = outcome(text, "x", "y")
    assert found == outcome(text, "x", "y") and len(found[0]) == 3000 and sum(passed) > 2400


def long_text(middle, header="x,y", row="{n},{n}.5"):
    """A file with something in its line 1002."""
    rows = [row.format(n=n) for n in range(2000)]
    return "\n".join([header, *rows[:1000], middle, *rows[1000:]]) + "\n"


LABELLED = {"header": "id,x,y,z", "row": "a{n},{n},{n}.5,1"}
GERMAN = {"header": "x;y", "row": "{n};{n},5"}
WHOLE = {"header": "x;y", "row": "{n};{n}"}
DATED = {"row": "14/02/2024,{n}"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *(
            (long_text(middle), {})
            for middle in [
                "5,6.O",
                "5,1,234",
                "",
                ",",
                "NA,NA",
                "5",
                "x,y",
                "Total,5",
                "# a",
                "5,inf",
                "Part two",
            ]
        ),
        *(
            (long_text(middle), {})
            for middle in ['5,"6', " 5 , 6 ", "5,−6", "2.5,1", "5,7%", "\na,b", "5,1e-9"]
        ),
        *((long_text(middle), {}) for middle in ["9007199254740993,9007199254740993", f"{10**30},1e30"]),
        (long_text("5,-99999\n6,-99999"), {}),
        (long_text("5,-99999\n-99999,6"), {"missing": -99999}),
        (long_text("5,tr"), {"missing": "TR"}),
        (long_text("5,6"), {"drop": [2, 1002, 2002]}),
        (long_text("5,0.1"), {"numbers": "double"}),
        *(
            (long_text(middle, **LABELLED), {})
            for middle in [
                "a,b,5,6,1",
                "a,1,5,6,1",
                "Subtotal,5,6,1",
                '"a\nb",5,6,1',
                '5" nail,5,6,1',
                "# a,5,6,1",
            ]
        ),
        (long_text('"a' + "\nb" * 2000 + '",5,6,1', **LABELLED), {}),
        (long_text("Odd One,5,6,1", **LABELLED), {"drop": "odd one"}),
        *((long_text(middle, **GERMAN), {}) for middle in ["5;1.234", "5;1.5", "5;1.234,5"]),
        *((long_text(middle, **WHOLE), {}) for middle in ["5;2,5", "5;2.5", "5;1.234", "5;9007199254740993"]),
        *(
            (long_text(middle, **DATED), {})
            for middle in ["01/02/24,5", "30/02/2024,5", "01/02/2024 10:30,5"]
        ),
        (long_text("13/02/2024,5", row="01/02/2024,{n}"), {}),
        (long_text("01/02/2024,5", row="01/02/2024,{n}"), {}),
        (long_text("2024-01-01 00:00:00.000000001,5", row="2024-01-01 00:00:00.5,{n}"), {}),
        (long_text("25:00:00,5", row="10:00:00.25,{n}"), {}),
        (long_text("5 6", "x y z", "{n} {n} 1"), {}),
        (long_text("5 6 7 8", "x y z", "{n} {n} 1"), {}),
        (long_text('{"x": 5}', '{"x": 1, "y": 2}', '{{"x": {n}, "y": {n}.5}}'), {}),
    ],
    ids=lambda value: repr(value.split("\n")[1001][:40]) if isinstance(value, str) else "",
)
def test_a_large_file_follows_the_rules_of_a_small_one(text, options, scanning):
    small = outcome(text, "x", "y", **options)
    with scanning():
        assert outcome(text, "x", "y", **options) == small


@pytest.mark.parametrize("seed", range(10))
def test_the_scanner_and_the_plain_reader_agree_on_any_line(seed, scanning):
    rng = random.Random(seed)
    cells = [
        "",
        "NA",
        "0",
        "-0.0",
        "+7",
        ".5",
        "5.",
        "1e5",
        "2E-30",
        " 3 ",
        '"4.25"',
        "−6",
        "7*",
        "9" * 19,
        "9" * 25,
    ]
    cells += ["0." + "0" * 20 + "1", "-1234567.1234567891", "1e400", "18446744073709551616", "inf", "007"]
    lines = [
        "",
        ",,",
        "# a",
        "name,x,y",
        "a,1",
        '"a\nb",1,2',
        'a"b,1,2',
        "a,1,2,late",
        "a,1,2\rb,3,4",
        "é,1,2",
    ]

    def line():
        x, y = (
            rng.choice(cells) if rng.random() < 0.05 else f"{rng.uniform(-99, 99):.{rng.randrange(9)}f}"
            for _ in "xy"
        )
        return rng.choice(lines) if rng.random() < 0.03 else f"{rng.choice(['a', 'b b', 'Total'])},{x},{y}"

    ending = rng.choice(["\n", "\r\n"])
    opening = ["name,x,y", *["Total,1.5,2.5"] * 500]
    text = ending.join([*opening, *(line() for _ in range(2000)), "a,1,2"]) + rng.choice(["", ending])
    options = {"keys": ["name"], "numbers": rng.choice(["decimal", "double"]), "missing": "none"}
    plain = outcome(text, "x", "y", **options)
    with scanning() as passed:
        assert outcome(text, "x", "y", **options) == plain
    assert len(plain[0]) > 2400 and sum(passed) > 1000


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_give_rows_or_an_input_error(seed, scanning):
    from files.test_layouts import FORMS

    rng = random.Random(seed)
    scraps = [*',;\t| "\n\r#:-.%$()[]{}0/é\0', "Total", "  ", "x", "1e999", "2024-01-01", "sep=", "²", "٣"]
    read = 0
    for _ in range(40 if seed % 2 else 700):
        text = list(rng.choice(list(FORMS.values())) * (rng.randint(90, 200) if seed % 2 else 1))
        for _ in range(rng.randint(1, 8)):
            place = rng.randrange(len(text) + 1)
            text[place : place + rng.choice([0, 0, 1, 5])] = rng.choices(scraps, k=rng.randint(0, 2))
        wanted = rng.choice([(), ("x", "y"), (1, 2)])
        with contextlib.suppress(InputError), scanning() if seed % 2 else contextlib.nullcontext():
            damaged = opened("".join(text), *wanted)
            read += bool(
                rows_of(damaged, [find_column(damaged.names, name) for name in wanted] or damaged.usable())
            )
    assert read > 1
