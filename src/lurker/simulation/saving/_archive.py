"""The container of a save: a zip of one JSON document and plain NumPy arrays."""

from __future__ import annotations

import io
import json
import math
import operator
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._errors import BadFileError
from lurker._storage import MEGABYTE
from lurker.simulation.core._stored import Arrays, Meta

FORMAT = "lurker-save"
VERSION = 2
_DOCUMENT = "world.json"
_MOST_UNPACKED = 2048 * MEGABYTE
# Its default is for the places that a background save has filled in. See `Encoded`.
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=operator.attrgetter("data"))


def pack(meta: Meta, arrays: Arrays, pause: Callable[[], None] = lambda: None) -> bytes:
    """The same state always gives the same bytes: no member has a date.

    ``pause`` is called between small pieces of the work.
    """
    fields = {"format": FORMAT, "version": VERSION, "arrays": len(arrays)} | meta
    document = ",".join(f'"{name}":{_as_json(value, pause)}' for name, value in fields.items())
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), f"{{{document}}}", zipfile.ZIP_DEFLATED, 3)
        for name, array in arrays.items():
            np.save(stream := io.BytesIO(), np.ascontiguousarray(array), allow_pickle=False)
            member = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(member, stream.getvalue(), zipfile.ZIP_DEFLATED, 3)
            pause()
    return whole.getvalue()


def _as_json(value: Any, pause: Callable[[], None]) -> str:
    """A list goes item by item, since the encoder keeps the GIL until it has finished."""
    if type(value) is not list:
        return _ENCODER.encode(value)
    parts = []
    for item in value:
        parts.append(_ENCODER.encode(item))
        pause()
    return f"[{','.join(parts)}]"


def unpack(data: bytes, name: str) -> tuple[Meta, Arrays]:
    """Check and read a save's content."""
    if not data.startswith(b"PK"):
        what = "is not a Lurker save" if data else "is empty"
        raise BadFileError(f"{name}: this file {what}. World.load opens what world.save wrote.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > _MOST_UNPACKED:
                raise BadFileError(f"{name}: it unpacks to over {_MOST_UNPACKED // MEGABYTE} MB.")
            meta = json.loads(archive.read(_DOCUMENT)) if _DOCUMENT in archive.namelist() else {}
            _check_format(meta, name)
            arrays = {
                member.filename.removesuffix(".npy"): _array(archive.read(member))
                for member in members
                if member.filename.endswith(".npy")
            }
            if len(arrays) != meta["arrays"]:
                raise ValueError("parts are missing")
    except BadFileError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        KeyError,
        ValueError,
    ) as error:
        raise BadFileError(
            f"{name}: the save is damaged or cut short ({error}). Try an earlier one."
        ) from error
    return meta, arrays


def _check_format(meta: Any, name: str) -> None:
    if not isinstance(meta, dict) or meta.get("format") != FORMAT:
        raise BadFileError(f"{name}: this file is not a Lurker save, or is damaged.")
    version = meta.get("version")
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"its format version is {version!r}")
    if version > VERSION:
        raise BadFileError(
            f"{name}: the save has format version {version}, which is newer than this Lurker "
            f"can read ({VERSION}). Upgrade Lurker."
        )


def _array(content: bytes) -> NDArray[Any]:
    """NumPy's own reader would trust the header's size, and ask for that much memory."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.hasobject:
        raise ValueError("it holds Python objects")
    flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape).copy()
