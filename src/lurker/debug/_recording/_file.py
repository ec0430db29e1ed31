"""The container: a signature, a version, and then records, which are only ever appended.

A record is a tag, a length and two checksums, and then MessagePack in a Zstandard frame. The head's
own checksum is what tells a damaged length from a file that merely stops short.
"""

from __future__ import annotations

import contextlib
import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from lurker._errors import BadFileError, LurkerError
from lurker._storage import MEGABYTE, AnyPath, as_path, read_bytes

SIGNATURE = b"\x89lurker-recording\r\n\x1a\n"
VERSION = 2

HEADER, LEVEL, SNAPSHOT = b"HEAD", b"LEVL", b"SNAP"
INPUTS, TRACE, INDEX = b"INPT", b"TRCE", b"INDX"
END = b"DONE"

_WORD = struct.Struct("<I")
_HEAD = struct.Struct("<4sII")
_EFFORT = 3  # Level 9 saves a tenth of the file, and takes three times as long in one frame.
_LARGEST_FILE = 4096 * MEGABYTE
_LARGEST_RECORD = 2048 * MEGABYTE
_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class UnwrittenError(BadFileError):
    """A file has no moment in it, which a game that is just starting will soon mend."""


class Writer:
    """Hands each batch of records to the system at once, so that it outlives the process."""

    def __init__(self, path: AnyPath) -> None:
        self.path = as_path(path)
        self._compressor = zstandard.ZstdCompressor(level=_EFFORT)
        try:
            self._stream = self.path.open("wb")
        except FileNotFoundError:
            raise BadFileError(
                f"{self.path}: the folder {self.path.parent} does not exist. Make it."
            ) from None
        except (OSError, ValueError) as error:
            raise BadFileError(f"{self.path}: cannot be written ({reason(error)}).") from None
        self._stream.write(SIGNATURE + _WORD.pack(VERSION))

    def append(self, records: Iterable[tuple[bytes, object]]) -> None:
        """Write tagged records."""
        for tag, content in records:
            body = self._compressor.compress(_ENCODER.encode(content))
            head = _HEAD.pack(tag, len(body), zlib.crc32(body))
            self._stream.write(head + _WORD.pack(zlib.crc32(head)) + body)
        self._stream.flush()

    def close(self) -> None:
        """Let go of the file. Whatever could be written has been."""
        with contextlib.suppress(OSError):
            self._stream.close()


class Reader:
    """A file's whole records, by tag. Tags that it does not know are ignored."""

    def __init__(self, path: AnyPath) -> None:
        self.path = as_path(path)
        data = read_bytes(path, _LARGEST_FILE)
        self._end, self._last_head = 0, (0, b"")
        self._bodies: dict[bytes, list[memoryview]] = {}
        start = len(SIGNATURE) + _WORD.size
        if not data or not SIGNATURE.startswith(data[: len(SIGNATURE)]):
            what = "is not a Lurker recording" if data else "is empty"
            raise (BadFileError if data else UnwrittenError)(
                f"{self.path}: this file {what}. Make one with lurker.debug.record(world, path), "
                "or with lurker demo --record FILE."
            )
        if len(data) >= start:
            self._check_version(*_WORD.unpack_from(data, len(SIGNATURE)))
            self._scan(data, 0, start)
        if not self.count(INDEX):
            raise UnwrittenError(
                f"{self.path}: the recording is cut short before its first moment."
            )

    def read_on(self) -> bool:
        """Take the records that have been added. False if the file is now another recording."""
        at, head = self._last_head
        try:
            with self.path.open("rb") as stream:
                stream.seek(at)
                if stream.read(len(head)) != head or stream.seek(0, os.SEEK_END) < self._end:
                    return False
                stream.seek(self._end)
                added = stream.read(-1 if self._end < _LARGEST_FILE else 0)
        except OSError:
            return False
        self._scan(added, self._end, 0)
        return True

    def count(self, tag: bytes) -> int:
        """How many records have a tag."""
        return len(self._bodies.get(tag, ()))

    def read(self, tag: bytes, number: int = 0) -> Any:
        """One record's content."""
        with self.guarded():
            body = self._bodies[tag][number]
            if not 0 <= zstandard.frame_content_size(body) <= _LARGEST_RECORD:
                raise ValueError("a record is too large")
            return msgspec.msgpack.decode(zstandard.decompress(body))

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """Blame the file for content that makes no sense."""
        try:
            yield
        except BadFileError:
            raise
        except LurkerError as error:
            raise BadFileError(f"{self.path}: {error}") from error
        except (*_DAMAGE, msgspec.DecodeError, zstandard.ZstdError) as error:
            raise BadFileError(f"{self.path}: the recording is damaged ({error!r}).") from error

    def _check_version(self, version: int) -> None:
        if version > VERSION:
            raise BadFileError(
                f"{self.path}: the recording has format version {version}, which is newer than "
                f"this Lurker can read ({VERSION}). Upgrade Lurker."
            )
        if version < 1:
            raise self._damaged(len(SIGNATURE))

    def _scan(self, part: bytes, origin: int, at: int) -> None:
        """Take the whole records in a part of the file, which starts at its byte ``origin``."""
        # After a power cut, a file can end in zeros where its last writes should be.
        data, written = memoryview(part), len(part.rstrip(b"\0"))
        while (start := at + _HEAD.size + _WORD.size) < written:
            tag, size, checksum = _HEAD.unpack_from(data, at)
            head = data[at : at + _HEAD.size]
            if zlib.crc32(head) != _WORD.unpack_from(data, at + _HEAD.size)[0]:
                raise self._damaged(origin + at)
            body = data[start : start + size]
            if len(body) < size or zlib.crc32(body) != checksum:
                if start + size > written:
                    return
                raise self._damaged(origin + at)
            self._bodies.setdefault(tag, []).append(body)
            self._last_head, at = (origin + at, bytes(head)), start + size
            self._end = origin + at

    def _damaged(self, at: int) -> BadFileError:
        return BadFileError(
            f"{self.path}: the recording is damaged at byte {at}. Copy it again; or cut a copy "
            "off at that byte, to keep what came before."
        )


def sealed(content: object) -> msgspec.Raw:
    """Part of a record, encoded now: lists left waiting would bring on garbage collections."""
    try:
        return msgspec.Raw(_ENCODER.encode(content))
    except UnicodeError:  # half of a surrogate pair, as in a name that came from a file's name
        text = json.dumps(content, ensure_ascii=False, default=_plain)
        return sealed(json.loads(text.encode(errors="replace")))


def _plain(value: object) -> object:
    """MessagePack knows no subclasses, and a game's names and numbers may be of its own types."""
    if isinstance(value, np.generic):
        return value.item()
    return float(value) if isinstance(value, float) else str(value)


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_plain)


def reason(error: Exception) -> str:
    """What went wrong, in a few words."""
    return str(getattr(error, "strerror", None) or error)


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    """Plain arrays as their type, shape and bytes."""
    return {name: (each.dtype.str, each.shape, each.tobytes()) for name, each in arrays.items()}


def unpack_arrays(packed: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    """The reverse of `pack_arrays`. NumPy refuses to make objects from bytes."""
    return {
        name: np.frombuffer(content, np.dtype(str(dtype))).reshape(shape).copy()
        for name, (dtype, shape, content) in packed.items()
    }
