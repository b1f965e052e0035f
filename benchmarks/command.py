"""Time `leastline fit` as a whole process, beside what people run instead.

Run as `python -m benchmarks.command`. Peak memory needs a Unix system.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

SCRIPT = """
import sys, pandas, scipy.stats
table = pandas.read_csv(sys.argv[1])
line = scipy.stats.linregress(table.x, table.y)
print(line.slope, line.intercept, line.rvalue**2)
"""
POLARS = """
import sys, polars as pl
slope = pl.cov("x", "y") / pl.col("x").var()
intercept = pl.col("y").mean() - slope * pl.col("x").mean()
query = pl.scan_csv(sys.argv[1]).select(slope=slope, intercept=intercept, r2=pl.corr("x", "y") ** 2)
print(*query.collect(engine="streaming").row(0))
"""
R = "m <- lm(y ~ x, read.csv(commandArgs(TRUE))); cat(rev(coef(m)), summary(m)$r.squared)"
# A child starts with its parent's peak memory, so the parent leaves even the writing to another process.
WRITER = """
import sys, numpy as np, polars as pl
path, rows, european = sys.argv[1], int(sys.argv[2]), sys.argv[3] == "True"
random = np.random.default_rng(1)
with open(path, "wb") as file:
    for start in range(0, rows, 1_000_000):
        x = random.normal(50, 10, min(1_000_000, rows - start))
        table = pl.DataFrame({"x": x, "y": 2 * x + random.normal(0, 5, len(x))})
        if european:
            day = (pl.int_range(start, start + len(x)) // 1000 + 10957).cast(pl.Date)
            table = table.with_columns(x=day.dt.strftime("%d.%m.%Y"))
        table.write_csv(
            file, include_header=not start, float_precision=6, separator=",;"[european], decimal_comma=european
        )
"""
# An installed package has its bytecode ready, so a checkout must be allowed to keep its own.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    slope: float


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    seconds = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{command[0]} failed")
    slope = json.loads(output)["slope"] if output.startswith("{") else float(output.split()[0])
    return Run(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), slope)


def compare(title: str, commands: dict[str, list[str]], repeats: int) -> None:
    """Best times, with the commands taking turns so that all meet the same noise."""
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(repeats)]
    best = {name: min(each[name].seconds for each in rounds) for name in commands}
    print(f"\n{title}\n{'':24}{'seconds':>9}{'× first':>9}{'peak MB':>9}  slope")
    for name, seconds in best.items():
        ratio, peak = seconds / next(iter(best.values())), max(each[name].megabytes for each in rounds)
        print(f"{name:24}{seconds:9.3f}{ratio:9.2f}{peak:9.0f}  {rounds[0][name].slope:.12g}")


def leastline(path: Path) -> list[str]:
    return [sys.executable, "-m", "leastline", "fit", str(path), "--json"]


def script(path: Path) -> dict[str, list[str]]:
    return {"pandas and scipy": [sys.executable, "-c", SCRIPT, str(path)]} if find_spec("pandas") else {}


def written(path: Path, rows: int, european: bool = False) -> Path:
    subprocess.run([sys.executable, "-c", WRITER, str(path), str(rows), str(european)], check=True)
    return path


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000_000, help="rows of the large file")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args(words or [])
    rows, repeats = arguments.rows, arguments.repeats
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = written(folder / "small.csv", 5)
        r = {"Rscript with lm": ["Rscript", "-e", R, str(small)]} if shutil.which("Rscript") else {}
        compare("Five rows", {"leastline": leastline(small)} | r | script(small), 2 * repeats)

        plain, european = (
            written(folder / "plain.csv", rows // 5),
            written(folder / "eu.csv", rows // 5, True),
        )
        run(leastline(plain))  # The first large fit after installing compiles the kernel.
        forms = {"plain": leastline(plain), "semicolons, dates": leastline(european)}
        compare(f"{rows // 5:,} rows, plain and with decimal commas", forms, repeats)

        large = written(folder / "large.csv", rows)
        polars = {"polars, streaming": [sys.executable, "-c", POLARS, str(large)]}
        compare(f"{rows:,} rows", {"leastline": leastline(large)} | polars | script(large), repeats)


if __name__ == "__main__":
    main(sys.argv[1:])
