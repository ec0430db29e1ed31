"""The layout of a navigation mesh: convex polygons that meet edge to edge, in 2D and 3D alike.

Polygons run anticlockwise seen from above, and may have corners in a straight line. Tables have
spare rows once a mesh has been edited. Polygon numbers last until an edit replaces that polygon,
but edge and link numbers last only until the next edit.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, Floats, Floats2, Ints, Ints2, Record, Singles, Table, inline
from lurker.geometry._vectors import Vec2, Vec3

NONE = -1
"""In place of a polygon, edge, link or entry."""

AREAS = 32
EVEN: Floats = np.ones(AREAS)
"""The costs of a body that treats all areas alike. Never written to."""

TOUCH = 1e-7
"""Metres within which a point counts as on a line."""


FLIES = -1.0
"""The ``climb`` of a body that flies."""


class BodySize(NamedTuple):
    """What a mesh is baked for, in metres and degrees."""

    radius: float
    height: float
    climb: float
    slope: float

    @property
    def flies(self) -> bool:
        """Whether it crosses a top-down level's barriers."""
        return self.climb == FLIES


class Polygon(Record):
    """A convex piece of ground. A row with ``count`` 0 is not in use."""

    first: I32  # its edges are first to first + count
    count: I32
    area: I32  # indexes costs
    island: I32  # no way, by links either, joins polygons that differ in this
    link: I32  # the first of the links that have an end here
    born: I32  # the revision that made it
    source: I32  # the baked polygon or the patch that it was cut from
    # The ground is the plane through (x, y, z) if columns is 0. Otherwise it is a grid of heights
    # in Mesh.heights, row by row from samples on, whose first is at (x, y). For a patch, which is
    # level, step is the most by which the ground that it joins may be higher or lower.
    samples: I32
    columns: I32
    rows: I32
    step: float
    x: float
    y: float
    z: float
    slope_x: float
    slope_y: float
    size: float  # square metres, seen from above
    mark: int  # a hash of its source and shape, by which an edit knows an unchanged piece


class Edge(Record):
    """A side of a polygon, from a to b. Someone leaving by it has a on the right."""

    ax: float
    ay: float
    az: float
    bx: float
    by: float
    bz: float
    polygon: I32
    neighbour: I32  # NONE at a wall
    twin: I32  # the neighbour's edge
    seam: bool  # an edit split it off the edge before


class Link(Record):
    """One direction of a jump, drop or ladder. Row ``n ^ 1`` is the way back, which may be shut."""

    ax: float
    ay: float
    az: float
    bx: float
    by: float
    bz: float
    key: int  # the World's name for it
    polygon: I32  # where it starts
    neighbour: I32  # where it ends
    area: I32
    next: I32  # another that starts in the same polygon
    open: bool


class Entry(Record):
    """An item in a grid cell's list of polygons. Row n is the first item of cell n."""

    polygon: I32  # NONE if the cell is empty
    next: I32


class Grid(NamedTuple):
    """Square cells that cover the level, for finding polygons by position."""

    x: float
    y: float
    cell: float
    columns: int
    rows: int
    storeys: int  # the most floors that lie one above another


class Mesh(NamedTuple):
    """All that kernels need to know of the ground."""

    polygons: Table[Polygon]
    edges: Table[Edge]
    links: Table[Link]
    entries: Table[Entry]
    heights: Singles
    grid: Grid


class Spot(NamedTuple):
    """A point on the ground. ``polygon`` is NONE when there is no such point."""

    polygon: int
    x: float
    y: float
    z: float


class DetailMesh(NamedTuple):
    """The true ground under polygons that are not planes, as a grid of heights for each.

    Polygon p has ``shapes[p] = (columns, rows)`` heights, at least 2 by 2, or (0, 0) if it is the
    plane through its corners. They lie row by row in ``heights``, one polygon after another.
    The first is at ``origins[p]`` (x, y) and they are ``steps[p]`` apart. Between them the ground
    is bilinear, and beyond them it is level.
    """

    shapes: Ints2
    origins: Floats2
    steps: Floats
    heights: Singles


class Surface(NamedTuple):
    """What a bake makes: polygon p has ``vertices[corners[starts[p]:starts[p + 1]]]``.

    Polygons are convex and anticlockwise, with any number of corners. Two are neighbours where
    they share two consecutive vertex numbers.
    """

    vertices: Floats2
    corners: Ints
    starts: Ints
    detail: DetailMesh | None = None


@inline
def right_end(edge: Edge) -> Vec2:
    return Vec2(edge.ax, edge.ay)


@inline
def left_end(edge: Edge) -> Vec2:
    return Vec2(edge.bx, edge.by)


@inline
def plan_of(spot: Spot) -> Vec2:
    return Vec2(spot.x, spot.y)


@inline
def point_of(spot: Spot) -> Vec3:
    return Vec3(spot.x, spot.y, spot.z)


@inline
def span(a: Vec3, b: Vec3) -> float:
    """The distance between two points in space."""
    x, y, z = b.x - a.x, b.y - a.y, b.z - a.z
    return math.sqrt(x * x + y * y + z * z)


@inline
def along(edge: Edge, share: float) -> Vec3:
    """The point a share of the way from an edge's right end to its left."""
    return Vec3(
        edge.ax + (edge.bx - edge.ax) * share,
        edge.ay + (edge.by - edge.ay) * share,
        edge.az + (edge.bz - edge.az) * share,
    )


@inline
def lies_beyond(edge: Edge, point: Vec2) -> bool:
    """Whether a point is clearly on the outer side of an edge's line."""
    x, y = edge.bx - edge.ax, edge.by - edge.ay
    inward = x * (point.y - edge.ay) - y * (point.x - edge.ax)
    return inward < 0.0 and inward * inward > TOUCH * TOUCH * (x * x + y * y)


@inline
def column_at(grid: Grid, x: float) -> int:
    return int(min(max((x - grid.x) / grid.cell, 0.0), grid.columns - 1.0))


@inline
def row_at(grid: Grid, y: float) -> int:
    return int(min(max((y - grid.y) / grid.cell, 0.0), grid.rows - 1.0))


@inline
def first_entry(mesh: Mesh, column: int, row: int) -> int:
    """The start of a cell's list of polygons, or NONE if it is empty."""
    cell = row * mesh.grid.columns + column
    return NONE if mesh.entries[cell].polygon == NONE else cell
