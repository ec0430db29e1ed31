"""Questions about a mesh, in inner units, with the scratch that their kernels need."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from lurker._jit import Floats, Floats2, Table, grown, table, unchecked
from lurker.geometry._frame import Inner
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import EVEN, NONE, Mesh
from lurker.navigation._open_list import new_search, node_count
from lurker.navigation._path import Path, PathContext, Row
from lurker.navigation._placement import SNAP, Arrival, Placed, Placer
from lurker.navigation._points import draw_points, nearest_ground, slide_from
from lurker.navigation._polyanya import find_exact_paths, new_windows
from lurker.navigation._trips import (
    DOUBTFUL,
    OUT_OF_REACH,
    PLACED,
    UNCHECKED,
    Trip,
    ask_walks,
    find_paths,
    read_walks,
)

# An exact search that outgrows this gives way to the near-shortest one, so none runs away.
_WINDOWS_FOR_EACH_EDGE = 4


Settle = Callable[[Inner], Inner | None]
"""Gives the ground that stands for a point, or None if there is none."""


class Queries:
    """For one thread at a time."""

    def __init__(self, placer: Placer, context: PathContext) -> None:
        self.placer, self.context, self.mesh = placer, context, placer.mesh
        self._make_room(node_count(self.mesh))
        self._windows, self._corners = new_windows(256), table(Corner, 64)
        self._walks = table(Trip, 0)
        self._trip, self._point = table(Trip, 1), np.zeros((1, 3))

    def adopt(self, mesh: Mesh) -> None:
        """Answer about another mesh from now on."""
        self.mesh = self.placer.mesh = mesh
        if len(self.search.nodes) < node_count(mesh):
            self._make_room(node_count(mesh) + len(mesh.links))  # More links may well follow.

    def _make_room(self, nodes: int) -> None:
        self.search, self._corridor = new_search(nodes), np.zeros(2 * nodes, np.int32)

    def nearest(self, point: Inner, within: float) -> Placed | None:
        """The nearest polygon and its nearest point, walls or no, preferring the storey beneath."""
        return nearest_ground(self.mesh, point, within)

    def on_one_island(self, start: Inner, goal: Inner) -> bool:
        """Whether a path is complete if nothing is banned, and all links run both ways."""
        first = self.placer.place(start, math.inf)
        if first is None:
            return False
        islands = self.mesh.polygons["island"]
        last = self.placer.place_goal(goal, islands[first[0]])
        return last.reached and bool(islands[first[0]] == islands[last.polygon])

    def slide(self, start: Inner, to: Inner, arrival: Arrival | None) -> Inner:
        """Where a move ends that slides along the walls in its way. With no room, it stays."""
        placed = self.placer.place(start, math.inf, arrival)
        if placed is None:
            return start
        # A body that is hemmed in is not flung to far ground. One inside something has to leave.
        is_far = arrival and math.dist(placed[1][:2], start[:2]) > SNAP + arrival.radius
        if is_far and not self.placer.is_buried(start):
            return start
        return slide_from(self.mesh, placed[1], (to[0] - start[0], to[1] - start[1]))

    def random_points(
        self, around: Inner, least: float, most: float, seed: int, count: int
    ) -> Floats2:
        """``count`` points on the island of ``around``, or fewer if they are too rare."""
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
        home = self.placer.place(around, math.inf) or self.nearest(around, math.inf)
        if home is None:
            return 0
        draw, heap = unchecked(draw_points), self.search.heap
        return draw(self.mesh, heap, around, home[0], ranges, costs, seed % 2**63, out)

    def path(self, start: Inner, goal: Inner, costs: Floats, exact: bool) -> Path:
        """One path. ``exact`` is for flat ground, and heeds neither costs nor links."""
        return Path(self.context, *self.trip(start, goal, costs, exact))

    def trip(
        self, start: Inner, goal: Inner, costs: Floats, exact: bool
    ) -> tuple[list[Row], float, bool]:
        """`path`, as its corners, its length in metres and whether it is complete."""
        trip = self._trip
        trip[0] = (*start, *goal, math.inf, UNCHECKED, 0.0, 0, False)
        self._corners = self._answer(trip, costs, exact, self._corners)
        length, stop, complete = trip.item()[-3:]
        return self._corners[:stop].tolist(), length, complete

    def paths(
        self, starts: Floats2, goals: Floats2, exact: bool
    ) -> tuple[Table[Trip], Table[Corner]]:
        """Many paths, and all their corners."""
        trips = _trips(starts, goals)
        return trips, self._answer(trips, EVEN, exact, table(Corner, 8 * len(trips) + 64))

    def distances(
        self, starts: Floats2, ends: Floats2, limits: Floats, settle: Settle | None = None
    ) -> Floats:
        """The length of each walk, or infinity if there is none within its limit.

        Points go to the nearest ground. Where a wall could be between, ``settle`` decides instead.
        """
        if len(self._walks) < len(starts):
            self._walks = table(Trip, 2 * len(starts))
        trips, lengths = self._walks[: len(starts)], np.empty(len(starts))
        starts, ends = np.ascontiguousarray(starts, float), np.ascontiguousarray(ends, float)
        limits = np.ascontiguousarray(limits, float)
        unchecked(ask_walks)(starts, ends, limits, UNCHECKED if settle else PLACED, trips)
        self._corners = self._answer(trips, EVEN, False, self._corners, settle=settle)
        unchecked(read_walks)(trips, lengths)
        return lengths

    def _answer(
        self,
        trips: Table[Trip],
        costs: Floats,
        exact: bool,
        corners: Table[Corner],
        done: int = 0,
        settle: Settle | None = None,
    ) -> Table[Corner]:
        """Run a kernel, giving it more room whenever it stops. Returns the corners."""
        mesh, search, tolerances = self.mesh, self.search, self.placer.tolerances
        while True:
            if exact:
                done = unchecked(find_exact_paths)(
                    mesh, search, tolerances, self._windows, trips, done, corners
                )
            else:
                done = unchecked(find_paths)(
                    mesh, search, tolerances, costs, self._corridor, trips, done, corners
                )
            if done == len(trips):
                return corners
            if done >= 0 and trips["ends"][done] == DOUBTFUL:
                _settle_ends(trips[done:], settle) if settle else self._place_ends(trips, done)
            elif done >= 0:
                corners = grown(corners, 2 * len(corners))
            elif len(self._windows.rows) < _WINDOWS_FOR_EACH_EDGE * len(mesh.edges):
                done, self._windows = ~done, new_windows(4 * len(self._windows.rows))
            else:
                corners = self._answer(trips[: ~done + 1], costs, False, corners, ~done)
                done = ~done + 1

    def _place_ends(self, trips: Table[Trip], number: int) -> None:
        row = trips.item(number)
        start, goal, limit = row[:3], row[3:6], row[6]
        first = self.placer.place(start, math.inf)
        island = NONE if first is None else self.mesh.polygons["island"][first[0]]
        last = self.placer.place_goal(goal, island)
        ends = PLACED if first and last.reached else OUT_OF_REACH
        trips[number] = (*(first[1] if first else start), *last.point, limit, ends, 0.0, 0, False)


# A trip's two points as one field each, which are quicker to fill than six.
_TRIP_POINTS = np.dtype(
    {"names": ["start", "goal"], "formats": ["3f8", "3f8"], "itemsize": table(Trip, 0).itemsize}
)


def _settle_ends(trips: Table[Trip], settle: Settle) -> None:
    """Settle the first trip, and with it the goal of all that share that."""
    row, goals = trips.item(0), trips.view(_TRIP_POINTS)["goal"]
    start, goal, shared = settle(row[:3]), settle(row[3:6]), (goals == row[3:6]).all(axis=1)
    if goal is None:
        trips["ends"][shared] = OUT_OF_REACH
        return
    goals[shared] = goal
    trips[0] = (*(start or row[:3]), *goal, row[6], PLACED if start else OUT_OF_REACH, 0, 0, False)


def _trips(starts: Floats2, goals: Floats2) -> Table[Trip]:
    trips = table(Trip, len(starts))
    whole = trips.view(_TRIP_POINTS)
    whole["start"], whole["goal"], trips["limit"] = starts, goals, math.inf
    return trips
