"""Numba's compiler, less the work that kernels have no need of."""

from __future__ import annotations

from types import CodeType
from typing import Any

from numba.core import typed_passes, untyped_passes
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass

from lurker._jit._linking import HelperLibrary, KernelLibrary
from lurker._jit._lowering import Lowering
from lurker._jit._typing import Typing

# The rest serve closures, with blocks, literal types, whole arrays and reference counting.
_NEEDED_PASSES = {
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.DeadBranchPrune,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
}


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "lurker_lowering"
    lowering_class = Lowering


class QuickCompiler(Compiler):  # type: ignore[misc]
    """Compiles a kernel, or leaves a helper as code for kernels to link in."""

    def compile_extra(self, function: Any) -> Any:
        if function.__code__.co_exceptiontable:
            raise TypeError(f"{function.__qualname__}: compiled code cannot use try or with")
        state = self.state
        library = HelperLibrary if state.flags.no_cpython_wrapper else KernelLibrary
        state.library = library(state.targetctx.codegen(), function.__qualname__)
        state.library.enable_object_caching()
        state.typingctx = Typing(state.typingctx)
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        constants = self.state.func_id.code.co_consts
        has_closure = any(isinstance(each, CodeType) for each in constants)
        needs_all = self.state.flags.nrt or has_closure
        pipeline.passes = [
            (_LoweringPass if each is typed_passes.NativeLowering else each, description)
            for each, description in pipeline.passes
            if needs_all or each in _NEEDED_PASSES
        ]
        pipeline.finalize()
        return [pipeline]
