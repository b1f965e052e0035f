"""Compiling once, keeping the code, and loading it in whatever surroundings a process has."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest

import leastline as ll
from leastline.bulk import stretches
from leastline.core.kernel import keeping, scanner
from leastline.core.kernel.calling import call
from leastline.core.resources import cpu_quota, policy

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
SCALED = """
import sys, numpy as np
from leastline.core.kernel.calling import call
def scaled(values): return values[1] * FACTOR
FACTOR = %d
print(call(scaled, (np.arange(3),)), "numba" in sys.modules)
"""


def run(script, **environment):
    done = subprocess.run(
        [sys.executable, "-c", script],
        capture_output=True,
        text=True,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=200,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def fill(table, absent, flag, whole, fraction, out):
    out[0], out[1] = table[1, 2] + whole + fraction, len(table) * table.shape[1]
    return flag and absent is None


def test_every_kind_of_argument():
    table, out = np.arange(6, dtype=np.int16).reshape(2, 3), np.zeros(2)
    assert call(fill, (table, None, np.True_, np.int64(-(2**40)), 0.5), (out,)) == 1
    assert out.tolist() == [5.5 - 2**40, 6]
    with pytest.raises(ValueError, match="contiguous"):
        call(fill, (table[:, ::2], None, True, 1, 0.5), (out,))
    with pytest.raises(ValueError, match="read-only"):
        call(fill, (table, None, True, 1, 0.5), (np.frombuffer(bytes(16)),))


def refuse(value):
    if value:
        raise ValueError


def test_an_exception_in_a_loop_is_not_lost():
    assert call(refuse, (0,)) == 0
    with pytest.raises(RuntimeError, match="refuse"):
        call(refuse, (1,))


def test_kept_code_is_used_only_if_it_is_current_whole_and_the_users_own(tmp_path):
    def outcome(factor=7):
        return run(SCALED % factor, LEASTLINE_CACHE=tmp_path / "kept")

    assert [outcome(), outcome()] == [["7", "True"], ["7", "False"]]
    (kept,) = (tmp_path / "kept").iterdir()
    code = kept.read_bytes()
    kept.write_bytes(code[:200] + bytes(100) + code[300:])
    assert [outcome(), outcome(), outcome(8)] == [["7", "True"], ["7", "False"], ["8", "True"]]
    if sys.platform != "win32":
        assert (kept.parent.stat().st_mode & 0o777, kept.stat().st_mode & 0o777) == (0o700, 0o600)
        kept.parent.chmod(0o777)
        assert outcome() == ["7", "True"]


def test_any_damage_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setenv("LEASTLINE_CACHE", str(tmp_path))
    keeping.keep("a", b"some code")
    whole = (path := tmp_path / "a.kernel").read_bytes()
    assert keeping.fetch("a") == b"some code"
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert keeping.fetch("a") is None
    path.write_bytes(whole)
    path.rename(tmp_path / "b.kernel")
    assert keeping.fetch("b") is None


def test_with_nowhere_to_keep_code_and_the_jit_disabled():
    script = "import numpy as np, leastline as ll; x = np.arange(4e6); print(ll.fit(x, 2 * x).slope)"
    nowhere = {"LEASTLINE_CACHE": "", "XDG_CACHE_HOME": os.devnull, "HOME": os.devnull}
    assert run(script, NUMBA_DISABLE_JIT=1, **nowhere) == ["2.0"]


def test_a_first_mid_sized_fit_leaves_the_compiling_to_another_process(tmp_path):
    script = """
import sys, leastline as ll
for _ in range(300): ll.fit([1, 2, 3], [2.5, 4, 7]).slope_interval()
print(sorted({"llvmlite", "numba", "numpy", "scipy", "polars", "matplotlib"} & set(sys.modules)))
import numpy as np
from leastline.core.summing import is_compiled_for
print(ll.fit(x := np.arange(1e5), 2 * x).slope, is_compiled_for(1), "numba" in sys.modules)
"""
    assert run(script, LEASTLINE_CACHE=tmp_path) == ["[]", "2.0", "False", "False"]
    deadline = time.monotonic() + keeping.LONGEST_COMPILE
    while not any(path.stat().st_size for path in tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert run(script, LEASTLINE_CACHE=tmp_path) == ["[]", "2.0", "True", "False"]


def test_first_groups_and_windows_do_not_wait_for_the_compiler(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "x,y,k\n" + "".join(f"{n},{3 * n},{n % 7}\n" for n in range(30_000))
    )
    script = f"""
