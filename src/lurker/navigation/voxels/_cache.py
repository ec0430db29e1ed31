"""Finished bakes on disk. Whatever goes wrong here only costs a fresh bake."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import PACKAGED_SOURCES
from lurker._storage import MEGABYTE, cache_folder, read_bytes, trim_cache
from lurker.geometry._shapes import Soup
from lurker.navigation._mesh import BodySize, DetailMesh, Surface
from lurker.navigation.voxels._pipeline import Bake

_MOST_BYTES = 512 * MEGABYTE
_MOST_FILES = 256
_DIGEST_BYTES = 32


@functools.cache
def version(folder: Path) -> bytes:
    """Changes with a folder's code, so that no version ever reads another's bakes."""
    digest = hashlib.sha256(PACKAGED_SOURCES.encode())
    with contextlib.suppress(OSError):
        # A frozen game has no sources, but its program file changes with each build.
        if getattr(sys, "frozen", False):
            digest.update(str(os.stat(sys.executable).st_mtime_ns).encode())
        for source in (*sorted(folder.glob("*.py")), folder.parent / "_merge.py"):
            digest.update(source.read_bytes())
    return digest.digest()


def file_for(soup: Soup, size: BodySize) -> Path | None:
    """Where this bake belongs, or None if ``LURKER_BAKE_CACHE`` is 0."""
    if os.environ.get("LURKER_BAKE_CACHE") == "0":
        return None
    digest = hashlib.sha256(version(Path(__file__).parent) + repr([*map(float, size)]).encode())
    for array in (soup.vertices, soup.triangles, soup.layers):
        digest.update(repr((array.shape, array.dtype.str)).encode())
        digest.update(np.ascontiguousarray(array).data)
    return cache_folder() / "bakes" / f"{digest.hexdigest()[:32]}.bake"


def load(file: Path) -> Bake | None:
    """The stored bake, unless it is missing or damaged."""
    if (arrays := load_arrays(file, 8)) is None:
        return None
    cut_off, vertices, corners, starts, *detail = arrays
    return Bake(Surface(vertices, corners, starts, DetailMesh(*detail)), cut_off)


def store(file: Path, bake: Bake) -> None:
    """Keep a bake."""
    surface = bake.surface
    assert surface.detail is not None
    store_arrays(
        file, [bake.cut_off, surface.vertices, surface.corners, surface.starts, *surface.detail]
    )


def load_arrays(file: Path, count: int) -> list[NDArray[Any]] | None:
    """So many stored arrays, unless the file is missing or damaged."""
    try:
        data = read_bytes(file, _MOST_BYTES)
        if data[:_DIGEST_BYTES] != _seal(file, memoryview(data)[_DIGEST_BYTES:]):
            return None
        stream = io.BytesIO(data)
        stream.seek(_DIGEST_BYTES)
        arrays = [np.load(stream, allow_pickle=False) for _ in range(count)]
    except (ValueError, EOFError):
        return None
    with contextlib.suppress(OSError):
        os.utime(file)  # Marks it as lately used.
    return arrays


def store_arrays(file: Path, arrays: list[NDArray[Any]]) -> None:
    """Keep arrays, and drop the least lately used files if there are now too many."""
    stream = io.BytesIO()
    for array in arrays:
        np.save(stream, array, allow_pickle=False)
    if stream.tell() > _MOST_BYTES // 2:
        return
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        # The checksum makes a half-written file harmless, so there is no waiting for the disk.
        file.write_bytes(_seal(file, stream.getbuffer()) + stream.getbuffer())
        trim_cache(file, _MOST_BYTES, _MOST_FILES)


def _seal(file: Path, content: memoryview) -> bytes:
    """A checksum that also ties the content to its name."""
    digest = hashlib.sha256(file.name.encode())
    digest.update(content)
    return digest.digest()
