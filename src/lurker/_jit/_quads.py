"""Four floats that are worked on at once, in the processor's vector registers.

Numba does not do this by itself where indices are checked. These run only in compiled code.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lurker._jit._types import Floats2, Quad

_QUAD = types.UniTuple(types.float64, 4)
_VECTOR = ir.VectorType(ir.DoubleType(), 4)
_LANES = [ir.IntType(32)(lane) for lane in range(4)]


def _packed(builder: Any, quad: Any) -> Any:
    vector = ir.Constant(_VECTOR, ir.Undefined)
    for lane, value in zip(_LANES, cgutils.unpack_tuple(builder, quad, 4), strict=True):
        vector = builder.insert_element(vector, value, lane)
    return vector


def _unpacked(builder: Any, vector: Any) -> Any:
    return cgutils.pack_array(builder, [builder.extract_element(vector, lane) for lane in _LANES])


def _paired(name: str, work: Callable[[Any, Any, Any], Any], result: Any = _QUAD) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        answer = work(builder, *(_packed(builder, value) for value in values))
        return _unpacked(builder, answer) if result is _QUAD else answer

    def typed(context: Any, a: Any, b: Any) -> Any:
        return result(_QUAD, _QUAD), emit

    typed.__name__ = typed.__qualname__ = name
    return intrinsic(typed)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _if_positive(builder: Any, test: Any, value: Any) -> Any:
    zero = ir.Constant(_VECTOR, None)
    return builder.select(builder.fcmp_ordered(">", test, zero), value, zero)


def _root(context: Any, quad: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.sqrt.v4f64")
        return _unpacked(builder, builder.call(function, [_packed(builder, values[0])]))

    return _QUAD(_QUAD), emit


def _not_above(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(4))
    return builder.zext(bits, ir.IntType(64))


def _quad_at(context: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = context.make_array(array)(context, builder, values[0])
        index = builder.mul(values[1], values[1].type(4))
        # Checked as a flat array, which is safe whatever the shape.
        last = builder.or_(index, index.type(3))
        cgutils.do_boundscheck(context, builder, last, rows.nitems)
        address = builder.bitcast(builder.gep(rows.data, [index]), _VECTOR.as_pointer())
        return _unpacked(builder, builder.load(address, align=8, typ=_VECTOR))

    if array.copy(readonly=False) == types.Array(types.float64, 2, "C"):
        return _QUAD(array, types.int64), emit
    return None


quad_at: Callable[[Floats2, int], Quad] = intrinsic(_quad_at)
"""A row of an array of shape (n, 4)."""
root: Callable[[Quad], Quad] = intrinsic(_root)
if_positive: Callable[[Quad, Quad], Quad] = _paired("if_positive", _if_positive)
"""The second where the first is above zero, and zero elsewhere."""
plus: Callable[[Quad, Quad], Quad] = _paired("plus", ir.IRBuilder.fadd)
over: Callable[[Quad, Quad], Quad] = _paired("over", ir.IRBuilder.fdiv)
minus: Callable[[Quad, Quad], Quad] = _paired("minus", ir.IRBuilder.fsub)
times: Callable[[Quad, Quad], Quad] = _paired("times", ir.IRBuilder.fmul)
least: Callable[[Quad, Quad], Quad] = _paired("least", _lesser)
most: Callable[[Quad, Quad], Quad] = _paired("most", _greater)
not_above: Callable[[Quad, Quad], int] = _paired("not_above", _not_above, types.int64)
"""A bit for each lane, from the lowest, that is set where the first is at most the second."""
