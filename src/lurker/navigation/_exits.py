"""Kernels for placement: the places where a point off the mesh could come onto it."""

from __future__ import annotations

import math

from lurker._jit import Floats2, inline, kernel
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2, Vec3, between, distance, nearest_share, side
from lurker.navigation._locate import holds, remoteness, spot_at
from lurker.navigation._mesh import (
    NONE,
    Mesh,
    column_at,
    first_entry,
    left_end,
    point_of,
    right_end,
    row_at,
    span,
)

EXIT_COLUMNS = 5
"""A row of exits is x, y, z, how remote that is, and its polygon."""

_AT_VERTEX = 1e-5  # metres


@inline
def _note(mesh: Mesh, polygon: int, at: Vec2, point: Vec3, reach: float, row: Floats2) -> bool:
    """Write an exit if there is room, and say whether it is within reach."""
    spot = spot_at(mesh, polygon, at)
    if len(row):
        row[0, 0], row[0, 1], row[0, 2] = point_of(spot)
        row[0, 3], row[0, 4] = remoteness(spot, point), polygon
    return span(point_of(spot), point) <= reach


@kernel
def list_exits(mesh: Mesh, origin: Inner, reach: float, exits: Floats2) -> int:
    """List the ground over and under a point, and the nearest point and the ends of each wall.

    Returns how many are within reach, which may be more than there was room for.
    """
    grid, point, plan, count = mesh.grid, Vec3(*origin), Vec2(origin[0], origin[1]), 0
    for row in range(row_at(grid, plan.y - reach), row_at(grid, plan.y + reach) + 1):
        for column in range(column_at(grid, plan.x - reach), column_at(grid, plan.x + reach) + 1):
            entry = first_entry(mesh, column, row)
            while entry != NONE:
                polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
                shape = mesh.polygons[polygon]
                for number in range(2 * shape.count + 1):
                    at = plan
                    if number < 2 * shape.count:
                        edge = mesh.edges[shape.first + (number >> 1)]
                        if edge.neighbour != NONE:
                            continue
                        a, b = right_end(edge), left_end(edge)
                        at = a if number & 1 else between(a, b, nearest_share(a, b, plan))
                    elif not holds(mesh, polygon, plan):
                        continue
                    # A polygon is in many cells, and each lists only its own part.
                    if column_at(grid, at.x) == column and row_at(grid, at.y) == row:
                        count += _note(mesh, polygon, at, point, reach, exits[count:])
    return count


@kernel
def depth_past_corner(
    mesh: Mesh, corner: Inner, point: Inner, blunt: float, height: float
) -> float:
    """The farthest that a point lies beyond the lines of the walls that meet at a corner.

    A point in the corner of a room, however sharp, is no more than a radius beyond either side.
    Edges shorter than ``blunt`` only round off the tip. With no two walls there, it is infinite.
    """
    at, plan, depth, walls = Vec2(corner[0], corner[1]), Vec2(point[0], point[1]), 0.0, 0
    entry = first_entry(mesh, column_at(mesh.grid, at.x), row_at(mesh.grid, at.y))
    while entry != NONE:
        shape, entry = mesh.polygons[mesh.entries[entry].polygon], mesh.entries[entry].next
        for number in range(shape.first, shape.first + shape.count):
            edge = mesh.edges[number]
            a, b = right_end(edge), left_end(edge)
            share = nearest_share(a, b, at)
            level = abs(edge.az + (edge.bz - edge.az) * share - corner[2]) < height
            near = distance(between(a, b, share), at) < blunt + _AT_VERTEX
            if edge.neighbour == NONE and level and near and distance(a, b) > blunt:
                depth, walls = max(depth, -side(a, b, plan) / distance(a, b)), walls + 1
    return depth if walls >= 2 else math.inf


KERNELS = (list_exits, depth_past_corner)
