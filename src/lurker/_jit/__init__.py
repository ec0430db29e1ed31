"""All that is special to Numba, behind typed decorators.

A compiled function's annotations are its one signature, so nothing compiles twice and an array of
the wrong type is an error. They may be ``float``, ``int``, ``bool``, ``None``, tuples, named
tuples, the array types here, a ``Record`` or a ``Table`` of records. Arrays must be C-contiguous
and writable.
"""

from lurker._jit._build import all_kernels, prepare, unchecked
from lurker._jit._decorators import allocating, helper, inline, kernel
from lurker._jit._prefetch import prefetch
from lurker._jit._types import (
    F32,
    I8,
    I16,
    I32,
    U8,
    U64,
    Bools,
    Bools2,
    Bytes,
    Bytes2,
    Columns,
    Floats,
    Floats2,
    Floats3,
    Ints,
    Ints2,
    Layout,
    Longs,
    Record,
    Singles,
    Singles2,
    Table,
    Table2,
    dtype_of,
    grown,
    table,
    table2,
)

__all__ = [
    "F32",
    "I8",
    "I16",
    "I32",
    "U8",
    "U64",
    "Bools",
    "Bools2",
    "Bytes",
    "Bytes2",
    "Columns",
    "Floats",
    "Floats2",
    "Floats3",
    "Ints",
    "Ints2",
    "Layout",
    "Longs",
    "Record",
    "Singles",
    "Singles2",
    "Table",
    "Table2",
    "all_kernels",
    "allocating",
    "dtype_of",
    "grown",
    "helper",
    "inline",
    "kernel",
    "prefetch",
    "prepare",
    "table",
    "table2",
    "unchecked",
]
