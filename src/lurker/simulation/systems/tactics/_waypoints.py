"""Kernels for a graph of waypoints, laid over the flooded polygons for one search.

Polygons are too large and uneven to carry costs such as being seen. So waypoints are spread along
their edges and over their insides, and joined to those near them in the same convex polygon.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import (
    I32,
    Floats,
    Floats2,
    Ints,
    Ints2,
    Longs,
    Record,
    Table,
    helper,
    inline,
    kernel,
)
from lurker.geometry._vectors import Vec2, Vec3, between, distance, nearest_share
from lurker.navigation._heap import Slot, pop, push
from lurker.navigation._locate import ground_height, holds
from lurker.navigation._mesh import NONE, Mesh, left_end, right_end, span
from lurker.simulation.systems.tactics._flood import Flood, flat, samples_near

SOURCES = 2
"""The first waypoints are the seeker and the threat. Ways lead only from them."""

_ACROSS = 9.0  # the most waypoints across one polygon, since each is compared with all the others
_STRIDE = 2.3  # spacings between joined waypoints: a knight's move
_SAME = 1e-4  # metres


class Waypoint(Record):
    """``beyond`` is the polygon across the edge that it lies on, which has a twin of it."""

    stride: float
    polygon: I32
    beyond: I32


class Graph(NamedTuple):
    """``runs`` has, for each flooded polygon, its first waypoint and the one after its last."""

    points: Floats2
    waypoints: Table[Waypoint]
    runs: Ints2
    heap: Table[Slot]


class Chase(NamedTuple):
    """A pursuer's speed as a share of the seeker's, and the lead over it that is safe.

    Where the lead is less, a metre costs ``toll`` more for the square of the shortfall.
    """

    pace: float
    lead: float
    toll: float


class Ways(NamedTuple):
    """For each waypoint: the cheapest way's cost and length, and the waypoint before."""

    costs: Floats
    lengths: Floats
    before: Ints


@inline
def _point(graph: Graph, row: int) -> Vec3:
    return Vec3(graph.points[row, 0], graph.points[row, 1], graph.points[row, 2])


@helper
def _add(mesh: Mesh, graph: Graph, row: int, polygon: int, beyond: int, at: Vec2) -> int:
    """Write a waypoint if there is room, and return the next row."""
    if row == len(graph.waypoints):
        return row
    waypoint = graph.waypoints[row]
    waypoint.polygon, waypoint.beyond = polygon, beyond
    graph.points[row, 0], graph.points[row, 1] = at
    graph.points[row, 2] = ground_height(mesh, polygon, at)
    return row + 1


@kernel
def lay_waypoints(
    mesh: Mesh, flood: Flood, stamp: int, polygons: int, reach: float, spacing: float, graph: Graph
) -> int:
    """Lay waypoints within reach of the first, which is written already. Returns how many."""
    count, centre = SOURCES, flat(_point(graph, 0))
    for index in range(polygons):
        polygon, first = int(flood.reached[index]), count
        shape = mesh.polygons[polygon]
        gap = max(spacing, min(math.sqrt(shape.size), 2.0 * reach) / _ACROSS)
        west, east, south, north, bare = math.inf, -math.inf, math.inf, -math.inf, 0.0
        for number in range(shape.first, shape.first + shape.count):
            edge = mesh.edges[number]
            a, b, beyond = right_end(edge), left_end(edge), int(edge.neighbour)
            west, east = min(west, a.x), max(east, a.x)
            south, north = min(south, a.y), max(north, a.y)
            bare += distance(a, b)
            if beyond == NONE and bare < 0.7 * gap:
                continue
            bare, samples = 0.0, int(distance(a, b) / (gap if beyond == NONE else spacing)) + 1
            if beyond != NONE and flood.stamps[beyond] != stamp:
                beyond = NONE
            low, high = samples_near(a, b, samples, centre, reach)
            for sample in range(low, high):
                at = between(a, b, (sample + 0.5) / samples)
                if distance(at, centre) <= reach:
                    count = _add(mesh, graph, count, polygon, beyond, at)
        west, east = max(west, centre.x - reach), min(east, centre.x + reach)
        south, north = max(south, centre.y - reach), min(north, centre.y + reach)
        for row in range(int(math.ceil(south / gap)), int(math.ceil(north / gap))):  # noqa: RUF046
            for column in range(int(math.ceil(west / gap)), int(math.ceil(east / gap))):  # noqa: RUF046
                at = Vec2(column * gap, row * gap)
                if distance(at, centre) <= reach and holds(mesh, polygon, at):
                    count = _add(mesh, graph, count, polygon, int(NONE), at)
        graph.runs[polygon, 0], graph.runs[polygon, 1] = first, count
        for row in range(first, count):
            graph.waypoints[row].stride = _STRIDE * gap
        for row in range(SOURCES):
            if graph.waypoints[row].polygon == polygon:
                graph.waypoints[row].stride = _STRIDE * gap
    return count


