"""What the stages of the bake share: the lattice of columns, and the body measured in it.

In the kernels x and y are counted in cells and z in metres. Column (i, j) runs from (i, j) to
(i + 1, j + 1), in every tile alike, so that tiles agree exactly where they overlap.
"""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import inline
from lurker.navigation._mesh import BodySize

CELLS_PER_RADIUS = 2.5
"""A gap of 2.4 radii then holds a chain of column centres, at any angle and offset."""

SLACK = 1e-3
"""Metres by which a step or a ceiling may miss its limit, as files hold rounded numbers."""

X, Y, Z = range(3)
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


def cell_for(size: BodySize) -> float:
    """The width of a column, in metres."""
    # Wide bodies still need to tell one stair from the next; thin ones must not take for ever.
    cell = min(size.radius / CELLS_PER_RADIUS, max(0.25, size.radius / 8))
    return max(cell, min(size.height / 50, 0.04))


def body_in_cells(size: BodySize, cell: float) -> Body:
    """Climbing less than its height, a body can never step to two storeys from one place."""
    radius = max(size.radius / cell, 2.0)
    return Body(radius, size.height - SLACK, min(size.climb, 0.9 * size.height) + SLACK)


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
