"""Stage 1: rasterise the triangles of a tile into fragments, one for each column they touch."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import F32, I8, I32, Floats2, Ints, Record, Table, inline, kernel
from lurker.geometry._space import mix
from lurker.geometry._vectors import Vec3
from lurker.navigation.voxels._facets import GENTLE, Facet
from lurker.navigation.voxels._lattice import Window, X, Y, Z, place_of

MOST_CORNERS = 20
"""Room for a triangle that has been cut by the six sides of a box."""


class Fragment(Record):
    """The part of a triangle within one column."""

    low: F32
    high: F32
    triangle: I32
    next: I32  # another in the same column
    middle: F32  # its height at the column's centre, or as near to that as it comes
    rise: F32  # the most that its plane climbs within a column
    kind: I8
    facing: I8
    central: bool  # it covers the centre
    shell: bool


class Raster(NamedTuple):
    """``first`` holds a fragment for each column of the window, row by row."""

    window: Window
    first: Ints
    fragments: Table[Fragment]


class Shard(NamedTuple):
    """Scratch for the corners of a convex polygon that is being cut down."""

    points: Floats2
    spare: Floats2


class Source(NamedTuple):
    """What it takes to go back from a column to the exact shapes in it."""

    facets: Table[Facet]
    raster: Raster
    shard: Shard


@inline
def trim(points: Floats2, count: int, kept: Floats2, axis: int, low: float, high: float) -> int:
    """Put the part of a convex polygon between two planes in ``kept``, and count its corners."""
    total, start = 0, count - 1
    for end in range(count):
        before, now = points[start, axis], points[end, axis]
        if max(before, now) >= low and min(before, now) <= high:
            a, b = _get(points, start), _get(points, end)
            enters, leaves = min(max(before, low), high), min(max(now, low), high)
            if enters != before:
                _put(kept, total, mix(a, b, (enters - before) / (now - before)))
                total += 1
            _put(kept, total, b if leaves == now else mix(a, b, (leaves - before) / (now - before)))
            total += 1
        start = end
    return total


@inline
def _get(points: Floats2, index: int) -> Vec3:
    return Vec3(points[index, X], points[index, Y], points[index, Z])


@inline
def _at_y(start: Vec3, end: Vec3, y: float) -> Vec3:
    share = (y - start.y) / (end.y - start.y) if end.y > start.y else 0.0
    return mix(start, end, share)


@inline
def _corners(facet: Facet) -> tuple[Vec3, Vec3, Vec3]:
    a, b = Vec3(facet.ax, facet.ay, facet.az), Vec3(facet.bx, facet.by, facet.bz)
    return a, b, Vec3(facet.cx, facet.cy, facet.cz)


@inline
def _put(points: Floats2, index: int, point: Vec3) -> None:
    points[index, X], points[index, Y], points[index, Z] = point


@inline
def cut_row(facet: Facet, row: int, points: Floats2) -> int:
    """Put the part of a facet that lies in a row that it touches into ``points``."""
    a, b, c = _corners(facet)
    south, north = max(float(row), a.y), min(row + 1.0, c.y)
    if south == a.y and north == c.y:
        _put(points, 0, a)
        _put(points, 1, b)
        _put(points, 2, c)
        return 3
    _put(points, 0, _at_y(a, b, north) if north < b.y else _at_y(b, c, north))
    _put(points, 1, _at_y(a, c, north))
    _put(points, 2, _at_y(a, c, south))
    _put(points, 3, _at_y(a, b, south) if south < b.y else _at_y(b, c, south))
    _put(points, 4, b)
    return 5 if south < b.y < north else 4


@inline
def _across_centres(facet: Facet, row: int) -> tuple[float, float]:
    """From where to where a facet covers the line through the centres of a row."""
    a, b, c = _corners(facet)
    y = row + 0.5
    if facet.facing == 0 or not a.y <= y < c.y:
        return 0.0, 0.0
    long, short = _at_y(a, c, y), _at_y(a, b, y) if y < b.y else _at_y(b, c, y)
    return min(long.x, short.x), max(long.x, short.x)


@inline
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
def rasterise(facets: Table[Facet], chosen: Ints, raster: Raster, points: Floats2) -> bool:
    """Fill ``raster``, whose columns start out empty. False if it has too little room."""
    window, used = raster.window, 0
    for triangle in chosen:
        facet = facets[triangle]
        rise = abs(facet.slope_x) + abs(facet.slope_y)
        first_row, end_row = _cells(facet.ay, facet.cy, window.bottom, window.rows)
        for row in range(first_row, end_row):
            count = cut_row(facet, row, points)
            west, east = _extent(points, count, X)
            lowest, highest = _extent(points, count, Z)
            first, end = _cells(west, east, window.left, window.columns)
            if used + end - first > len(raster.fragments):
                return False
            start, stop = _across_centres(facet, row)
            in_one = math.floor(west) == math.floor(east)
            in_row = facet.az + facet.slope_y * (row + 0.5 - facet.ay)
            for column in range(first, end):
                middle = in_row + facet.slope_x * (column + 0.5 - facet.ax)
                low, high = lowest, highest
                if facet.kind == GENTLE:
                    low, high = max(low, middle - rise / 2), min(high, middle + rise / 2)
                elif not in_one:
                    low, high = _heights_in_column(points, count, float(column))
                place, fragment = place_of(window, column, row), raster.fragments[used]
                fragment.low, fragment.high, fragment.rise = low, high, rise
                fragment.middle = min(max(middle, low), high)
                fragment.kind, fragment.facing = facet.kind, facet.facing
                fragment.shell = facet.shell
                fragment.central = start <= column + 0.5 < stop
                fragment.triangle, fragment.next = triangle, raster.first[place]
                raster.first[place] = used
                used += 1
    return True


@inline
def first_fragment(raster: Raster, column: int, row: int) -> int:
    """The head of a column's list."""
    return int(raster.first[place_of(raster.window, column, row)])
