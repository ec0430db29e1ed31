"""All that is special to Numba, behind typed decorators.

A compiled function's annotations are its one signature, so nothing compiles twice and an array of
the wrong type is an error. They may be ``float``, ``int``, ``bool``, ``None``, tuples, named
tuples, the array types here, a ``Record`` or a ``Table`` of records. Arrays must be C-contiguous
and writable.

Where a native library matches this copy of Lurker, the same names call into that, and Numba is
never imported. So other packages import from here alone.
"""

from typing import TYPE_CHECKING

from lurker._jit._library import LIBRARY, PACKAGED_SOURCES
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
    Quad,
    Record,
    Singles,
    Singles2,
    Table,
    Table2,
    dtype_of,
    grown,
    offset_of,
    page_in,
    table,
    table2,
)

if TYPE_CHECKING or LIBRARY is None:
    from lurker._jit import _quads as quads
    from lurker._jit._build import all_kernels, prepare, unchecked
    from lurker._jit._decorators import allocating, helper, inline, kernel
    from lurker._jit._prefetch import prefetch
else:
    from lurker._jit._native import all_kernels, helper, kernel, prepare, unchecked

    allocating, inline = kernel, helper
    prefetch = quads = None  # Only the bodies of compiled functions use them, which never run.

__all__ = [
    "F32",
    "I8",
    "I16",
    "I32",
    "PACKAGED_SOURCES",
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
    "Quad",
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
    "offset_of",
    "page_in",
    "prefetch",
    "prepare",
    "quads",
    "table",
    "table2",
    "unchecked",
]
