"""Polyanya (Cui, Harabor and Grastien): exactly shortest paths on flat ground of even cost.

It is A* over windows, each an interval of an edge that can be seen from one corner of a path, its
root. Expanding a window projects it across the next polygon.
What lies in shadow there is reached by turning at the window's end, if that end is a wall's corner.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, Record, Table, helper, inline, kernel, table
from lurker.geometry._vectors import Vec2, Vec3, between, distance, side
from lurker.navigation._astar import mirrored_past
from lurker.navigation._funnel import Corner, put_corner
from lurker.navigation._heap import Slot, new_heap, pop, push
from lurker.navigation._locate import holds, nearest
from lurker.navigation._mesh import (
    NONE,
    TOUCH,
    Mesh,
    Spot,
    column_at,
    first_entry,
    left_end,
    plan_of,
    point_of,
    right_end,
    row_at,
)
from lurker.navigation._open_list import Node, Search, new_stamp
from lurker.navigation._reach import Tolerances
from lurker.navigation._search import on_island_of
from lurker.navigation._trips import (
    OUT_OF_REACH,
    Trip,
    first_corner,
    goal_of,
    measure,
    needs_placing,
    start_of,
)

_IN_LINE = 1e-9
_SAME_LENGTH = 1e-9
# A larger heap buys more work too, so that one limit bounds both memory and time.
_WORK_FOR_EACH_ROW = 256


class Window(Record):
    """A part of an edge, and the root from which all of it is seen."""

    cost: float  # of the way to the root, when this was made
    right_x: float
    right_y: float
    left_x: float
    left_y: float
    root: I32
    gate: I32


class Windows(NamedTuple):
    """Room for open windows. The heap's rows past its size list the windows that are unused."""

    rows: Table[Window]
    heap: Table[Slot]


def new_windows(capacity: int) -> Windows:
    """Room for so many open windows."""
    heap = new_heap(capacity)
    heap["node"][1:] = np.arange(capacity)
    return Windows(table(Window, capacity), heap)


class _Query(NamedTuple):
    """One search. A root is the node of the wall that starts there; the start is the last node."""

    roots: Table[Node]
    windows: Table[Window]
    heap: Table[Slot]
    stamp: int
    goal: Vec2


@inline
def _place(root: Node) -> Vec2:
    return Vec2(root.x, root.y)


@inline
def _following(mesh: Mesh, edge: int) -> int:
    shape = mesh.polygons[mesh.edges[edge].polygon]
    return edge + 1 if edge + 1 < shape.first + shape.count else shape.first


@inline
def _left_of(origin: Vec2, through: Vec2, reach: float, point: Vec2) -> float:
    """How far left of a ray a point is, times ``reach``: exactly 0 if it is as good as on it."""
    area = side(origin, through, point)
    return area if abs(area) > _IN_LINE * reach else 0.0


@helper
def _turn(mesh: Mesh, query: _Query, root: int, edge: int) -> int:
    """The root at the start of an edge. NONE if no wall is there, or a better way leads to it."""
    wall = edge
    while mesh.edges[wall].twin != NONE:
        wall = _following(mesh, mesh.edges[wall].twin)
        if wall == edge:
            return NONE
    corner, before, node = right_end(mesh.edges[edge]), query.roots[root], query.roots[wall]
    cost = before.cost + distance(_place(before), corner)
    if node.stamp == query.stamp and cost > node.cost - _SAME_LENGTH:
        # Of equally short ways only one goes on, or they would double at every pillar.
        return wall if node.parent == root else NONE
    node.stamp, node.x, node.y, node.cost, node.parent = query.stamp, corner.x, corner.y, cost, root
    return wall


@inline
def _bend(root: Vec2, right: Vec2, left: Vec2, point: Vec2) -> Vec2:
    """The end of a window round which the way to a point goes, or the root if it goes straight."""
    if side(root, right, point) < 0.0:
        return right
    return left if side(root, left, point) > 0.0 else root


@inline
def _is_at(point: Vec2, other: Vec2) -> bool:
    """In an edited mesh, two polygons' copies of one corner may differ by rounding."""
    return abs(point.x - other.x) + abs(point.y - other.y) <= _IN_LINE


