"""Any-angle A*, which finds a near-shortest way to a goal, or floods the whole mesh.

There is one node for each edge. A node remembers the last corner on its way (the root) and
the wedge that can be seen from there, so that its cost is that of a taut string and not of a
chain of edge midpoints. That keeps paths straight across open ground, however it is divided.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, helper, inline
from lurker.geometry._vectors import Vec2, Vec3, dot, minus, nearest_share, side
from lurker.navigation._mesh import (
    NONE,
    Edge,
    Mesh,
    Spot,
    along,
    left_end,
    point_of,
    right_end,
    span,
)
from lurker.navigation._open_list import (
    CLOSED,
    Node,
    Search,
    close_best,
    last_stamp,
    new_stamp,
    promote,
)

# What a banned area costs to one who is already in it, and must get out.
_TRESPASS = 1000.0

TO_THE_END = 2**62
"""So many nodes that no search is stopped."""


class Outcome(NamedTuple):
    """How a search ended. ``last`` is the node closed last, and the others chain from it."""

    found: bool
    last: int
    cost: float
    work: int
    waiting: int  # the nodes that are still open


class Stint(NamedTuple):
    """How much of a search to do. It stops at a key above ``limit``, or after ``most`` nodes.

    ``waiting`` is 0 to begin. Otherwise it is from the outcome of the stint before, which must be
    the last use of the same scratch.
    """

    limit: float
    most: int
    waiting: int


class _Query(NamedTuple):
    """One search. ``least_rate`` is the least that a metre can cost: the heuristic's scale."""

    goal: Spot
    costs: Floats
    least_rate: float
    stamp: int


class _View(NamedTuple):
    """A root, the cost of getting there, and the edges whose ends bound what it sees."""

    root: Vec3
    cost: float
    left: int
    right: int


@inline
def _plan(point: Vec3) -> Vec2:
    return Vec2(point.x, point.y)


@inline
def mirrored_past(a: Vec2, b: Vec2, point: Vec2) -> Vec2:
    """A point, or its mirror image in an edge's line, whichever is on the outer side."""
    inward = side(a, b, point)
    if inward <= 0.0:
        return point
    line = minus(b, a)
    share = 2.0 * inward / dot(line, line)
    return Vec2(point.x + line.y * share, point.y - line.x * share)


@inline
def crossing_share(edge: Edge, start: Vec2, to: Vec2) -> float:
    """Where along an edge, from 0 to 1, the shortest way through it between two points lies."""
    right, left = side(start, to, right_end(edge)), side(start, to, left_end(edge))
    return min(max(right / (right - left), 0.0), 1.0) if right != left else 0.5


@inline
def _look_through(mesh: Mesh, node: Node, number: int, rate: float) -> _View:
    """The view from a node on through an edge, turning the corners that hide that edge."""
    root, cost, left, right = Vec3(node.x, node.y, node.z), node.cost, node.left, node.right
    if left == NONE:
        return _View(root, cost, number, number)
    a, b = right_end(mesh.edges[number]), left_end(mesh.edges[number])
    if side(_plan(root), left_end(mesh.edges[left]), a) > 0.0:
        for _ in range(2):
            bound = mesh.edges[left]
            corner = Vec3(bound.bx, bound.by, bound.bz)
            root, cost, left, right = corner, cost + rate * span(root, corner), node.gate, number
            if side(_plan(root), left_end(mesh.edges[left]), a) <= 0.0:
                break
    elif side(_plan(root), right_end(mesh.edges[right]), b) < 0.0:
        for _ in range(2):
            bound = mesh.edges[right]
            corner = Vec3(bound.ax, bound.ay, bound.az)
            root, cost, left, right = corner, cost + rate * span(root, corner), number, node.gate
            if side(_plan(root), right_end(mesh.edges[right]), b) >= 0.0:
                break
    if side(_plan(root), left_end(mesh.edges[left]), b) <= 0.0:
        left = number
    if side(_plan(root), right_end(mesh.edges[right]), a) >= 0.0:
        right = number
    return _View(root, cost, left, right)


@inline
def _way_left(mesh: Mesh, view: _View, edge: Edge, goal: Vec3) -> float:
    """The heuristic: the least length from a root, through an edge, to the goal."""
    image = mirrored_past(right_end(edge), left_end(edge), _plan(goal))
    left, right = mesh.edges[view.left], mesh.edges[view.right]
    if side(_plan(view.root), left_end(left), image) > 0.0:
        corner = Vec3(left.bx, left.by, left.bz)
    elif side(_plan(view.root), right_end(right), image) < 0.0:
        corner = Vec3(right.ax, right.ay, right.az)
    else:
        return span(view.root, Vec3(image.x, image.y, goal.z))
    # From that corner, the edge itself may be off the straight way.
    end = corner
    if side(_plan(corner), left_end(edge), image) > 0.0:
        end = Vec3(edge.bx, edge.by, edge.bz)
    elif side(_plan(corner), right_end(edge), image) < 0.0:
        end = Vec3(edge.ax, edge.ay, edge.az)
    return span(view.root, corner) + span(corner, end) + span(end, Vec3(image.x, image.y, goal.z))


@inline
def _gap(edge: Edge, point: Vec3) -> float:
    return span(point, along(edge, nearest_share(right_end(edge), left_end(edge), _plan(point))))


