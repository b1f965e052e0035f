"""Paths, globs, standard input and file objects become bytes that can be read more than once."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from stat import S_ISREG
from typing import IO, TYPE_CHECKING, Any

from charset_normalizer import from_bytes

from leastline.core.problems import InputError, Remedy
from leastline.core.records import record

if TYPE_CHECKING:
    from leastline.inputs.files.spooling import SpooledInput

MB = 1 << 20
SMALL = 4 * MB
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NAME_ENCODING = Remedy("name its encoding", "encoding")
# zlib-ng unpacks twice as fast as zlib. The browser has no build of it.
GZIP, ZLIB = ("gzip", "zlib") if sys.platform == "emscripten" else ("zlib_ng.gzip_ng", "zlib_ng.zlib_ng")
# By first bytes: the module that opens the file, and where to find what it raises if that is damaged.
PACKERS = {
    b"\x1f\x8b": (GZIP, ZLIB, "error"),
    b"\x28\xb5\x2f\xfd": (ZSTD, ZSTD, "ZstdError"),
    **{b"BZh%d1AY" % level: ("bz2", "builtins", "OSError") for level in range(1, 10)},
    b"\xfd7zXZ": ("lzma", "lzma", "LZMAError"),
}


@record
class Stream:
    """`share` tells how much of the content has been read. `size` is known unless it is compressed."""

    file: IO[bytes]
    share: Callable[[], float]
    size: int | None


class Content:
    """One file's content. `path` is the user's file on disk, if there is one."""

    def __init__(self, name: str, stored: Path | bytes | SpooledInput, path: Path | None = None) -> None:
        self.name = "".join(char if char.isprintable() else "?" for char in name)
        self.stored = stored
        self.path = path
        self._head: bytes | None = None
        self._share = 1.0

    @contextmanager
    def open(self) -> Iterator[Stream]:
        """The content, unpacked if it is compressed."""
        faults: tuple[type[Exception], ...] = (OSError, EOFError)
        try:
            with ExitStack() as stack:
                stored = self._head if self._head is not None and self.small else self.stored
                raw: Any = stack.enter_context(
                    io.BytesIO(stored) if isinstance(stored, bytes) else stored.open("rb")
                )
                magic = raw.read(8)
                size = raw.seek(0, os.SEEK_END)
                raw.seek(0)
                file = raw
                for packer, home, fault in (names for key, names in PACKERS.items() if magic.startswith(key)):
                    faults += (getattr(import_module(home), fault),)
                    file = stack.enter_context(import_module(packer).open(raw))
                yield Stream(file, lambda: raw.tell() / max(size, 1), size if file is raw else None)
                if isinstance(stored, Path) and not raw.closed and os.fstat(raw.fileno()).st_size < size:
                    raise InputError(
                        f"{self.name} shrank while it was read. Read it when it is complete.",
                        code="data-changed",
                    )
        except faults as error:
            reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
            raise InputError(f"Cannot read {self.name}: {reason}. Check the file.") from None

    def read(self, limit: int) -> bytes:
        with self.open() as stream:
            return stream.file.read(limit)

    @property
    def head(self) -> bytes:
        """All of a small file, and a byte more than that of a large one."""
        if self._head is None:
            with self.open() as stream:
                self._head, self._share = stream.file.read(SMALL + 1), stream.share()
        return self._head

    def estimated_lines(self) -> float:
        start = self.head[: MB // 4]
        return (
            max(start.count(b"\n"), start.count(b"\r"))
            * len(self.head)
            / (len(start) or 1)
            / (self._share or 1)
        )

    def forget(self) -> None:
        self._head = None

    @property
    def small(self) -> bool:
        return len(self.head) <= SMALL


def find_contents(given: Any) -> list[Content]:
    contents = [
        content
        for each in (given if isinstance(given, list | tuple) else [given])
        for content in _contents(each)
    ]
    if not contents:
        raise InputError("No file was given.")
    # Globs that overlap must not count a file's rows twice.
    return list({each.path.resolve() if each.path else each: each for each in contents}.values())


def _contents(given: Any) -> list[Content]:
    if hasattr(given, "read"):
        name = getattr(given, "name", None)
        return [_spooled(name if isinstance(name, str) else "the data", given)]
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Expected a path or an open file, not a {type(given).__name__}.")
    if given == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Give a file.")
        return [_spooled("standard input", getattr(sys.stdin, "buffer", sys.stdin))]
    text = os.fsdecode(given)
    try:
        return [_at(path) for path in _paths(text)]
    except OSError as error:
        raise InputError(f"Cannot read {text[:200]!r}: {error.strerror}. Check the path.") from None


def _paths(text: str) -> list[Path]:
    if "://" in text:
        raise InputError(f"{text!r} is an address. Download the file and give its path.")
    if "\0" in text:
        raise InputError(f"{text!r} is not a path.")
    text = os.path.expanduser(text)  # noqa: PTH111 (pathlib raises for a name such as ~$book.xlsx)
    if Path(text).exists() or not any(wildcard in text for wildcard in "*?["):
        return [Path(text)]
    import glob

    paths = [path for path in map(Path, sorted(glob.glob(text, recursive=True))) if path.is_file()]  # noqa: PTH207
    if not paths:
        raise InputError(f"No file matches {text!r}. Check the path.")
    return paths


def _at(path: Path) -> Content:
    if path.is_dir():
        raise InputError(f"{str(path)!r} is a folder. Give a file, or a pattern such as '{path / '*.csv'}'.")
    if path.is_file():
        return Content(str(path), path, path)
    with path.open("rb") as pipe:
        return _spooled(str(path), pipe)


def _spooled(name: str, file: Any) -> Content:
    """What can be read only once is kept: in memory if it is small or already there, else on disk."""
    if isinstance(file, io.BytesIO):
        return Content(name, file.read())
    try:
        pieces, start = _pieces(file), b""
        while len(start) <= SMALL and (piece := next(pieces, None)):
            start += piece
        if len(start) <= SMALL or not start.strip(b"\0"):
            return Content(name, start, _path_behind(file))
        from leastline.inputs.files.spooling import SpooledInput

        return Content(name, SpooledInput(start, pieces), _path_behind(file))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {name}: {error}. Give the path of a file instead.") from None


def _path_behind(file: Any) -> Path | None:
    """The file on disk that an open file or redirected input reads, so that it is never overwritten."""
    with suppress(OSError, ValueError, AttributeError):
        descriptor = file.fileno()
        status = os.fstat(descriptor)
        for name in (getattr(file, "name", None), f"/dev/fd/{descriptor}") if S_ISREG(status.st_mode) else ():
            with suppress(OSError, TypeError):
                if os.path.samestat(status, (path := Path(name).resolve()).stat()):  # type: ignore[arg-type]
                    return path
    return None


def _pieces(file: Any) -> Iterator[bytes]:
    while piece := file.read(MB):
        yield piece.encode(errors="replace") if isinstance(piece, str) else piece


def guess_encoding(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=10)
    if not matches:
        raise InputError("The file is not text in a usual encoding.", NAME_ENCODING)
    # Its scores are meant for prose and mislead on currency signs among digits, so take the first fit.
    return min((match.encoding for match in matches), key=ENCODINGS.index)


def decode(data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding or guess_encoding(data)).removeprefix("\ufeff").replace("\0", "")
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text.", NAME_ENCODING) from None
