"""Path queries by A* and the funnel algorithm, one at a time or in a batch."""

from __future__ import annotations

import math

from lurker._jit import I8, Floats, Floats2, Ints, Record, Table, inline, kernel
from lurker.geometry._vectors import Vec3
from lurker.navigation._funnel import Corner, pull_string, put_corner
from lurker.navigation._locate import nearest
from lurker.navigation._mesh import NONE, Mesh, Spot, point_of, span
from lurker.navigation._open_list import Search
from lurker.navigation._reach import Tolerances, encloses
from lurker.navigation._search import find_corridor_within

# Trip.ends. A kernel stops at a trip whose ends may lie beyond a wall from their nearest ground.
UNCHECKED, DOUBTFUL, PLACED, OUT_OF_REACH = range(4)


class Trip(Record):
    """A path that is asked for, and the answer. Its corners follow those of the trip before."""

    start_x: float
    start_y: float
    start_z: float
    goal_x: float
    goal_y: float
    goal_z: float
    limit: float  # if finite, only a complete path that is no longer than this is of interest
    ends: I8  # UNCHECKED, DOUBTFUL, or what placement made of them
    length: float
    stop: int  # the row after its last corner
    complete: bool


@inline
def start_of(trip: Trip) -> Vec3:
    return Vec3(trip.start_x, trip.start_y, trip.start_z)


@inline
def goal_of(trip: Trip) -> Vec3:
    return Vec3(trip.goal_x, trip.goal_y, trip.goal_z)


@inline
def needs_placing(trip: Trip, tolerances: Tolerances, start: Spot, goal: Spot) -> bool:
    """Mark a trip as doubtful unless the ground nearest to each end will clearly do."""
    if trip.ends == UNCHECKED and not (
        encloses(tolerances, start, start_of(trip)) and encloses(tolerances, goal, goal_of(trip))
    ):
        trip.ends = DOUBTFUL
    return trip.ends == DOUBTFUL


@inline
def measure(corners: Table[Corner], first: int, stop: int) -> float:
    """The length of the line through a run of corners."""
    total = 0.0
    for row in range(first + 1, stop):
        a, b = corners[row - 1], corners[row]
        total += span(Vec3(a.x, a.y, a.z), Vec3(b.x, b.y, b.z))
    return total


@inline
def first_corner(trips: Table[Trip], number: int) -> int:
    return trips[number - 1].stop if number else 0


@inline
def _is_hopeless(mesh: Mesh, start: Spot, goal: Spot, limit: float) -> bool:
    if goal.polygon == NONE:
        return True
    apart = mesh.polygons[start.polygon].island != mesh.polygons[goal.polygon].island
    return apart and limit < math.inf


@kernel
def find_paths(
    mesh: Mesh,
    search: Search,
    tolerances: Tolerances,
    costs: Floats,
    corridor: Ints,
    trips: Table[Trip],
    done: int,
    corners: Table[Corner],
) -> int:
    """Answer the trips from ``done`` on. Stops at a doubtful one, or when room for corners ends."""
    for number in range(done, len(trips)):
        trip, first = trips[number], first_corner(trips, number)
        if first + 2 >= len(corners):
            return number
        start = nearest(mesh, start_of(trip), math.inf, NONE)
        goal = nearest(mesh, goal_of(trip), math.inf, NONE)
        if needs_placing(trip, tolerances, start, goal):
            return number
        put_corner(corners[first], point_of(start), 0, NONE)
        trip.length, trip.stop, trip.complete = 0.0, first + 1, False
        if _is_hopeless(mesh, start, goal, trip.limit):
            continue
        route = find_corridor_within(mesh, search, start, goal, costs, corridor, trip.limit)
        way, end = corridor[: route.count], point_of(route.end)
        trip.stop += pull_string(mesh, way, point_of(start), end, corners[first + 1 :])
        if trip.stop == len(corners):
            return number
        trip.length = measure(corners, first, trip.stop)
        trip.complete = route.complete and trip.ends != OUT_OF_REACH
    return len(trips)


@kernel
def ask_walks(
    starts: Floats2, goals: Floats2, limits: Floats, ends: int, into: Table[Trip]
) -> None:
    """Fill in trips. With the few that a tick's sounds need, NumPy's calls would cost the most."""
    for row in range(len(into)):
        trip = into[row]
        trip.start_x, trip.start_y, trip.start_z = starts[row, 0], starts[row, 1], starts[row, 2]
        trip.goal_x, trip.goal_y, trip.goal_z = goals[row, 0], goals[row, 1], goals[row, 2]
        trip.limit, trip.ends = limits[row], ends


@kernel
def read_walks(trips: Table[Trip], lengths: Floats) -> None:
    """The length of each answered trip, or infinity if it has none within its limit."""
    for row in range(len(trips)):
        trip = trips[row]
        lengths[row] = trip.length if trip.complete and trip.length <= trip.limit else math.inf


KERNELS = (find_paths, ask_walks, read_walks)
