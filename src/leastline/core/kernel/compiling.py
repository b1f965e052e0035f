"""Compiling with numba, and keeping the result on disk where there is room for it."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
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
        dispatcher = njit(cache=True, **options)(twin)
        if not _load(dispatcher, signature):
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return cast("Function", dispatcher)
    except (RuntimeError, OSError):
        # No folder can be written to, or the disk is full.
        return cast("Function", njit([signature], **options)(twin))


def _load(dispatcher: Any, signature: Any) -> bool:
    """Take the code from the cache without setting up numba's compiler, which is two thirds of a start.

    numba has no public way to do so. Should its insides change, the usual way is slower and no worse.
    """
    try:
        from numba.core.compiler_lock import global_compiler_lock
        from numba.core.runtime import rtsys

        with global_compiler_lock:
            rtsys.initialize(dispatcher.targetctx)
            found = dispatcher._cache._load_overload(signature, dispatcher.targetctx)
            if found is not None:
                dispatcher.add_overload(found)
    except (ImportError, AttributeError, TypeError):
        return False
    except (EOFError, UnpicklingError):
        # A crash cut the cached file short. Forgetting it lets it be made again.
        dispatcher._cache.flush()
        return False
    return found is not None
