"""Saving, loading and fingerprints."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from weakref import WeakKeyDictionary

from lurker import _storage
from lurker._errors import BadFileError, LurkerError
from lurker.brains import Node
from lurker.levels._level import Level
from lurker.simulation._registry import BrainTable
from lurker.simulation._world import World
from lurker.simulation.saving import _archive
from lurker.simulation.saving._reading import restore
from lurker.simulation.saving._writing import capture, capture_state

_LARGEST_FILE = 1024 * _storage.MEGABYTE
_LEVEL_DIGESTS: WeakKeyDictionary[Level, str] = WeakKeyDictionary()


def to_bytes(world: World) -> bytes:
    """The content of a save."""
    return _archive.pack(*capture(world))


def from_bytes(
    data: bytes, name: str, brains: Mapping[str, Node] | None = None, threads: int = 1
) -> World:
    """The world in a save's content. ``name`` is the file's, for errors."""
    BrainTable(brains)  # A bad argument is not the file's fault, so it is refused first.
    meta, arrays = _archive.unpack(data, name)
    try:
        return restore(meta, arrays, brains, threads)
    except LurkerError as error:
        raise BadFileError(f"{name}: {error}") from error
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise BadFileError(f"{name}: the save is damaged ({error!r}).") from error


def save(world: World, path: _storage.AnyPath) -> None:
    """Write a save in one move."""
    _storage.write_bytes(path, to_bytes(world))


def load(path: _storage.AnyPath, brains: Mapping[str, Node] | None, threads: int) -> World:
    """Read a save."""
    return from_bytes(_storage.read_bytes(path, _LARGEST_FILE), str(path), brains, threads)


def fingerprint(world: World) -> str:
    """A hash of the level and of all that a save holds, but for what is only worked out."""
    meta, arrays = capture_state(world, events=False)
    meta["ahead"] = round(meta["ahead"], 6)
    meta["profiles"] = [profile["settings"] for profile in meta["profiles"]]
    if world.level not in _LEVEL_DIGESTS:
        _LEVEL_DIGESTS[world.level] = _digest(*world.level._to_data())
    return _digest(meta | {"level": _LEVEL_DIGESTS[world.level]}, arrays)


def _digest(meta: _archive.Meta, arrays: _archive.Arrays) -> str:
    digest = hashlib.sha256(json.dumps(meta).encode())
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()[:32]
