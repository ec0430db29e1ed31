"""Splitting a level into tiles, and taking each through the first four stages.

Only one tile's fragments and floors are in memory at a time. Each is baked with a margin, so the
vertices on a seam come out the same on both sides.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lurker._jit import Bools2, Bytes, Floats2, Ints, Ints2, Singles, Table, table
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._clearance import Obstacle, Survey, measure_clearance
from lurker.navigation.voxels._floors import Floor, Floors, Span, find_floors
from lurker.navigation.voxels._lattice import GENTLE, Body, Scene, Window
from lurker.navigation.voxels._march import SLOTS, Point, Sheet, grade, march
from lurker.navigation.voxels._raster import MOST_CORNERS, Fragment, Raster, Shard, rasterise

_WIDEST_TILE = 256


class Tiling(NamedTuple):
    """``across`` by ``up`` tiles, each of ``columns`` by ``rows`` cells."""

    across: int
    up: int
    columns: int
    rows: int

    @classmethod
    def covering(cls, columns: int, rows: int) -> Tiling:
        across, up = math.ceil(columns / _WIDEST_TILE), math.ceil(rows / _WIDEST_TILE)
        return cls(across, up, math.ceil(columns / across), math.ceil(rows / up))

    def reached(self, low: Floats2, high: Floats2) -> tuple[Ints2, Ints2]:
        """For each box, the first tile that it touches and the one after the last."""
        size, counts = (self.columns, self.rows), (self.across, self.up)
        first = np.clip(np.floor(low / size), 0, counts).astype(np.int32)
        return first, np.clip(np.floor(high / size) + 1, 0, counts).astype(np.int32)


class Baked(NamedTuple):
    """What is kept of a tile. ``counts`` is how many floors each of its columns has."""

    points: Table[Point]
    triangles: Ints2
    counts: Ints
    heights: Singles
    clues: Bytes


class Tiler:
    """Bakes the tiles that may hold ground, reusing its scratch from one to the next."""

    def __init__(self, scene: Scene, body: Body, tiling: Tiling) -> None:
        self._scene, self._body, self._tiling = scene, body, tiling
        self._margin = math.ceil(body.radius) + 5
        a, b, c = (scene.corners[:, corner, :2] for corner in range(3))
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        self._first, self._end = tiling.reached(low - self._margin, high + self._margin)
        gentle = scene.facets["kind"] == GENTLE
        self.wanted = _touched(tiling, *tiling.reached(low[gentle], high[gentle]))
        self._shard = Shard(np.empty((MOST_CORNERS, 3)), np.empty((MOST_CORNERS, 3)))
        columns = (tiling.columns + 2 * self._margin) * (tiling.rows + 2 * self._margin)
        self._fragments = table(Fragment, 4 * columns)
        self._floors = table(Floor, 2 * columns)
        storeys = np.ptp(scene.corners[:, :, 2]) / body.height
        self._spans = table(Span, int(min(storeys, len(scene.corners))) + 3)

    def __iter__(self) -> Iterator[Baked]:
        """The wanted tiles, row by row."""
        first, end, tiling = self._first, self._end, self._tiling
        for up in np.flatnonzero(self.wanted.any(axis=1)).tolist():
            in_row = np.flatnonzero((first[:, 1] <= up) & (up < end[:, 1])).astype(np.int32)
            west, east = first[in_row, 0], end[in_row, 0]
            for across in np.flatnonzero(self.wanted[up]).tolist():
                tile = Window(across * tiling.columns, up * tiling.rows, *tiling[2:])
                yield self._bake(tile, in_row[(west <= across) & (across < east)])

    def _bake(self, tile: Window, chosen: Ints) -> Baked:
        margin = self._margin
        window = Window(
            tile.left - margin,
            tile.bottom - margin,
            tile.columns + 2 * margin,
            tile.rows + 2 * margin,
        )
        raster = self._rasterise(window, chosen)
        found = self._find_floors(raster)
        obstacles = table(Obstacle, np.count_nonzero(found.links == NONE))
        survey = Survey(obstacles, self._shard, np.empty(len(found.floors), np.int32))
        measure_clearance(self._scene, raster, self._body, found, survey)
        points, triangles = _triangulate(found, obstacles, self._body.radius, tile)

        counts = np.diff(found.starts).reshape(window.rows, window.columns)
        own = np.zeros(counts.shape, bool)
        own[margin:-margin, margin:-margin] = True
        kept = np.repeat(own.ravel(), counts.ravel())
        floors = found.floors
        return Baked(points, triangles, counts[own], floors["ground"][kept], floors["clues"][kept])

    def _rasterise(self, window: Window, chosen: Ints) -> Raster:
        while True:
            first = np.full(window.columns * window.rows, NONE, np.int32)
            raster = Raster(window, first, self._fragments)
            if rasterise(self._scene, chosen, raster, self._shard):
                return raster
            self._fragments = table(Fragment, 2 * len(self._fragments))

    def _find_floors(self, raster: Raster) -> Floors:
        starts = np.zeros(len(raster.first) + 1, np.int32)
        while True:
            links = np.empty((len(self._floors), 4), np.int32)
            found = Floors(raster.window, starts, self._floors, links)
            count = find_floors(self._scene, raster, self._body, self._spans, found)
            if count != NONE:
                return found._replace(floors=self._floors[:count], links=links[:count])
            self._floors = table(Floor, 2 * len(self._floors))


def _touched(tiling: Tiling, first: Ints2, end: Ints2) -> Bools2:
    """Which tiles any of the ranges includes, by summing marks at the ranges' corners."""
    marks = np.zeros((tiling.up + 1, tiling.across + 1), np.int64)
    for rows, columns, sign in (
        (first, first, 1),
        (first, end, -1),
        (end, first, -1),
        (end, end, 1),
    ):
        np.add.at(marks, (rows[:, 1], columns[:, 0]), sign)
    return marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0


def _triangulate(
    found: Floors, obstacles: Table[Obstacle], radius: float, tile: Window
) -> tuple[Table[Point], Ints2]:
    states = np.empty(len(found.floors), np.uint8)
    rim = grade(found, radius, states)
    # A floor on the rim has up to four outline vertices round it; one on a seam has none.
    on_seams = (found.floors["column"] - tile.left) % tile.columns == 0
    most = 5 * rim + np.count_nonzero(on_seams)
    sheet = Sheet(
        found,
        obstacles,
        radius,
        states,
        owned=np.full((len(states), SLOTS), NONE, np.int32),
        points=table(Point, most),
        triangles=np.empty((2 * most, 3), np.int32),
        counts=np.zeros(2, np.int32),
        ring=np.empty(8, np.int32),
    )
    march(sheet, tile)
    points, triangles = sheet.counts
    return sheet.points[:points].copy(), sheet.triangles[:triangles].copy()
