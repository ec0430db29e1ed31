"""A* over a roadmap, round whatever doors and obstacles are in the way.

The roadmap knows only the level, so nothing is rebuilt when a prism moves. Where a prism blocks a
line, the search adds waypoints beside, over and under it, as in a lazy visibility graph.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, Floats2, Ints, Longs, Record, Table, helper, inline, table
from lurker.geometry._prisms import Prism
from lurker.geometry._space import apart, point_at, set_point
from lurker.geometry._sweeps import NO_PRISM, Solids, cast_prisms, cast_triangles, nearest_surface
from lurker.geometry._vectors import Vec2, Vec3, between, length, minus, nearest_share, plus, scaled
from lurker.navigation._heap import Slot, new_heap, pop, push
from lurker.navigation.flight._fitting import BENDS, Hull, fit, ray_share, slide_to, without_prisms
from lurker.navigation.flight._octree import leaf_holding
from lurker.navigation.flight._roadmap import NO_NODE, Roadmap

_GREED = 1.15  # Weighting the estimate spares most of the work, and smoothing makes up the loss.
_NEARBY = 24  # the most nodes that are tried as ways on to the roadmap
_ENOUGH = 8
_WAYS_PAST = 3  # beside a corner of a prism, over a side and under it
_BESIDE, _OVER = 0, 1
_ROUND = 2  # how many corners on the search looks, as it goes round a prism
_BERTH = 1.25  # sizes of the ball between a prism and its waypoints
_CAST_WORK = 4  # A cast costs as much as expanding this many nodes.
_PLUMB_LINE = 1000.0  # metres
_STAMP, _SIZE, _WORK = range(3)


class Visit(Record):
    """What a search knows of a node. Each stamp holds only if it is that search's own."""

    stamp: int
    landing: int  # the stamp, if the goal can be reached from here
    landfall: int  # the stamp, in the row that numbers an island that the start is on
    cost: float
    x: float
    y: float
    z: float
    parent: I32
    prism: I32  # the one that it is a waypoint of
    closed: bool


class Search(NamedTuple):
    """Scratch for one thread. What earlier searches left in it never affects a result.

    Its nodes are the roadmap's, the waypoints of the prisms' corners, the start and the goal.
    """

    visits: Table[Visit]
    heap: Table[Slot]
    counts: Longs
    nearby: Ints
    pending: Ints  # prisms that the node being expanded has run into
    trail: Floats2


class Quest(NamedTuple):
    """A ball's way between two centres. Unless it ``fits`` the goal, it is only to get near.

    Ways that must be longer than ``longest`` are not looked at.
    """

    start: Vec3
    goal: Vec3
    fits: bool
    hull: Hull
    longest: float


def nodes_needed(roadmap: Roadmap, solids: Solids) -> int:
    """How many nodes a search needs."""
    return len(roadmap.points) + _WAYS_PAST * len(solids.corners) + 2


def new_search(nodes: int, lines: int) -> Search:
    """Scratch for a search of up to so many nodes and lines."""
    return Search(
        table(Visit, nodes),
        new_heap(lines + 16 * nodes),
        np.zeros(3, np.int64),
        np.zeros(_NEARBY, np.int32),
        np.zeros(_NEARBY, np.int32),
        np.zeros((BENDS + 2, 3)),
    )


@inline
def place_of(visit: Visit) -> Vec3:
    return Vec3(visit.x, visit.y, visit.z)


@inline
def work_of(search: Search) -> int:
    """What the last search cost, in nodes expanded."""
    return int(search.counts[_WORK])


@helper
def _note(roadmap: Roadmap, nearby: Ints, count: int, node: int, at: Vec3) -> int:
    """Add a node to a list that keeps the nearest, in order."""
    for index in range(count):
        if nearby[index] == node:
            return count
    way, index = apart(point_at(roadmap.points, node), at), count
    while index > 0 and apart(point_at(roadmap.points, nearby[index - 1]), at) > way:
        if index < len(nearby):
            nearby[index] = nearby[index - 1]
        index -= 1
    if index < len(nearby):
        nearby[index] = node
    return min(count + 1, len(nearby))


