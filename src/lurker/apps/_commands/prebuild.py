"""``lurker prebuild``."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def prebuild(
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Where to put them: lurker/_jit/prebuilt in the copy of Lurker that you ship. "
            "By default, that folder of this installation.",
        ),
    ] = None,
) -> None:
    """Compile every kernel for any processor, so that players never wait for a compiler."""
    from lurker._jit import _library, _prebuild
    from lurker._storage import MEGABYTE

    folder = into or _library.PREBUILT
    files = _prebuild.prebuild(folder, optimize=sys.flags.optimize)
    size = sum(file.stat().st_size for file in files) / MEGABYTE
    print(f"{len(files)} kernels ({size:.1f} MB) are in {folder}")
    if advice := _prebuild.why_no_library():
        _prebuild.break_seal(folder)
        print(advice)
        return
    # A library left in this installation could outlive an upgrade, and then be packaged.
    sealed = not (_library.PREBUILT.exists() and folder.samefile(_library.PREBUILT))
    library, _ = _prebuild.provide_library(folder, sealed=sealed, optimize=sys.flags.optimize)
    size = library.stat().st_size / MEGABYTE
    print(f"So is the native library ({size:.1f} MB), which runs them without Numba.")
