"""Calling a loop, which is compiled the first time that it is ever given arguments of those kinds.

A loop takes contiguous arrays, None, bools, integers and floats. It allocates nothing, runs without the GIL,
and returns an integer, a bool or nothing.
"""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from leastline.core.kernel import keeping
from leastline.core.kernel.compiling import ENTRY, FAILED, WORD, Kinds, object_code
from leastline.core.resources import policy, require

Loop = Callable[..., Any]
CACHE_LINE = 64
C_TYPES: dict[str, Any] = {"bool": ctypes.c_int64, "int": ctypes.c_int64, "float": ctypes.c_double}
IN_BACKGROUND = "import sys; sys.path[:] = {}; from leastline.core.kernel.calling import _make; _make{}"

_entries: dict[tuple[Loop, Kinds], Callable[..., int]] = {}
_loading = threading.Lock()


def _unlock() -> None:
    """The thread that held the lock does not exist in a forked child."""
    global _loading
    _loading = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock)


def call(loop: Loop, reads: tuple[Any, ...], writes: tuple[Any, ...] = (), cost: float | None = None) -> int:
    """The arguments are `reads` and then `writes`.

    A loop that gives the same bits when Python runs it has a `cost`, in microseconds. It is run so for as long
    as that is quicker than loading it, or than waiting for the compiler.
    """
    kinds = kinds_of(reads, writes)
    values = [value.item() if isinstance(value, np.generic) else value for value in (*reads, *writes)]
    loaded = _entries.get((loop, kinds))
    if not (loaded or cost is None or is_worth(cost, loop, reads, writes)):
        with np.errstate(all="ignore"):
            return int(loop(*values) or 0)
    result = (loaded or entry(loop, kinds))(*values)
    if result == FAILED:
        raise RuntimeError(f"{loop.__name__} raised an exception")
    return result


def is_worth(rows: float, loop: Loop, reads: tuple[Any, ...], writes: tuple[Any, ...] = ()) -> bool:
    """Whether to make such a call, where plain code would give the same bits at about a microsecond a row."""
    return policy.compiles(loop, rows, lambda: is_at_hand(loop, kinds_of(reads, writes)))


def zeros(shape: int | tuple[int, ...], kind: Any = float) -> Any:
    """Written at once. A page of numpy's zeros that is read before it is written interrupts every other thread."""
    return np.full(shape, 0, kind)


def aligned_words(count: int) -> Any:
    """Zeros, as int64, that start where a cache line does."""
    room = zeros(count + CACHE_LINE // WORD, np.int64)
    skip = -room.ctypes.data % CACHE_LINE // WORD
    return room[skip : skip + count]


def kinds_of(reads: tuple[Any, ...], writes: tuple[Any, ...]) -> Kinds:
    if any(isinstance(value, np.ndarray) and not value.flags.writeable for value in writes):
        raise ValueError("a loop cannot write to a read-only array")
    return tuple(map(_kind, (*reads, *writes)))


def _kind(value: Any) -> tuple[str, int] | str:
    if isinstance(value, np.ndarray):
        flags = value.flags
        if not (flags.c_contiguous and flags.aligned):
            raise ValueError("a loop takes only contiguous, aligned arrays")
        return value.dtype.str, value.ndim
    if isinstance(value, bool | np.bool_):
        return "bool"
    if isinstance(value, int | np.integer):
        return "int"
    if isinstance(value, float | np.floating):
        return "float"
    if value is None:
        return "none"
    raise TypeError(f"a loop cannot take {type(value).__name__}")


def entry(loop: Loop, kinds: Kinds) -> Callable[..., int]:
    """The loop's machine code. Nothing checks that the arguments given to it are of these kinds."""
    with _loading:
        if (loop, kinds) not in _entries:
            key = _key(loop, kinds)
            if (code := keeping.fetch(key)) is None:
                require("numba", "Work of this size")
                keeping.keep(key, code := object_code(loop, kinds, _machine()))
            _entries[loop, kinds] = _load(code, kinds)
    return _entries[loop, kinds]


def is_at_hand(loop: Loop, kinds: Kinds) -> bool:
    """Whether the loop can be had without the compiler. If not, another process compiles it for next time."""
    if (loop, kinds) in _entries or keeping.fetch(key := _key(loop, kinds)):
        return True
    # A frozen program's executable is the program itself, and an embedding server's is the server.
    is_python = os.path.basename(sys.executable or "").lower().startswith("python")  # noqa: PTH119
    if is_python and keeping.claim(key):
        _start(IN_BACKGROUND.format(list(map(str, sys.path)), (loop.__module__, loop.__name__, kinds)))
    return False


def _start(script: str) -> None:
    import subprocess
    from contextlib import suppress

    nowhere = subprocess.DEVNULL
    with suppress(OSError):
        child = subprocess.Popen(
            [sys.executable, "-c", script],
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            # Out of reach of Ctrl-C. In a session of its own, Linux would not let it give way to this one.
            process_group=0,
        )
        threading.Thread(target=child.wait, daemon=True).start()


def _make(module: str, name: str, kinds: Kinds) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    entry(getattr(import_module(module), name), kinds)


@cache
def _key(loop: Loop, kinds: Kinds) -> str:
    return keeping.fingerprint(_toolchain(), loop, kinds)


@cache
def _toolchain() -> str:
    import llvmlite

    # Asking numba for its version would import it. Another version is another file.
    spec = find_spec("numba")
    installed = os.stat(str(spec and spec.origin))  # noqa: PTH116
    settings = tuple(sorted(each for each in os.environ.items() if each[0].startswith("NUMBA_")))
    versions = sys.version, llvmlite.__version__, np.__version__, installed.st_size, installed.st_mtime_ns
    return keeping.fingerprint(versions, settings, _processor(), object_code)


@cache
def _processor() -> tuple[str, str, str]:
    """As numba chooses it, so that its settings can ask for an older one."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else features)
    return llvm.get_process_triple(), name, features


def _machine() -> Any:
    import llvmlite.binding as llvm

    triple, name, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


def _load(code: bytes, kinds: Kinds) -> Callable[..., int]:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = ctypes.CFUNCTYPE(
        ctypes.c_int64, *(C_TYPES.get(str(kind), ctypes.py_object) for kind in kinds)
    )
    function = prototype(engine.get_function_address(ENTRY))
    # The code must outlive every thread that may be running it, so it is never freed.
    engine.detach()
    return function
