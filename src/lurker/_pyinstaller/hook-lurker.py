"""What a frozen game needs of Lurker, and cannot be seen to import."""

import contextlib
import logging
import os
from importlib.metadata import PackageNotFoundError
from pathlib import Path
from typing import Any

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from lurker._jit._prebuild import prebuild, provide_library, why_no_library
from lurker._pyinstaller._pruning import prune

# These come only if the game imports them, since each would bring an engine or a tool along.
_OPTIONAL = ("lurker.apps", "lurker.engines", "lurker._pyinstaller", "lurker.__main__")
_PLACE = "lurker/_jit/prebuilt"
_PREBUILD = os.environ.get("LURKER_PREBUILD") != "0"
_ADVICE = why_no_library()

hiddenimports = collect_submodules(
    "lurker", lambda name: not name.startswith((*_OPTIONAL, "lurker._jit"))
)
excludedimports = ["dask", "distributed"]
if _PREBUILD and not _ADVICE:
    excludedimports += ["numba", "llvmlite"]
# The presets, and __init__.pyi, which lists the names that load at first use.
datas = collect_data_files("lurker", excludes=["_jit/prebuilt", "_jit/*.c"])
# Recordings name the version that made them. A copy of the source has no metadata.
with contextlib.suppress(PackageNotFoundError):
    datas += copy_metadata("lurker")


def hook(api: Any) -> None:
    """Add the kernels. They are built now, so that none can be forgotten or out of date."""
    prune(api.module_graph)
    if not _PREBUILD:
        return
    folder, optimize = Path(CONF["workpath"]) / "lurker-kernels", api.analysis.optimize
    if _ADVICE:
        logging.getLogger("PyInstaller.lurker").warning(_ADVICE)
        api.add_datas([(str(file), _PLACE) for file in prebuild(folder, optimize=optimize)])
    else:
        library, manifest = provide_library(folder, sealed=True, optimize=optimize)
        api.add_binaries([(str(library), _PLACE)])
        api.add_datas([(str(manifest), _PLACE)])