@inline
def _is_end(point: Vec2, right: Vec2, left: Vec2) -> bool:
    return _is_at(point, right) or _is_at(point, left)


@inline
def _is_dead_end(mesh: Mesh, polygon: int, goal: Vec2) -> bool:
    shape, ways = mesh.polygons[polygon], 0
    for edge in range(shape.first, shape.first + shape.count):
        ways += mesh.edges[edge].neighbour != NONE
    return ways == 1 and not holds(mesh, polygon, goal)


@helper
def _push(
    mesh: Mesh, query: _Query, size: int, root: int, gate: int, right: Vec2, left: Vec2
) -> int:
    """Queue a window, and return the size of the heap. It stops growing when it is full."""
    edge = mesh.edges[gate]
    if root == NONE or size == len(query.windows) or _is_dead_end(mesh, edge.neighbour, query.goal):
        return size
    a, b, origin = right_end(edge), left_end(edge), _place(query.roots[root])
    if _is_end(origin, a, b) or _left_of(a, b, distance(a, b), origin) == 0.0:
        # An edge seen end on hides all behind it, until the path turns at its nearer end.
        if not _is_end(origin, a, b):
            nearer = gate if distance(origin, a) < distance(origin, b) else edge.twin
            root = _turn(mesh, query, root, nearer)
            if root == NONE:
                return size
        right, left, rest = a, b, distance(_place(query.roots[root]), query.goal)
    else:
        image = mirrored_past(a, b, query.goal)
        bend = _bend(origin, right, left, image)
        rest = distance(origin, bend) + distance(bend, image)
    cost, row = query.roots[root].cost, query.heap[size + 1].node
    window = query.windows[row]
    window.cost, window.root, window.gate = cost, root, gate
    window.right_x, window.right_y, window.left_x, window.left_y = right.x, right.y, left.x, left.y
    return push(query.heap, size, row, cost + rest)


@inline
def _take_first(heap: Table[Slot], size: int) -> int:
    """Take the best window off the heap, and return its row, which the next push will reuse."""
    row = heap[1].node
    pop(heap, size)
    heap[size].node = row
    return row


@helper
def _expand(
    mesh: Mesh, query: _Query, size: int, root: int, gate: int, right: Vec2, left: Vec2
) -> int:
    """Queue the windows on the far sides of the polygon behind a window."""
    origin, entry = _place(query.roots[root]), mesh.edges[gate].twin
    sees_all = _is_end(origin, right, left)
    to_right, to_left = distance(origin, right), distance(origin, left)
    number = _following(mesh, entry)
    while number != entry:
        edge = mesh.edges[number]
        a, b = right_end(edge), left_end(edge)
        if edge.neighbour != NONE and sees_all:
            size = _push(mesh, query, size, root, number, a, b)
        elif edge.neighbour != NONE:
            a_right = _left_of(origin, right, to_right, a)
            b_right = _left_of(origin, right, to_right, b)
            a_left, b_left = _left_of(origin, left, to_left, a), _left_of(origin, left, to_left, b)
            # Where the two sides of the view cut this edge, if they do.
            first, last = a, b
            if a_right < 0.0 < b_right:
                first = between(a, b, a_right / (a_right - b_right))
            if a_left < 0.0 < b_left:
                last = between(a, b, a_left / (a_left - b_left))
            end_on = a_right == b_right == 0.0 or a_left == b_left == 0.0
            if end_on or (b_right > 0.0 and a_left < 0.0):
                size = _push(mesh, query, size, root, number, first, last)
            if min(a_right, b_right) < 0.0 and _is_at(right_end(mesh.edges[gate]), right):
                corner = _turn(mesh, query, root, gate)
                size = _push(mesh, query, size, corner, number, a, first if b_right > 0.0 else b)
            if max(a_left, b_left) > 0.0 and _is_at(left_end(mesh.edges[gate]), left):
                corner = _turn(mesh, query, root, entry)
                size = _push(mesh, query, size, corner, number, last if a_left < 0.0 else a, b)
        number = _following(mesh, number)
    return size


