"""A bounded sample of a stream, for the checks that need rows."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np

from leastline.inputs.sources import Pairs

# Whole runs of neighbours are kept, so that serial correlation still shows.
RUN, RUNS = 256, 512


class Sample:
    """The runs whose numbers hash lowest: a fair choice that does not depend on the batch sizes."""

    def __init__(self) -> None:
        self.offered = 0
        self._runs: dict[int, list[tuple[int, Pairs]]] = {}
        self._highest = np.uint64(2**64 - 1)

    def offer(self, pairs: Pairs) -> None:
        start, self.offered = self.offered, self.offered + pairs.x.size
        runs = np.arange(start // RUN, -(-self.offered // RUN), dtype=np.uint64)
        hashes = _mix(runs)
        low = np.flatnonzero(hashes <= self._highest)
        for index in low[np.argsort(hashes[low])[:RUNS]]:
            first = int(runs[index]) * RUN - start
            part = pairs.part(max(first, 0), first + RUN)
            columns = (column and column.copy() for column in part[:4])
            kept = Pairs._make([*columns, copy.copy(part.rows), part.origin, ()])
            self._runs.setdefault(int(hashes[index]), []).append((start + max(first, 0), kept))
        if len(self._runs) > RUNS:
            lowest = sorted(self._runs)[:RUNS]
            self._runs, self._highest = {key: self._runs[key] for key in lowest}, np.uint64(lowest[-1])

    @property
    def complete(self) -> bool:
        return self.offered <= RUN * RUNS

    def pairs(self) -> list[Pairs]:
        """In the stream's order."""
        parts = [part for run in self._runs.values() for part in run]
        return [pairs for _, pairs in sorted(parts, key=lambda part: part[0])]


def _mix(numbers: Any) -> Any:
    """The SplitMix64 finaliser."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ (numbers >> np.uint64(shift))) * np.uint64(factor)
    return numbers ^ (numbers >> np.uint64(31))
