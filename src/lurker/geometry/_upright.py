"""Rays in a side view, whose plan stands upright in the x-z plane and is endless in y."""

from __future__ import annotations

import numpy as np

from lurker._jit import Bools, Bytes, Floats2, Table, table
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._rays import Hit
from lurker.geometry._shapes import Plan

_BELOW_THE_TOP = 1e-4
_NO_HITS = table(Hit, 0)


class UprightWorld(CollisionWorld):
    """Takes inner points, and answers from the flat plan. Outlines for ``put`` are the plan's.

    The plan includes some sky. What is higher still looks, and is seen, as if at its top edge.
    """

    def __init__(self, plan: Plan, side: int) -> None:
        super().__init__(plan)
        self._side = side
        self._top = max(side * y for y in plan.outline.bounds[1::2]) - _BELOW_THE_TOP

    @property
    def lying(self) -> CollisionWorld:
        """The same walls, doors and obstacles, for questions on the axes of the plan."""
        flat = object.__new__(CollisionWorld)
        vars(flat).update(vars(self))
        return flat

    def flat(self, point: Inner) -> Inner:
        """A point on the axes of the plan."""
        return point[0], min(point[2], self._top) * self._side, 0.0

    def upright(self, direction: Inner) -> Inner:
        """A direction of the plan, on the inner axes."""
        return direction[0], 0.0, direction[1] * self._side + 0.0

    def is_clear(self, a: Inner, b: Inner, mask: int) -> bool:
        ends = np.array((self.flat(a), self.flat(b)), np.float64)
        return bool(super()._trace(ends[:1], ends[1:], mask, _NO_HITS)[0])

    def view_outline(
        self, eye: Inner, facing: tuple[float, float], angle: float, reach: float, mask: int
    ) -> Floats2:
        """A fan in the x-z plane. The second number of ``facing`` is how much it points up."""
        ahead = facing[0], facing[1] * self._side
        fan = self.lying.view_outline(self.flat(eye), ahead, angle, reach, mask)
        return np.column_stack([fan[:, 0], fan[:, 2], fan[:, 1] * self._side])

    def _trace(self, starts: Floats2, ends: Floats2, masks: int | Bytes, hits: Table[Hit]) -> Bools:
        clear = super()._trace(self._laid_flat(starts), self._laid_flat(ends), masks, hits)
        if len(hits):
            hits["normal_z"][:] = hits["normal_y"] * self._side
            hits["normal_y"][:] = 0.0
        return clear

    def _laid_flat(self, points: Floats2) -> Floats2:
        flat = np.zeros((len(points), 3))
        flat[:, 0] = points[:, 0]
        flat[:, 1] = np.minimum(points[:, 2], self._top) * self._side
        return flat
