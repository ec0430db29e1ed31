"""Stage 6, the detail mesh: the coarsest grid of heights that fits each polygon to the ground."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import (
    Floats2,
    Ints,
    Ints2,
    Record,
    Singles,
    Table,
    inline,
    kernel,
)
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._heightfield import Heightfield, nearest_floor
from lurker.navigation.voxels._lattice import X, Y, Z
from lurker.navigation.voxels._solids import CLUES

_WIDEST_STRIDE = 16


class Patch(Record):
    """The columns round a polygon, and the grid of heights chosen for it."""

    left: int
    bottom: int
    columns: int
    rows: int
    stride: int  # in cells; 0 if the polygon is a plane
    samples: int  # how many floors were read


class Ground(NamedTuple):
    """Polygons to be given heights. Column (i, j) has its centre at (i, j) here."""

    vertices: Floats2
    corners: Ints
    starts: Ints
    patches: Table[Patch]
    votes: Ints2  # for each polygon, how many floors have each clue
    tolerance: float
    leap: float  # a floor that differs from its neighbour by more is on another storey


class Grid(NamedTuple):
    """Heights, row by row."""

    heights: Singles
    columns: int
    rows: int


class Reading(NamedTuple):
    """One polygon's heights. Each row is known from its west end to its east end."""

    grid: Grid
    ends: Ints2


_WEST, _EAST = range(2)


@inline
def _at(grid: Grid, column: int, row: int) -> float:
    return float(grid.heights[row * grid.columns + column])


@inline
def _row_ends(vertices: Floats2, ring: Ints, row: int) -> tuple[int, int]:
    """The first and last column of a row that a point of the polygon can draw its height from."""
    west, east = math.inf, -math.inf
    a = vertices[ring[len(ring) - 1]]
    for corner in ring:
        b = vertices[corner]
        low, high = max(min(a[Y], b[Y]), row - 1.0), min(max(a[Y], b[Y]), row + 1.0)
        if low <= high and a[Y] != b[Y]:
            run = (b[X] - a[X]) / (b[Y] - a[Y])
            first, second = a[X] + (low - a[Y]) * run, a[X] + (high - a[Y]) * run
            west, east = min(west, min(first, second)), max(east, max(first, second))
        a = b
    return math.floor(west + 1e-9), math.floor(east + 1e-9) + 1


@inline
def _read(field: Heightfield, ground: Ground, polygon: int, ring: Ints, reading: Reading) -> None:
    """Follow the ground from the polygon's southmost corner, so as to keep to its storey."""
    patch, south = ground.patches[polygon], ground.vertices[ring[0]]
    for corner in ring:
        if ground.vertices[corner, Y] < south[Y]:
            south = ground.vertices[corner]
    entry, z = math.floor(south[X]) - patch.left, float(south[Z])
    clues = voters = 0
    for row in range(patch.rows):
        west, east = _row_ends(ground.vertices, ring, patch.bottom + row)
        west, east = max(west - patch.left, 0), min(east - patch.left, patch.columns - 1)
        reading.ends[row, _WEST], reading.ends[row, _EAST] = west, east
        entry = min(max(entry, west), east)
        if row > 0:
            z = _known(reading, entry, row - 1)
        for turn in range(east - west + 1):
            # First eastwards from the entry, then westwards.
            column = entry + turn if entry + turn <= east else east - turn
            if column < entry:
                z = _at(reading.grid, column + 1, row)
            floor = nearest_floor(field, patch.left + column, patch.bottom + row, z)
            if floor != NONE and abs(field.heights[floor] - z) <= ground.leap:
                z = field.heights[floor]
                if field.clues[floor] != clues:
                    _vote(ground.votes[polygon], clues, voters)
                    clues, voters = field.clues[floor], 0
                voters += 1
            reading.grid.heights[row * patch.columns + column] = z
        patch.samples += east - west + 1
    _vote(ground.votes[polygon], clues, voters)


@inline
def _vote(votes: Ints, clues: int, voters: int) -> None:
    for clue in range(CLUES):
        votes[clue] += voters * (clues >> clue & 1)


@inline
def _known(reading: Reading, column: int, row: int) -> float:
    """The height that was read nearest to a column, in its row."""
    column = min(max(column, int(reading.ends[row, _WEST])), int(reading.ends[row, _EAST]))
    return _at(reading.grid, column, row)


