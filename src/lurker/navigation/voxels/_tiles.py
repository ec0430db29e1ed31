"""Splitting a level into tiles, and taking each through the first four stages.

Each thread holds one tile's fragments and floors at a time. Each is baked with a margin, so the
vertices on a seam come out the same on both sides.
"""

from __future__ import annotations

import math
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar, cast

import numpy as np

from lurker._jit import Bools2, Bytes, Ints, Ints2, Record, Singles, Table, dtype_of, table
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._clearance import Obstacle, Survey, measure_clearance
from lurker.navigation.voxels._facets import GENTLE, Facet
from lurker.navigation.voxels._floors import Floor, Floors, Span, find_floors, strip
from lurker.navigation.voxels._lattice import Body, Window
from lurker.navigation.voxels._march import SLOTS, Point, Sheet, grade, march
from lurker.navigation.voxels._raster import (
    MOST_CORNERS,
    Fragment,
    Raster,
    Shard,
    Source,
    rasterise,
)
from lurker.navigation.voxels._refusals import check_crowding

_WIDEST_TILE = 160
_MOST_THREADS = 8

R = TypeVar("R", bound=Record)


class Tiling(NamedTuple):
    """``across`` by ``up`` tiles, each of ``columns`` by ``rows`` cells."""

    left: int
    bottom: int
    across: int
    up: int
    columns: int
    rows: int

    @classmethod
    def covering(cls, west: float, south: float, east: float, north: float) -> Tiling:
        left, bottom = math.floor(west) - 1, math.floor(south) - 1
        columns, rows = math.ceil(east) + 1 - left, math.ceil(north) + 1 - bottom
        across, up = math.ceil(columns / _WIDEST_TILE), math.ceil(rows / _WIDEST_TILE)
        return cls(left, bottom, across, up, math.ceil(columns / across), math.ceil(rows / up))

    def tile(self, across: int, up: int) -> Window:
        left, bottom = self.left + across * self.columns, self.bottom + up * self.rows
        return Window(left, bottom, self.columns, self.rows)

    def reached(self, facets: Table[Facet], margin: int) -> Reach:
        """The tiles that each facet may come within ``margin`` of."""

        def tiles(field: str, shift: int, size: int, count: int) -> Ints:
            return np.asarray(np.clip((facets[field] + shift) / size, 0, count), np.int32)

        return Reach(
            tiles("west", -margin - self.left, self.columns, self.across),
            tiles("ay", -margin - self.bottom, self.rows, self.up),
            tiles("east", margin - self.left + self.columns, self.columns, self.across),
            tiles("cy", margin - self.bottom + self.rows, self.rows, self.up),
        )


class Reach(NamedTuple):
    """Ranges of tiles, of which ``east`` and ``north`` are the first beyond."""

    west: Ints
    south: Ints
    east: Ints
    north: Ints


class Baked(NamedTuple):
    """What is kept of a tile. ``counts`` is how many floors each of its columns has."""

    points: Table[Point]
    triangles: Ints2
    counts: Ints
    heights: Singles
    clues: Bytes


class _Scratch(threading.local):
    """What each thread reuses from one tile to the next. The tables grow as needed."""

    def __init__(self, columns: int, storeys: int) -> None:
        self.shard = Shard(np.empty((MOST_CORNERS, 3)), np.empty((MOST_CORNERS, 3)))
        self.spans = table(Span, storeys)
        self.fragments = _blank(Fragment, 8 * columns)
        self.floors = _blank(Floor, 4 * columns)


def _blank(record: type[R], rows: int) -> Table[R]:
    """A table that is not cleared, so that rows which are never used cost nothing."""
    return cast("Table[R]", np.empty(rows, dtype_of(record)))


