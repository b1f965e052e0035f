"""The scanner against a plain statement of what it should recognise, made of the csv module and Decimal."""

import csv
import ctypes
import mmap
import os
import random
import re
import subprocess
import sys
from decimal import Decimal

import pytest

from leastline.core.kernel.lines import CHUNK, LONGEST_LINE
from leastline.core.kernel.scanner import Scanner

GAPS = ("NA", "-", "#DIV/0!", "no value")
TEXTS = [
    "a",
    "Rio de Janeiro",
    "CAIRO",
    "Lima",
    "Rome",
    "é",
    '"a,b;c"',
    '"say ""hi"""',
    '""',
    "",
    "x" * 70,
    '"' + "y, " * 30 + '"',
]
NOISE = [*'0123456789012345.,;eE+-"" \t\r\n\n\0#/NA', "é", "\r\n"]


def number(rng, mark):
    whole, fraction = ("".join(rng.choices("0123456789", k=rng.choice([0, 1, 1, 2, 5, 9, 10]))) for _ in "ab")
    zeros = "0" * rng.choice([0, 0, 0, 4, 14])
    text = rng.choice(["", "", "-", "+"]) + rng.choice(
        [whole, whole + mark + zeros + fraction, zeros + whole]
    )
    text += rng.choice(["", "", "", "e5", "E-07", "e+300", "e-1000"])
    return rng.choice([text] * 6 + [f'"{text}"', f" {text}  ", f'" {text}"', rng.choice(GAPS)])


def random_block(rng, separator, width, numbers, noise):
    lines = []
    for _ in range(rng.choice([0, 1, 2, 9, 400])):
        cells = [number(rng, numbers[i]) if i in numbers else rng.choice(TEXTS) for i in range(width)]
        line = list(separator.join(cells) + rng.choice(["\n", "\r\n"]))
        while rng.random() < noise:
            at = rng.randrange(len(line) + 1)
            line[at : at + rng.randrange(2)] = rng.choices(NOISE, k=rng.randrange(2))
        lines.append("".join(line))
    return "".join(lines).removesuffix(rng.choice(["", "\n"])).encode()


def expected_row(line, separator, width, numbers):
    """Each cell's value or text, or None for an odd line."""
    line = line.decode().removesuffix("\n").removesuffix("\r")
    between = "[ \t]+" if separator == " " else re.escape(separator)
    cell = '(?:"(?:[^"]|"")*"|' + ('[^" \t]+)' if separator == " " else f'[^"{between}]*)')
    row = line.strip(" \t") if separator == " " else line
    if not re.fullmatch(f"{cell}(?:{between}{cell}){{{width - 1}}}", row) or re.search(
        "^[#/%!`@]|[\r\0]", line
    ):
        return None
    if len(line) < width:
        return None
    if separator == " ":
        cells = [each[1:-1].replace('""', '"') if each[0] == '"' else each for each in re.findall(cell, row)]
    else:
        cells = next(csv.reader([row], delimiter=separator))
    cells = [each.strip(" \t") for each in cells]
    for place, mark in numbers.items():
        point = re.escape(mark) or "(?!)"
        found = re.fullmatch(rf"[-+]?([0-9]*)(?:{point}([0-9]*))?(?:[eE][-+]?[0-9]{{1,3}})?", cells[place])
        digits = found[1] + (found[2] or "") if found else ""
        if digits and len(digits) + (found[2] is not None) <= 24 and len(digits.lstrip("0")) <= 19:
            cells[place] = Decimal(cells[place].replace(",", "."))
        elif cells[place] in ("", *GAPS):
            cells[place] = None
        else:
            return None
    return cells


