"""Corridors of polygons: from A* for one walker, or from a flow field for many.

A corridor lists polygon numbers, with ``~link`` between two polygons that a link joins.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Floats, Ints, Record, Table, helper, inline
from lurker.geometry._vectors import Vec2, distance
from lurker.navigation._astar import TO_THE_END, Stint, astar, crossing_share
from lurker.navigation._locate import nearest, nearest_in, remoteness
from lurker.navigation._mesh import NONE, Mesh, Spot, along, plan_of, point_of
from lurker.navigation._open_list import Search as Search


class Route(NamedTuple):
    """What a search found.

    ``complete`` says that the goal can be reached; otherwise the route leads as near as it can.
    If the corridor had no room for it all, ``whole`` is False and ``end`` is on the way.
    ``length`` estimates the cost of the whole, and ``work`` counts the nodes searched.
    """

    end: Spot
    complete: bool
    count: int  # type: ignore[assignment]
    whole: bool
    length: float
    work: int


class Lead(Record):
    """A flow field's row for one edge or link: the way on from it towards the goal."""

    polygon: I32  # whose walkers it serves, or NONE if the flood never came
    onward: I32  # the next row on the way, or NONE at the goal
    x: float  # the corner to head for
    y: float
    cost: float  # from that corner to the goal


@inline
def on_island_of(mesh: Mesh, start: Spot, goal: Spot) -> Spot:
    """The goal, or what is nearest to it on the start's island."""
    island = mesh.polygons[start.polygon].island
    if mesh.polygons[goal.polygon].island == island:
        return goal
    return nearest(mesh, point_of(goal), math.inf, island)


@inline
def find_corridor(
    mesh: Mesh, search: Search, start: Spot, goal: Spot, costs: Floats, corridor: Ints
) -> Route:
    """The near-shortest way to a goal, or else to the nearest point that can be reached."""
    return find_corridor_within(mesh, search, start, goal, costs, corridor, math.inf)


@helper
def find_corridor_within(
    mesh: Mesh, search: Search, start: Spot, goal: Spot, costs: Floats, corridor: Ints, limit: float
) -> Route:
    """``find_corridor``, giving up on ways that cost more than ``limit``."""
    end = on_island_of(mesh, start, goal)
    outcome = astar(mesh, search, start, end, costs, Stint(limit, TO_THE_END, 0))
    final, length = outcome.last, outcome.cost
    if not outcome.found:
        number, least = outcome.last, math.inf
        while number != NONE:
            node = search.nodes[number]
            spot = nearest_in(mesh, node.polygon, plan_of(goal))
            score = remoteness(spot, point_of(goal))
            if score <= least:
                final, end, least = number, spot, score
                length = node.cost + distance(Vec2(node.x, node.y), plan_of(spot))
            number = node.earlier
    complete = end.polygon == goal.polygon

    needed, number = -1, final
    while number != NONE:
        needed += 1 if number < len(mesh.edges) else 2
        number = search.nodes[number].parent
    index, count, number = needed, 0, final
    while number != NONE:
        node = search.nodes[number]
        index -= 1
        if index < len(corridor):
            corridor[index] = node.polygon
            if count == 0 and index + 1 < needed:
                end = _entrance(mesh, node.gate, node.polygon, Vec2(node.x, node.y), plan_of(goal))
            count = max(count, index + 1)
        if number >= len(mesh.edges) and index > 0:
            index -= 1
            if index < len(corridor):
                corridor[index] = ~(number - len(mesh.edges))
        number = node.parent
    return Route(end, complete, count, count == needed, length, outcome.work)


@inline
def _entrance(mesh: Mesh, gate: int, polygon: int, root: Vec2, goal: Vec2) -> Spot:
    """Where a way from ``root`` comes into a polygon. With no gate, the root is already in it."""
    if gate != NONE:
        point = along(mesh.edges[gate], crossing_share(mesh.edges[gate], root, goal))
        root = Vec2(point.x, point.y)
    return nearest_in(mesh, polygon, root)


@helper
def flood(
    mesh: Mesh, search: Search, goal: Spot, costs: Floats, field: Table[Lead], stint: Stint
) -> int:
    """Fill a flow field with the way to a goal from everywhere. Returns the nodes still open."""
    outcome = astar(mesh, search, goal, Spot(NONE, goal.x, goal.y, goal.z), costs, stint)
    for number in range(0 if stint.waiting else len(field)):
        field[number].polygon = NONE
    number = outcome.last
    while number != NONE:
        node, lead = search.nodes[number], field[number]
        lead.polygon, lead.onward = node.polygon, node.parent
        lead.x, lead.y, lead.cost = node.x, node.y, node.cost
        number = node.earlier
    return outcome.waiting


@inline
def _best_lead(mesh: Mesh, field: Table[Lead], start: Spot) -> tuple[int, float]:
    """The row of a flow field by which to leave the start's polygon, and the cost of that way."""
    here, plan = mesh.polygons[start.polygon], plan_of(start)
    best, least = NONE, math.inf
    for number in range(here.first, here.first + here.count):
        edge = mesh.edges[number]
        shared = min(number, edge.twin)
        if shared != NONE and field[shared].polygon == start.polygon:
            root = Vec2(field[shared].x, field[shared].y)
            point = along(edge, crossing_share(edge, plan, root))
            crossing = Vec2(point.x, point.y)
            cost = field[shared].cost + distance(plan, crossing) + distance(crossing, root)
            if cost < least:
                best, least = shared, cost
    number = here.link
    while number != NONE:
        link, back = mesh.links[number], len(mesh.edges) + (number ^ 1)
        cost = field[back].cost + distance(plan, Vec2(link.ax, link.ay))
        if field[back].polygon == start.polygon and cost < least:
            best, least = back, cost
        number = link.next
    return best, least


@helper
def follow_field(
    mesh: Mesh, field: Table[Lead], start: Spot, goal: Spot, costs: Floats, corridor: Ints
) -> Route:
    """The corridor that the flow field of ``goal`` gives, or an empty one if it has no way."""
    corridor[0] = start.polygon
    if start.polygon == goal.polygon:
        return Route(goal, True, 1, True, distance(plan_of(start), plan_of(goal)), 0)
    number, length = _best_lead(mesh, field, start)
    if number == NONE:
        return Route(start, False, 0, False, math.inf, 0)
    count, before = 1, number
    while field[number].onward != NONE:
        by_link = number >= len(mesh.edges)
        if count + by_link >= len(corridor):
            corner = Vec2(field[before].x, field[before].y)
            end = nearest_in(mesh, corridor[count - 1], corner)
            return Route(end, True, count, False, length, 0)
        if by_link:
            corridor[count] = ~((number - len(mesh.edges)) ^ 1)
            count += 1
        before, number = number, field[number].onward
        corridor[count] = field[number].polygon
        count += 1
    return Route(goal, True, count, True, length, 0)
