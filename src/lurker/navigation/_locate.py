"""Point location: which polygon a point is on, how high it is there, and what is nearest."""

from __future__ import annotations

import math

from lurker._jit import helper, inline
from lurker.geometry._vectors import (
    Vec2,
    Vec3,
    between,
    distance,
    dot,
    length,
    minus,
    nearest_share,
)
from lurker.navigation._mesh import (
    NONE,
    Mesh,
    Spot,
    column_at,
    first_entry,
    left_end,
    lies_beyond,
    plan_of,
    point_of,
    right_end,
    row_at,
    span,
)

# Ground beneath a point counts as nearer than it is: someone in mid-jump is on the floor below.
_DROP_WEIGHT = 0.45
# Ground straight above or below a point, and this close, is taken without looking further.
_UNDERFOOT = 0.25


@helper
def ground_height(mesh: Mesh, polygon: int, point: Vec2) -> float:
    """The true height of the ground at a point of a polygon."""
    ground = mesh.polygons[polygon]
    x, y = point.x - ground.x, point.y - ground.y
    if ground.columns == 0:
        return ground.z + ground.slope_x * x + ground.slope_y * y
    x = min(max(x / ground.step, 0.0), ground.columns - 1.0)
    y = min(max(y / ground.step, 0.0), ground.rows - 1.0)
    column, row = min(int(x), ground.columns - 2), min(int(y), ground.rows - 2)
    low = ground.samples + row * ground.columns + column
    high = low + ground.columns
    x, y = x - column, y - row
    near: float = mesh.heights[low] * (1.0 - x) + mesh.heights[low + 1] * x
    far: float = mesh.heights[high] * (1.0 - x) + mesh.heights[high + 1] * x
    return near + (far - near) * y


@inline
def spot_at(mesh: Mesh, polygon: int, point: Vec2) -> Spot:
    """A point of a polygon, on the ground."""
    return Spot(polygon, point.x, point.y, ground_height(mesh, polygon, point))


@inline
def holds(mesh: Mesh, polygon: int, point: Vec2) -> bool:
    """Whether a point is in a polygon or on its outline, seen from above."""
    shape = mesh.polygons[polygon]
    for edge in range(shape.first, shape.first + shape.count):
        if lies_beyond(mesh.edges[edge], point):
            return False
    return True


@helper
def nearest_in(mesh: Mesh, polygon: int, point: Vec2) -> Spot:
    """The point of one polygon that is nearest, seen from above."""
    shape = mesh.polygons[polygon]
    best, least = point, math.inf
    for number in range(shape.first, shape.first + shape.count):
        edge = mesh.edges[number]
        if lies_beyond(edge, point):
            a, b = right_end(edge), left_end(edge)
            on_edge = between(a, b, nearest_share(a, b, point))
            gap = minus(on_edge, point)
            if dot(gap, gap) < least:
                best, least = on_edge, dot(gap, gap)
    return spot_at(mesh, polygon, best)


@inline
def remoteness(spot: Spot, point: Vec3) -> float:
    """How poorly a spot stands in for a point. Never less than their distance from above."""
    rise = spot.z - point.z
    return distance(plan_of(spot), Vec2(point.x, point.y)) + max(rise, -rise * _DROP_WEIGHT)


@helper
def nearest(mesh: Mesh, point: Vec3, within: float, island: int) -> Spot:
    """The nearest ground, on one island or on any (NONE), preferring the storey beneath."""
    grid, plan = mesh.grid, Vec2(point.x, point.y)
    column, row = column_at(grid, point.x), row_at(grid, point.y)
    best, least = Spot(NONE, point.x, point.y, point.z), math.inf

    entry = first_entry(mesh, column, row)
    while entry != NONE:
        polygon = mesh.entries[entry].polygon
        if holds(mesh, polygon, plan) and _belongs(mesh, polygon, island):
            spot = spot_at(mesh, polygon, plan)
            score = remoteness(spot, point)
            if score < least and abs(spot.z - point.z) <= within:
                best, least = spot, score
        entry = mesh.entries[entry].next
    if least <= _UNDERFOOT:
        return best

    # Rings of cells, outwards, until none could hold anything nearer.
    east, north = grid.x + grid.columns * grid.cell, grid.y + grid.rows * grid.cell
    outside = max(grid.x - plan.x, plan.x - east, grid.y - plan.y, plan.y - north, 0.0)
    for ring in range(max(grid.columns, grid.rows)):
        if length(Vec2(outside, max(ring - 1, 0) * grid.cell)) > min(least, within):
            break
        for y in range(max(row - ring, 0), min(row + ring + 1, grid.rows)):
            x, stride = column - ring, 2 * ring
            if abs(y - row) == ring:
                x, stride = max(x, 0), 1
            while x <= min(column + ring, grid.columns - 1):
                entry = first_entry(mesh, x, y) if x >= 0 else NONE
                while entry != NONE:
                    polygon = mesh.entries[entry].polygon
                    if _belongs(mesh, polygon, island):
                        spot = nearest_in(mesh, polygon, plan)
                        score = remoteness(spot, point)
                        if score < least and span(point_of(spot), point) <= within:
                            best, least = spot, score
                    entry = mesh.entries[entry].next
                x += stride
    return best


@inline
def _belongs(mesh: Mesh, polygon: int, island: int) -> bool:
    return (island == NONE) | (mesh.polygons[polygon].island == island)
