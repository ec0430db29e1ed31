"""Configuration space: each block grown by a body's box, so that the body is a point."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, Floats2, Ints, Record, Table, helper, inline, table
from lurker.navigation.platforms._blocks import ONE_WAY, SOLID, Scenery, runs

SKIN = 1e-6
"""Metres of overlap that count as touching, so that a body slides along floors and walls."""

_CELL = 0.5
_MOST_CELLS = 1_000_000
_BORDER = 4.0  # empty cells round the level, beyond which the outermost stand for all


class Hull(Record):
    """The Minkowski sum of a block and a box: a bounding box, cut by a line above and one below."""

    left: float
    right: float
    bottom: float
    top: float
    top_slope: float
    top_at: float  # the upper line's height at the left
    low_slope: float
    low_at: float
    kind: I32


class Lattice(NamedTuple):
    """Square cells, by their least corner and how many there are to a metre."""

    x: float
    z: float
    scale: float
    columns: int
    rows: int


class Space(NamedTuple):
    """Hulls by cell. A cell's are those that ``cells[cells[cell] : cells[cell + 1]]`` lists."""

    hulls: Table[Hull]
    cells: Ints
    lattice: Lattice
    bottom: float  # feet below this have fallen out of the level


def space_of(scenery: Scenery, radius: float, height: float) -> Space:
    """The space of a box ``2 * radius`` wide."""
    left, right, low_left, low_right, top_left, top_right, kind = scenery.blocks.T
    hulls, tall = table(Hull, len(left)), np.where(kind == ONE_WAY, 0.0, height)
    top_slope, low_slope = (top_right - top_left, low_right - low_left) / (right - left)
    columns = {
        "left": left - radius,
        "right": right + radius,
        "bottom": np.minimum(low_left, low_right) - tall,
        "top": np.maximum(top_left, top_right),
        "top_slope": top_slope,
        "top_at": top_left + (np.abs(top_slope) - top_slope) * radius,
        "low_slope": low_slope,
        "low_at": low_left - (np.abs(low_slope) + low_slope) * radius - tall,
        "kind": kind,
    }
    for name, values in columns.items():
        hulls[name][:] = values
    x, z, far_x, far_z = scenery.box
    across, up = far_x - x + 2 * _BORDER, far_z - z + 2 * _BORDER
    scale = 1.0 / max(_CELL, math.sqrt(across * up / _MOST_CELLS))
    lattice = Lattice(x - _BORDER, z - _BORDER, scale, int(across * scale) + 1, int(up * scale) + 1)
    return Space(hulls, binned(lattice, boxes_of(hulls), SKIN), lattice, z - height)


def boxes_of(rows: Table[Hull]) -> Floats2:
    """Left, bottom, right and top."""
    return np.column_stack([rows[name] for name in ("left", "bottom", "right", "top")])


def binned(lattice: Lattice, boxes: Floats2, margin: float) -> Ints:
    """Where each cell's list begins, and then the lists of the boxes that come near each."""
    x, z, scale, columns, rows = lattice
    corners = (boxes + np.array([-margin, -margin, margin, margin]) - (x, z, x, z)) * scale
    left, low, right, top = np.clip(corners, 0, (columns - 1, rows - 1) * 2).astype(np.int64).T
    strip, row = runs(low, top - low + 1)
    member, cell = runs(row * columns + left[strip], (right - left + 1)[strip])
    counts = np.bincount(cell, minlength=columns * rows)
    starts = np.append(0, np.cumsum(counts)) + len(counts) + 1
    return np.concatenate([starts, strip[member[np.argsort(cell, kind="stable")]]]).astype(np.int32)


@inline
def column_of(lattice: Lattice, x: float) -> int:
    return int(min(max((x - lattice.x) * lattice.scale, 0.0), lattice.columns - 1.0))


@inline
def row_of(lattice: Lattice, z: float) -> int:
    return int(min(max((z - lattice.z) * lattice.scale, 0.0), lattice.rows - 1.0))


@inline
def cell_of(lattice: Lattice, x: float, z: float) -> int:
    return row_of(lattice, z) * lattice.columns + column_of(lattice, x)