def check(block, separator, width, numbers, buffer=None):
    texts = [place for place in range(width) if place not in numbers]
    found = Scanner(separator, width, numbers, GAPS, texts).scan(block if buffer is None else buffer)
    lines = re.findall(b"[^\n]*\n|[^\n]+", block)
    assert [block[a:b] for a, b in zip(found.starts, found.starts[1:], strict=False)] == lines
    rows = [expected_row(line, separator, width, numbers) for line in lines]
    assert [lines[i] for i in set(found.odd.tolist()) ^ {i for i, row in enumerate(rows) if not row}] == []
    for place in numbers:
        assert found.columns[place].numbers() == [row and row[place] for row in rows]
    for place in texts:
        cells = [row[place].replace('"', '""').encode() if row else b"" for row in rows]
        codes, distinct = found.distinct(place)
        assert (distinct, [distinct[code] for code in codes]) == (list(dict.fromkeys(cells)), cells)
        named = [
            i
            for i, cell in enumerate(cells)
            if re.search(b"(?i)^(rio|a|\xc3\xa9|iro)|(rio|a|\xc3\xa9|iro)$", cell)
        ]
        assert found.having(place, [b"RIO", b"A", "é".encode(), b"iro", b""]).tolist() == named
        assert found.cells(place) == b"".join(cell + b"\n" for cell in cells)
    return found.lines - len(found.odd)


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_random_blocks(separator, either_path):
    rng, recognised = random.Random(separator), 0
    for _ in range(150):
        width = rng.randint(1, 5)
        numbers = {
            place: rng.choice([".", ".", ",", ""]) for place in rng.sample(range(width), min(width, 2))
        }
        block = random_block(rng, separator, width, numbers, rng.choice([0, 0.3, 0.8]))
        recognised += check(block, separator, width, numbers)
    assert recognised > 1000


def test_random_blocks_on_a_processor_with_no_special_instructions():
    tests = [
        f"{__file__}::{name}" for name in ("test_random_blocks", "test_nothing_is_read_outside_the_block")
    ]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *tests, "-k", "compiled"],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "5 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("seed", range(40))
def test_even_lines_whose_numbers_change_form_between_chunks(seed):
    rng = random.Random(seed)
    forms = [
        "{:.0f}",
        "{:.2f}",
        "{:.6f}",
        "{!r}",
        "{:.17f}",
        "{:.3e}",
        '"{:.3f}"',
        " {:.1f}",
        "NA",
        "0.0",
        "{:.0f}e17",
    ]
    lines = []
    for _ in range(rng.randint(1, 4)):
        usual = [rng.choice(forms) for _ in "xy"]
        for _ in range(rng.choice([1, 500, 1200])):
            cells = (rng.choice(forms) if rng.random() < seed % 2 / 200 else form for form in usual)
            lines.append(",".join(cell.format(rng.uniform(-99, 99)) for cell in cells))
    assert check(rng.choice(["\n", "\r\n"]).join(lines).encode(), ",", 2, {0: ".", 1: "."}) > 0.9 * len(lines)


def test_many_distinct_cells_that_differ_in_one_place(either_path):
    cells = [
        b"a" * before + b"%d" % n + b"a" * after
        for before in (0, 7, 9, 20)
        for after in (0, 9)
        for n in range(700)
    ]
    assert check(b"\n".join(cells * 2), ",", 1, {}) == 2 * len(cells)


def test_a_line_at_every_place_across_a_chunks_end():
    for shift in range(70):
        filler = b"1," + b"z" * (CHUNK - 130 + shift) + b",2\n"
        block = b"0,,0\n" * 12 + filler + b'-12.50,"a,""b""",9999999999999999999e-3\r\n' * 3
        assert check(block, ",", 3, {0: ".", 2: "."}) == 16


def test_a_very_long_line_is_odd_and_spoils_no_other():
    for end in (b"", b"\n3,b\n"):
        found = Scanner(",", 2, {0: "."}).scan(b"1.5,a\n2," + b"b" * 2 * LONGEST_LINE + end)
        assert found.odd.tolist() == [1]
        assert found.columns[0].numbers() == [Decimal("1.5"), None, 3][: found.lines]


@pytest.mark.skipif(sys.platform == "win32", reason="uses mprotect")
def test_nothing_is_read_outside_the_block(either_path):
    """The block lies against a page that cannot be read, first at its start and then at its end."""
    page, rng = mmap.PAGESIZE, random.Random(0)
    memory = mmap.mmap(-1, 3 * page)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    for fence in (address, address + 2 * page):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence), page, 0) == 0
    for _ in range(100):
        block = random_block(rng, ",", 3, {1: "."}, 0.2)[:page].decode(errors="ignore").encode()
        for start in (page, 2 * page - len(block)):
            memory[start : start + len(block)] = block
            check(block, ",", 3, {1: "."}, memoryview(memory)[start : start + len(block)])
