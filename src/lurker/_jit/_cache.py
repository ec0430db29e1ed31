"""The disk cache of compiled kernels.

Numba's own cache looks at one source file, so it goes stale when a helper in another is edited.
This one names each file by a hash of all that the machine code depends on: the bytecode of the
kernel and of everything it calls, their constants and types, the compiler and the processor. It
needs no source files, so it works in a frozen game too. Builds for a generic processor, which
``_prebuild`` puts in ``PREBUILT``, come before the user's cache.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import hashlib
import opcode
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import compiler, serialize
from numba.core.caching import NullCache
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.runtime import rtsys

from lurker._errors import LurkerError
from lurker._jit._library import KERNEL_SUFFIX, PREBUILT
from lurker._jit._numba_types import numba_type
from lurker._jit._types import Record
from lurker._storage import MEGABYTE, cache_folder, trim_cache, write_bytes

_COMPILER_REVISION = 3  # Raise it when a change to ``_compiler`` alters the machine code.
_MOST_BYTES = 128 * MEGABYTE
_MOST_FILES = 1024
_TOOLS = ("numba", "llvmlite", "numpy")
_LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def _code_parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_parts(constant)


def _globals_read(function: Any) -> dict[str, Any]:
    """The globals that a function reads. ``dis`` would do, but is slow enough to delay a start."""
    found = {}
    for code in _code_parts(function.__code__):
        argument = 0
        for operation, byte in zip(code.co_code[::2], code.co_code[1::2], strict=True):
            argument |= byte
            if operation == _LOAD_GLOBAL:
                name = code.co_names[argument >> 1]
                found[name] = function.__globals__.get(name)
            argument = argument << 8 if operation == opcode.EXTENDED_ARG else 0
    return found


def _describe(value: Any, names: list[str]) -> str:
    """What the machine code takes from one global."""
    if isinstance(value, Dispatcher):
        return _digest(value)
    if isinstance(value, _Intrinsic):
        return _describe(value._defn, names)
    if isinstance(value, FunctionType) and value.__module__.partition(".")[0] not in _TOOLS:
        # Plain Python that an intrinsic runs, to write the machine code.
        cells = [_describe(cell.cell_contents, []) for cell in value.__closure__ or ()]
        return repr([*_describe_code(value), *cells])
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] in ("math", "numpy"):
            return value.__name__
        members = vars(value)
        return repr([_describe(members[name], []) for name in names if name in members])
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    if isinstance(value, enum.EnumMeta):
        return repr(list(value))
    if isinstance(value, type) and issubclass(value, tuple | Record):
        return _describe_type(numba_type(value))
    # A plain object's repr holds its address, which differs in each process.
    return getattr(value, "__qualname__", None) or repr(value).partition(" at 0x")[0]


def _describe_type(kind: Any) -> str:
    """Numba's name for a named tuple leaves out its fields' names, and so their order."""
    if isinstance(kind, numba.types.BaseTuple):
        home = getattr(getattr(kind, "instance_class", None), "__module__", "")
        return f"{home} {kind} {getattr(kind, 'fields', '')} {[*map(_describe_type, kind)]}"
    return str(kind)


@functools.cache
def _digest(function: Any) -> str:
    source, signature = function.py_func, function.declared()
    parts = [source.__module__, source.__qualname__, repr(sorted(function.targetoptions.items()))]
    parts += map(_describe_type, (signature.return_type, *signature.args))
    parts += _describe_code(source)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _describe_code(source: Any) -> list[str]:
    parts = [repr(source.__defaults__)]
    names: list[str] = []
    for code in _code_parts(source.__code__):
        names += code.co_names
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        parts += [code.co_code.hex(), repr(constants), repr(code.co_names)]
    return parts + [_describe(value, names) for value in _globals_read(source).values()]


def reach(function: Any) -> set[Any]:
    """A compiled function, and all those that it calls."""
    called = _globals_read(function.py_func).values()
    return {function}.union(*(reach(each) for each in called if isinstance(each, Dispatcher)))


class KernelCache(NullCache):  # type: ignore[misc]
    """One file for each build of a kernel. A file that is damaged counts as absent."""

    def __init__(self, name: str, function: Any) -> None:
        self._name = name.replace(":", ".")
        self._function = function

    @functools.cached_property
    def file_name(self) -> str:
        """The name of the build that this process would make."""
        processor = self._function.targetctx.codegen().magic_tuple()
        return self.portable_name if processor[1:] == ("generic", "") else self._named(processor)

    @functools.cached_property
    def portable_name(self) -> str:
        """The name of the build for any processor of this family."""
        # The rest of the triple holds the version of macOS, which differs from player to player.
        family = self._function.targetctx.codegen().magic_tuple()[0].partition("-")[0]
        return self._named((family, sys.platform))

    def _named(self, processor: tuple[str, ...]) -> str:
        tools = (sys.version_info[:2], numba.__version__, llvmlite.__version__, _COMPILER_REVISION)
        key = hashlib.sha256(repr((_digest(self._function), processor, tools)).encode())
        return f"{self._name}-{key.hexdigest()[:24]}{KERNEL_SUFFIX}"

    def stored(self) -> bytes | None:
        """The content of a whole file that holds this kernel, prebuilt or cached."""
        return _whole(PREBUILT / self.portable_name) or recall(self._file())

    def _file(self) -> Path:
        return cache_folder() / "kernels" / self.file_name

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (data := self.stored()) is None:
            return None
        # Numba would also import its whole compiler here, which finished code does not need.
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(content(data)))

    def save_overload(self, signature: Any, result: Any) -> None:
        keep(self._file(), serialize.dumps(result._reduce()))


def keep(file: Path, data: bytes) -> None:
    """Write a file of the cache, with a checksum before its content."""
    # With nowhere to write, the kernel still runs; it is only compiled again next time.
    with contextlib.suppress(OSError, LurkerError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(file, hashlib.sha256(data).digest() + data)
        trim_cache(file, _MOST_BYTES, _MOST_FILES)


def recall(file: Path) -> bytes | None:
    """All the bytes of a file of the cache, unless it is missing or damaged."""
    if data := _whole(file):
        with contextlib.suppress(OSError):
            os.utime(file)  # Marks it as lately used.
    return data


def content(data: bytes) -> bytes:
    """What was kept in a file, without its checksum."""
    return data[_CHECKSUM_SIZE:]


def _whole(file: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        data = file.read_bytes()
        if hashlib.sha256(content(data)).digest() == data[:_CHECKSUM_SIZE]:
            return data
    return None
