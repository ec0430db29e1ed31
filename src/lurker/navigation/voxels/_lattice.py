"""What the stages of the bake share: the lattice of columns, and the triangles as they see them.

In the kernels x and y are counted in cells and z in metres. Column (i, j) runs from (i, j) to
(i + 1, j + 1), in every tile alike, so that tiles agree exactly where they overlap.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I8, Bools, Floats2, Floats3, Record, Table, inline, table
from lurker.geometry._layers import BARRIER, COVER
from lurker.geometry._shapes import Soup
from lurker.navigation._mesh import BodySize

CELLS_PER_RADIUS = 2.5
"""A gap of 2.4 radii then holds a chain of column centres, at any angle and offset."""

SLACK = 1e-3
"""Metres by which a step or a ceiling may miss its limit, as files hold rounded numbers."""

GENTLE, STEEP, FORBIDDEN = range(3)
EAST, NORTH, WEST, SOUTH = range(4)


class Body(NamedTuple):
    """A body as the kernels measure it: ``radius`` in cells, the rest in metres."""

    radius: float
    height: float
    climb: float


class Window(NamedTuple):
    """A rectangle of columns."""

    left: int
    bottom: int
    columns: int
    rows: int


class Facet(Record):
    """What is known of a triangle besides its corners."""

    slope_x: float  # metres of rise for each cell; 0 if it is upright
    slope_y: float
    normal_x: float
    normal_y: float
    kind: I8
    facing: I8  # 1 up, -1 down, 0 upright
    lid: bool  # part of a roof over the whole level


class Scene(NamedTuple):
    """Triangles. ``corners`` is indexed by triangle, corner and axis."""

    corners: Floats3
    facets: Table[Facet]


def cell_for(size: BodySize) -> float:
    """The width of a column, in metres."""
    # Wide bodies still need to tell one stair from the next; thin ones must not take for ever.
    cell = min(size.radius / CELLS_PER_RADIUS, max(0.25, size.radius / 8))
    return max(cell, min(size.height / 50, 0.04))


def body_in_cells(size: BodySize, cell: float) -> Body:
    """Climbing less than its height, a body can never step to two storeys from one place."""
    radius = max(size.radius / cell, 2.0)
    return Body(radius, size.height - SLACK, min(size.climb, 0.9 * size.height) + SLACK)


def solid_triangles(soup: Soup) -> tuple[Floats3, Floats2, Bools]:
    """The corners and unit normals of the triangles that stop a body, and which are barriers."""
    corners = soup.vertices[soup.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lengths = np.sqrt(np.einsum("ij,ij->i", normals, normals))
    kept = (lengths > 1e-12) & (soup.layers != COVER)
    return corners[kept], normals[kept] / lengths[kept, None], soup.layers[kept] == BARRIER


def plan_areas(corners: Floats3) -> Floats2:
    """The area of each triangle, seen from above."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    areas: Floats2 = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2
    return areas


def describe(
    corners: Floats3, normals: Floats2, barriers: Bools, slope: float, cell: float
) -> Table[Facet]:
    """Sort triangles by slope. Either side may be the top, as winding cannot be trusted."""
    up = normals[:, 2]
    upright = np.abs(up) < 1e-6
    facets = table(Facet, len(corners))
    gentle = ~upright & (np.abs(up) >= math.cos(math.radians(min(slope + 0.01, 90))))
    facets["kind"][:] = np.where(barriers, FORBIDDEN, np.where(gentle, GENTLE, STEEP))
    facets["facing"][:] = np.where(upright, 0, np.sign(up))
    run = -cell / np.where(upright, np.inf, up)
    facets["slope_x"][:], facets["slope_y"][:] = normals[:, 0] * run, normals[:, 1] * run
    facets["normal_x"][:], facets["normal_y"][:] = normals[:, 0], normals[:, 1]
    facets["lid"][:] = _lid(corners)
    return facets


def _lid(corners: Floats3) -> Bools:
    """A box round the whole level is a room, not a solid, whichever way it is wound."""
    heights = corners[:, :, 2]
    highest: Bools = np.minimum.reduce(list(heights.T)) > heights.max() - SLACK
    footprint = np.ptp(corners[:, :, 0]) * np.ptp(corners[:, :, 1])
    return highest & bool(plan_areas(corners[highest]).sum() > 0.95 * footprint)


@inline
def step_x(direction: int) -> int:
    return int(direction == EAST) - int(direction == WEST)


@inline
def step_y(direction: int) -> int:
    return int(direction == NORTH) - int(direction == SOUTH)


@inline
def within(window: Window, column: int, row: int) -> bool:
    return 0 <= column - window.left < window.columns and 0 <= row - window.bottom < window.rows


@inline
def place_of(window: Window, column: int, row: int) -> int:
    """A column's number, counting row by row."""
    return (row - window.bottom) * window.columns + column - window.left
