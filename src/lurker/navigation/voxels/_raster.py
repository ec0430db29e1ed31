"""Stage 1: cut the triangles of a tile into fragments, one for each column that they touch."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import F32, I32, Floats2, Ints, Record, Table, helper, inline, kernel
from lurker.navigation.voxels._lattice import Scene, Window, place_of

X, Y, Z = range(3)

MOST_CORNERS = 16
"""Room for a triangle that has been cut by the six sides of a box."""


class Fragment(Record):
    """The part of a triangle within one column."""

    low: F32
    high: F32
    triangle: I32
    next: I32  # another in the same column


class Raster(NamedTuple):
    """``first`` holds a fragment for each column of the window, row by row."""

    window: Window
    first: Ints
    fragments: Table[Fragment]


class Shard(NamedTuple):
    """Scratch for the corners of a convex polygon that is being cut down."""

    points: Floats2
    spare: Floats2


@helper
def _cut(points: Floats2, count: int, kept: Floats2, axis: int, limit: float, sign: float) -> int:
    """Keep the part of a polygon that lies on the ``sign`` side of a plane."""
    total, last = 0, count - 1
    for this in range(count):
        before, now = sign * (points[last, axis] - limit), sign * (points[this, axis] - limit)
        if before * now < 0:
            share = before / (before - now)
            for each in range(3):
                start = points[last, each]
                kept[total, each] = start + (points[this, each] - start) * share
            total += 1
        if now >= 0:
            for each in range(3):
                kept[total, each] = points[this, each]
            total += 1
        last = this
    return total


@helper
def trim(shard: Shard, count: int, axis: int, low: float, high: float) -> int:
    """Keep what lies between two planes, and return how many corners it has."""
    count = _cut(shard.points, count, shard.spare, axis, low, 1.0)
    return _cut(shard.spare, count, shard.points, axis, high, -1.0)


@helper
def cut_row(scene: Scene, triangle: int, row: int, shard: Shard) -> int:
    """Put the part of a triangle that lies in a row of columns into ``shard``."""
    count = _cut(scene.corners[triangle], 3, shard.spare, Y, float(row), 1.0)
    return _cut(shard.spare, count, shard.points, Y, row + 1.0, -1.0)


@helper
def _extent(points: Floats2, count: int, axis: int) -> tuple[float, float]:
    low, high = math.inf, -math.inf
    for corner in range(count):
        low, high = min(low, points[corner, axis]), max(high, points[corner, axis])
    return low, high


@inline
def _heights_in_column(points: Floats2, count: int, left: float) -> tuple[float, float]:
    """A flat polygon is lowest and highest on its outline, so only that is cut."""
    low, high = math.inf, -math.inf
    ax, az = points[count - 1, X], points[count - 1, Z]
    for corner in range(count):
        bx, bz = points[corner, X], points[corner, Z]
        start, end = max(min(ax, bx), left), min(max(ax, bx), left + 1)
        if start <= end:
            first, second = az, bz
            if abs(bx - ax) > 1e-9:
                slope = (bz - az) / (bx - ax)
                first, second = az + (start - ax) * slope, az + (end - ax) * slope
            low, high = min(low, min(first, second)), max(high, max(first, second))
        ax, az = bx, bz
    return low, high


@inline
def _cells(low: float, high: float, first: int, count: int) -> tuple[int, int]:
    """The range of the cells, among ``count`` from ``first``, that an interval touches."""
    return math.floor(max(low, float(first))), math.floor(min(high, first + count - 0.5)) + 1


@kernel
def rasterise(scene: Scene, chosen: Ints, raster: Raster, shard: Shard) -> bool:
    """Fill ``raster``, whose columns start out empty. False if it has too little room."""
    window, used = raster.window, 0
    for triangle in chosen:
        south, north = _extent(scene.corners[triangle], 3, Y)
        first_row, end_row = _cells(south, north, window.bottom, window.rows)
        for row in range(first_row, end_row):
            count = cut_row(scene, triangle, row, shard)
            if count == 0:
                continue
            west, east = _extent(shard.points, count, X)
            low, high = _extent(shard.points, count, Z)
            first, end = _cells(west, east, window.left, window.columns)
            if used + end - first > len(raster.fragments):
                return False
            varies = high > low and math.floor(west) != math.floor(east)
            for column in range(first, end):
                if varies:
                    low, high = _heights_in_column(shard.points, count, float(column))
                place = place_of(window, column, row)
                fragment = raster.fragments[used]
                fragment.low, fragment.high = low, high
                fragment.triangle, fragment.next = triangle, raster.first[place]
                raster.first[place] = used
                used += 1
    return True


@inline
def first_fragment(raster: Raster, column: int, row: int) -> int:
    """The head of a column's list."""
    return int(raster.first[place_of(raster.window, column, row)])
