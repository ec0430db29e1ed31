"""A spatial hash for finding the points near a place, rebuilt whenever they move.

The grid wraps round like a torus, so its size follows the number of points and not the level.
Points are found in an order that depends only on their own cells and numbers: what happens far
away never changes the order in which nearby forces are added, and so never changes their sum.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats2, Ints, helper, inline
from lurker.geometry._vectors import Vec2

LEFT_OUT = -1
"""The cell of a point that is not to be found."""


class Neighbours(NamedTuple):
    """Points sorted by cell, row by row. A point's position in that order is its place."""

    starts: Ints  # cell n has the places from starts[n] up to starts[n + 1]
    points: Floats2  # x and y for each place
    side: int  # cells in a row, a power of two


def new_neighbours(capacity: int) -> Neighbours:
    """An empty grid with room for so many points."""
    side = 16
    while side * side < 2 * capacity:
        side *= 2
    return Neighbours(np.zeros(side * side + 1, np.int32), np.zeros((capacity, 2)), side)


@inline
def cell_of(side: int, width: float, point: Vec2) -> int:
    """The cell that holds a point, when cells are ``width`` across."""
    column, row = math.floor(point.x / width), math.floor(point.y / width)
    return (row & (side - 1)) * side + (column & (side - 1))


@helper
def sort_by_cell(starts: Ints, cells: Ints) -> None:
    """A stable counting sort: fill ``starts``, and turn each point's cell into its place."""
    for cell in range(len(starts)):
        starts[cell] = 0
    for point in range(len(cells)):
        if cells[point] != LEFT_OUT:
            starts[cells[point]] += 1
    total = 0
    for cell in range(len(starts)):
        total += starts[cell]
        starts[cell] = total
    for point in range(len(cells) - 1, -1, -1):
        cell = cells[point]
        if cell != LEFT_OUT:
            starts[cell] -= 1
            cells[point] = starts[cell]


@helper
def find_near(grid: Neighbours, width: float, centre: Vec2, reach: float, found: Ints) -> int:
    """Write the places of the points within ``reach``, and count them.

    ``found`` needs a row more than there are points.
    """
    side, density = grid.side, 1.0 / width
    left, bottom = (
        math.floor((centre.x - reach) * density),
        math.floor((centre.y - reach) * density),
    )
    columns = min(math.floor((centre.x + reach) * density) - left + 1, side)
    rows = min(math.floor((centre.y + reach) * density) - bottom + 1, side)
    count = 0
    for row in range(bottom, bottom + rows):
        base = (row & (side - 1)) * side
        column, remaining = left & (side - 1), columns
        while remaining > 0:  # twice where the row wraps
            run = min(remaining, side - column)
            for place in range(grid.starts[base + column], grid.starts[base + column + run]):
                dx, dy = grid.points[place, 0] - centre.x, grid.points[place, 1] - centre.y
                # Always writing, and only sometimes counting, spares an unpredictable branch.
                found[count] = place
                count += dx * dx + dy * dy <= reach * reach
            column, remaining = 0, remaining - run
    return count
