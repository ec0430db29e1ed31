"""Shorter LLVM code for what kernels do most. The time to compile goes with its length.

Numba keeps variables on the stack, copies an array there to index it, and takes a tuple of arrays
apart to pass it, all for LLVM to undo. Whatever is not handled here is left to Numba.
"""

from __future__ import annotations

import functools
import operator
from collections import defaultdict
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs
from numba.core.lowering import Lower
from numba.cpython.builtins import do_minmax

from lurker._jit._typing import EXTREMES, are_numbers, is_extreme, is_truncation


class Lowering(Lower):  # type: ignore[misc]
    """Numba's lowering, with short cuts that give the same results."""

    def _find_singly_assigned_variable(self) -> None:
        counts_references = self.context.enable_nrt
        self._singly_assigned_vars = set() if counts_references else _in_registers(self.func_ir)
        self._blk_local_varmap: dict[str, Any] = {}

    def alloca(self, name: str, kind: Any) -> Any:
        """Without measuring the variable for a debugger."""
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    # An inlined helper never meets a calling convention, so it takes its arguments whole.

    def setup_function(self, description: Any) -> None:
        if not description.inline:
            super().setup_function(description)
            return
        self.function = self._declare_inlined(description)
        self.entry_block = self.function.append_basic_block("entry")
        self.builder = llvm.IRBuilder(self.entry_block)
        self.call_helper = self.call_conv.init_call_helper(self.builder)

    def extract_function_arguments(self) -> None:
        if self.fndesc.inline:
            self.fnargs = self.call_conv.get_arguments(self.function)
        else:
            super().extract_function_arguments()

    def _declare_inlined(self, description: Any) -> Any:
        bare = self.call_conv.get_function_type(description.restype, ())
        takes = [*bare.args, *map(self.context.get_value_type, description.argtypes)]
        shape = llvm.FunctionType(bare.return_type, takes)
        function = cgutils.get_or_insert_function(self.module, shape, description.mangled_name)
        function.attributes.add("alwaysinline")
        return function

    def _call_inlined(self, built: Any, arguments: list[Any]) -> Any:
        builder, callee = self.builder, self._declare_inlined(built.fndesc)
        self.library.add_linking_library(built.library)
        with builder.goto_entry_block():
            result = builder.alloca(callee.args[0].type.pointee)
        status = builder.call(callee, [result, self.function.args[1], *arguments])
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            builder.ret(status)
        return self.context.get_returned_value(builder, built.fndesc.restype, builder.load(result))

    def _lower_call_normal(self, function: Any, call: Any, signature: Any) -> Any:
        def arguments() -> list[Any]:
            return [*self.fold_call_args(function, signature, call.args, call.vararg, call.kws)]

        context, kinds = self.context, signature.args
        name = function.typing_key if isinstance(function, types.Function) else None
        if isinstance(function, types.Dispatcher):
            built = function.dispatcher.overloads[kinds]
            if built.fndesc.inline:
                return self._call_inlined(built, arguments())
        elif is_extreme(function, kinds):
            return do_minmax(context, self.builder, kinds, arguments(), EXTREMES[name])
        elif is_truncation(function, kinds) or (name is bool and kinds == (types.boolean,)):
            return context.cast(self.builder, *arguments(), *kinds, signature.return_type)
        elif name is len and isinstance(kinds[0], types.Array):
            return self._part(kinds[0], arguments()[0], "shape", 0)
        return super()._lower_call_normal(function, call, signature)

    def lower_binop(self, result: Any, operation: Any, function: Any) -> Any:
        signature = self.fndesc.calltypes[operation]
        # Numba multiplies out a constant power.
        if function is operator.pow or not are_numbers(signature.args):
            return super().lower_binop(result, operation, function)
        sides = [*map(self._cast_var, (operation.lhs, operation.rhs), signature.args)]
        value = self.context.get_function(function, signature)(self.builder, sides)
        return self.context.cast(self.builder, value, signature.return_type, result)

    # Items of arrays.

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op in ("getitem", "static_getitem"):
            index = expression.index if expression.op == "getitem" else expression.index_var
            if (address := self._address(expression.value, index)) is not None:
                item = self.typeof(expression.value.name).dtype
                value = self.context.unpack_value(self.builder, item, address)
                return self.context.cast(self.builder, value, item, result)
        elif expression.op == "getattr":
            kind = self.typeof(expression.value.name)
            if isinstance(kind, types.BaseNamedTuple) and expression.attr in kind.fields:
                place = kind.fields.index(expression.attr)
                value = self.builder.extract_value(self.loadvar(expression.value.name), place)
                return self.context.cast(self.builder, value, kind[place], result)
        return super().lower_expr(result, expression)

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = statement.index if isinstance(statement, ir.SetItem) else statement.index_var
            if (address := self._address(statement.target, index)) is not None:
                item = self.typeof(statement.target.name).dtype
                value = self._cast_var(statement.value, item)
                self.context.pack_value(self.builder, item, value, address)
                return
        super().lower_inst(statement)

    def _address(self, array: Any, index: Any) -> Any:
        """Where one item of a C-contiguous array is. None for any other sort of indexing."""
        kind = self.typeof(array.name)
        if index is None or not (isinstance(kind, types.Array) and kind.layout == "C"):
            return None
        index_kind = self.typeof(index.name)
        is_tuple = isinstance(index_kind, types.BaseTuple)
        axes = [*index_kind] if is_tuple else [index_kind]
        whole = len(axes) == kind.ndim and all(isinstance(each, types.Integer) for each in axes)
        if not whole or not kind.aligned or self.context.enable_nrt:
            return None
        builder, value, given = self.builder, self.loadvar(array.name), self.loadvar(index.name)
        places = cgutils.unpack_tuple(builder, given, kind.ndim) if is_tuple else [given]
        offset = None
        for axis, (place, place_kind) in enumerate(zip(places, axes, strict=True)):
            size = self._part(kind, value, "shape", axis)
            inside = self._checked(place, place_kind, size)
            offset = inside if offset is None else builder.add(builder.mul(offset, size), inside)
        return builder.gep(self._part(kind, value, "data"), [offset])

    def _checked(self, place: Any, kind: Any, size: Any) -> Any:
        """An index, counted from the end if it is negative, and known to be in bounds."""
        builder = self.builder
        place = self.context.cast(builder, place, kind, types.intp if kind.signed else types.uintp)
        plain, onward = builder.block, builder.append_basic_block()
        unusual = builder.append_basic_block() if kind.signed else self._out_of_bounds
        # Without its sign a negative index is too large, so the usual case takes one test.
        is_inside = builder.icmp_unsigned("<", place, size)
        builder.cbranch(is_inside, onward, unusual).set_weights([100_000, 1])
        builder.position_at_end(onward)
        if not kind.signed:
            return place
        with builder.goto_block(unusual):
            wrapped = builder.add(place, size)
            is_inside = builder.icmp_unsigned("<", wrapped, size)
            builder.cbranch(is_inside, onward, self._out_of_bounds)
        either = builder.phi(place.type)
        either.add_incoming(place, plain)
        either.add_incoming(wrapped, unusual)
        return either

    @functools.cached_property
    def _out_of_bounds(self) -> Any:
        builder = llvm.IRBuilder(self.function.append_basic_block("out_of_bounds"))
        self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        return builder.block

    def _part(self, kind: Any, array: Any, name: str, *inner: int) -> Any:
        place = self.context.data_model_manager[kind].get_field_position(name)
        return self.builder.extract_value(array, [place, *inner])


def _in_registers(function: Any) -> set[str]:
    """The variables that are assigned once, in a block that dominates and precedes every use."""
    blocks, homes = function.blocks, defaultdict(list)
    for label, block in blocks.items():
        for assignment in block.find_insts(ir.Assign):
            homes[assignment.target.name].append(label)
    held = {name for name, labels in homes.items() if len(labels) == 1}
    dominators = compute_cfg_from_blocks(blocks).dominators()
    for label, names in compute_use_defs(blocks).usemap.items():
        before = {each for each in dominators.get(label, ()) if each < label}
        held -= {name for name in names & held if homes[name][0] not in before}
    return held
