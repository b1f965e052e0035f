"""The distinct values of arrays."""

from __future__ import annotations

from typing import Any


def sorted_distinct(*arrays: Any) -> Any:
    import numpy as np

    # Asked for no counts, it imports numpy.ma, which adds a twentieth to a mid-sized file's time.
    return np.unique(np.concatenate(arrays, axis=None), return_counts=True)[0]