@helper
def _find_nearby(roadmap: Roadmap, nearby: Ints, at: Vec3, reach: float) -> int:
    """List the hubs of the leaves round a point, and their neighbours. Some may be past a wall."""
    count, last = 0, NO_NODE
    for probe in range(13):
        axis, out = (probe - 1) % 6 >> 1, ((probe + 5) // 6) ** 2 * (reach if probe & 1 else -reach)
        point = Vec3(at.x + out * (axis == 0), at.y + out * (axis == 1), at.z + out * (axis == 2))
        hub = roadmap.cells[leaf_holding(roadmap.cells, roadmap.grid, point)].hub + 0
        if hub >= 0 and hub != last and roadmap.islands[hub] != NO_NODE:
            count, last = _note(roadmap, nearby, count, hub, at), hub
            for line in range(roadmap.firsts[hub], roadmap.firsts[hub + 1] if probe < 7 else 0):
                count = _note(roadmap, nearby, count, roadmap.others[line] + 0, at)
    return count


@helper
def _find_ways_on(
    solids: Solids, roadmap: Roadmap, search: Search, hull: Hull, at: Vec3, inward: bool
) -> int:
    """List the nodes that a ball can fly to from a point, or if ``inward``, to the point from.

    Inward, only the islands of the start count. Prisms are left for the search to find.
    """
    nearby, bare, kept = search.nearby, without_prisms(solids), 0
    count = _find_nearby(roadmap, nearby, at, max(roadmap.grid.step, hull.ball.radius))
    for index in range(count):
        node = nearby[index]
        landfall = search.visits[roadmap.islands[node]].landfall == search.counts[_STAMP]
        if (inward and not landfall) or (landfall and kept >= _ENOUGH):
            continue
        a, b = at, point_at(roadmap.points, node)
        if inward:
            a, b = b, a
        search.counts[_WORK] += _CAST_WORK
        passes = cast_triangles(solids, a, b, hull.ball, hull.mask, False).layer == 0
        if not passes and not kept:
            search.counts[_WORK] += _CAST_WORK * _ENOUGH
            set_point(search.trail, 0, a)
            passes = slide_to(bare, hull, b, search.trail, 1)[1]
        if passes:
            nearby[kept] = node
            search.visits[roadmap.islands[node]].landfall = search.counts[_STAMP]
            kept += 1
    return kept


@inline
def _improves(search: Search, origin: int, node: int, at: Vec3) -> bool:
    visit, before = search.visits[node], search.visits[origin]
    if visit.stamp != search.counts[_STAMP]:
        return True
    return not visit.closed and before.cost + apart(place_of(before), at) < visit.cost


@helper
def _offer(
    solids: Solids, search: Search, quest: Quest, origin: int, node: int, at: Vec3, owner: int
) -> None:
    """Open a node by a line that is clear of the level, or note the prism that blocks it."""
    visit, before, counts = search.visits[node], search.visits[origin], search.counts
    if len(solids.prisms):
        ball, mask = quest.hull
        prism = cast_prisms(solids.prisms, solids.corners, place_of(before), at, ball, mask).prism
        if prism != NO_PRISM:
            for index in range(len(search.pending)):
                if search.pending[index] == NO_PRISM or search.pending[index] == prism:
                    search.pending[index] = prism
                    break
            return
    cost = before.cost + apart(place_of(before), at)
    if counts[_SIZE] + 1 < len(search.heap) and cost + apart(at, quest.goal) <= quest.longest:
        visit.stamp, visit.closed, visit.parent, visit.prism = counts[_STAMP], False, origin, owner
        visit.cost, (visit.x, visit.y, visit.z) = cost, at
        key = visit.cost + _GREED * apart(at, quest.goal)
        counts[_SIZE] = push(search.heap, counts[_SIZE], node, key)


@helper
def _try_line(
    solids: Solids, search: Search, quest: Quest, origin: int, node: int, at: Vec3, owner: int
) -> None:
    """``_offer`` by a line that may not be clear of the level."""
    if _improves(search, origin, node, at):
        search.counts[_WORK] += _CAST_WORK
        start, (ball, mask) = place_of(search.visits[origin]), quest.hull
        if not cast_triangles(solids, start, at, ball, mask, False).layer:
            _offer(solids, search, quest, origin, node, at, owner)


@inline
def _corner(prism: Prism, corners: Floats2, index: int) -> Vec2:
    row = prism.first + (index - prism.first) % (prism.stop - prism.first)
    return Vec2(corners[row, 0], corners[row, 1])


@helper
def _waypoint(prism: Prism, corners: Floats2, index: int, way: int, hull: Hull, at: Vec3) -> Vec3:
    """A point beside a corner, or over or under the side that follows it, convenient to ``at``."""
    here, ahead = _corner(prism, corners, index), _corner(prism, corners, index + 1)
    across, up = _BERTH * hull.ball.radius, _BERTH * hull.ball.half_height
    if way == _BESIDE:
        one, other = minus(here, _corner(prism, corners, index - 1)), minus(here, ahead)
        one = scaled(one, 1.0 / max(length(one), 1e-12))
        other = scaled(other, 1.0 / max(length(other), 1e-12))
        # The mitre of the two sides, cut short at a sharp corner.
        sine = max(abs(one.x * other.y - one.y * other.x), 0.5 * length(plus(one, other)), 1e-6)
        spot = plus(here, scaled(plus(one, other), across / sine))
        return Vec3(spot.x, spot.y, at.z)
    spot = between(here, ahead, nearest_share(here, ahead, Vec2(at.x, at.y)))
    back = minus(Vec2(at.x, at.y), spot)
    spot = plus(spot, scaled(back, min(across / max(length(back), 1e-12), 1.0)))
    return Vec3(spot.x, spot.y, prism.top + up if way == _OVER else prism.bottom - up)


@helper
def _go_round(solids: Solids, search: Search, quest: Quest, origin: int, first: int) -> None:
    """Try the waypoints of each pending prism. They are numbered from ``first``."""
    before = search.visits[origin]
    for row in search.pending:
        if row == NO_PRISM:
            break
        prism = solids.prisms[row]
        for index in range(prism.first, prism.stop):
            steps = abs(index - (origin - first) // _WAYS_PAST)
            if before.prism == row and min(steps, prism.stop - prism.first - steps) > _ROUND:
                continue
            for way in range(_WAYS_PAST):
                node = first + _WAYS_PAST * index + way
                at = _waypoint(prism, solids.corners, index, way, quest.hull, place_of(before))
                if _improves(search, origin, node, at):
                    search.counts[_WORK] += _CAST_WORK
                    at, fits = fit(solids, quest.hull, at)
                    if fits:
                        _try_line(solids, search, quest, origin, node, at, row + 0)


@helper
def _expand(solids: Solids, roadmap: Roadmap, search: Search, quest: Quest, node: int) -> None:
    visit, goal, count = search.visits[node], len(search.visits) - 1, len(roadmap.points)
    search.counts[_WORK] += 1
    for index in range(len(search.pending) if len(solids.prisms) else 0):
        search.pending[index] = NO_PRISM if index else visit.prism
    if node < count:
        for line in range(roadmap.firsts[node], roadmap.firsts[node + 1]):
            other = roadmap.others[line] + 0
            at = point_at(roadmap.points, other)
            if _improves(search, node, other, at):
                _offer(solids, search, quest, node, other, at, NO_PRISM)
        if visit.landing == search.counts[_STAMP] and _improves(search, node, goal, quest.goal):
            _offer(solids, search, quest, node, goal, quest.goal, NO_PRISM)
    else:
        at = place_of(visit)
        for index in range(_find_ways_on(solids, roadmap, search, quest.hull, at, False)):
            other = search.nearby[index] + 0
            at = point_at(roadmap.points, other)
            if _improves(search, node, other, at):
                _offer(solids, search, quest, node, other, at, NO_PRISM)
        if quest.fits:
            _try_line(solids, search, quest, node, goal, quest.goal, NO_PRISM)
    if len(solids.prisms):
        _go_round(solids, search, quest, node, count)


@helper
def _is_under_level(solids: Solids, at: Vec3, mask: int) -> bool:
    """Whether the level is above a point and not below it, as under a sheet of terrain."""
    below, above = Vec3(at.x, at.y, at.z - _PLUMB_LINE), Vec3(at.x, at.y, at.z + _PLUMB_LINE)
    return ray_share(solids, at, below, mask) == 1.0 and ray_share(solids, at, above, mask) < 1.0


@helper
def _may_stop_at(solids: Solids, quest: Quest, at: Vec3) -> bool:
    """The underside of the ground is no way to get near something that stands on it.

    Nor will a node in a prism do: the whole roadmap would be searched for a way to it.
    """
    ball, mask = quest.hull
    if len(solids.prisms) and nearest_surface(solids, at, ball, 1.0, mask).sizes < 0.999:
        return False
    return (
        not _is_under_level(solids, at, mask)
        or _is_under_level(solids, quest.goal, mask)
        or _is_under_level(solids, quest.start, mask)
    )


@helper
def _mark_landings(solids: Solids, roadmap: Roadmap, search: Search, quest: Quest) -> int:
    """Mark the nodes that lead to the goal. With none, give the node at which to stop instead."""
    stamp, visits = search.counts[_STAMP], search.visits
    count = (
        _find_ways_on(solids, roadmap, search, quest.hull, quest.goal, True) if quest.fits else 0
    )
    for index in range(count):
        visits[search.nearby[index]].landing = stamp
    if count:
        return NO_NODE
    # Best is a node that sees the goal, as a nearer one may be on the far side of a wall.
    reach = max(roadmap.grid.step, quest.hull.ball.radius)
    for index in range(_find_nearby(roadmap, search.nearby, quest.goal, reach)):
        node = int(search.nearby[index])
        if visits[roadmap.islands[node]].landfall == stamp:
            at = point_at(roadmap.points, node)
            sees = ray_share(solids, at, quest.goal, quest.hull.mask) == 1.0
            if sees and _may_stop_at(solids, quest, at):
                return node
    best, least = NO_NODE, math.inf
    search.counts[_WORK] += len(roadmap.points) // 64
    for node in range(len(roadmap.points)):
        at, island = point_at(roadmap.points, node), roadmap.islands[node]
        way = apart(at, quest.goal)
        nearer = way < least and island != NO_NODE and visits[island].landfall == stamp
        if nearer and _may_stop_at(solids, quest, at):
            best, least = node, way
    return best


@helper
def find_way(solids: Solids, roadmap: Roadmap, search: Search, quest: Quest) -> int:
    """The node that is the goal, or else the nearest to it. Its parents lead back to the start."""
    visits, counts = search.visits, search.counts
    counts[_STAMP], counts[_SIZE], counts[_WORK] = counts[_STAMP] + 1, 0, 0
    start, goal = len(visits) - 2, len(visits) - 1
    visit = visits[start]
    visit.stamp, visit.cost, visit.parent, visit.prism = counts[_STAMP], 0.0, NO_NODE, NO_PRISM
    visit.x, visit.y, visit.z = quest.start
    node, best, last = start, start, NO_NODE
    while node != goal and node != last:
        visits[node].closed = True
        at = place_of(visits[node])
        nearer = apart(at, quest.goal) < apart(place_of(visits[best]), quest.goal)
        if nearer and _may_stop_at(solids, quest, at):
            best = node
        _expand(solids, roadmap, search, quest, node)
        if node == start:
            last = _mark_landings(solids, roadmap, search, quest)
        while visits[node].closed:
            if not counts[_SIZE]:
                return best
            node = search.heap[1].node
            counts[_SIZE] = pop(search.heap, counts[_SIZE])
    return node
