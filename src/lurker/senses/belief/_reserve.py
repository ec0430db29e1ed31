"""Memory that is taken while a game loads, for the first maps to be made in."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from lurker._jit import page_in

Zeros: TypeAlias = Callable[[tuple[int, ...], DTypeLike], Any]
"""What makes an array of zeros, from a shape and a type."""

_ALIGNMENT = 64  # bytes


class Reserve:
    """A bump allocator. A first write to memory can take longer than making a map in it.

    Later maps need none of it, since they mostly get the memory of those that have ended.
    """

    def __init__(self, size: int) -> None:
        self._left = np.zeros(size, np.uint8)
        page_in(self._left)

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Any:
        """An array from the reserve, or a new one if too little is left."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if not 0 < size <= len(self._left):
            return np.zeros(shape, dtype)
        taken, self._left = self._left[:size], self._left[size + -size % _ALIGNMENT :]
        return taken.view(dtype).reshape(shape)
