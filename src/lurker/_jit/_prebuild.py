"""Compiling every kernel ahead of time, for players' machines."""

from __future__ import annotations

import subprocess
import sys
import uuid
from pathlib import Path
from typing import cast

from lurker._errors import BadFileError, LurkerError
from lurker._jit._build import all_kernels, child_environment, prepare
from lurker._jit._cache import PREBUILT, SUFFIX
from lurker._jit._decorators import Compiled
from lurker._storage import cache_folder, write_bytes

_GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}


def prebuild(folder: Path = PREBUILT, *, optimize: int = 0) -> list[Path]:
    """Fill a folder with kernels for any processor of this family, and return their files.

    ``optimize`` is the level of Python's ``-O`` that the game will run at. It changes the bytecode,
    and so the kernels' names.
    """
    if getattr(sys, "frozen", False):
        raise LurkerError("A frozen program cannot prebuild. Run lurker prebuild before freezing.")
    _check_writable(folder, "Choose another with --into, or install Lurker in a virtualenv.")
    _check_writable(cache_folder() / "kernels", "Set LURKER_CACHE_DIR to one that can.")
    # Numba chooses its processor once, on import, so this takes a new process.
    child = subprocess.run(
        [sys.executable, "-P", "-c", f"import {__name__} as here; here.main()", folder],
        env=child_environment() | _GENERIC | {"PYTHONOPTIMIZE": str(optimize)},
    )
    if child.returncode:
        raise LurkerError("The kernels could not be built. The reason is above.")
    return _kernel_files(folder)


def main() -> None:
    """The new process's life: compile, copy, and remove the builds of other versions."""
    folder, kernels = Path(sys.argv[1]), cast(list[Compiled], all_kernels())
    caches = {each: each.cache for each in kernels if each.cache}
    prepare(*(each for each, cache in caches.items() if cache.stored() is None))
    for cache in caches.values():
        if (data := cache.stored()) is None:
            sys.exit(f"{cache.portable_name} could not be kept in {cache_folder()}. Is it full?")
        write_bytes(folder / cache.portable_name, data)
    wanted = {cache.portable_name for cache in caches.values()}
    for file in _kernel_files(folder):
        if file.name not in wanted:
            file.unlink(missing_ok=True)


def _kernel_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"lurker.*{SUFFIX}"))


def _check_writable(folder: Path, fix: str) -> None:
    """Found out now, and not after minutes of compiling."""
    probe = folder / f".{uuid.uuid4().hex}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BadFileError(f"{folder}: cannot be written ({error.strerror}). {fix}") from None
