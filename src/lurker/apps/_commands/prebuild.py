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
    from lurker._jit import _cache, _prebuild
    from lurker._storage import MEGABYTE

    folder = into or _cache.PREBUILT
    files = _prebuild.prebuild(folder, optimize=sys.flags.optimize)
    size = sum(file.stat().st_size for file in files) / MEGABYTE
    print(f"{len(files)} kernels ({size:.1f} MB) are in {folder}")
