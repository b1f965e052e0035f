"""Time `leastline fit` as a whole process, beside whole polars and DuckDB scripts.

Run as `python -m benchmarks.command`. Peak memory needs a Unix system.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

POLARS = """
import sys, polars as pl
path, shape = sys.argv[1:]
if shape == "JSON Lines":
    table = pl.scan_ndjson(path)
else:
    table = pl.scan_csv(path, null_values="NA", try_parse_dates=shape in ("dates as x", "times as x"))
x, y = pl.col("x"), pl.col("y")
if shape in ("dates as x", "times as x"):
    x = x.dt.epoch("s") / 86400
if shape == "gaps":
    table = table.drop_nulls(["x", "y"])
slope = pl.cov(x, y) / x.var()
line = {"slope": slope, "intercept": y.mean() - slope * x.mean(), "r2": pl.corr(x, y) ** 2}
query = table.group_by("site").agg(**line).sort("site").drop("site") if shape == "--by" else table.select(**line)
print(*query.collect(engine="streaming").row(0))
"""
DUCKDB = """
import sys, duckdb
path, shape = sys.argv[1:]
x = "epoch(x) / 86400" if shape in ("dates as x", "times as x") else "x"
table = "read_json(?)" if shape == "JSON Lines" else "read_csv(?, nullstr = 'NA')"
groups = "GROUP BY site ORDER BY site" if shape == "--by" else ""
query = f"SELECT regr_slope(y, {x}), regr_intercept(y, {x}), regr_r2(y, {x}) FROM {table} {groups}"
duckdb.execute("SET enable_progress_bar = false")
print(*duckdb.execute(query.replace("?", repr(path))).fetchone())
"""
# A child starts with its parent's peak memory, so the parent leaves even the writing to another process.
WRITER = """
import gzip, sys, numpy as np, polars as pl
path, rows, shape = sys.argv[1], int(sys.argv[2]), sys.argv[3]
random = np.random.default_rng(1)
with gzip.open(path, "wb", compresslevel=1) if shape == "gzip" else open(path, "wb") as file:
    for start in range(0, rows, 500_000):
        x = random.normal(50, 10, min(500_000, rows - start))
        table = pl.DataFrame({"x": x, "y": 2 * x + random.normal(0, 5, len(x))})
        place = pl.int_range(start, start + len(x))
        site = pl.Series("site", random.integers(100, 200, len(x))).cast(pl.String) + " High Street"
        if shape == "wide":
            others = [pl.Series(f"v{i}", random.normal(size=len(x))) for i in range(17)]
            table = table.select(place.alias("id"), *others[:9], "x", *others[9:], "y")
        elif shape in ("quoted", "--by"):
            table = table.select(site + ", Leeds" * (shape == "quoted"), "x", "y")
        elif shape == "around zero":
            table = table.with_columns(x=(pl.col("x") - 50) / 10, y=(pl.col("y") - 100) / 10)
        elif shape == "gaps":
            table = table.with_columns(pl.when(pl.Series(random.random(len(x)) > 0.1)).then(c) for c in "xy")
        elif shape == "dates as x":
            table = table.with_columns(x=(place * 7300 // rows + 10957).cast(pl.Date))
        elif shape == "times as x":
            table = table.with_columns(x=pl.from_epoch(place * 7 + 1_600_000_000).dt.strftime("%Y-%m-%d %H:%M:%S"))
        if shape == "JSON Lines":
            file.write(table.select(pl.all().round(6)).write_ndjson().encode())
            continue
        text = table.write_csv(
            include_header=not start,
            float_precision=None if shape in ("17 digits", "around zero") else 6,
            null_value="NA",
            quote_style="always" if shape == "quoted" else "necessary",
        )
        file.write(text.encode())
"""
SHAPES = (
    "17 digits",
    "around zero",
    "wide",
    "quoted",
    "gaps",
    "dates as x",
    "times as x",
    "--by",
    "gzip",
    "JSON Lines",
)
MIDDLING = 100_000
# An installed package has its bytecode ready, so a checkout must be allowed to keep its own.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    slope: float


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=ENVIRONMENT
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    seconds = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{command[-5:]} failed")
    slope = json.loads(output)["slope"] if output.startswith("{") else float(output.split()[0])
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(
        seconds, usage.ru_utime + usage.ru_stime, megabytes, slope[0] if isinstance(slope, list) else slope
    )


def commands(path: Path, shape: str) -> dict[str, list[str]]:
    ours = [sys.executable, "-m", "leastline", "fit", str(path), "-x", "x", "-y", "y", "--json"]
    peers = {"polars": POLARS} | ({"DuckDB": DUCKDB} if find_spec("duckdb") else {})
    return {"leastline": ours + ["--by", "site"] * (shape == "--by")} | {
        name: [sys.executable, "-c", script, str(path), shape] for name, script in peers.items()
    }


def compare(folder: Path, rows: int, shape: str, repeats: int, clock: str) -> None:
    """One row of a table. The commands take turns, so that all meet the same noise, and the best time counts."""
    path = folder / ("table.csv.gz" if shape == "gzip" else "table.csv")
    subprocess.run([sys.executable, "-c", WRITER, str(path), str(rows), shape], check=True)
    # The system would otherwise be writing it to disk, on one of the cores, during the first runs.
    with path.open("rb+") as file:
        os.fsync(file.fileno())
    each = commands(path, shape)
    rounds = [{name: run(command) for name, command in each.items()} for _ in range(repeats)]
    best = {name: min(getattr(done[name], clock) for done in rounds) for name in each}
    for name, done in rounds[0].items():
        if not math.isclose(done.slope, rounds[0]["leastline"].slope, rel_tol=1e-6, abs_tol=1e-9):
            raise RuntimeError(f"{name} gave another slope for {shape}")
    cells = [shape, f"{rows:,}", f"{best['leastline']:.3f}", f"{rounds[-1]['leastline'].megabytes:.0f}"]
    for name in ("polars", "DuckDB"):
        cells += [f"{best[name]:.3f}", f"{best[name] / best['leastline']:.2f}×"] if name in best else ["", ""]
    print(f"| {' | '.join(cells)} |", flush=True)
    path.unlink()


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000_000, help="rows of the largest file")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--shapes", nargs="*", default=["plain", *SHAPES], choices=["plain", *SHAPES])
    parser.add_argument(
        "--clock", default="seconds", choices=["seconds", "cpu"], help="cpu is steadier under load"
    )
    arguments = parser.parse_args(words or [])
    sizes = [10**power for power in range(1, 10) if 10**power < arguments.rows] + [arguments.rows]
    print(
        "\nEach ratio is the peer's time over ours. After installing, the first large file also compiles the loops.\n"
    )
    print(
        "| File | Rows | leastline, s | Peak MB | polars, s | Ratio | DuckDB, s | Ratio |\n|---"
        + "|--:" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as name:
        for shape in arguments.shapes:
            warm_up(Path(name), shape)
            most = min(arguments.rows, 2_000_000 if shape == "wide" else 10_000_000)
            for rows in sizes if shape == "plain" else sorted({min(MIDDLING, most), most}):
                repeats = arguments.repeats * (3 if rows <= 1_000_000 else 1)
                compare(Path(name), rows, shape, repeats, arguments.clock)


def warm_up(folder: Path, shape: str) -> None:
    """Compile whatever loops this shape needs, as its first large file would."""
    path = folder / "first.csv"
    subprocess.run([sys.executable, "-c", WRITER, str(path), "200000", shape], check=True)
    script = (
        "from leastline.core import resources; resources.policy.kernels = True\n"
        "from leastline.cli import main; main.main()"
    )
    command = [sys.executable, "-c", script, *commands(path, shape)["leastline"][3:]]
    subprocess.run(command, check=True, capture_output=True, env=ENVIRONMENT)


if __name__ == "__main__":
    main(sys.argv[1:])
