"""Placement: the one way in which a body or a goal that is off the mesh is put on it.

The nearest ground may lie beyond a thin wall or a shut door. So a point goes to the nearest ground
that it has a clear line to, passing only through what it is already inside. Nearly always the
nearest ground is within a radius, where no wall can be, and no ray is needed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely

from lurker._jit import Floats2, prepare, unchecked
from lurker.geometry._frame import Inner
from lurker.navigation import _exits
from lurker.navigation._cutters import Box
from lurker.navigation._exits import EXIT_COLUMNS, depth_past_corner, list_exits
from lurker.navigation._flat import WIDEST
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation._obstructions import Obstructions, Surroundings
from lurker.navigation._points import nearest_ground, slide_from
from lurker.navigation._reach import Tolerances, body_encloses

Placed = tuple[int, Inner]
"""A polygon, and a point of it."""

SNAP = 2.0
"""How far beyond its own radius, in metres, a body is moved to put it on its mesh."""

_SAME_PLACE = 0.05  # metres
_RIM_RADII = 2.0  # the farthest that a corner of a ledge is from the mesh on it
_STRAIGHT_UP = 1e-6  # metres aside


class Arrival(NamedTuple):
    """How a body got to where it is: on this baked mesh, for this radius."""

    mesh: Mesh
    radius: float


class Goal(NamedTuple):
    """Where to head for a point, and whether to stand there is to have reached it."""

    polygon: int
    point: Inner
    reached: bool
    enclosed: bool  # it is inside something, or somewhere that no ground is in view of


class _Outcome(NamedTuple):
    placed: Placed | None
    buried: bool


class Placer:
    """Puts points on one mesh. For one thread at a time.

    Attributes:
        mesh: Replaced after each edit.
    """

    def __init__(
        self,
        mesh: Mesh,
        tolerances: Tolerances,
        obstructions: Obstructions,
        blockers_in: Callable[[Box], list[int]] = lambda box: [],
    ) -> None:
        self.mesh, self.tolerances = mesh, tolerances
        self._things, self._blockers_in = obstructions, blockers_in
        self._exits: Floats2 = np.zeros((256, EXIT_COLUMNS))

    def place(self, point: Inner, within: float, arrival: Arrival | None = None) -> Placed | None:
        """The nearest ground on a point's own side of every wall, or None if there is no room.

        With an ``arrival`` it is a body, which does not fit through cracks, and which may have had
        cells built over it. Otherwise a point inside a wall has no side, and any will do.
        """
        nearest = nearest_ground(self.mesh, point, within)
        if nearest is None or body_encloses(self.tolerances, nearest[1], point):
            return nearest
        return self._search(point, nearest, within, arrival).placed

    def place_goal(self, goal: Inner, island: int) -> Goal:
        """Where a body on an island should head for a goal. The polygon is NONE with no ground."""
        nearest = nearest_ground(self.mesh, goal, math.inf)
        if nearest is None:
            return Goal(NONE, goal, False, True)
        if body_encloses(self.tolerances, nearest[1], goal):
            return Goal(*nearest, True, False)
        placed, buried = self._search(goal, nearest, math.inf, None)
        if placed is None:
            return Goal(*nearest, False, True)
        if buried:
            # A goal inside a thin wall or a door is reached from either side.
            own = nearest_ground(self.mesh, goal, self.tolerances.aside, island)
            if own and self.mesh.polygons["island"][placed[0]] != island:
                placed = own
        return Goal(*placed, self._is_reached(placed[1], goal, buried), buried)

    def is_buried(self, point: Inner) -> bool:
        """Whether a point is inside a wall, a door or an obstacle."""
        nearest = nearest_ground(self.mesh, point, math.inf)
        if nearest is None or body_encloses(self.tolerances, nearest[1], point):
            return False
        return self._search(point, nearest, math.inf, None).buried

    def are_parted(self, a: Inner, b: Inner) -> bool:
        """Whether something that ``a`` is not inside lies between two points."""
        around = Surroundings(self._things, a, self._blockers_near(a, _SAME_PLACE))
        around.take_in(self._blockers_near(a, math.dist(a, b)))
        return not around.in_view(np.array([b]))

    def own_side(self, point: Inner, places: Floats2) -> tuple[list[int], bool] | None:
        """Which places a body at a point may be moved to, and whether it is inside something.

        None if the point is inside one of the level's own walls, and so has no side.
        """
        around = Surroundings(self._things, point, self._blockers_near(point, _SAME_PLACE))
        if self._things.is_in_wall(point) and not around.leave_out_built_cells():
            return None
        reach = float(np.linalg.norm(places - point, axis=1).max(initial=0.0))
        around.take_in(self._blockers_near(point, reach))
        return around.in_view(places), around.buried

    def _is_reached(self, feet: Inner, goal: Inner, buried: bool) -> bool:
        aside, limits = math.dist(feet[:2], goal[:2]), self.tolerances
        if abs(feet[2] - goal[2]) > limits.height or aside > limits.corner:
            return False
        if aside <= limits.aside or buried:
            return aside <= limits.aside
        radius, measure = self._things.size.radius, unchecked(depth_past_corner)
        if self._things.flat:
            return measure(self.mesh, feet, goal, 0.0, limits.height) <= radius * WIDEST
        # A mesh baked from voxels has blunt corners, and it also ends at drops.
        depth = measure(self.mesh, feet, goal, radius, limits.height / 2)
        return depth <= limits.aside and Surroundings(self._things, goal, []).is_standing()

    def _search(
        self, point: Inner, nearest: Placed, within: float, arrival: Arrival | None
    ) -> _Outcome:
        things = self._things
        in_wall = things.is_in_wall(point)
        if in_wall and arrival is None:
            return _Outcome(nearest, True)
        around = Surroundings(things, point, self._blockers_near(point, _SAME_PLACE))
        if in_wall and not around.leave_out_built_cells():
            return _Outcome(nearest, True)
        may_be_sunk = not (things.flat or around.buried or self._is_on(arrival, point))
        if may_be_sunk and _is_overhead(nearest[1], point) and not around.is_standing():
            return _Outcome(nearest, False)

        prepare(*_exits.KERNELS)
        gap = math.dist(point, nearest[1])
        # A goal is sought as deep as a corner goes, but a body is not flung that far.
        reach = SNAP + (things.size.radius if arrival else self.tolerances.corner)
        reach = min(reach + (around.extent if arrival and around.buried else gap), within)
        around.take_in(self._blockers_near(point, reach + things.size.radius))
        placed = next(self._ways_out(around, point, reach, arrival), None)
        if placed is None and may_be_sunk and around.is_in_solid(nearest[1]):
            return _Outcome(nearest, True)
        return _Outcome(placed, around.buried)

    def _ways_out(
        self, around: Surroundings, point: Inner, reach: float, arrival: Arrival | None
    ) -> Iterator[Placed]:
        """The exits that a point can get to, the nearest first."""
        exits = self._exits_within(point, reach)
        # In 3D, only the mesh that it walked on knows the ledges, slopes and cracks.
        on_foot = arrival if not self._things.flat and self._is_on(arrival, point) else None
        # One that stands just off that mesh, on the rim of a ledge, keeps to its storey as well.
        rim, climb = None, max(self._things.size.climb, _SAME_PLACE)
        if arrival and not (self._things.flat or on_foot):
            rim = nearest_ground(arrival.mesh, point, _RIM_RADII * arrival.radius)
        in_view = around.in_view(exits[:, :3], walls=on_foot is None)
        narrows = around.bottlenecks(arrival.radius, reach) if arrival and in_view else []
        for x, y, z, _, polygon in exits[in_view].tolist():
            if on_foot and not _can_walk(on_foot, point, (x, y, z)):
                continue
            if (
                rim
                and arrival
                and abs(z - point[2]) > climb
                and not _can_walk(arrival, rim[1], (x, y, z))
            ):
                continue
            line = shapely.LineString([point[:2], (x, y)]) if narrows else None
            if all(shape.distance(line) >= least for shape, least in narrows):
                yield int(polygon), (x, y, z)

    def _exits_within(self, point: Inner, reach: float) -> Floats2:
        while (count := unchecked(list_exits)(self.mesh, point, reach, self._exits)) > len(
            self._exits
        ):
            self._exits = np.zeros((2 * count, EXIT_COLUMNS))
        exits = self._exits[:count]
        return exits[np.lexsort(exits.T[:4])]

    def _blockers_near(self, point: Inner, reach: float) -> list[int]:
        x, y, _ = point
        return self._blockers_in((x - reach, y - reach, x + reach, y + reach))

    def _is_on(self, arrival: Arrival | None, point: Inner) -> bool:
        return arrival is not None and nearest_ground(arrival.mesh, point, _SAME_PLACE) is not None


def _is_overhead(ground: Inner, point: Inner) -> bool:
    return ground[2] > point[2] and math.dist(ground[:2], point[:2]) < _STRAIGHT_UP


def _can_walk(arrival: Arrival, start: Inner, end: Inner) -> bool:
    """Whether a straight walk gets there. Meshes for two sizes differ a little at their rims."""
    stop = slide_from(arrival.mesh, start, (end[0] - start[0], end[1] - start[1]))
    rim = max(_SAME_PLACE, arrival.radius / 2)
    return math.dist(stop[:2], end[:2]) < rim and abs(stop[2] - end[2]) < rim + _SAME_PLACE * 5
