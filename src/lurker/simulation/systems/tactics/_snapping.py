"""A kernel that moves a query's candidates onto the mesh."""

from __future__ import annotations

import math

from lurker._jit import Floats, Floats2, kernel
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation._locate import nearest_in
from lurker.navigation._mesh import NONE, Mesh, column_at, first_entry, plan_of, point_of, row_at

_RISE_WEIGHT = 0.25  # so that a point on a slope goes straight up or down


@kernel
def snap_points(
    mesh: Mesh, home: int, costs: Floats, aside: float, rise: float, points: Floats2
) -> int:
    """Move points to the nearest allowed ground on a polygon's island, and drop those with none.

    Returns how many are left, at the front and in order.
    """
    grid, island, kept = mesh.grid, mesh.polygons[home].island, 0
    for index in range(len(points)):
        at, z = Vec2(points[index, 0], points[index, 1]), points[index, 2]
        best, least = Vec3(0.0, 0.0, 0.0), math.inf
        for row in range(row_at(grid, at.y - aside), row_at(grid, at.y + aside) + 1):
            for column in range(column_at(grid, at.x - aside), column_at(grid, at.x + aside) + 1):
                entry = first_entry(mesh, column, row)
                while entry != NONE:
                    polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
                    shape = mesh.polygons[polygon]
                    if shape.island != island or costs[shape.area] == math.inf:
                        continue
                    spot = nearest_in(mesh, polygon, at)
                    moved, lifted = distance(plan_of(spot), at), abs(spot.z - z)
                    if moved <= aside and lifted <= rise and moved + _RISE_WEIGHT * lifted < least:
                        best, least = point_of(spot), moved + _RISE_WEIGHT * lifted
        if least < math.inf:
            points[kept, 0], points[kept, 1], points[kept, 2] = best
            kept += 1
    return kept
