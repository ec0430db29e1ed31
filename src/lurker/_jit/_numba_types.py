"""Numba's types for the annotations."""

from __future__ import annotations

import typing
from typing import Any

import numba
import numpy as np

from lurker._jit._types import Record, Table, Table2, cached, dtype_of, hints, layout_of


@cached
def numba_type(hint: Any) -> Any:
    """Numba's type for an annotation."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint is type(None):
        return numba.types.none
    if layout := layout_of(hint):
        item = numba.from_dtype(np.dtype(layout.code))
        return numba.types.Array(item, layout.dimensions, "C") if layout.dimensions else item
    if origin in (Table, Table2):
        return numba.types.Array(numba_type(parts[0]), 1 if origin is Table else 2, "C")
    if origin is tuple:
        return numba.types.BaseTuple.from_types([numba_type(part) for part in parts])
    if isinstance(hint, type) and issubclass(hint, Record):
        return numba.from_dtype(dtype_of(hint))
    if isinstance(hint, type) and issubclass(hint, tuple):
        return numba.types.BaseTuple.from_types([*map(numba_type, hints(hint).values())], hint)
    raise TypeError(f"{hint!r} cannot be the type of a compiled function's argument or result")
