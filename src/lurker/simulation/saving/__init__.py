"""Saving, loading and fingerprints. Each system saves its own state; this gathers and stores it."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from lurker._errors import BadFileError, LurkerError
from lurker._storage import MEGABYTE
from lurker.levels._level import Level, level_to_data
from lurker.simulation.core._core import Core
from lurker.simulation.core._stored import Arrays, Meta
from lurker.simulation.saving._archive import pack, unpack
from lurker.simulation.saving._background import save_in_background, wait_for_background_saves
from lurker.simulation.saving._reading import level_in, restore
from lurker.simulation.saving._writing import capture, capture_state

__all__ = [
    "LARGEST_FILE",
    "fingerprint",
    "level_in",
    "opened",
    "restore",
    "save_in_background",
    "to_bytes",
    "wait_for_background_saves",
]

LARGEST_FILE = 1024 * MEGABYTE
_LEVEL_DIGESTS: WeakKeyDictionary[Level, str] = WeakKeyDictionary()


def to_bytes(core: Core) -> bytes:
    """The content of a save."""
    return pack(*capture(core))


@contextlib.contextmanager
def opened(data: bytes, name: str) -> Iterator[tuple[Meta, Arrays]]:
    """A save's named fields. Whatever goes wrong in reading them is the file's fault."""
    fields = unpack(data, name)
    try:
        yield fields
    except LurkerError as error:
        raise BadFileError(f"{name}: {error}") from error
    except KeyError as error:
        raise BadFileError(f"{name}: the save is damaged: it lacks {error}.") from error
    except (IndexError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise BadFileError(f"{name}: the save is damaged ({error!r}).") from error


def fingerprint(core: Core) -> str:
    """A hash of the level and of all that a save holds, but for what is only worked out."""
    meta, arrays = capture_state(core)
    meta["ahead"] = round(meta["ahead"], 6)
    meta["profiles"] = [profile["settings"] for profile in meta["profiles"]]
    if core.level not in _LEVEL_DIGESTS:
        _LEVEL_DIGESTS[core.level] = _digest(*level_to_data(core.level))
    return _digest(meta | {"level": _LEVEL_DIGESTS[core.level]}, arrays)


def _digest(meta: Meta, arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(meta).encode())
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()[:32]