@kernel
def spread(
    graph: Graph, source: int, tolls: Floats, chased: Floats, chase: Chase, ways: Ways
) -> None:
    """Dijkstra's search from a waypoint. Each metre costs 1 and the toll there.

    It costs more where a pursuer would be close: one that has ``chased`` metres to go to each
    waypoint.
    """
    for row in range(len(tolls)):
        ways.costs[row], ways.lengths[row], ways.before[row] = math.inf, math.inf, NONE
    ways.costs[source] = ways.lengths[source] = 0.0
    size = push(graph.heap, 0, source, 0.0) if graph.waypoints[source].stride else 0
    while size:
        row, cost = graph.heap[1].node, graph.heap[1].key
        size = pop(graph.heap, size)
        if cost > ways.costs[row]:
            continue
        waypoint, at = graph.waypoints[row], _point(graph, row)
        for crossing in range(1 if waypoint.beyond == NONE else 2):
            polygon = waypoint.beyond if crossing else waypoint.polygon
            stride = _SAME if crossing else waypoint.stride
            for other in range(graph.runs[polygon, 0], graph.runs[polygon, 1]):
                x, y = graph.points[other, 0] - at.x, graph.points[other, 1] - at.y
                if x * x + y * y > stride * stride or ways.costs[other] <= cost:
                    continue
                step = span(at, _point(graph, other))
                length = ways.lengths[row] + step
                # The middle of a step can pass nearer to the pursuer than either end does.
                gap = min(chased[other], 0.5 * (chased[row] + chased[other]) - 0.15 * step)
                short = max(chase.lead - gap + chase.pace * length, 0.0)
                total = cost + step * (
                    1.0 + 0.5 * (tolls[row] + tolls[other]) + chase.toll * short * short
                )
                if total < ways.costs[other] and size < len(graph.heap) - 2:
                    ways.costs[other], ways.lengths[other], ways.before[other] = total, length, row
                    size = push(graph.heap, size, other, total)


@kernel
def measure_room(mesh: Mesh, graph: Graph, rows: Longs, stack: Ints, room: Floats) -> None:
    """Lower each of ``room`` to its waypoint's distance from the nearest wall."""
    for index in range(len(rows)):
        at, polygon = flat(_point(graph, rows[index])), graph.waypoints[rows[index]].polygon
        came_by, size = NONE, 0
        for _ in range(len(stack)):
            shape = mesh.polygons[polygon]
            for number in range(shape.first, shape.first + shape.count):
                edge = mesh.edges[number]
                a, b = right_end(edge), left_end(edge)
                away = distance(at, between(a, b, nearest_share(a, b, at)))
                if edge.neighbour == NONE:
                    room[index] = min(room[index], away)
                elif away < room[index] and number != came_by and size < len(stack):
                    stack[size] = edge.twin
                    size += 1
            if not size:
                break
            size -= 1
            came_by, polygon = stack[size], mesh.edges[stack[size]].polygon


KERNELS = (lay_waypoints, spread, measure_room)
