"""``lurker nuitka``."""

import importlib.util
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

import lurker
from lurker._errors import BadFileError, LurkerError, MissingExtraError, missing_extra

# These come only if the game imports them, since each would bring an engine or a tool along.
_OPTIONAL = ("apps", "engines", "_jit", "_pyinstaller")
_LEFT_OUT = ("numba", "llvmlite", "dask", "distributed", "zstandard.backend_cffi")
_MODES = ("--mode", "--standalone", "--onefile", "--macos-create-app-bundle")


def nuitka(
    game: Annotated[Path, typer.Argument(help="The game's main script.")],
    options: Annotated[
        list[str] | None,
        typer.Argument(help="Nuitka's own options, after --. The mode is standalone by default."),
    ] = None,
) -> None:
    """Compile a game with Nuitka, together with all that it needs of Lurker."""
    from lurker._jit._prebuild import provide_library, why_no_library
    from lurker._jit._systems import this_system

    if not game.exists():
        raise BadFileError(f"{game}: no such file. Check the path and its spelling.")
    if importlib.util.find_spec("nuitka") is None:
        raise MissingExtraError("Nuitka is not installed. Install it with: pip install nuitka")
    if this_system() is None:
        raise LurkerError("Nuitka needs the native library, which this system lacks.")
    if why_no_library():
        raise missing_extra("Building the native library", "ziglang", "ship")
    options = options or []
    mode = [] if any(each.startswith(_MODES) for each in options) else ["--mode=standalone"]
    with tempfile.TemporaryDirectory() as folder:
        library = provide_library(Path(folder), sealed=True, optimize=sys.flags.optimize)
        command = [sys.executable, "-P", "-m", "nuitka", *mode, *_needs(library), *options]
        raise typer.Exit(subprocess.run([*command, str(game)]).returncode)


def _needs(library: tuple[Path, Path]) -> list[str]:
    """Nuitka's options for the modules that load late, the data and the kernels."""
    home = Path(lurker.__file__).parent
    packages = [
        found.name
        for found in pkgutil.iter_modules([str(home)])
        if found.ispkg and found.name not in _OPTIONAL
    ]
    modules = [file.stem for file in home.glob("*.py") if not file.stem.startswith("__")]
    return [
        *(f"--include-package=lurker.{name}" for name in packages),
        *(f"--include-package-data=lurker.{name}" for name in packages),
        *(f"--include-module=lurker.{name}" for name in modules),
        *(f"--nofollow-import-to={name}" for name in _LEFT_OUT),
        f"--include-data-files={home / '__init__.pyi'}=lurker/",
        *(f"--include-data-files={file}=lurker/_jit/prebuilt/" for file in library),
    ]
