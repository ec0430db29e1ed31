"""The process that ``_prebuild`` starts, in which Numba compiles for a generic processor."""

from __future__ import annotations

import hashlib
import sys
from pathlib import Path
from typing import NamedTuple, cast

from lurker import _progress
from lurker._errors import LurkerError
from lurker._jit._build import all_kernels, prepare
from lurker._jit._decorators import Compiled
from lurker._jit._library import KERNEL_SUFFIX, LIBRARY_PREFIX, MANIFEST, Manifest, open_library
from lurker._jit._linker import link
from lurker._jit._objects import object_of
from lurker._jit._signatures import kernel_name, signature_of
from lurker._jit._sources import source_digest
from lurker._jit._systems import SYSTEMS, System, this_system
from lurker._storage import cache_folder, write_bytes


class _Built(NamedTuple):
    kernel: Compiled
    file_name: str
    data: bytes


def _compile_all() -> list[_Built]:
    caches = {each: each.cache for each in cast(list[Compiled], all_kernels()) if each.cache}
    prepare(*(each for each, cache in caches.items() if cache.stored() is None))
    built = []
    for each, cache in caches.items():
        if (data := cache.stored()) is None:
            raise LurkerError(
                f"{cache.portable_name} could not be kept in {cache_folder()}. Is it full?"
            )
        built.append(_Built(each, cache.portable_name, data))
    return built


def _write_kernels(folder: Path) -> None:
    """Copy each kernel's file, and remove the builds of other versions."""
    built = _compile_all()
    for each in built:
        write_bytes(folder / each.file_name, each.data)
    wanted = {each.file_name for each in built}
    for file in folder.glob(f"lurker.*{KERNEL_SUFFIX}"):
        if file.name not in wanted:
            file.unlink(missing_ok=True)


def _write_library(folder: Path, system: System) -> None:
    sources, built = source_digest(), _compile_all()
    task = f"building the native library for {system.name}"
    objects: list[bytes] = []
    for each in built:
        _progress.report(task, len(objects) / len(built))
        objects.append(object_of(each.kernel, each.data, system))
    digest = hashlib.sha256(b"".join([sources.encode(), *objects])).hexdigest()[:12]
    name, build = f"{LIBRARY_PREFIX}{digest}{system.suffix}", int(digest, 16)
    library = link(objects, system, name, build)
    _progress.report(task, 1.0)
    if source_digest() != sources:
        raise LurkerError("Lurker's source changed while it was being compiled. Try again.")
    functions = [each.kernel.py_func for each in built]
    kernels = {kernel_name(each): signature_of(each).digest for each in functions}
    checksum = hashlib.sha256(library).hexdigest()
    write_bytes(folder / name, library)
    manifest = Manifest(name, system.name, build, checksum, sources, False, kernels)
    write_bytes(folder / MANIFEST, manifest.text())
    if system == this_system():
        try:
            open_library(folder)
        except OSError as error:
            (folder / MANIFEST).unlink()
            raise LurkerError(f"The native library was built, but fails: {error}.") from None


def main(folder: str, what: str) -> None:
    """``what`` is "kernels", or the name of a system to build the library for."""
    try:
        if what == "kernels":
            _write_kernels(Path(folder))
        else:
            _write_library(Path(folder).absolute(), SYSTEMS[what])
    except LurkerError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
