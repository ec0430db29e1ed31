"""Questions about a mesh, in inner units, with the scratch that their kernels need."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats, Floats2, Table, grown, table, unchecked
from lurker.geometry._frame import Inner
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import EVEN, NONE, BodySize, Mesh
from lurker.navigation._open_list import new_search, node_count
from lurker.navigation._path import Path, PathContext
from lurker.navigation._points import draw_points, snap_and_slide
from lurker.navigation._polyanya import find_exact_paths, new_windows
from lurker.navigation._trips import Trip, find_paths

_STILL = (0.0, 0.0)
_NO_TRAIL = np.zeros(0, np.int32)
# A goal in the corner of a room is √2 radii from the mesh, and is still as good as reached.
_RADII_ASIDE = 1.5
# The edge of a mesh that was baked from voxels is only this precise.
_LEAST_ASIDE_IN_3D = 0.3
# An exact search that outgrows this gives way to the near-shortest one, so none runs away.
_WINDOWS_FOR_EACH_EDGE = 4


class Queries:
    """For one thread at a time."""

    def __init__(self, mesh: Mesh, context: PathContext, size: BodySize) -> None:
        self.mesh, self.context = mesh, context
        self.search = new_search(mesh)
        self._corridor = np.zeros(2 * node_count(mesh), np.int32)
        self._windows, self._corners = new_windows(256), table(Corner, 64)
        self._trip, self._point = table(Trip, 1), np.zeros((1, 3))
        least = 1e-6 if context.frame.up is None else _LEAST_ASIDE_IN_3D
        self._aside, self._above = max(_RADII_ASIDE * size.radius, least), max(size.height, least)

    def adopt(self, mesh: Mesh) -> None:
        """Answer about another mesh from now on."""
        self.mesh = mesh
        if len(self.search.nodes) != node_count(mesh):
            self.search = new_search(mesh)
            self._corridor = np.zeros(2 * node_count(mesh), np.int32)

    def nearest(self, point: Inner, within: float) -> tuple[int, Inner] | None:
        """The nearest polygon and its nearest point, preferring the storey beneath."""
        found = unchecked(snap_and_slide)(self.mesh, point, within, _STILL, EVEN, _NO_TRAIL)
        return None if found[0] == NONE else found

    def on_one_island(self, start: Inner, goal: Inner) -> bool:
        """Whether a path is complete if nothing is banned, and all links run both ways."""
        first, last = self.nearest(start, math.inf), self.nearest(goal, math.inf)
        if first is None or last is None:
            return False
        (polygon, end), islands = last, self.mesh.polygons["island"]
        aside, above = math.dist(end[:2], goal[:2]), abs(end[2] - goal[2])
        is_at_goal = aside <= self._aside and above <= self._above
        return is_at_goal and bool(islands[first[0]] == islands[polygon])

    def slide(self, start: Inner, to: Inner) -> Inner:
        """Where a move ends that slides along the walls in its way."""
        move = (to[0] - start[0], to[1] - start[1])
        return unchecked(snap_and_slide)(self.mesh, start, math.inf, move, EVEN, _NO_TRAIL)[1]

    def random_points(
        self, around: Inner, least: float, most: float, seed: int, count: int
    ) -> Floats2:
        """``count`` points on the island nearest to ``around``, or fewer if they are too rare."""
        points = np.empty((count, 3))
        return points[: self._draw(around, (least, most), EVEN, seed, points)]

    def random_point(
        self, around: Inner, least: float, most: float, seed: int, costs: Floats
    ) -> Inner | None:
        """One such point, outside banned areas."""
        if not self._draw(around, (least, most), costs, seed, self._point):
            return None
        ((x, y, z),) = self._point.tolist()
        return (x, y, z)

    def _draw(
        self, around: Inner, ranges: tuple[float, float], costs: Floats, seed: int, out: Floats2
    ) -> int:
        draw = unchecked(draw_points)
        return draw(self.mesh, self.search.heap, around, ranges, costs, seed % 2**63, out)

    def path(self, start: Inner, goal: Inner, costs: Floats, exact: bool) -> Path:
        """One path. ``exact`` is for flat ground, and heeds neither costs nor links."""
        trip = self._trip
        trip[0] = (*start, *goal, math.inf, self._aside, self._above, 0.0, 0, False)
        self._corners = self._answer(trip, costs, exact, self._corners)
        length, stop, complete = trip.item()[-3:]
        return Path(self.context, self._corners[:stop].tolist(), length, complete)

    def paths(
        self, starts: Floats2, goals: Floats2, exact: bool
    ) -> tuple[Table[Trip], Table[Corner]]:
        """Many paths, and all their corners."""
        trips = _trips(starts, goals, math.inf, self._aside, self._above)
        return trips, self._answer(trips, EVEN, exact, table(Corner, 8 * len(trips) + 64))

    def distances(self, starts: Floats2, ends: Floats2, limits: Floats) -> Floats:
        """The length of each walk, or infinity if there is none within its limit."""
        trips = _trips(starts, ends, limits, math.inf, math.inf)
        self._corners = self._answer(trips, EVEN, False, self._corners)
        lengths = trips["length"]
        return np.where(trips["complete"] & (lengths <= limits), lengths, math.inf)

    def _answer(
        self, trips: Table[Trip], costs: Floats, exact: bool, corners: Table[Corner], done: int = 0
    ) -> Table[Corner]:
        """Run a kernel, giving it more room whenever it stops. Returns the corners."""
        mesh, search = self.mesh, self.search
        while True:
            if exact:
                done = unchecked(find_exact_paths)(
                    mesh, search, self._windows, trips, done, corners
                )
            else:
                done = unchecked(find_paths)(
                    mesh, search, costs, self._corridor, trips, done, corners
                )
            if done == len(trips):
                return corners
            if done >= 0:
                corners = grown(corners, 2 * len(corners))
            elif len(self._windows.rows) < _WINDOWS_FOR_EACH_EDGE * len(mesh.edges):
                done, self._windows = ~done, new_windows(4 * len(self._windows.rows))
            else:
                corners = self._answer(trips[: ~done + 1], costs, False, corners, ~done)
                done = ~done + 1


def _trips(
    starts: Floats2, goals: Floats2, limits: Floats | float, aside: float, above: float
) -> Table[Trip]:
    trips = table(Trip, len(starts))
    trips["start_x"], trips["start_y"], trips["start_z"] = starts.T
    trips["goal_x"], trips["goal_y"], trips["goal_z"] = goals.T
    trips["limit"], trips["aside"], trips["above"] = limits, aside, above
    return trips
