"""What a frozen game needs of Lurker, and cannot be seen to import."""

import contextlib
import os
from importlib.metadata import PackageNotFoundError
from pathlib import Path
from typing import Any

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from lurker._jit._prebuild import prebuild

# These come only if the game imports them, since each would bring an engine along.
_OPTIONAL = ("lurker.apps", "lurker.engines", "lurker._pyinstaller", "lurker.__main__")

hiddenimports = collect_submodules("lurker", lambda name: not name.startswith(_OPTIONAL))
excludedimports = ["dask", "distributed"]
# The presets, and __init__.pyi, which lists the names that load at first use.
datas = collect_data_files("lurker", excludes=["_jit/prebuilt"])
# Recordings name the version that made them. A copy of the source has no metadata.
with contextlib.suppress(PackageNotFoundError):
    datas += copy_metadata("lurker")


def hook(api: Any) -> None:
    """Add the kernels. They are built now, so that none can be forgotten or out of date."""
    if os.environ.get("LURKER_PREBUILD") != "0":
        folder = Path(CONF["workpath"]) / "lurker-kernels"
        files = prebuild(folder, optimize=api.analysis.optimize)
        api.add_datas([(str(file), "lurker/_jit/prebuilt") for file in files])
