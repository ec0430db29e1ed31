"""Rays through a 2D level: square cells as they are, and all other edges sorted into buckets."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, U8, Bools2, Record, Table, Table2, helper, inline, kernel
from lurker.geometry._layers import WALL
from lurker.geometry._rays import (
    Line,
    Meeting,
    Rays,
    answer,
    ends_of,
    first_point,
    line_between,
    mask_of,
    meet_edge,
    no_meeting,
    parts,
)
from lurker.geometry._vectors import Vec2, Vec3

PROBE = (math.sqrt(2.0) - 1.0, math.pi / 6.0)
"""Where in each bucket the layers are known: a spot that no level's edge is drawn through."""
MARGIN = 1e-5
"""The share of a square by which searches are widened, so that rounding never skips one."""


class Edge(Record):
    ax: float
    ay: float
    bx: float
    by: float
    layer: int


class Bucket(Record):
    """The run of edges that touch a square, and the layers that hold its probe."""

    first: I32
    stop: I32
    inside: U8


class Lattice(NamedTuple):
    """Where a grid lies. A step may be negative."""

    x: float
    y: float
    step_x: float
    step_y: float


class Walls(NamedTuple):
    """A 2D level as the kernel reads it. Both grids are indexed ``[row, column]``."""

    solid: Bools2
    cell_lattice: Lattice
    buckets: Table2[Bucket]
    bucket_lattice: Lattice
    edges: Table[Edge]


class Walk(NamedTuple):
    """A line in a grid's own units, and the columns that it passes, in order."""

    origin: Vec2
    along: Vec2
    first: int
    stop: int
    step: int


@inline
def _to_grid(lattice: Lattice, point: Vec2) -> Vec2:
    return Vec2((point.x - lattice.x) / lattice.step_x, (point.y - lattice.y) / lattice.step_y)


@inline
def _from_grid(lattice: Lattice, column: float, row: float) -> Vec2:
    return Vec2(lattice.x + column * lattice.step_x, lattice.y + row * lattice.step_y)


@inline
def squares_between(one: float, other: float, count: int) -> tuple[int, int]:
    """The range of squares, of ``count``, that two coordinates touch or have between them."""
    low, high = min(one, other) - MARGIN, max(one, other) + MARGIN + 1.0
    return int(min(max(low, 0.0), count)), int(min(max(high, 0.0), count))


@helper
def _walk(lattice: Lattice, line: Line, columns: int) -> Walk:
    origin = _to_grid(lattice, line.origin)
    along = Vec2(line.along.x / lattice.step_x, line.along.y / lattice.step_y)
    first, stop = squares_between(origin.x, origin.x + along.x, columns)
    if along.x < 0.0:
        return Walk(origin, along, stop - 1, first - 1, -1)
    return Walk(origin, along, first, stop, 1)


@inline
def _rows_in(walk: Walk, column: int, rows: int, until: float) -> tuple[int, int]:
    """The rows that a walk touches in a column, or (0, -1) if it gets there after ``until``."""
    pace = 1.0 / max(abs(walk.along.x), 1e-30)
    middle = (column + 0.5 - walk.origin.x) * walk.step
    enter = max((middle - 0.5 - MARGIN) * pace, 0.0)
    leave = min((middle + 0.5 + MARGIN) * pace, until)
    if enter > until:
        return 0, -1
    return squares_between(
        walk.origin.y + walk.along.y * enter, walk.origin.y + walk.along.y * leave, rows
    )


@inline
def _is_solid(solid: Bools2, column: int, row: int) -> bool:
    return 0 <= row < solid.shape[0] and 0 <= column < solid.shape[1] and solid[row, column]


@helper
def layers_at(walls: Walls, point: Vec2) -> int:
    """The layers that hold a point."""
    spot = _to_grid(walls.bucket_lattice, point)
    if not (0.0 <= spot.y < walls.buckets.shape[0] and 0.0 <= spot.x < walls.buckets.shape[1]):
        return WALL
    bucket = walls.buckets[int(spot.y), int(spot.x)]
    probe = _from_grid(walls.bucket_lattice, int(spot.x) + PROBE[0], int(spot.y) + PROBE[1])
    layers = int(bucket.inside)
    for index in range(bucket.first, bucket.stop):
        edge = walls.edges[index]
        if parts(Vec2(edge.ax, edge.ay), Vec2(edge.bx, edge.by), probe, point):
            layers ^= edge.layer
    cell = _to_grid(walls.cell_lattice, point)
    if _is_solid(walls.solid, math.floor(cell.x), math.floor(cell.y)):
        layers |= WALL
    return layers


@helper
def _meet_cell(walls: Walls, line: Line, column: int, row: int, best: Meeting) -> Meeting:
    """Only open faces count, so that a hit on the seam of two cells has the wall's normal."""
    out_x, out_y = 1, 0
    for _ in range(4):
        if not _is_solid(walls.solid, column + out_x, row + out_y):
            x, y = column + 0.5 + 0.5 * out_x, row + 0.5 + 0.5 * out_y
            a = _from_grid(walls.cell_lattice, x + 0.5 * out_y, y - 0.5 * out_x)
            b = _from_grid(walls.cell_lattice, x - 0.5 * out_y, y + 0.5 * out_x)
            best = meet_edge(line, a, b, WALL, best)
        out_x, out_y = -out_y, out_x
    return best


@helper
def _meet_cells(walls: Walls, line: Line, best: Meeting) -> Meeting:
    rows, columns = walls.solid.shape
    walk = _walk(walls.cell_lattice, line, columns)
    for column in range(walk.first, walk.stop, walk.step):
        first, stop = _rows_in(walk, column, rows, best.share)
        if stop < 0:
            break
        for row in range(first, stop):
            if walls.solid[row, column]:
                best = _meet_cell(walls, line, column, row, best)
    return best


@helper
def _meet_edges(walls: Walls, line: Line, mask: int, best: Meeting) -> Meeting:
    rows, columns = walls.buckets.shape
    walk = _walk(walls.bucket_lattice, line, columns)
    for column in range(walk.first, walk.stop, walk.step):
        first, stop = _rows_in(walk, column, rows, best.share)
        if stop < 0:
            break
        for row in range(first, stop):
            bucket = walls.buckets[row, column]
            for index in range(bucket.first, bucket.stop):
                edge = walls.edges[index]
                if edge.layer & mask:
                    a, b = Vec2(edge.ax, edge.ay), Vec2(edge.bx, edge.by)
                    best = meet_edge(line, a, b, edge.layer, best)
    return best


@kernel
def trace_plan(walls: Walls, rays: Rays) -> None:
    """Answer rays against a 2D level."""
    for index in range(len(rays.starts)):
        a, b = ends_of(rays, index)
        line, mask = line_between(a, b, 0.0), mask_of(rays, index)
        buried = layers_at(walls, first_point(line)) & mask
        if buried:
            met = Meeting(0.0, buried & -buried, Vec3(line.along.x, line.along.y, 0.0))
        else:
            met = _meet_cells(walls, line, no_meeting()) if mask & WALL else no_meeting()
            met = _meet_edges(walls, line, mask, met)
        rays.clear[index] = True
        if met.layer:
            answer(rays, index, met)