@helper
def _refracted(edge: Edge, root: Vec3, goal: Vec3, rate: float, onward_rate: float) -> Vec3:
    """Where to cross between areas of different cost. As in Snell's law, it favours the cheaper."""
    a, b = right_end(edge), left_end(edge)
    straight = crossing_share(edge, _plan(root), mirrored_past(a, b, _plan(goal)))
    square_on = nearest_share(a, b, _plan(root if rate > onward_rate else goal))
    likeness = min(rate, onward_rate) / max(rate, onward_rate)
    return along(edge, square_on + (straight - square_on) * likeness)


@inline
def _offer(search: Search, stamp: int, size: int, number: int, key: float) -> int:
    """Queue a node if this is its best key yet. Returns the heap's new size, or 0 if it is not."""
    node = search.nodes[number]
    if node.stamp != stamp:
        node.stamp, size, place = stamp, size + 1, size + 1
    elif node.place == CLOSED or search.heap[node.place].key <= key:
        return 0
    else:
        place = node.place
    promote(search, place, number, key)
    return size


@inline
def _note(node: Node, view: _View, parent: int, polygon: int, gate: int) -> None:
    node.x, node.y, node.z, node.cost = view.root.x, view.root.y, view.root.z, view.cost
    node.left, node.right, node.parent, node.polygon = view.left, view.right, parent, polygon
    node.gate = gate


@inline
def _cross(
    mesh: Mesh, query: _Query, node: Node, number: int, rate: float, onward_rate: float
) -> tuple[_View, float]:
    """The view beyond an edge, and its key: the least that a way through it can cost."""
    edge, aim, flooding = mesh.edges[number], point_of(query.goal), query.goal.polygon == NONE
    view = _look_through(mesh, node, number, rate)
    least_rate = onward_rate if edge.neighbour == query.goal.polygon else query.least_rate
    if onward_rate != rate:
        root = _refracted(edge, view.root, view.root if flooding else aim, rate, onward_rate)
        cost = view.cost + rate * span(view.root, root)
        return _View(root, cost, NONE, NONE), cost + least_rate * span(root, aim)
    ahead = 0.0 if flooding else least_rate * _way_left(mesh, view, edge, aim)
    extra = (rate - least_rate) * _gap(edge, view.root) if rate > least_rate else 0.0
    return view, view.cost + ahead + extra


@inline
def _cross_edges(
    mesh: Mesh, search: Search, query: _Query, size: int, current: int, rate: float
) -> int:
    node = search.nodes[current]
    here = mesh.polygons[node.polygon]
    for number in range(here.first, here.first + here.count):
        edge = mesh.edges[number]
        if edge.neighbour == NONE:
            continue
        shared = min(number, edge.twin)
        other = search.nodes[shared]
        if other.stamp == query.stamp and other.place == CLOSED:
            continue
        area = mesh.polygons[edge.neighbour].area
        onward_rate = rate if area == here.area else query.costs[area]
        if onward_rate < math.inf:
            view, key = _cross(mesh, query, node, number, rate, onward_rate)
            new_size = _offer(search, query.stamp, size, shared, key)
            if new_size:
                size = new_size
                _note(other, view, current, edge.neighbour, number)
    return size


@inline
def _take_links(
    mesh: Mesh, search: Search, query: _Query, size: int, current: int, rate: float
) -> int:
    node = search.nodes[current]
    number = mesh.polygons[node.polygon].link
    while number != NONE:
        link, shared = mesh.links[number], len(mesh.edges) + number
        passable = mesh.links[number ^ (query.goal.polygon == NONE)].open
        price, landing = query.costs[link.area], query.costs[mesh.polygons[link.neighbour].area]
        if passable and price + landing < math.inf:
            near, far = Vec3(link.ax, link.ay, link.az), Vec3(link.bx, link.by, link.bz)
            cost = node.cost + rate * span(Vec3(node.x, node.y, node.z), near)
            cost += price * span(near, far)
            key = cost + query.least_rate * span(far, point_of(query.goal))
            new_size = _offer(search, query.stamp, size, shared, key)
            if new_size:
                size = new_size
                view = _View(far, cost, NONE, NONE)
                _note(search.nodes[shared], view, current, link.neighbour, NONE)
        number = link.next
    return size


@helper
def astar(
    mesh: Mesh, search: Search, origin: Spot, goal: Spot, costs: Floats, stint: Stint
) -> Outcome:
    """Run A* until the goal's polygon is entered, or the stint is over.

    With no goal polygon this is Dijkstra's algorithm. It then takes links backwards, so that the
    ways found lead to the origin.
    """
    least_rate = 0.0 if goal.polygon == NONE else 1.0
    for price in costs:
        least_rate = price if price < least_rate else least_rate
    size, last, work = stint.waiting, NONE, 0
    query = _Query(goal, costs, least_rate, last_stamp(search) if size else new_stamp(search))
    if not size:
        first, view = len(mesh.edges) + len(mesh.links), _View(point_of(origin), 0.0, NONE, NONE)
        size = _offer(search, query.stamp, 0, first, 0.0)
        _note(search.nodes[first], view, NONE, origin.polygon, NONE)
    while size > 0 and search.heap[1].key <= stint.limit and work < stint.most:
        current, key = search.heap[1].node, search.heap[1].key
        close_best(search, size)
        node = search.nodes[current]
        node.earlier, last, work = last, current, work + 1
        if node.polygon == goal.polygon:
            cost = key if work > 1 else span(point_of(origin), point_of(goal))
            return Outcome(True, last, cost, work, size - 1)
        price = costs[mesh.polygons[node.polygon].area]
        rate = price if price < math.inf else _TRESPASS
        size = _cross_edges(mesh, search, query, size - 1, current, rate)
        size = _take_links(mesh, search, query, size, current, rate)
    return Outcome(False, last, math.inf, work, size)