@inline
def _narrowed(enter: float, leave: float, outside: float, rate: float) -> tuple[float, float]:
    """Keep the shares at which ``outside + rate * share`` is negative."""
    if rate > 0.0:
        return enter, min(leave, -outside / rate)
    if rate < 0.0:
        return max(enter, -outside / rate), leave
    return (enter, leave) if outside < 0.0 else (math.inf, -math.inf)


@helper
def crossing(
    hull: Hull, x: float, z: float, dx: float, dz: float, wider: float, higher: float
) -> tuple[float, float]:
    """The shares of a move between which a point is inside a hull. None is if they are crossed."""
    enter, leave = _narrowed(-math.inf, math.inf, z - hull.top - higher, dz)
    enter, leave = _narrowed(enter, leave, hull.bottom + SKIN - z, -dz)
    enter, leave = _narrowed(enter, leave, hull.left - wider - x, -dx)
    enter, leave = _narrowed(enter, leave, x - hull.right - wider, dx)
    if hull.top_slope != 0.0:
        above = z - hull.top_at - hull.top_slope * (x - hull.left) - higher
        rate = dz - hull.top_slope * dx
        # Rounding must not tilt a line that runs along the slope into it.
        enter, leave = _narrowed(enter, leave, above, rate if abs(rate) > 1e-9 else 0.0)
    if hull.low_slope != 0.0:
        below = hull.low_at + hull.low_slope * (x - hull.left) + SKIN - z
        enter, leave = _narrowed(enter, leave, below, hull.low_slope * dx - dz)
    return enter, leave


@helper
def sweep(
    space: Space, x: float, z: float, dx: float, dz: float, ledges_below: float
) -> tuple[float, int]:
    """The share of a move that is free, and the hull that ends it or -1.

    One-way platforms count where they are lower than ``ledges_below``. What the body starts inside
    does not count, so that it can get out.
    """
    # A move that would end on the very skin of a hull meets it, or rounding might leave it inside.
    skin = SKIN / max(abs(dx) + abs(dz), SKIN)
    lattice, cells, best, met = space.lattice, space.cells, 1.0 + 0.5 * skin, -1
    first, last = column_of(lattice, min(x, x + dx)), column_of(lattice, max(x, x + dx))
    for row in range(row_of(lattice, min(z, z + dz)), row_of(lattice, max(z, z + dz)) + 1):
        cell = row * lattice.columns
        for place in range(cells[cell + first], cells[cell + last + 1]):
            hull = space.hulls[cells[place]]
            if hull.kind == SOLID or (hull.kind == ONE_WAY and hull.bottom < ledges_below):
                enter, leave = crossing(hull, x, z, dx, dz, -SKIN, -SKIN)
                if 0.0 <= enter < min(leave, best):
                    best, met = enter, cells[place] + 0
    return (max(best - 2.0 * skin, 0.0) if met >= 0 else 1.0), met


@helper
def touches(space: Space, x: float, z: float, kinds: int, margin: float) -> bool:
    """Whether a body overlaps a block of these kinds, or comes within a small margin of one."""
    cell = cell_of(space.lattice, x, z)
    for place in range(space.cells[cell], space.cells[cell + 1]):
        hull = space.hulls[space.cells[place]]
        if hull.kind & kinds:
            enter, leave = crossing(hull, x, z, 0.0, 0.0, margin - SKIN, margin - SKIN)
            if enter < leave:
                return True
    return False


@inline
def is_open(space: Space, x: float, z: float, to_x: float, to_z: float) -> bool:
    """Whether no hull of any kind is near a short move. Most of a flight is."""
    lattice, cells = space.lattice, space.cells
    first, last = column_of(lattice, min(x, to_x)), column_of(lattice, max(x, to_x)) + 1
    one, other = row_of(lattice, z), row_of(lattice, to_z)
    if abs(one - other) > 1:
        return False
    one, other = one * lattice.columns, other * lattice.columns
    return bool(
        cells[one + first] == cells[one + last] and cells[other + first] == cells[other + last]
    )
