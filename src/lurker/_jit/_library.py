"""Finding the native library, and deciding whether it can be trusted.

A stale library would misread memory in silence. So where Lurker has its source, the library is used
only if it was built from the very same text. A packaged game has none to compare, and uses only a
library that was *sealed*: made for that game, as it was packaged.
"""

from __future__ import annotations

import hashlib
import importlib.util
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lurker._errors import LurkerError
from lurker._jit._sources import COMPILED_TO_C, is_packaged, source_digest
from lurker._jit._systems import this_system

if TYPE_CHECKING:
    from lurker._jit._bridge import Bridge

PREBUILT = Path(__file__).absolute().with_name("prebuilt")
KERNEL_SUFFIX = ".kernel"
MANIFEST = "native.json"
LIBRARY_PREFIX = "lurker-kernels-"


class Manifest(NamedTuple):
    """What is known of a library without opening it."""

    file: str
    system: str
    build: int
    checksum: str
    sources: str
    sealed: bool
    kernels: dict[str, str]
    """The digest of each kernel's signature."""

    def text(self) -> bytes:
        """The content of its file."""
        return json.dumps(self._asdict(), indent=1).encode()


class Library(NamedTuple):
    """A library that is open, and has passed every check."""

    manifest: Manifest
    bridge: Bridge


def read_manifest(folder: Path) -> Manifest:
    """The manifest in a folder. Raises OSError if there is none that can be read."""
    try:
        return Manifest(**json.loads((folder / MANIFEST).read_bytes()))
    except FileNotFoundError:
        raise OSError("there is none") from None
    except (ValueError, TypeError):
        raise OSError(f"{MANIFEST} is damaged, or from another version of Lurker") from None


def open_library(folder: Path) -> Library:
    """The library in a folder. Raises OSError, with the reason, if it must not be used."""
    manifest, system = read_manifest(folder), this_system()
    file = folder / str(manifest.file)
    if system is None or manifest.system != system.name:
        raise OSError(f"it was built for {manifest.system}")
    if is_packaged():
        # Packagers strip and sign libraries, so the checksum says nothing here.
        if not manifest.sealed:
            raise OSError("it was not built for this packaged game")
    elif manifest.sources != source_digest():
        raise OSError("Lurker's source has changed since it was built")
    elif manifest.checksum != hashlib.sha256(file.read_bytes()).hexdigest():
        raise OSError(f"{file.name} is damaged")
    from lurker._jit._bridge import Bridge

    return Library(manifest, Bridge(file, manifest.build))


def _chosen() -> Library | None:
    """``LURKER_NATIVE`` is 0 to ignore the library, or 1 to insist on it."""
    choice = os.environ.get("LURKER_NATIVE")
    if choice == "0" and not is_packaged():
        return None
    try:
        return open_library(PREBUILT)
    except OSError as error:
        can_compile = not COMPILED_TO_C and importlib.util.find_spec("numba") is not None
        if can_compile and choice != "1":
            return None
        why = "LURKER_NATIVE is 1" if can_compile else "Numba cannot compile the kernels here"
        fix = "lurker prebuild --into THAT_FOLDER" if is_packaged() else "lurker prebuild"
        fix = "lurker nuitka GAME.py" if COMPILED_TO_C else fix
        raise LurkerError(
            f"The native library in {PREBUILT} cannot be used: {error}. It is needed, because "
            f"{why}. To build it, install Lurker with its ship extra, and run: {fix}"
        ) from None


LIBRARY = _chosen()
PACKAGED_SOURCES = LIBRARY.manifest.sources if LIBRARY and is_packaged() else ""
"""In a packaged game with a library, a hash of the source of Lurker's that it was made from."""
