"""Every decision about numba, polars and threads. A small fit needs none of them.

Whatever changes a result's bits depends on the size of the data alone, never on what the process did before.
"""

from __future__ import annotations

import math
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import chain, islice
from types import ModuleType
from typing import TypeVar

from leastline.core.problems import InputError

Work = TypeVar("Work")
Result = TypeVar("Result")

# Loading a kernel, and compiling one, cost about as much as this many rows of plain work. Paying once that
# much has been spent keeps the total within twice the best choice made with hindsight.
ROWS_WORTH_LOADING, ROWS_WORTH_COMPILING = 20_000, 4_000_000
# Many fits of up to this many values are summed in integers, and more in compiled floating point.
EXACT_VALUES = 2_000
# One thread feeds them all, so more would only hold more jobs in memory.
MOST_STREAMING_THREADS = 8
HAS_THREADS = sys.platform != "emscripten"


@cache
def _optional(name: str) -> ModuleType | None:
    try:
        return import_module(name)
    except ImportError:
        return None


@cache
def _has_compiler() -> bool:
    from importlib.util import find_spec

    return sys.maxsize > 1 << 32 and all(map(find_spec, ("numba", "llvmlite")))


def _polars_has_workers() -> bool:
    """Importing polars starts none. Linux lists a process's threads by name; elsewhere assume the worst."""
    if sys.modules.get("polars") is None:
        return False
    from pathlib import Path

    try:
        names = [(thread / "comm").read_text() for thread in Path("/proc/self/task").iterdir()]
    except OSError:
        return True
    return any(re.match(r"polars-\d|async-executor|tokio", name) for name in names)


class _Forks:
    """A forked child has polars' pools but not their threads, so any work given to them waits for ever."""

    would_break_polars = broke_polars = False

    def before(self) -> None:
        self.would_break_polars = self.broke_polars or _polars_has_workers()

    def in_child(self) -> None:
        self.broke_polars = self.would_break_polars


_forks = _Forks()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_forks.before, after_in_child=_forks.in_child)


def require(name: str, work: str) -> None:
    """Call this before importing an optional library."""
    if name == "polars" and _forks.broke_polars:
        raise InputError(
            f"{work} needs polars, which cannot run in a process forked from one that has used it. "
            'Start the workers with multiprocessing.get_context("spawn").',
            code="forked",
        )
    if _optional(name) is None:
        raise InputError(
            f"{work} needs {name}, which is not installed here.", code="missing-library", library=name
        )


def require_kernels(work: str) -> None:
    if not _has_compiler():
        require("numba", work)


class Policy:
    """What runs compiled. `kernels` is True for everything, False for nothing, and None to go by size."""

    def __init__(self, kernels: bool | None = None) -> None:
        self.kernels, self.has_large_work, self.needs_scanner = kernels, False, False
        self.rows_done: dict[object, float] = {}

    def compiles(self, loop: object, rows: float, is_at_hand: Callable[[], bool]) -> bool:
        """For work whose bits are the same either way. Asking counts as doing the rows."""
        if self.kernels is not None:
            return self.kernels
        done = self.rows_done[loop] = self.rows_done.get(loop, 0) + rows
        if sum(list(self.rows_done.values())) < ROWS_WORTH_LOADING or not _has_compiler():
            return False
        # Work that is large for one loop reaches the others in batches, which should not each have to prove it.
        self.has_large_work |= done >= ROWS_WORTH_COMPILING
        return self.has_large_work or is_at_hand()

    def waits_for_scanner(self) -> bool:
        return self.needs_scanner and self.kernels is None and _has_compiler()

    def compiles_many(self, values: int) -> bool:
        if self.kernels is None:
            return values > EXACT_VALUES and _has_compiler()
        return self.kernels and values > 0


policy = Policy()


@contextmanager
def kernels(used: bool) -> Iterator[None]:
    """Always or never use the compiled kernels, so that the two ways can be compared."""
    before, policy.kernels = policy.kernels, used
    try:
        yield
    finally:
        policy.kernels = before


@cache
def cpu_quota(root: str = "/") -> float:
    """The cores' worth of time that Linux's control groups allow: the least of this process's and those above."""
    from pathlib import Path

    def words(path: Path) -> list[str]:
        try:
            return path.read_text().split()
        except (OSError, ValueError):
            return []

    quota, groups = math.inf, Path(root, "sys/fs/cgroup")
    for line in words(Path(root, "proc/self/cgroup")):
        controllers, _, name = line.partition(":")[2].partition(":")
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents) if not controllers or "cpu" in controllers.split(",") else ():
            # The second version of control groups has one file, and the first has two.
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            limit = [word for file in files for word in words(groups / controllers / group / file)]
            if len(limit) == 2 and all(word.isdecimal() and int(word) for word in limit):
                quota = min(quota, int(limit[0]) / int(limit[1]))
    return quota


def thread_count() -> int:
    if not HAS_THREADS:
        return 1
    asked = os.environ.get("LEASTLINE_THREADS")
    if not asked:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return math.ceil(min(cores, cpu_quota()))
    if not asked.isdecimal() or not 1 <= int(asked) <= 1024:
        raise InputError(f"LEASTLINE_THREADS is {asked!r}. Set it to a whole number from 1 to 1024.")
    return int(asked)


def map_in_threads(work: Callable[[Work], Result], jobs: Sequence[Work]) -> list[Result]:
    """Results in the jobs' order. Of several failures, the earliest job's is raised.

    The threads live only for this call, so no pool is left to be broken by a fork.
    """
    helpers = min(thread_count(), len(jobs)) - 1
    if helpers < 1:
        return [work(job) for job in jobs]
    from concurrent.futures import ThreadPoolExecutor

    waiting = iter(range(len(jobs)))
    results: dict[int, Result] = {}
    failures: dict[int, BaseException] = {}

    def drain() -> None:
        for index in waiting:
            try:
                results[index] = work(jobs[index])
            except BaseException as error:
                failures[index] = error
            if failures:
                return

    with ThreadPoolExecutor(helpers) as pool:
        for _ in range(helpers):
            pool.submit(drain)
        drain()
    if failures:
        raise failures[min(failures)]
    return [results[index] for index in range(len(jobs))]


def stream_in_threads(work: Callable[[Work], Result], jobs: Iterable[Work]) -> Generator[Result]:
    """Results in the jobs' order, with only a few jobs taken ahead. Close it if it is not run to its end."""
    jobs = iter(jobs)
    opening = list(islice(jobs, 2))
    if len(opening) < 2 or (threads := min(thread_count(), MOST_STREAMING_THREADS)) < 2:
        yield from map(work, chain(opening, jobs))
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        begun = deque(pool.submit(work, job) for job in chain(opening, islice(jobs, threads - 1)))
        del opening
        while begun:
            yield begun.popleft().result()
            begun.extend(pool.submit(work, job) for job in islice(jobs, 1))
