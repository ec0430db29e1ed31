"""Dijkstra's flood over the polygons round a body, and the walk to any point in them."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, Floats, Ints, Longs, Record, Table, helper, inline, kernel, table
from lurker.geometry._space import mix
from lurker.geometry._vectors import Vec2, Vec3, distance, nearest_share, side
from lurker.navigation._heap import Slot, new_heap, pop, push
from lurker.navigation._mesh import NONE, Mesh, along, left_end, right_end, span
from lurker.navigation._surface_raycast import is_open

_ZIGZAG = 1.4  # how much longer than the taut way a flood's own may be
_STRAIGHT = 1e-9
_MOST_CORNERS = 256


class Portal(Record):
    """Where the flood came in by an edge, and the edge by which it entered the polygon before."""

    cost: float
    x: float
    y: float
    z: float
    stamp: int
    before: I32


class Flood(NamedTuple):
    """Scratch. A row counts only if it bears the stamp of the latest flood."""

    portals: Table[Portal]  # by edge
    stamps: Longs  # by polygon
    reached: Ints  # polygons, nearest first
    heap: Table[Slot]


def new_flood(mesh: Mesh) -> Flood:
    """Scratch that is large enough for a mesh."""
    edges, polygons = len(mesh.edges), len(mesh.polygons)
    stamps, reached = np.zeros(polygons, np.int64), np.zeros(polygons, np.int32)
    return Flood(table(Portal, edges), stamps, reached, new_heap(4 * edges))


@inline
def flat(point: Vec3) -> Vec2:
    return Vec2(point.x, point.y)


@kernel
def flood_from(
    mesh: Mesh, flood: Flood, stamp: int, start: int, origin: Vec3, reach: float, costs: Floats
) -> int:
    """List the polygons that may be within a walk of ``reach``, and return how many there are."""
    polygon, came_by, at, cost, size, count = start, NONE, origin, 0.0, 0, 0
    while True:
        if flood.stamps[polygon] != stamp:
            flood.stamps[polygon], flood.reached[count] = stamp, polygon
            count += 1
        shape = mesh.polygons[polygon]
        for number in range(shape.first, shape.first + shape.count):
            edge = mesh.edges[number]
            if number == came_by or edge.neighbour == start or not is_open(mesh, edge, costs):
                continue
            a, b, portal = right_end(edge), left_end(edge), flood.portals[edge.twin]
            entry = along(edge, nearest_share(a, b, flat(at)))
            total = cost + span(at, entry)
            if total > _ZIGZAG * reach or (portal.stamp == stamp and portal.cost <= total):
                continue
            nearest = flat(along(edge, nearest_share(a, b, flat(origin))))
            if distance(nearest, flat(origin)) <= reach and size < len(flood.heap) - 2:
                portal.cost, portal.stamp, portal.before = total, stamp, came_by
                portal.x, portal.y, portal.z = entry
                size = push(flood.heap, size, edge.twin, total)
        while size and flood.heap[1].key > flood.portals[flood.heap[1].node].cost:
            size = pop(flood.heap, size)
        if not size:
            return count
        came_by, cost = flood.heap[1].node, flood.heap[1].key
        size = pop(flood.heap, size)
        best = flood.portals[came_by]
        polygon, at = mesh.edges[came_by].polygon, Vec3(best.x, best.y, best.z)


@inline
def way_in(
    mesh: Mesh, portals: Table[Portal], stamp: int, polygon: int, point: Vec3
) -> tuple[int, float]:
    """The best edge by which to come to a point of a flooded polygon, and roughly the walk."""
    shape, best, least = mesh.polygons[polygon], NONE, math.inf
    for number in range(shape.first, shape.first + shape.count):
        portal = portals[number]
        if portal.stamp == stamp:
            cost = portal.cost + span(Vec3(portal.x, portal.y, portal.z), point)
            if cost < least:
                best, least = number, cost
    return best, least


@inline
def _next_corner(
    mesh: Mesh, portals: Table[Portal], edge: int, apex: Vec3, origin: Vec3
) -> tuple[Vec3, int, bool]:
    """The funnel algorithm, back to the origin: a corner, the next edge, and if that is all."""
    left, right, past_left, past_right, at = apex, apex, edge, edge, flat(apex)
    while True:
        a, b, after = origin, origin, NONE
        if edge != NONE:
            a, b = along(mesh.edges[edge], 0.0), along(mesh.edges[edge], 1.0)
            after = portals[edge].before
        if distance(at, flat(right)) < _STRAIGHT or side(at, flat(right), flat(a)) >= 0.0:
            if side(at, flat(left), flat(a)) > _STRAIGHT:
                return left, past_left, False
            right, past_right = a, after
        if distance(at, flat(left)) < _STRAIGHT or side(at, flat(left), flat(b)) <= 0.0:
            if side(at, flat(right), flat(b)) < -_STRAIGHT:
                return right, past_right, False
            left, past_left = b, after
        if edge == NONE:
            return origin, NONE, True
        edge = after


@helper
def taut_walk(
    mesh: Mesh, portals: Table[Portal], edge: int, point: Vec3, origin: Vec3, threat: Vec3
) -> tuple[float, float]:
    """The length of the walk to a point by an edge, and how near it comes to a threat."""
    length, closest = 0.0, math.inf
    for _ in range(_MOST_CORNERS):
        corner, edge, done = _next_corner(mesh, portals, edge, point, origin)
        passing = mix(point, corner, nearest_share(flat(point), flat(corner), flat(threat)))
        length, closest = length + span(point, corner), min(closest, span(passing, threat))
        if done:
            return length, closest
        point = corner
    return math.inf, closest


@inline
def samples_near(a: Vec2, b: Vec2, count: int, centre: Vec2, reach: float) -> tuple[int, int]:
    """The range of an edge's ``count`` even samples that can be within reach of a point."""
    middle, half = nearest_share(a, b, centre) * count, reach / max(distance(a, b), 1e-9) * count
    return int(max(middle - half - 1.0, 0.0)), int(min(middle + half + 1.0, count))
