"""What a body must not be moved through: the level's walls, built cells, doors and obstacles."""

from __future__ import annotations

import math
from typing import NamedTuple, cast

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2, Ints2
from lurker.geometry._collision_world import CollisionWorld, collision_world_of
from lurker.geometry._frame import Inner
from lurker.geometry._layers import BARRIER, IMPASSABLE, OBSTACLE, WALL
from lurker.geometry._shapes import Plan, Soup
from lurker.navigation._build_order import BuildOrder
from lurker.navigation._mesh import BodySize

_FIXED = WALL | BARRIER
# A point is inside something only if these, just round it, all are. So a point on a face is on
# that face's side, and a point on the seam of two crates is in both. No level has walls so slanted.
_PROBES = 1e-5 * np.array([(0.93, 0.37, 0), (-0.37, 0.93, 0), (-0.93, -0.37, 0), (0.37, -0.93, 0)])
_OVER_A_STEP = 0.05  # metres by which rays clear the highest step
_UNDERFOOT = 0.3  # metres above and below a point in which a surface counts as its floor
_DEEP = 1e4  # metres
# The share of its radius that a body keeps from what it passes. A 3D mesh promises little more.
_SQUEEZE = 0.8


class Blocker(NamedTuple):
    """A door or an obstacle, and the heights of the ground that it blocks."""

    outline: Floats2
    low: float
    high: float


class Obstructions:
    """The solid things of one dynamic mesh.

    Attributes:
        blockers: By key. The mesh keeps them up to date.
    """

    def __init__(self, shape: Plan | Soup, size: BodySize, build_order: BuildOrder) -> None:
        self.shape, self.size, self.build_order = shape, size, build_order
        self.flat = isinstance(shape, Plan)
        self.blockers: dict[int, Blocker] = {}
        self._edited: CollisionWorld | None = None

    @property
    def walls(self) -> CollisionWorld:
        """The level, with its cells as they are now."""
        return self._edited or collision_world_of(self.shape)

    def set_cells(self, cells: Ints2, solid: bool) -> None:
        """Build on or dig out cells."""
        self._edited = self._edited or self.walls.fork()
        self._edited.set_cells(cells, solid)

    def is_in_wall(self, point: Inner) -> bool:
        """Whether a point is inside a wall or a barrier, or outside the level. 2D only."""
        probes = _PROBES + point
        return self.flat and not self.walls.clear(probes, probes, _FIXED).any()


class Surroundings:
    """The obstructions round one point, less those that it is inside and so may leave.

    Attributes:
        buried: Whether it is inside a door, an obstacle, or cells that were built over it.
        extent: How far those reach from it.
    """

    def __init__(self, things: Obstructions, point: Inner, keys_here: list[int]) -> None:
        self._things, self._point = things, point
        size = things.size
        self._lift = 0.0 if things.flat else min(size.climb + _OVER_A_STEP, 0.9 * size.height)
        self._walls, self._world = things.walls, things.walls
        self._left_out: set[int] = set()
        self._blockers: list[Blocker] = []
        self.buried, self.extent = False, 0.0
        if keys_here:
            self._leave_out_blockers(keys_here)

    def leave_out_built_cells(self) -> bool:
        """Let a body out through the cells that were built over it. False if there are none."""
        shape = self._things.shape
        if not isinstance(shape, Plan) or shape.cells is None:
            return False
        corner, step = shape.cells.corner, shape.cells.step
        under = np.floor(((_PROBES + self._point)[:, :2] - corner) / step).astype(int)
        cells = self._things.build_order.built_with(map(tuple, under.tolist()))
        if len(cells):
            self._walls = self._walls.fork()
            self._walls.set_cells(cells, False)
            self._cover(corner + (cells + 0.5) * step, math.hypot(*step))
            self.buried = True
        return bool(len(cells))

    def take_in(self, keys: list[int]) -> None:
        """Add the blockers that may be in the way."""
        self._blockers = [self._things.blockers[key] for key in keys if key not in self._left_out]
        self._world = self._walls.fork() if self._blockers else self._walls
        for number, (outline, low, high) in enumerate(self._blockers):
            self._world.put(number, outline, low + self._lift, high + self._lift, OBSTACLE)

    def in_view(self, places: Floats2, *, walls: bool = True) -> list[int]:
        """Which places have a clear line from the point, a step above the ground."""
        mask = IMPASSABLE if walls else OBSTACLE
        ends = places + np.array([0.0, 0.0, self._lift])
        starts = np.full_like(ends, (*self._point[:2], self._point[2] + self._lift))
        clear = self._world.clear(starts, ends, mask)
        if not self._things.flat:
            # From a table or a ledge, the way is out and then down.
            over = np.column_stack([ends[:, :2], np.maximum(starts[:, 2], ends[:, 2])])
            clear |= self._world.clear(starts, over, mask) & self._world.clear(over, ends, mask)
        numbers: list[int] = np.flatnonzero(clear).tolist()
        return numbers

    def bottlenecks(self, radius: float, reach: float) -> list[tuple[BaseGeometry, float]]:
        """What a body must keep its distance from on the way, so as not to slip through a crack.

        It may scrape along what it overlaps already. In 3D, the level's own walls are left out.
        """
        here, least = shapely.Point(self._point[:2]), _SQUEEZE * radius
        shapes: list[tuple[BaseGeometry, float]] = [
            (shape, least)
            for outline, low, high in self._blockers
            if low <= self._point[2] <= high and here.distance(shape := _shape_of(outline)) > least
        ]
        if self._things.flat and len(
            edges := self._walls.fixed.edges_near(self._point, reach, _FIXED)
        ):
            walls = cast(BaseGeometry, shapely.multilinestrings(edges.reshape(-1, 2, 2)))
            shapes.append((walls, min(least, _SQUEEZE * here.distance(walls))))
        return shapes

    def is_standing(self) -> bool:
        """Whether the point is on a surface of a 3D level, and not in the air or the ground."""
        x, y, z = self._point
        return not self._walls.is_clear((x, y, z + _UNDERFOOT), (x, y, z - _UNDERFOOT), _FIXED)

    def is_in_solid(self, nearest: Inner) -> bool:
        """Whether the point seems to be inside a solid of a 3D level, or under all of it."""
        x, y, z = self._point
        start = (x, y, z + self._lift)
        if self._walls.is_clear(start, (x, y, z - _DEEP), _FIXED):
            return True
        return self._walls.meets_a_back(start, (*nearest[:2], nearest[2] + self._lift), _FIXED)

    def _leave_out_blockers(self, keys: list[int]) -> None:
        probes, z, height = _PROBES + self._point, self._point[2], self._things.size.height
        covered, holding = ~self._walls.clear(probes, probes, _FIXED), []
        for key in keys:
            outline, low, high = self._things.blockers[key]
            # Standing on a crate is like being inside it: any side will do.
            if low <= z <= high + height:
                inside = shapely.contains_xy(_shape_of(outline), probes[:, 0], probes[:, 1])
                covered |= inside
                holding += [key] * bool(inside.any())
        if holding and covered.all():
            self.buried, self._left_out = True, set(holding)
            for key in holding:
                self._cover(self._things.blockers[key].outline, 0.0)

    def _cover(self, corners: Floats2, margin: float) -> None:
        farthest = float(np.linalg.norm(corners - self._point[:2], axis=1).max())
        self.extent = max(self.extent, farthest + margin)


def _shape_of(outline: Floats2) -> BaseGeometry:
    return shapely.Polygon(outline) if len(outline) > 2 else shapely.LineString(outline)
