"""The found jumps of one dynamic mesh, which shut while something is in their way."""

from __future__ import annotations

from typing import Any, cast

import numpy as np

from lurker._jit import Bools, Floats2, Ints2, Table, dtype_of, prepare, unchecked
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import WALL
from lurker.geometry._prisms import Prisms
from lurker.navigation._baked import BakedMesh
from lurker.navigation._cutters import Box
from lurker.navigation._mesh import NONE, BodySize
from lurker.navigation._tops import Tops
from lurker.navigation.jumps._arcs import clear_of_prisms
from lurker.navigation.jumps._at_tops import jumps_at
from lurker.navigation.jumps._finding import clear_of_walls, ends_of, jumps_of, kernels_for
from lurker.navigation.jumps._landings import longest_reach
from lurker.navigation.jumps._leap import Jump, Leap


class JumpSet:
    """Whether a jump is clear depends only on the edits in force, so nothing here is saved.

    Attributes:
        rows: The jumps at the tops of obstacles, and then those of the bake.
        signature: The bytes of where the latter start and end.
        areas: The area number of each.
    """

    def __init__(self, baked: BakedMesh, leap: Leap, areas: list[int]) -> None:
        prepare(clear_of_prisms, *kernels_for(baked.shape))
        self.leap, self._baked_rows = leap, jumps_of(baked, leap)
        self._baked, self._area_of = baked, np.array(areas, np.int32)
        self._at_tops: dict[int, Table[Jump]] = {}
        self._take(self._baked_rows)
        self.signature = self.starts.tobytes() + self.ends.tobytes()
        self._size = BodySize(*map(float, baked.size))
        self._prisms = Prisms(flat=baked.plan is not None)
        self._checked = self._prisms.sorted()
        self._cells = baked.plan.cells if baked.plan else None

    def _take(self, rows: Table[Jump]) -> None:
        self.rows, self.areas = rows, self._area_of[rows["kind"]]
        self.starts, self.ends = ends_of(rows)
        self._unwalled, self._clear = np.ones((2, len(rows)), np.bool_)

    def follow_tops(self, tops: Tops, changed: dict[int, Box]) -> None:
        """Find the jumps afresh at each top that is within reach of a change."""
        near = tops.near(list(changed.values()), longest_reach(self._size, self.leap))
        for key in (*changed, *near):
            self._at_tops.pop(key, None)
        for key in tops.ground.keys() & near:
            self._at_tops[key] = jumps_at(key, tops, self._baked, self.leap)
        parts = [*(self._at_tops[key] for key in sorted(self._at_tops)), self._baked_rows]
        self._take(cast("Table[Jump]", np.concatenate(parts, dtype=dtype_of(Jump))))

    def row(self, key: int) -> tuple[Any, ...]:
        """The fields of the jump whose link has a key."""
        fields: tuple[Any, ...] = self.rows.item(key - NONE)
        return fields

    def link_row(self, key: int) -> int:
        """The row of the mesh's links that goes the way of the jump with a key."""
        return 2 * (len(self.rows) + key - NONE)

    def has(self, key: int, start: Inner) -> bool:
        """Whether a key names a jump of this set, and not one of a body's former profile."""
        return 0 < NONE - key <= len(self.rows) and self.row(key)[:3] == start

    def is_blocked(self, key: int, start: Inner) -> bool:
        """Whether it `has` a jump, and that has been shut."""
        if self._checked is not self._prisms.sorted():  # The mesh is holding edits for a batch.
            self.recheck()
        return self.has(key, start) and not self._clear[key - NONE]

    def block(self, key: int, outline: Floats2, bottom: float, top: float) -> None:
        """Add or move a door or an obstacle."""
        self._prisms.put(key, outline, bottom, top, WALL)

    def unblock(self, key: int) -> None:
        """Remove one, if it is there."""
        self._prisms.drop(key)

    def note_cells(self, walls: CollisionWorld, cells: Ints2) -> None:
        """Look again at the leaps near cells that have been built on or dug out."""
        if self._cells is None or not len(cells):
            return
        corners = np.vstack([cells, cells + 1]) * np.array(self._cells.step) + self._cells.corner
        low, high = corners.min(axis=0), corners.max(axis=0)
        a, b, margin = self.starts[:, :2], self.ends[:, :2], self._size.radius
        near = (np.minimum(a, b) <= high + margin) & (np.maximum(a, b) >= low - margin)
        rows = np.flatnonzero(near.all(axis=1))
        self._unwalled[rows] = clear_of_walls(walls, self._size, self.starts[rows], self.ends[rows])

    def recheck(self) -> Bools:
        """Whether each arc is clear now."""
        prisms, corners, _ = self._checked = self._prisms.sorted()
        unchecked(clear_of_prisms)(prisms, corners, self._size, self.rows, self._clear)
        self._clear &= self._unwalled
        return self._clear
