"""The outlines of a grid's cells, as valid polygons with no needless corners."""

from __future__ import annotations

import numpy as np
import shapely
from shapely import MultiPolygon

from lurker._jit import Bools2, Ints2, Longs

# Headings, each a left turn from the one before, with y taken as up.
_EAST, _NORTH, _WEST, _SOUTH = range(4)


def trace(cells: Bools2) -> MultiPolygon:
    """The true cells as polygons, in which cell ``[y, x]`` covers x to x + 1 and y to y + 1.

    Cells that touch only at a corner are not joined there.
    """
    if not cells.any():
        return MultiPolygon()
    regions = label_regions(np.pad(cells, 1))
    starts, region, following = _edges(regions)
    order, ring = _rings(following)
    rows, columns = np.divmod(starts[order], regions.shape[1] - 1)
    rings = np.asarray(shapely.linearrings(np.column_stack([columns, rows]), indices=ring))
    # A region's first edge in reading order is on its shell, so shells come before their holes.
    owner = region[order[np.flatnonzero(np.diff(ring, prepend=-1))]]
    by_owner = np.argsort(owner, kind="stable")
    polygons = shapely.polygons(rings[by_owner], indices=owner[by_owner] - 1)
    return MultiPolygon(list(np.asarray(polygons)))


def label_regions(cells: Bools2) -> Ints2:
    """Number, from 1, the groups of true cells that share sides. False cells get 0."""
    opens = cells.copy()
    opens[:, 1:] &= ~cells[:, :-1]
    run = np.cumsum(opens, dtype=np.int32).reshape(cells.shape) * cells
    meets = cells[1:] & cells[:-1] & (opens[1:] | opens[:-1])
    one, other = run[1:][meets], run[:-1][meets]
    root = np.arange(int(run.max()) + 1, dtype=np.int32)
    while len(one):
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(higher := root[root], root):
            root = higher
        one, other = root[one], root[other]
        one, other = one[one != other], other[one != other]
    numbers: Ints2 = np.unique(root, return_inverse=True)[1].astype(np.int32)[run]
    return numbers


def _edges(regions: Ints2) -> tuple[Longs, Longs, Longs]:
    """Each straight edge's first grid point, the region on its left, and the edge that follows."""
    # The four cells round each grid point: the one to the left of each heading out of it.
    left = [regions[1:, 1:], regions[1:, :-1], regions[:-1, :-1], regions[:-1, 1:]]
    inside = [cells > 0 for cells in left]
    turning = (inside[0] ^ inside[2]) != (inside[1] ^ inside[3])
    turning |= (inside[0] == inside[2]) & (inside[1] == inside[3]) & (inside[0] != inside[1])
    corners = np.flatnonzero(turning)
    around = np.column_stack([cells[turning] for cells in left])
    leaves = (around > 0) & (np.roll(around, 1, axis=1) == 0)
    corner, heading = np.nonzero(leaves)

    # An edge ends at the next corner along its row or column.
    by_column = np.argsort(corners % turning.shape[1], kind="stable")
    step = np.where((heading == _EAST) | (heading == _NORTH), 1, -1)
    end = corner + step
    upright = (heading == _NORTH) | (heading == _SOUTH)
    end[upright] = by_column[np.argsort(by_column)[corner[upright]] + step[upright]]

    # Where a region touches itself at a corner, turning right keeps each ring simple.
    region = around[corner, heading].astype(np.int64)
    right = (heading + 3) % 4
    onward = np.where(leaves[end, right] & (around[end, right] == region), right, (heading + 1) % 4)
    number = np.cumsum(leaves).reshape(leaves.shape) - 1
    return corners[corner], region, number[end, onward]


def _rings(following: Longs) -> tuple[Longs, Longs]:
    """The edges in order round their rings, and the ring of each."""
    after: list[int] = following.tolist()
    order: list[int] = []
    ends = [0]
    for first in range(len(after)):
        if after[first] >= 0:
            edge = first
            while (onward := after[edge]) >= 0:
                order.append(edge)
                after[edge], edge = -1, onward
            ends.append(len(order))
    return np.array(order), np.repeat(np.arange(len(ends) - 1), np.diff(ends))
