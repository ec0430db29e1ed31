"""Surface raycasts: moving over the mesh in a straight line up to a wall, or sliding along it."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Ints, helper, inline
from lurker.geometry._vectors import Vec2, between, dot, minus, nearest_share, plus, scaled, side
from lurker.navigation._locate import spot_at
from lurker.navigation._mesh import (
    NONE,
    TOUCH,
    Edge,
    Mesh,
    Spot,
    left_end,
    lies_beyond,
    plan_of,
    right_end,
)

_MOST_SLIDES = 6


class Walk(NamedTuple):
    """Where a move ended, the last edge that it ran into, and how much of the trail it filled."""

    end: Spot
    wall: int
    count: int  # type: ignore[assignment]


@inline
def is_open(mesh: Mesh, edge: Edge, costs: Floats) -> bool:
    """Whether an edge may be crossed. One who is in a banned area may walk on out of it."""
    if edge.neighbour == NONE:
        return False
    area = mesh.polygons[edge.neighbour].area
    return bool(costs[area] < math.inf) or area == mesh.polygons[edge.polygon].area


@inline
def _way_out(mesh: Mesh, polygon: int, start: Vec2, to: Vec2, costs: Floats) -> int:
    """The edge by which a line leaves a polygon, or NONE if it ends inside."""
    shape = mesh.polygons[polygon]
    best, least = NONE, math.inf
    for number in range(shape.first, shape.first + shape.count):
        edge = mesh.edges[number]
        if lies_beyond(edge, to):
            miss = max(side(start, to, right_end(edge)), -side(start, to, left_end(edge)), 0.0)
            if not is_open(mesh, edge, costs):
                # A line that only grazes a corner goes on.
                miss += TOUCH * (abs(to.x - start.x) + abs(to.y - start.y))
            if miss < least:
                best, least = number, miss
    return best


@inline
def _impact(wall: Edge, start: Vec2, to: Vec2) -> Vec2:
    a, b = right_end(wall), left_end(wall)
    before = max(side(a, b, start), 0.0)
    crossing = between(start, to, before / (before - side(a, b, to)))
    return between(a, b, nearest_share(a, b, crossing))


@helper
def raycast(mesh: Mesh, start: Spot, to: Vec2, costs: Floats, trail: Ints) -> Walk:
    """Go straight towards a point, as far as the first wall. ``trail`` gets the polygons passed."""
    polygon, origin, wall, count = start.polygon, plan_of(start), NONE, 0
    end = origin
    for _ in range(len(mesh.polygons)):
        if count < len(trail):
            trail[count] = polygon
            count += 1
        wall = _way_out(mesh, polygon, origin, to, costs)
        if wall == NONE:
            end = to
            break
        edge = mesh.edges[wall]
        if not is_open(mesh, edge, costs):
            end = _impact(edge, origin, to)
            break
        polygon, end = edge.neighbour, right_end(edge)
    return Walk(spot_at(mesh, polygon, end), wall, count)


@helper
def slide(mesh: Mesh, start: Spot, to: Vec2, costs: Floats, trail: Ints) -> Walk:
    """Like ``raycast``, but what is left of the move at a wall goes on along that wall."""
    wish = minus(to, plan_of(start))
    at, wall, count = start, NONE, 0
    for _ in range(_MOST_SLIDES):
        kept = max(count - 1, 0)
        leg = raycast(mesh, at, to, costs, trail[kept:])
        at, count = leg.end, kept + leg.count
        if leg.wall == NONE:
            break
        wall = leg.wall
        line = minus(left_end(mesh.edges[wall]), right_end(mesh.edges[wall]))
        rest = scaled(line, dot(minus(to, plan_of(at)), line) / dot(line, line))
        if dot(rest, wish) <= 0.0:
            break
        to = plus(plan_of(at), rest)
    return Walk(at, wall, count)
