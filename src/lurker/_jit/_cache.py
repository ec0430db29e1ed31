"""The disk cache of compiled kernels.

Numba's own cache looks at one source file, so it goes stale when a helper in another is edited.
This one names each file by a hash of all that the machine code depends on: the bytecode of the
kernel and of everything it calls, their constants and types, the compiler and the processor. It
needs no source files, so it works in a frozen game too.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import hashlib
import opcode
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import compiler, serialize
from numba.core.caching import NullCache
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

from lurker._errors import LurkerError
from lurker._jit._types import Record, numba_type
from lurker._storage import cache_folder, write_bytes

PREBUILT = Path(__file__).with_name("prebuilt")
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
    return getattr(value, "__qualname__", None) or repr(value)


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
    parts.append(repr(source.__defaults__))
    names: list[str] = []
    for code in _code_parts(source.__code__):
        names += code.co_names
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        parts += [code.co_code.hex(), repr(constants), repr(code.co_names)]
    parts += [_describe(value, names) for value in _globals_read(source).values()]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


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
        """The name of this build's file."""
        processor = self._function.targetctx.codegen().magic_tuple()
        tools = (sys.version_info[:2], numba.__version__, llvmlite.__version__)
        key = hashlib.sha256(repr((_digest(self._function), processor, tools)).encode())
        return f"{self._name}-{key.hexdigest()[:24]}.kernel"

    def stored(self) -> bytes | None:
        """The cached build, if there is a whole one."""
        for folder in (PREBUILT, cache_folder() / "kernels"):
            with contextlib.suppress(OSError):
                data = (folder / self.file_name).read_bytes()
                if hashlib.sha256(data[_CHECKSUM_SIZE:]).digest() == data[:_CHECKSUM_SIZE]:
                    return data[_CHECKSUM_SIZE:]
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (data := self.stored()) is None:
            return None
        # Numba would also import its whole compiler here, which finished code does not need.
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Any, result: Any) -> None:
        data = serialize.dumps(result._reduce())
        folder = cache_folder() / "kernels"
        # With nowhere to write, the kernel still runs; it is only compiled again next time.
        with contextlib.suppress(OSError, LurkerError):
            folder.mkdir(parents=True, exist_ok=True)
            write_bytes(folder / self.file_name, hashlib.sha256(data).digest() + data)
