"""Reading with limits, writing atomically, noticing edits, and where caches live."""

from __future__ import annotations

import contextlib
import logging
import os
import reprlib
import stat
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from lurker._errors import BadFileError, BadValueError

AnyPath = str | os.PathLike[str]

MEGABYTE = 1 << 20

# Latin-1 gives a meaning to the five bytes that Windows-1252 leaves out, so every file decodes,
# and the result never depends on which encoding detectors happen to be installed.
_ENCODINGS = ("utf-8", "cp1252", "latin-1")
# Beautiful Soup logs a false alarm for an empty file, which Python prints if there is no handler.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


_Stamp = tuple[int, int] | None
_STAMPED: ContextVar[dict[Path, _Stamp] | None] = ContextVar("stamped", default=None)


class Stamps:
    """The times and sizes of the files that some loading read, to tell when one is saved again."""

    def __init__(self) -> None:
        self._stamps: dict[Path, _Stamp] = {}
        self._blank: set[Path] = set()

    @property
    def files(self) -> list[Path]:
        """The files, in order of reading."""
        return list(self._stamps)

    @contextlib.contextmanager
    def taking(self) -> Iterator[None]:
        """Start again with the files that `read_bytes` is asked for, even if the loading fails."""
        self._stamps = {}
        token = _STAMPED.set(self._stamps)
        try:
            yield
        finally:
            _STAMPED.reset(token)

    def forget(self, file: Path) -> None:
        """Stop watching a file."""
        del self._stamps[file]

    def changed(self) -> list[Path]:
        """Those that differ now. One that is missing or empty must be so twice in a row.

        Editors empty or rename a file for a moment as they save it.
        """
        now = {file: new for file, old in self._stamps.items() if (new := _stamp(file)) != old}
        blank = {file for file, stamp in now.items() if not (stamp and stamp[1])}
        saving, self._blank = blank - self._blank, blank
        return [] if saving else list(now)


def _stamp(file: Path) -> _Stamp:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def as_path(path: AnyPath, name: str = "path") -> Path:
    """``path`` as a Path, or an error that names the argument."""
    try:
        return Path(path)
    except TypeError:
        raise BadValueError(f"{name} must be a file's path, not {reprlib.repr(path)}.") from None


def read_bytes(path: AnyPath, limit: int) -> bytes:
    """The content of a regular file of at most ``limit`` bytes."""
    file = as_path(path)
    if (stamps := _STAMPED.get()) is not None:
        stamps.setdefault(file, _stamp(file))
    try:
        status = file.stat()
        if stat.S_ISREG(status.st_mode) and status.st_size <= limit:
            return file.read_bytes()
    except FileNotFoundError:
        raise BadFileError(f"{file}: no such file. Check the path and its spelling.") from None
    except (OSError, ValueError) as error:
        raise BadFileError(f"{file}: cannot be read ({_reason(error)}).") from None
    if not stat.S_ISREG(status.st_mode):
        raise BadFileError(f"{file}: this is a folder or a device, not a file.")
    raise BadFileError(
        f"{file}: the file is {status.st_size / MEGABYTE:.1f} MB, "
        f"and the limit is {limit / MEGABYTE:g} MB."
    )


def decode_text(data: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ending."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_bytes(path: AnyPath, data: bytes) -> None:
    """Replace a file in one move, so that a crash leaves either the old content or the new."""
    file = as_path(path)
    draft = file.parent / f".{os.urandom(16).hex()}.part"
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, file)
    except FileNotFoundError:
        raise BadFileError(f"{file}: the folder {file.parent} does not exist. Make it.") from None
    except (OSError, ValueError) as error:
        raise BadFileError(f"{file}: cannot be written ({_reason(error)}).") from None
    finally:
        with contextlib.suppress(OSError, ValueError):
            draft.unlink()


def cache_folder() -> Path:
    """Where compiled kernels and bakes are kept. ``LURKER_CACHE_DIR`` overrides it."""
    if chosen := os.environ.get("LURKER_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("lurker", appauthor=False)


def trim_cache(newest: Path, most_bytes: int, most_files: int) -> None:
    """Delete the oldest files with ``newest``'s suffix and folder, until within the limits."""
    stored = []
    for file in newest.parent.glob(f"*{newest.suffix}"):
        # Another process may be trimming too.
        with contextlib.suppress(OSError):
            stored.append((file.stat(), file))
    stored.sort(key=lambda pair: pair[0].st_mtime, reverse=True)
    total = 0
    for count, (status, file) in enumerate(stored):
        total += status.st_size
        if file != newest and (total > most_bytes or count >= most_files):
            with contextlib.suppress(OSError):
                file.unlink()


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
