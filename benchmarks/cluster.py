"""A billion generated rows through a local Dask cluster: the time, and the workers' peak memory.

Run as `python -m benchmarks.cluster [ROWS]`. Each size is also run at a tenth, to show that memory is flat.
"""

import os
import sys
import threading
import time
from importlib.util import find_spec

import numpy as np

import leastline as ll
from benchmarks.timing import duration, table

PARTITION_ROWS = 2_000_000


def partition(number):
    import pandas

    x, noise = np.random.default_rng(number).random((2, PARTITION_ROWS))
    return pandas.DataFrame({"x": x, "y": 2 * x + noise, "key": np.arange(PARTITION_ROWS) % 1000}, copy=False)


def watched(job, processes):
    """The job's result, its seconds, and the most memory that any of the processes held meanwhile."""
    peak, done = [0], threading.Event()

    def watch():
        while not done.wait(0.05):
            peak[0] = max(peak[0], *(process.memory_info().rss for process in processes))

    threading.Thread(target=watch, daemon=True).start()
    begin = time.perf_counter()
    result = job()
    done.set()
    return result, time.perf_counter() - begin, peak[0]


def runs(rows, processes):
    import dask.dataframe

    for count in (4, max(rows // PARTITION_ROWS // 10, 1), max(rows // PARTITION_ROWS, 1)):
        frame = dask.dataframe.from_map(partition, range(count), meta=partition(0)[:0])
        jobs = {
            "one line": lambda frame=frame: ll.fit("x", "y", data=frame).slope,
            "1,000 groups": lambda frame=frame: ll.fit_groups("x", "y", by="key", data=frame).slope.mean(),
            "only making the rows": lambda frame=frame: frame.map_partitions(len).sum().compute(),
        }
        for name, job in jobs.items():
            result, seconds, peak = watched(job, processes)
            # The first, tiny run loads the kernels on the workers.
            if count != 4:
                yield (
                    f"{count * PARTITION_ROWS:,}",
                    name,
                    duration(seconds),
                    f"{peak / 1e6:.0f}",
                    f"{result:.7g}",
                )


def main(words=()):
    if not find_spec("distributed"):
        print("The cluster benchmark needs dask and distributed.")
        return
    import psutil
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        header = ["Rows", "Work", "Time", "Largest worker, MB", "Result"]
        table(
            f"Dask, {len(workers)} workers", header, runs(int(float(words[0])) if words else 10**9, workers)
        )


if __name__ == "__main__":
    main(sys.argv[1:])
