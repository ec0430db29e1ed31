"""A hint to the processor, for kernels that visit the rows of a large table out of order."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_CACHE_LINE = 64


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, _, most), word = signature.args, ir.IntType(32)
    data = context.make_array(kind)(context, builder, arguments[0]).data
    row = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    size = min(context.get_abi_sizeof(context.get_data_type(kind.dtype)), most.literal_value)
    for offset in (*range(0, size - 1, _CACHE_LINE), size - 1):
        # For reading, into every level of the cache, as data.
        builder.call(hint, [builder.gep(row, [word(offset)]), word(0), word(3), word(1)])
    return context.get_dummy_value()


if TYPE_CHECKING:

    def prefetch(rows: Any, index: int, most: int) -> None: ...

else:

    @intrinsic(prefer_literal=True)
    def prefetch(typing_context, rows, index, most):
        """Start caching a row, up to a constant number of bytes. Any index is safe."""
        return (types.none(rows, types.int64, most), _emit) if rows.ndim == 1 else None
