"""The systems that the native library can be built for."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple


class System(NamedTuple):
    """An operating system and a processor family, as each tool spells them."""

    name: str
    llvm: str
    zig: str
    wheel: str
    suffix: str


# fmt: off
SYSTEMS = {each.name: each for each in (
    System("linux-x86_64", "x86_64-unknown-linux-gnu", "x86_64-linux-gnu.2.17",
           "manylinux_2_17_x86_64", ".so"),
    System("linux-arm64", "aarch64-unknown-linux-gnu", "aarch64-linux-gnu.2.17",
           "manylinux_2_17_aarch64", ".so"),
    System("windows-x86_64", "x86_64-pc-windows-msvc", "x86_64-windows-msvc",
           "win_amd64", ".dll"),
    System("macos-x86_64", "x86_64-apple-macosx11.0", "x86_64-macos.11.0",
           "macosx_11_0_x86_64", ".dylib"),
    System("macos-arm64", "arm64-apple-macosx11.0", "aarch64-macos.11.0",
           "macosx_11_0_arm64", ".dylib"),
)}
# fmt: on


def this_system() -> System | None:
    """The system that this Python runs on, if it is one of those."""
    if sys.implementation.name != "cpython" or sys.maxsize < 2**32:
        return None
    if sys.platform == "win32":
        return SYSTEMS["windows-x86_64"] if "amd64" in sys.version.lower() else None
    if sys.platform == "linux" and not _has_glibc():
        return None
    family = "macos" if sys.platform == "darwin" else sys.platform
    return SYSTEMS.get(f"{family}-{os.uname().machine.replace('aarch64', 'arm64')}")


def _has_glibc() -> bool:
    try:
        return sys.platform != "win32" and bool(os.confstr("CS_GNU_LIBC_VERSION"))
    except (OSError, ValueError):
        return False
