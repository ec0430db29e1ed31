"""Tile rebakes: patches that replace the baked mesh where a grid's cells have changed."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2, Ints2
from lurker.geometry._shapes import Cells, Plan
from lurker.geometry._tracing import trace
from lurker.navigation._flat import WIDEST, convex_pieces, shrunk
from lurker.navigation._mesh import Surface

_TILE = 12
# Tiles are off the lines of the grid, so that no wall runs along a seam.
_ODD_SHIFT = 0.3719


class Digs:
    """The present cells of a level, in numbered square tiles that are baked one by one."""

    def __init__(self, plan: Plan, cells: Cells, radius: float) -> None:
        self._outline, self._cells, self._radius = plan.outline, cells, radius
        self._solid = cells.solid.copy()
        self._others = shapely.STRtree(shapely.get_parts([cells.rest, plan.barriers]))
        grid = shapely.MultiPoint(self._placed(np.array([(0, 0), cells.solid.shape[::-1]])))
        self._sky = plan.outline.difference(grid.envelope) if plan.side else None
        # A cell can change the mesh this many cells away.
        self._reach = radius * WIDEST / min(map(abs, cells.step)) + 0.01
        self._across = self._solid.shape[1] // _TILE + 2

    def set(self, cells: Ints2, solid: bool) -> list[int]:
        """Fill or clear cells, given as (column, row). Returns the tiles that this affects."""
        cells = cells[self._solid[cells[:, 1], cells[:, 0]] != solid]
        self._solid[cells[:, 1], cells[:, 0]] = solid
        last = (np.array(self._solid.shape[::-1]) + _ODD_SHIFT) // _TILE
        lows = np.maximum((cells + _ODD_SHIFT - self._reach) // _TILE, 0)
        highs = np.minimum((cells + 1 + _ODD_SHIFT + self._reach) // _TILE, last)
        spans = set(map(tuple, np.hstack([lows, highs + 1]).astype(int).tolist()))
        return [
            row * self._across + column
            for west, south, east, north in sorted(spans)
            for row in range(south, north)
            for column in range(west, east)
        ]

    def rehearse(self) -> None:
        """Bake a tile and throw it away, since the first bake loads what it needs."""
        self._solid[0, 0] ^= True
        self.bake(0)
        self._solid[0, 0] ^= True

    def outline(self, tile: int) -> Floats2:
        """The corners of a tile."""
        low = np.array(divmod(tile, self._across)[::-1]) * _TILE - _ODD_SHIFT
        return self._placed(low + np.array([(0, 0), (_TILE, 0), (_TILE, _TILE), (0, _TILE)]))

    def bake(self, tile: int) -> Surface | None:
        """A tile's ground, or None if the baked mesh is right there."""
        rows, columns = (
            slice(
                max(math.floor(index * _TILE - _ODD_SHIFT - self._reach), 0),
                math.ceil((index + 1) * _TILE - _ODD_SHIFT + self._reach),
            )
            for index in divmod(tile, self._across)
        )
        solid = self._solid[rows, columns]
        if np.array_equal(solid, self._cells.solid[rows, columns]):
            return None
        first = np.array([columns.start, rows.start])
        floor: BaseGeometry = shapely.transform(trace(~solid), lambda at: self._placed(at + first))
        if self._sky is not None:
            floor = floor.union(self._sky)
        if not self._outline.covers(floor):
            floor = floor.intersection(self._outline)
        for other in self._others.geometries[np.sort(self._others.query(floor))]:
            floor = floor.difference(other)
        ground = shrunk(floor, self._radius)
        return convex_pieces(ground.intersection(shapely.Polygon(self.outline(tile))))

    def _placed(self, at: Any) -> Floats2:
        return np.asarray(self._cells.corner + at * self._cells.step)