import sys, leastline as ll
from leastline.core.kernel import calling
calling._start = lambda script: None
groups, windows = ll.fit_groups("x", "y", by="k", data={str(path)!r}), ll.rolling("x", "y", 9, data={str(path)!r})
print(round(groups.slope[0], 9), round(windows.slope[-1], 9), "numba" in sys.modules)
"""
    assert run(script, LEASTLINE_CACHE=tmp_path / "kept") == ["3.0", "3.0", "False"]


@pytest.mark.parametrize(
    "result",
    [
        lambda path: [ll.fit(x, y, data=path, errors="hc3").slope_se for x, y in ("xy", "yx")],
        lambda path: ll.fit_groups("x", "y", by="k", data=path).slope.tolist(),
        lambda path: ll.rolling("x", "y", 9, data=path).slope.tobytes(),
    ],
)
def test_a_large_file_gives_the_same_bits_before_the_scanner_is_compiled(tmp_path, monkeypatch, result):
    x, y = np.random.default_rng(1).normal(size=(2, 140_000)).round(12)
    lines = (f"{a},{b},{n % 7},{'-' * 9}x\n" for n, (a, b) in enumerate(zip(x, y, strict=True)))
    (path := tmp_path / "a.csv").write_text("x,y,k,note\n" + "".join(lines))
    monkeypatch.setattr(stretches, "STRETCH_ROWS", 10_000)
    found = []
    for is_compiled in (False, True):
        monkeypatch.setattr(policy, "needs_scanner", False)
        monkeypatch.setattr(scanner, "is_worth", lambda *_, answer=is_compiled: answer)
        found.append(result(path))
    assert found[0] == found[1]


def test_a_dated_file_with_an_odd_line_leaves_masked_arrays_unloaded(tmp_path):
    lines = [f"{np.datetime64('2000-01-01') + n},{n % 11}\n" for n in range(9000)]
    (path := tmp_path / "a.csv").write_text("".join(["day,y\n", *lines[:5000], "# a note\n", *lines[5000:]]))
    script = f"""
import sys, leastline as ll
from leastline.core.resources import policy
policy.kernels = True
print(ll.fit(data={str(path)!r}).to_dict()["n"], "numpy.ma" in sys.modules)
"""
    # The first run may compile, and numba imports them.
    assert [run(script) for _ in range(2)][1] == ["9000", "False"]


@needs_fork
def test_after_fork():
    script = """
import multiprocessing, numpy as np, leastline as ll
x = np.arange(4e6)
def slope(k): return ll.fit(x, k * x).slope
slope(1)
with multiprocessing.get_context("fork").Pool(2) as pool: print(*pool.map(slope, [2, 3]))
"""
    assert run(script) == ["2.0", "3.0"]


@needs_fork
def test_a_forked_child_uses_polars_only_if_its_parent_did_not(tmp_path):
    script = f"""
import multiprocessing, warnings, polars as pl, leastline as ll
warnings.simplefilter("ignore")
def rows():
    try: return ll.fit("x", "y", data={str(tmp_path / "a.parquet")!r}).n
    except ll.InputError as error: return "spawn" in str(error)
def write(): pl.DataFrame({{"x": [1, 2, 3], "y": [2, 3, 5]}}).write_parquet({str(tmp_path / "a.parquet")!r})
def forked(work):
    with multiprocessing.get_context("fork").Pool(1) as pool: return pool.apply_async(work).get(60)
forked(write)
print(forked(rows), rows(), forked(rows))
"""
    assert run(script) == ["3", "3", "True"]


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", {"cpu.max": "max 100000"}, float("inf")),
        ("0::/a/b", {"a/b/cpu.max": "400000 100000", "a/cpu.max": "200000 100000"}, 2),
        (
            "3:cpu,cpuacct:/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            0.5,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, float("inf")),
    ],
)
def test_a_containers_share_of_the_processor(tmp_path, groups, files, cores):
    for name, text in {
        "proc/self/cgroup": groups,
        **{f"sys/fs/cgroup/{k}": v for k, v in files.items()},
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cpu_quota(str(tmp_path)) == cores
