"""A sparse octree of a level's space, whose leaves know their clearance from the triangles.

A cell is split while a surface may pass through it. The exception is a lone, smooth sheet, such as
open ground or a blank wall, which hides no opening and so needs no small cells.
"""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import F32, I16, I32, Bytes, Record, Table, helper, inline, kernel
from lurker.geometry._bvh import WIDTH, leaf_run
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._space import add, apart, dot3, mix, norm, sub, unit
from lurker.geometry._sweeps import Ball, Solids, box_distances, corners_of, nearest_triangle
from lurker.geometry._unit_sphere import nearest_on_edge, nearest_on_triangle
from lurker.geometry._vectors import Vec2, Vec3

NO_HUB = -1
SMOOTH = 0.87
"""The cosine of the sharpest bend, 30 degrees, in a surface that counts as one sheet."""
METRE = Ball(1.0, 1.0)
"""The ball whose sizes are metres."""

_SHEET_REACH = 1.3  # cell widths round a cell's centre in which a sheet must be alone
_SHEET_RISE = 0.3  # how far it may leave its tangent plane, for each metre along it


class Cell(Record):
    """A cube of the octree, measured at the middle of the part of it that is in the grid's box."""

    x: F32
    y: F32
    z: F32
    clearance: F32  # 0 for a cell outside the box
    child: I32  # the first of its eight, or 0 for a leaf
    hub: I32  # of the region that a leaf belongs to
    i: I16  # its least corner, in steps
    j: I16
    k: I16
    depth: I16  # it is 2 ** depth steps wide


class Grid(NamedTuple):
    """The box that an octree fills, its smallest cell, and the widest that a sheet may cross."""

    low: Vec3
    high: Vec3
    step: float
    widest_sheet: float


@inline
def centre_of(cell: Cell) -> Vec3:
    return Vec3(cell.x + 0.0, cell.y + 0.0, cell.z + 0.0)


@helper
def leaf_at(cells: Table[Cell], i: int, j: int, k: int) -> int:
    """The leaf that holds a place given in steps, or else the nearest on the root's face."""
    row, depth = 0, cells[0].depth + 0
    last = (1 << depth) - 1
    i, j, k = min(max(i, 0), last), min(max(j, 0), last), min(max(k, 0), last)
    while cells[row].child:
        depth -= 1
        row = cells[row].child + (i >> depth & 1) + 2 * (j >> depth & 1) + 4 * (k >> depth & 1)
    return row


@inline
def _steps(at: float, low: float, high: float, step: float) -> int:
    return int(max(min(at, high - 1e-6) - low, 0.0) / step)


@inline
def leaf_holding(cells: Table[Cell], grid: Grid, point: Vec3) -> int:
    """The leaf that holds a point, or the nearest point of the box."""
    low, high, step = grid.low, grid.high, grid.step
    i, j = _steps(point.x, low.x, high.x, step), _steps(point.y, low.y, high.y, step)
    return leaf_at(cells, i, j, _steps(point.z, low.z, high.z, step))


@helper
def _is_lone_sheet(solids: Solids, creases: Bytes, at: Vec3, away: Vec3, reach: float) -> bool:
    """Whether all triangles within reach lie near one plane, and none has a crease there."""
    stack, normal, scale = solids.stack, unit(away), Vec2(1.0, 1.0)
    stack[0], waiting = 0, 1
    while waiting > 0:
        waiting -= 1
        node = stack[waiting]
        if node >= 0:
            squares = box_distances(solids.sides, node, at, scale)
            for slot in range(WIDTH):
                fork = solids.forks[node, slot]
                stack[waiting] = fork.child
                waiting += (squares[slot] < reach * reach) & (fork.layers & IMPASSABLE != 0)
            continue
        start, stop = leaf_run(node)
        for row in range(start, stop):
            facet = solids.facets[row]
            a, b, c = corners_of(solids.triangles[row], at, scale)
            near = nearest_on_triangle(a, b, c)
            if norm(near) >= reach or not facet.layer & IMPASSABLE:
                continue
            if abs(dot3(normal, Vec3(facet.x, facet.y, facet.z))) < SMOOTH:
                return False
            along = add(near, away)
            if abs(dot3(along, normal)) > _SHEET_RISE * norm(along) + 1e-4:
                return False
            for side in range(3):
                if creases[row] >> side & 1 and norm(nearest_on_edge(a, b)) < reach:
                    return False
                a, b, c = b, c, a
    return True


@helper
def _measure(solids: Solids, creases: Bytes, grid: Grid, cell: Cell, parent: Cell) -> bool:
    """Find a cell's centre and clearance, and say whether it must be split."""
    step, width = grid.step, grid.step * (1 << cell.depth)
    low = Vec3(grid.low.x + cell.i * step, grid.low.y + cell.j * step, grid.low.z + cell.k * step)
    high = Vec3(
        min(low.x + width, grid.high.x),
        min(low.y + width, grid.high.y),
        min(low.z + width, grid.high.z),
    )
    if min(sub(high, low)) <= 1e-6:
        return False
    cell.x, cell.y, cell.z = mix(low, high, 0.5)
    at = centre_of(cell)
    bound = parent.clearance + apart(at, centre_of(parent)) + 1e-3
    near = nearest_triangle(solids, at, METRE, bound, IMPASSABLE)
    cell.clearance = near.sizes
    if cell.depth == 0 or near.sizes > 0.5 * apart(low, high):
        return False
    if width > grid.widest_sheet:
        return True
    return not _is_lone_sheet(solids, creases, at, near.away, _SHEET_REACH * width)


@kernel
def grow_octree(solids: Solids, creases: Bytes, grid: Grid, cells: Table[Cell]) -> int:
    """Split the root, in row 0, as far as it needs. Returns the count of cells, or 0 if too many.

    ``creases`` has a bit for each side of each triangle that is a border or a sharp bend.
    """
    cells[0].child, cells[0].hub, count, done = -1, NO_HUB, 1, 0
    while done < count:
        parent = cells[done]
        done += 1
        if not parent.child:
            continue
        if count + 8 > len(cells):
            return 0
        parent.child, half = count, 1 << (parent.depth - 1)
        for corner in range(8):
            cell = cells[count + corner]
            cell.i, cell.j = parent.i + half * (corner & 1), parent.j + half * (corner >> 1 & 1)
            cell.k, cell.depth, cell.hub = parent.k + half * (corner >> 2), parent.depth - 1, NO_HUB
            cell.child = -1 if _measure(solids, creases, grid, cell, parent) else 0
        count += 8
    return count
