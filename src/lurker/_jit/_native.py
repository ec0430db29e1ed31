"""The decorators as they are when the native library is in use, and nothing is compiled."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, cast

from lurker._errors import LurkerError
from lurker._jit._library import LIBRARY, PREBUILT
from lurker._jit._signatures import Signature, kernel_name, signature_of
from lurker._jit._sources import import_kernels
from lurker._jit._types import F


class NativeKernel:
    """A kernel of the library. It is bound at first need, once its annotations can be read."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._name = function, kernel_name(function)
        functools.update_wrapper(self, function)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            arguments = inspect.signature(self._function).bind(*arguments, **keywords).args
        return self.checked(*arguments)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    @functools.cached_property
    def checked(self) -> Callable[..., Any]:
        """The kernel, refusing arrays of the wrong type."""
        return self._bound(checked=True)

    @functools.cached_property
    def unchecked(self) -> Callable[..., Any]:
        """The kernel, taking any array of the right dimensions."""
        return self._bound(checked=False)

    @functools.cached_property
    def _signature(self) -> Signature:
        return signature_of(self._function)

    def _bound(self, *, checked: bool) -> Callable[..., Any]:
        assert LIBRARY is not None
        if LIBRARY.manifest.kernels.get(self._name) != self._signature.digest:
            raise LurkerError(
                f"The native library in {PREBUILT} does not hold {self._name} as it is here. "
                "Build it again from this version of Lurker, or set LURKER_NATIVE=0."
            )
        return LIBRARY.bridge.function(self._name, self._signature, checked=checked)


_KERNELS: list[NativeKernel] = []


def kernel(function: F) -> F:
    """An entry point from Python."""
    _KERNELS.append(NativeKernel(function))
    return cast(F, _KERNELS[-1])


def helper(function: F) -> F:
    """A function that only kernels call, and so is already part of them."""
    return function


def all_kernels() -> list[Callable[..., Any]]:
    """Every kernel in Lurker."""
    import_kernels()
    return [*_KERNELS]


def prepare(*kernels: Callable[..., Any]) -> None:
    """Bind kernels now, so that none reads its annotations in the middle of a game."""
    for each in cast(tuple[NativeKernel, ...], kernels):
        _ = each.checked, each.unchecked


def unchecked(kernel: F) -> F:
    """A kernel for callers that make the arrays themselves, since a wrong one would be misread."""
    return cast(F, cast(NativeKernel, kernel).unchecked)
