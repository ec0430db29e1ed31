"""The order in which a world's cells were built, which says how a body may get out from under."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Ints2

Cell = tuple[int, int]


class BuildOrder:
    """For each built cell, the tick and the number of the call that built it.

    A body may leave through the cell that was built on it, and through those built with that one
    or later in the same tick. Every other cell was a wall to it already.
    """

    def __init__(self) -> None:
        self._stamps: dict[Cell, tuple[int, int]] = {}
        self._calls = 0

    def note_built(self, cells: Iterable[Cell], tick: int) -> None:
        """Note one call's cells, which were open until now."""
        if stamps := dict.fromkeys(cells, (tick, self._calls + 1)):
            self._calls += 1
            self._stamps |= stamps

    def note_dug(self, cells: Iterable[Cell]) -> None:
        """Forget cells."""
        for cell in cells:
            self._stamps.pop(cell, None)

    def built_with(self, under: Iterable[Cell]) -> Ints2:
        """The cells, as (column, row), that a body which is under these may leave through."""
        cells: list[Cell] = []
        if stamps := [self._stamps[cell] for cell in under if cell in self._stamps]:
            tick, call = max(stamps)
            cells = [cell for cell, (t, n) in self._stamps.items() if t == tick and n >= call]
        return np.array(cells, np.int32).reshape(-1, 2)

    def to_array(self) -> NDArray[np.int64]:
        """Rows of column, row, tick and the call's rank, so that dug cells leave no trace."""
        rows = sorted((*cell, *stamp) for cell, stamp in self._stamps.items())
        array = np.array(rows, np.int64).reshape(-1, 4)
        array[:, 3] = np.unique(array[:, 3], return_inverse=True)[1]
        return array

    def restore(self, array: NDArray[Any]) -> None:
        """The reverse of ``to_array``."""
        self._stamps = {(column, row): (t, n) for column, row, t, n in array.tolist()}
        self._calls = len(array)
