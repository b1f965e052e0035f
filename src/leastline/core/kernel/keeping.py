"""Object code kept on disk between runs. It will be executed, so it must be whole and the user's own."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from importlib.util import source_hash
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

PLAIN = (int, float, str, bytes, dict, type, type(None))
SEAL_BYTES = 8
# Code for older versions is never asked for again, so only the newest files stay.
MOST_FILES = 400
# A compiler that has not finished in this many seconds is taken to have been stopped.
LONGEST_COMPILE = 120
OTHERS_MAY_WRITE = 0o022


def fingerprint(*parts: Any) -> str:
    """Changes with any code or constant that the parts reach, in whichever of our modules it lies."""
    found: list[Any] = []
    waiting, seen = list(parts), set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, FunctionType):
            found.append(value.__name__)
            if value not in seen and not value.__module__.startswith(("numpy", "numba")):
                seen.add(value)
                waiting += _reached(value)
        elif isinstance(value, CodeType):
            found += (value.co_code, value.co_names)
            waiting += value.co_consts
        elif isinstance(value, tuple):
            found.append(len(value))
            waiting += value
        elif isinstance(value, PLAIN):
            found.append(value)
        elif hasattr(value, "tobytes"):
            found += (value.dtype.str, value.shape, value.tobytes())
    # The hash by which Python checks its own kept code. hashlib would first load OpenSSL.
    return source_hash(repr(found).encode()).hex()


def _reached(function: FunctionType) -> list[Any]:
    """Its code, and all that its names could stand for: in its own module, and in those of ours that it uses."""
    names = dict.fromkeys(_names(function.__code__))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    ours = [
        vars(each) for each in used if isinstance(each, ModuleType) and each.__name__.startswith("leastline.")
    ]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    members = [module[name] for module in ours for name in names if name in module]
    return [function.__code__, function.__defaults__, *cells, *used, *members]


def _names(code: CodeType) -> tuple[str, ...]:
    nested = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return (*code.co_names, *nested)


def _folder() -> Path | None:
    """None if there is no folder that only this user can write to."""
    try:
        usual = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
        folder = Path(os.environ.get("LEASTLINE_CACHE") or Path(usual or Path.home() / ".cache", "leastline"))
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder if _is_own(folder.stat()) else None
    except (OSError, RuntimeError):
        return None


def _is_own(status: os.stat_result) -> bool:
    return sys.platform == "win32" or (
        status.st_uid == os.geteuid() and not status.st_mode & OTHERS_MAY_WRITE
    )


def _seal(key: str, code: bytes) -> bytes:
    return source_hash(key.encode() + code)


def fetch(key: str) -> bytes | None:
    if folder := _folder():
        with suppress(OSError), (folder / f"{key}.kernel").open("rb") as file:
            seal, code = file.read(SEAL_BYTES), file.read()
            if _is_own(os.fstat(file.fileno())) and seal == _seal(key, code):
                return code
    return None


def keep(key: str, code: bytes) -> None:
    """Written in place: the seal tells a reader of a file that is half written, for whatever reason."""
    if folder := _folder():
        with suppress(OSError):
            path = folder / f"{key}.kernel"
            path.unlink(missing_ok=True)
            path.touch(0o600)
            path.write_bytes(_seal(key, code) + code)
            for old in sorted(folder.glob("*.kernel"), key=lambda each: each.stat().st_mtime)[:-MOST_FILES]:
                old.unlink()


def claim(key: str) -> bool:
    """Whether the code can be kept and nobody else is making it. An empty file says that someone is."""
    if folder := _folder():
        path = folder / f"{key}.kernel"
        with suppress(OSError):
            if (status := path.stat()).st_size or time.time() - status.st_mtime > LONGEST_COMPILE:
                path.unlink()
        with suppress(OSError):
            path.touch(0o600, exist_ok=False)
            return True
    return False
