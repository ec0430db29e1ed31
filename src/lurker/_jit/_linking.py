"""LLVM's share of compiling: each helper is only tidied, and each kernel is optimised once.

Numba would optimise every function together with all that it calls, and build machine code for
it. A helper only ever runs as part of a kernel, which does both again.
"""

from __future__ import annotations

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary


class _NoEngine:
    """Numba's code generator, for code that was never handed to it."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _Library(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]

    def _optimize_functions(self, module: Any) -> None:
        """Only what shortens the code cheaply, before it is copied into each caller."""
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())


class HelperLibrary(_Library):
    """One helper's own code, for kernels to link in."""

    @property
    def codegen(self) -> _NoEngine:
        return _NoEngine(self._codegen)

    @property
    def needs(self) -> list[Any]:
        """The libraries of the functions that it calls."""
        return [*self._linking_libraries]

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class KernelLibrary(_Library):
    """A kernel, with all that it calls."""

    def finalize(self) -> None:
        # The linker takes only what is already called, so callers must come first.
        self._linking_libraries = [*reversed(_callees_first(self._linking_libraries, {}))]
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Without Numba's first round, which is there to prune reference counting."""
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)


def _callees_first(libraries: list[Any], found: dict[Any, None]) -> dict[Any, None]:
    """Add libraries to ``found``, each after all those that it needs and does not hold."""
    for each in libraries:
        if each not in found and isinstance(each, HelperLibrary):
            _callees_first(each.needs, found)
        found.setdefault(each)
    return found
