"""Compiling with numba, and keeping the result on disk where there is room for it."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def inner(function: Function) -> Function:
    """A function that only compiled code calls. It allocates nothing, so it counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast("Function", njit(error_model="numpy", forceinline=True, **options)(function))


def compiled(function: Function, signature: Any, *uses: str) -> Function:
    """Compile now, for one signature, without the GIL. `uses` names the other modules compiled in.

    numba's cache notices changes to the function's own file only, so the rest go into its name.
    """
    sources = b"".join(Path(str(sys.modules[name].__file__)).read_bytes() for name in (__name__, *uses))
    twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    twin.__qualname__ = f"{function.__name__}_{zlib.crc32(sources):08x}"
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast("Function", njit([signature], cache=True, **options)(twin))
    except (RuntimeError, OSError):
        # No folder can be written to, or the disk is full.
        return cast("Function", njit([signature], **options)(twin))
