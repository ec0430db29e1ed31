"""The decorators that turn typed Python into machine code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from lurker._jit._cache import KernelCache
from lurker._jit._compiler import QuickCompiler
from lurker._jit._numba_types import numba_type
from lurker._jit._signatures import kernel_name
from lurker._jit._types import hints

F = TypeVar("F", bound=Callable[..., Any])

# Bounds checks stay on, since a bad index must never crash a game. They are cheap only with
# reference counting (_nrt) off, which is why kernels are handed their scratch arrays.
_OPTIONS = {
    "nopython": True,
    "boundscheck": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
    "forceinline": False,  # Or a helper would take this from whichever function first calls it.
}


class Compiled(CPUDispatcher):  # type: ignore[misc]
    """A function with one signature, taken from its annotations and compiled at first need."""

    cache: KernelCache | None = None

    def declared(self) -> Any:
        """The signature that the annotations spell."""
        types = {name: numba_type(hint) for name, hint in hints(self.py_func).items()}
        return types.pop("return")(*types.values())

    def ready(self) -> None:
        """Load or compile the function, if that has not been done."""
        with global_compiler_lock:
            if self._can_compile:
                self.compile(self.declared())
                self.disable_compile()

    def get_call_template(self, args: Any, kws: Any) -> Any:
        self.ready()
        return super().get_call_template(args, kws)

    def _compile_for_args(self, *args: Any, **kws: Any) -> Any:
        self.ready()
        return self


KERNELS: dict[str, Compiled] = {}


def _compiled(function: Callable[..., Any], **options: bool) -> Compiled:
    return Compiled(function, {}, _OPTIONS | options, pipeline_class=QuickCompiler)


def _entry(function: Callable[..., Any], **options: bool) -> Compiled:
    entry = _compiled(function, nogil=True, **options)
    name = kernel_name(function)
    entry.cache = entry._cache = KernelCache(name, entry)
    KERNELS[name] = entry
    return entry


def kernel(function: F) -> F:
    """An entry point from Python: cached on disk, free of the GIL, and unable to allocate."""
    return cast(F, _entry(function))


def allocating(function: F) -> F:
    """A kernel that may make and return arrays. The native library cannot hold one."""
    return cast(F, _entry(function, _nrt=True))


def helper(function: F) -> F:
    """A function that only compiled code calls."""
    return cast(F, _compiled(function, no_cpython_wrapper=True))


def inline(function: F) -> F:
    """A small helper, merged into each caller."""
    return cast(F, _compiled(function, no_cpython_wrapper=True, forceinline=True))
