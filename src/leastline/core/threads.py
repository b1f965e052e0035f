"""Spreading compiled work over the cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from leastline.core.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")


def thread_count() -> int:
    asked = os.environ.get("LEASTLINE_THREADS")
    if not asked:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not asked.isdecimal() or not 1 <= int(asked) <= 1024:
        raise InputError(f"LEASTLINE_THREADS is {asked!r}. Set it to a whole number from 1 to 1024.")
    return int(asked)


def map_in_threads(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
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