class Tiler:
    """Bakes the tiles that may hold ground."""

    def __init__(self, facets: Table[Facet], body: Body, tiling: Tiling) -> None:
        self._facets, self._body, self._tiling = facets, body, tiling
        self._margin = math.ceil(body.radius) + 5
        self._reach = tiling.reached(facets, self._margin)
        gentle = facets["kind"] == GENTLE
        self.wanted = _touched(tiling, Reach(*(side[gentle] for side in self._reach)))
        columns = (tiling.columns + 2 * self._margin) * (tiling.rows + 2 * self._margin)
        storeys = (facets["high"].max() - facets["low"].min()) / body.height
        self._scratch = _Scratch(columns, int(min(storeys, len(facets))) + 3)

    def __iter__(self) -> Iterator[Baked]:
        """The wanted tiles, row by row. The result does not depend on the number of threads."""
        threads = min(os.cpu_count() or 1, _MOST_THREADS, int(self.wanted.sum()))
        if threads == 1:
            yield from map(self._bake, self._jobs())
            return
        with ThreadPoolExecutor(threads, "lurker-bake") as pool:
            yield from pool.map(self._bake, self._jobs())

    def _jobs(self) -> Iterator[tuple[Window, Ints]]:
        reach = self._reach
        for up in np.flatnonzero(self.wanted.any(axis=1)).tolist():
            in_row = np.flatnonzero((reach.south <= up) & (up < reach.north)).astype(np.int32)
            west, east = reach.west[in_row], reach.east[in_row]
            for across in np.flatnonzero(self.wanted[up]).tolist():
                yield self._tiling.tile(across, up), in_row[(west <= across) & (across < east)]

    def _bake(self, job: tuple[Window, Ints]) -> Baked:
        (tile, chosen), margin = job, self._margin
        window = Window(
            tile.left - margin,
            tile.bottom - margin,
            tile.columns + 2 * margin,
            tile.rows + 2 * margin,
        )
        source = Source(self._facets, self._rasterise(window, chosen), self._scratch.shard)
        found = self._find_floors(source)
        total = len(found.floors)
        obstacles = _blank(Obstacle, int(np.count_nonzero(found.links == NONE)))
        survey = Survey(obstacles, np.empty(total + 1, np.int32))
        measure_clearance(source, self._body, found, survey)
        counts = np.empty(tile.columns * tile.rows, np.int32)
        heights, clues = np.empty(total, np.float32), np.empty(total, np.uint8)
        kept = strip(found, tile, counts, heights, clues)
        points, triangles = _triangulate(found, obstacles, self._body.radius, tile)
        return Baked(points, triangles, counts, heights[:kept].copy(), clues[:kept].copy())

    def _rasterise(self, window: Window, chosen: Ints) -> Raster:
        while True:
            first = np.full(window.columns * window.rows, NONE, np.int32)
            raster = Raster(window, first, self._scratch.fragments)
            if rasterise(self._facets, chosen, raster, self._scratch.shard.points):
                return raster
            room = 2 * len(raster.fragments)
            check_crowding(room, len(chosen))
            self._scratch.fragments = _blank(Fragment, room)

    def _find_floors(self, source: Source) -> Floors:
        starts = np.zeros(len(source.raster.first) + 1, np.int32)
        while True:
            links = np.empty((len(self._scratch.floors), 4), np.int32)
            found = Floors(source.raster.window, starts, self._scratch.floors, links)
            count = find_floors(source, self._body, self._scratch.spans, found)
            if count != NONE:
                return found._replace(floors=self._scratch.floors[:count], links=links[:count])
            self._scratch.floors = _blank(Floor, 2 * len(self._scratch.floors))


def _touched(tiling: Tiling, reach: Reach) -> Bools2:
    """Which tiles any of the ranges includes, by summing marks at the ranges' corners."""
    marks = np.zeros((tiling.up + 1, tiling.across + 1), np.int64)
    for rows, row_sign in ((reach.south, 1), (reach.north, -1)):
        for columns, sign in ((reach.west, row_sign), (reach.east, -row_sign)):
            places = rows * (tiling.across + 1) + columns
            marks += sign * np.bincount(places, minlength=marks.size).reshape(marks.shape)
    return marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0


def _triangulate(
    found: Floors, obstacles: Table[Obstacle], radius: float, tile: Window
) -> tuple[Table[Point], Ints2]:
    states = np.empty(len(found.floors), np.uint8)
    rim = grade(found, radius, states)
    # A floor on the rim has up to four outline vertices round it; one on a seam has none.
    starts = found.starts[:-1].reshape(found.window.rows, found.window.columns)
    seams = np.array([0, tile.columns]) + tile.left - found.window.left
    most = 5 * rim + int((starts[:, seams + 1] - starts[:, seams]).sum())
    sheet = Sheet(
        found,
        obstacles,
        radius,
        states,
        owned=np.full((len(states), SLOTS), NONE, np.int32),
        points=_blank(Point, most),
        triangles=np.empty((2 * most, 3), np.int32),
        counts=np.zeros(2, np.int32),
        ring=np.empty(8, np.int32),
    )
    march(sheet, tile)
    points, triangles = sheet.counts
    # Unlike a copy or an index, this moves whole rows and not one field at a time.
    used = cast("Table[Point]", np.take(sheet.points, np.arange(points)))
    return used, sheet.triangles[:triangles].copy()
