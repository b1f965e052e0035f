"""A bounded sample of a stream, for the checks that need rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline.core.distinct import sorted_distinct
from leastline.inputs.source import Batch

# Whole runs of neighbours are kept, so that serial correlation still shows.
RUN, RUNS = 256, 256
SAMPLED_ROWS = RUN * RUNS


class Sample:
    """The runs whose numbers hash lowest: a fair choice that does not depend on the batch sizes."""

    def __init__(self) -> None:
        self.offered = 0
        self._lowest = np.empty(0, np.uint64)
        # Rows taken from each batch, with the hash of each row's run.
        self._taken: list[tuple[Batch, Any]] = []
        self._held = 0

    def offer(self, batch: Batch) -> None:
        start, self.offered = self.offered, self.offered + batch.size
        runs = np.arange(start // RUN, -(-self.offered // RUN))
        hashes = _mix(runs.astype(np.uint64))
        if self._lowest.size == RUNS and not (hashes <= self._lowest[-1]).any():
            return
        # A run that began in the last batch has been counted already.
        self._lowest = np.sort(np.concatenate([self._lowest, hashes[bool(start % RUN) :]]))[:RUNS]
        chosen = hashes <= self._lowest.max(initial=0)
        positions = (runs[chosen, None] * RUN - start + np.arange(RUN)).reshape(-1)
        inside = (positions >= 0) & (positions < batch.size)
        if inside.any():
            self._taken.append((batch.take(positions[inside]), hashes[chosen].repeat(RUN)[inside]))
            self._held += int(inside.sum())
        if self._held > 3 * SAMPLED_ROWS:
            self._prune()

    def _prune(self) -> None:
        wanted = (
            (batch, hashes, np.flatnonzero(hashes <= self._lowest[-1])) for batch, hashes in self._taken
        )
        self._taken = [(batch.take(kept), hashes[kept]) for batch, hashes, kept in wanted if kept.size]
        self._held = sum(hashes.size for _, hashes in self._taken)

    @property
    def complete(self) -> bool:
        return self.offered <= SAMPLED_ROWS

    def batches(self) -> list[Batch]:
        """In the stream's order."""
        self._prune()
        return [batch for batch, _ in self._taken]


def sampled_runs(size: int) -> Any:
    return np.sort(np.argsort(_mix(np.arange(-(-size // RUN), dtype=np.uint64)))[:RUNS])


def sampled_positions(size: int) -> Any:
    """The rows that a `Sample` keeps of this many."""
    positions = (sampled_runs(size)[:, None] * RUN + np.arange(RUN)).reshape(-1)
    return positions[positions < size]


def is_scattered(times: Any) -> bool:
    """Whether a sample's rows are too far apart in time for a drift to show, as when they were shuffled."""
    steps = np.diff(times)
    return bool(
        min((steps > 0).mean(), (steps < 0).mean()) > 0.1 and sorted_distinct(times).size > times.size / 4
    )


def _mix(numbers: Any) -> Any:
    """The SplitMix64 finaliser."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ (numbers >> np.uint64(shift))) * np.uint64(factor)
    return numbers ^ (numbers >> np.uint64(31))
