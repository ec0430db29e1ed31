"""The part of Lurker's source that kernels are made from."""

from __future__ import annotations

import hashlib
import importlib
import os
import pkgutil
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# These hold no kernels, and nothing that holds one may import them.
_ABOVE_KERNELS = ("apps", "engines", "_pyinstaller", "__main__")

COMPILED_TO_C = "__compiled__" in globals()
"""Whether Nuitka has compiled Lurker, which leaves Numba no bytecode to read."""


def is_packaged() -> bool:
    """Whether this copy of Lurker runs without its source, as in a frozen game."""
    return COMPILED_TO_C or hasattr(sys, "frozen") or not (_PACKAGE / "__init__.py").is_file()


def source_digest() -> str:
    """A hash of every source file that a kernel could take code or a constant from."""
    digest = hashlib.sha256()
    for folder, folders, files in os.walk(_PACKAGE):
        inner = Path(folder).relative_to(_PACKAGE).as_posix()
        skipped = _ABOVE_KERNELS if inner == "." else ()
        folders[:] = sorted(set(folders) - {"__pycache__", *skipped})
        # Editors and macOS leave hidden files beside the real ones.
        for name in sorted(name for name in files if not name.startswith(".")):
            if name.endswith((".py", ".c")):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    text = file.read()
                digest.update(f"{inner}/{name} {len(text)}\n".encode() + text)
    return digest.hexdigest()


def import_kernels() -> None:
    """Import every module that may define a kernel."""
    for found in pkgutil.iter_modules([str(_PACKAGE)]):
        if found.ispkg and found.name not in ("_jit", *_ABOVE_KERNELS):
            package = importlib.import_module(f"lurker.{found.name}")
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                importlib.import_module(module.name)


def child_environment() -> dict[str, str]:
    """The environment in which a new interpreter compiles the same modules as this one."""
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return os.environ | {"PYTHONPATH": path, "LURKER_NATIVE": "0"}
