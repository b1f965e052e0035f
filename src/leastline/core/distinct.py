"""The distinct values of arrays."""

from __future__ import annotations

from typing import Any


def sorted_distinct(*arrays: Any) -> Any:
    """As `np.unique`, whose first call imports numpy.ma and so adds a twentieth to a mid-sized file's time."""
    import numpy as np

    values = np.sort(np.concatenate(arrays, axis=None))
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])
