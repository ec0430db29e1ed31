"""Compiling every kernel ahead of time, for players' machines."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import uuid
from pathlib import Path

from lurker._errors import BadFileError, LurkerError
from lurker._jit._library import (
    KERNEL_SUFFIX,
    LIBRARY,
    LIBRARY_PREFIX,
    MANIFEST,
    PREBUILT,
    read_manifest,
)
from lurker._jit._linker import has_linker
from lurker._jit._sources import child_environment, is_packaged
from lurker._jit._systems import System, this_system
from lurker._storage import cache_folder, write_bytes

_GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}


def prebuild(folder: Path = PREBUILT, *, optimize: int = 0) -> list[Path]:
    """Fill a folder with Numba's kernels for any processor of this family, and return their files.

    ``optimize`` is the level of Python's ``-O`` that the game will run at. It changes the bytecode,
    and so the kernels' names.
    """
    _compile(folder, "kernels", optimize)
    return sorted(folder.glob(f"lurker.*{KERNEL_SUFFIX}"))


def why_no_library() -> str | None:
    """What stands in the way of a native library for this system, as advice to the user."""
    if LIBRARY is not None or (this_system() and has_linker()):
        return None
    if this_system() is None:
        return "There is no native library for this system, so the game will carry Numba."
    return (
        "With Lurker's ship extra (pip install ziglang), the kernels would become one native "
        "library. The game would then need no Numba: it would be over 150 MB smaller, start "
        "sooner, and use about 100 MB less memory."
    )


def provide_library(folder: Path, *, sealed: bool, optimize: int = 0) -> tuple[Path, Path]:
    """Put a library for this system in a folder, and return its file and its manifest's.

    One that is in use, as from a wheel, is known to be right, and is copied with no need of Zig.
    """
    if LIBRARY is None:
        system = this_system()
        assert system is not None
        return build_library(folder, system, sealed=sealed, optimize=optimize)
    _check_writable(folder, "Choose another with --into.")
    name = LIBRARY.manifest.file
    if not folder.samefile(PREBUILT):
        _remove_library(folder)
        write_bytes(folder / name, (PREBUILT / name).read_bytes())
    write_bytes(folder / MANIFEST, LIBRARY.manifest._replace(sealed=sealed).text())
    return folder / name, folder / MANIFEST


def build_library(
    folder: Path, system: System, *, sealed: bool, optimize: int = 0
) -> tuple[Path, Path]:
    """Build the library for any system in a folder, and return its file and its manifest's."""
    _remove_library(folder)
    _compile(folder, system.name, optimize)
    manifest = read_manifest(folder)._replace(sealed=sealed)
    write_bytes(folder / MANIFEST, manifest.text())
    return folder / manifest.file, folder / MANIFEST


def break_seal(folder: Path) -> None:
    """Stop a packaged game from trusting a library that an earlier build left in its folder."""
    with contextlib.suppress(OSError):
        write_bytes(folder / MANIFEST, read_manifest(folder)._replace(sealed=False).text())


def _remove_library(folder: Path) -> None:
    """Clear a folder of the libraries of earlier builds."""
    for file in (folder / MANIFEST, *folder.glob(f"{LIBRARY_PREFIX}*")):
        # Windows keeps a library that a running game has open. Without a manifest it is harmless.
        with contextlib.suppress(OSError):
            file.unlink()


def _compile(folder: Path, what: str, optimize: int) -> None:
    if is_packaged():
        raise LurkerError("A frozen program cannot prebuild. Run lurker prebuild before freezing.")
    _check_writable(folder, "Choose another with --into, or install Lurker in a virtualenv.")
    _check_writable(cache_folder() / "kernels", "Set LURKER_CACHE_DIR to one that can.")
    # Numba chooses its processor once, on import, so this takes a new process.
    child = subprocess.run(
        [sys.executable, "-P", "-m", "lurker._jit._portable", folder, what],
        env=child_environment() | _GENERIC | {"PYTHONOPTIMIZE": str(optimize)},
    )
    if child.returncode:
        raise LurkerError("The kernels could not be built. The reason is above.")


def _check_writable(folder: Path, fix: str) -> None:
    """Found out now, and not after minutes of compiling."""
    probe = folder / f".{uuid.uuid4().hex}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BadFileError(f"{folder}: cannot be written ({error.strerror}). {fix}") from None
