"""Linking object files and the bridge into one library, with Zig, which does so for any system."""

from __future__ import annotations

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

from lurker._errors import LurkerError
from lurker._jit._systems import System

BRIDGE = Path(__file__).with_name("bridge.c")

_MATHEMATICS = """
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs
    floor fmax fmin fmod hypot _hypot ldexp log log10 log1p log2 nearbyint nextafter pow rint round
    sin sinh sqrt tan tanh trunc
"""
_C_LIBRARY = {
    *(name + single for name in _MATHEMATICS.split() for single in ("", "f")),
    *("memcmp", "memcpy", "memmove", "memset"),
}
C_FUNCTIONS = frozenset({*_C_LIBRARY, "exp10"})
"""All that a kernel may call. They come from the system, as Numba's do, so that results agree."""

# Windows links only against a list of what each of its own libraries exports.
_WINDOWS_IMPORTS = {
    "ucrtbase": sorted(_C_LIBRARY - {"hypotf"} | {"hypotf == _hypotf"}),
    "ntdll": ["__chkstk"],
}


def has_linker() -> bool:
    """Whether the ``ship`` extra is installed."""
    return importlib.util.find_spec("ziglang") is not None


def link(objects: list[bytes], system: System, name: str, build: int) -> bytes:
    """The library of that file name, which answers to the number ``build``."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # Short, relative names keep the command within Windows' limit, and paths out of the file.
        inputs = [f"{number}.o" for number in range(len(objects))]
        for file, data in zip(inputs, objects, strict=True):
            (folder / file).write_bytes(data)
        (folder / BRIDGE.name).write_bytes(BRIDGE.read_bytes())
        _zig(
            folder,
            *("build-lib", "-dynamic", "-target", system.zig, "-mcpu", "baseline"),
            # Zig's own runtime has a sine and a cosine that round unlike the system's.
            *("-O", "ReleaseFast", "-fstrip", "-fno-compiler-rt", "-fno-ubsan-rt"),
            *(f"-femit-bin={name}", f"-DLURKER_BUILD={build}ull", BRIDGE.name, *inputs),
            *_system_options(folder, system, name),
        )
        return (folder / name).read_bytes()


def _system_options(folder: Path, system: System, name: str) -> list[str]:
    if system.suffix == ".so":
        return ["-lc", "-z", "defs", f"-fsoname={name}"]
    if system.suffix == ".dylib":
        # The padding leaves room for packagers to sign it.
        return ["-lc", "-install_name", f"@rpath/{name}", "-headerpad_max_install_names"]
    for library, functions in _WINDOWS_IMPORTS.items():
        lines = [f"LIBRARY {library}.dll", "EXPORTS", *functions]
        (folder / f"{library}.def").write_text("\n".join(lines), "ascii")
        _zig(folder, "dlltool", "-m", "i386:x86-64", "-d", f"{library}.def", "-l", f"{library}.lib")
    return [f"{library}.lib" for library in _WINDOWS_IMPORTS]


def _zig(folder: Path, *arguments: str) -> None:
    done = subprocess.run(
        [sys.executable, "-P", "-m", "ziglang", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise LurkerError(f"The native library could not be linked. Zig said:\n{done.stderr}")