@inline
def _blend(grid: Grid, x: float, y: float) -> float:
    column, row = min(int(x), grid.columns - 2), min(int(y), grid.rows - 2)
    x, y = x - column, y - row
    lower = _at(grid, column, row) * (1 - x) + _at(grid, column + 1, row) * x
    upper = _at(grid, column, row + 1) * (1 - x) + _at(grid, column + 1, row + 1) * x
    return lower * (1 - y) + upper * y


@inline
def _is_plane(ground: Ground, patch: Patch, ring: Ints, reading: Reading) -> bool:
    first = ground.vertices[ring[0]]
    normal_x = normal_y = normal_z = 0.0
    for corner in range(2, len(ring)):
        a, b = ground.vertices[ring[corner - 1]], ground.vertices[ring[corner]]
        ax, ay, az = a[X] - first[X], a[Y] - first[Y], a[Z] - first[Z]
        bx, by, bz = b[X] - first[X], b[Y] - first[Y], b[Z] - first[Z]
        normal_x += ay * bz - az * by
        normal_y += az * bx - ax * bz
        normal_z += ax * by - ay * bx
    slope_x, slope_y = -normal_x / normal_z, -normal_y / normal_z
    for row in range(patch.rows):
        z = first[Z] + slope_x * (patch.left - first[X]) + slope_y * (patch.bottom + row - first[Y])
        for column in range(reading.ends[row, _WEST], reading.ends[row, _EAST] + 1):
            if abs(z + slope_x * column - _at(reading.grid, column, row)) > ground.tolerance / 8:
                return False
    return True


@inline
def _resample(field: Heightfield, patch: Patch, reading: Reading, grid: Grid) -> None:
    """Fill a grid at the patch's stride. Beyond the polygon it follows the likeliest floor."""
    for up in range(grid.rows):
        row = up * patch.stride
        for across in range(grid.columns):
            column = across * patch.stride
            z = _known(reading, column, min(row, patch.rows - 1))
            if patch.stride > 1:
                floor = nearest_floor(field, patch.left + column, patch.bottom + row, z)
                if floor != NONE:
                    z = field.heights[floor]
            grid.heights[up * grid.columns + across] = z


@inline
def _agrees(patch: Patch, reading: Reading, grid: Grid, tolerance: float) -> bool:
    scale = 1 / patch.stride
    for row in range(patch.rows):
        for column in range(reading.ends[row, _WEST], reading.ends[row, _EAST] + 1):
            z = _blend(grid, column * scale, row * scale)
            if abs(z - _at(reading.grid, column, row)) > tolerance:
                return False
    return True


@inline
def _keep(
    field: Heightfield, patch: Patch, reading: Reading, tolerance: float, kept: Singles
) -> int:
    """Put the coarsest grid that is true to the reading in ``kept``, and return its size."""
    patch.stride = _WIDEST_STRIDE
    while True:
        columns, rows = (
            (patch.columns - 2) // patch.stride + 2,
            (patch.rows - 2) // patch.stride + 2,
        )
        grid = Grid(kept, columns, rows)
        _resample(field, patch, reading, grid)
        if patch.stride == 1 or _agrees(patch, reading, grid, tolerance):
            patch.columns, patch.rows = columns, rows
            return columns * rows
        patch.stride //= 2


@kernel
def sample_detail(
    field: Heightfield, ground: Ground, first: int, scratch: Singles, ends: Ints2, kept: Singles
) -> tuple[int, int]:
    """Give heights and votes to the polygons from ``first`` on, while ``kept`` has room.

    Returns the next polygon, and how much of ``kept`` was used. The patch of a polygon that is
    not a plane ends up describing its grid.
    """
    used = 0
    for polygon in range(first, len(ground.patches)):
        patch = ground.patches[polygon]
        if used + patch.columns * patch.rows > len(kept):
            return polygon, used
        reading = Reading(Grid(scratch, patch.columns, patch.rows), ends)
        ring = ground.corners[ground.starts[polygon] : ground.starts[polygon + 1]]
        _read(field, ground, polygon, ring, reading)
        for corner in ring:
            vertex = ground.vertices[corner]
            vertex[Z] = _blend(reading.grid, vertex[X] - patch.left, vertex[Y] - patch.bottom)
        if not _is_plane(ground, patch, ring, reading):
            used += _keep(field, patch, reading, ground.tolerance, kept[used:])
    return len(ground.patches), used