@helper
def _search(mesh: Mesh, query: _Query, start: Vec2) -> tuple[int, Vec2]:
    """The last root on the way, and the last corner, which is that root's place or a later one."""
    first, size = len(query.roots) - 1, 0
    node = query.roots[first]
    node.x, node.y, node.cost, node.parent = start.x, start.y, 0.0, NONE
    entry = first_entry(mesh, column_at(mesh.grid, start.x), row_at(mesh.grid, start.y))
    while entry != NONE:
        polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
        if not holds(mesh, polygon, start):
            continue
        if holds(mesh, polygon, query.goal):
            return first, start
        shape = mesh.polygons[polygon]
        for number in range(shape.first, shape.first + shape.count):
            edge = mesh.edges[number]
            if edge.neighbour != NONE and not holds(mesh, edge.neighbour, start):
                size = _push(mesh, query, size, first, number, right_end(edge), left_end(edge))

    for _ in range(_WORK_FOR_EACH_ROW * len(query.windows)):
        if not 0 < size < len(query.windows):
            break
        window = query.windows[_take_first(query.heap, size)]
        size -= 1
        root, gate, cost = window.root, window.gate, window.cost
        right, left = Vec2(window.right_x, window.right_y), Vec2(window.left_x, window.left_y)
        if query.roots[root].cost < cost:
            continue
        if holds(mesh, mesh.edges[gate].neighbour, query.goal):
            origin = _place(query.roots[root])
            straight = _is_end(origin, right, left)
            return root, origin if straight else _bend(origin, right, left, query.goal)
        size = _expand(mesh, query, size, root, gate, right, left)
    return NONE, start


@helper
def _append(corners: Table[Corner], count: int, point: Vec2, z: float) -> int:
    """Add a point to a path, in place of the last one if that is in a straight line."""
    if count >= 2:
        far, near = corners[count - 2], corners[count - 1]
        ahead = Vec2(far.x, far.y)
        count -= _left_of(point, ahead, distance(point, ahead), Vec2(near.x, near.y)) == 0.0
    if count == len(corners):
        return count
    put_corner(corners[count], Vec3(point.x, point.y, z), 0, NONE)
    return count + 1


@inline
def _write_path(query: _Query, root: int, bend: Vec2, z: float, corners: Table[Corner]) -> int:
    """Write a path's points, and return their number."""
    count = _append(corners, 0, query.goal, z) if root != NONE else 0
    count = _append(corners, count, bend, z)
    while root != NONE:
        count, root = (
            _append(corners, count, _place(query.roots[root]), z),
            query.roots[root].parent,
        )
    for row in range(count // 2):
        a, b = corners[row], corners[count - 1 - row]
        a.x, a.y, b.x, b.y = b.x, b.y, a.x, a.y
    return count


@inline
def _ends(mesh: Mesh, trip: Trip) -> tuple[Spot, Spot]:
    start = nearest(mesh, start_of(trip), math.inf, NONE)
    goal = nearest(mesh, goal_of(trip), math.inf, NONE)
    if start.polygon == NONE:
        return start, goal
    # Where two walls touch at a point, a start on that point is on both sides.
    beyond = nearest(mesh, point_of(start), TOUCH, mesh.polygons[goal.polygon].island)
    return start if beyond.polygon == NONE else beyond, goal


@kernel
def find_exact_paths(
    mesh: Mesh,
    search: Search,
    tolerances: Tolerances,
    windows: Windows,
    trips: Table[Trip],
    done: int,
    corners: Table[Corner],
) -> int:
    """Like ``find_paths``. If a search fails, as in too small a heap, it gives ``~done``."""
    for number in range(done, len(trips)):
        trip, first = trips[number], first_corner(trips, number)
        start, goal = _ends(mesh, trip)
        if needs_placing(trip, tolerances, start, goal):
            return number
        end = start if start.polygon == NONE else on_island_of(mesh, start, goal)
        query = _Query(search.nodes, windows.rows, windows.heap, new_stamp(search), plan_of(end))
        root, bend = _search(mesh, query, plan_of(start))
        if root == NONE and start.polygon != NONE:
            return ~number
        count = _write_path(query, root, bend, start.z, corners[first:])
        if first + count == len(corners):
            return number
        trip.stop, trip.length = first + count, measure(corners, first, first + count)
        arrives = root != NONE and distance(plan_of(end), plan_of(goal)) <= TOUCH
        trip.complete = arrives and trip.ends != OUT_OF_REACH
    return len(trips)


KERNELS = (find_exact_paths,)
