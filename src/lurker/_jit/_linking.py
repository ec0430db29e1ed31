"""A compiler for helpers that stops short of machine code.

Numba optimises each function together with all that it calls, and then builds machine code for
it. A helper only ever runs as part of a kernel, which does both again, so for one that is several
calls deep nearly all of that work is thrown away.
"""

from __future__ import annotations

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _NoEngine:
    """Numba's code generator, for code that was never handed to it."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _LinkOnly(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> _NoEngine:
        return _NoEngine(self._codegen)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Leaves a function as code for kernels to link in."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnly(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
