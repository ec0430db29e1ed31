"""The heightfield: all of a level's floors at once, for what cannot be told from one tile."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Bools, Bytes, Floats, Floats2, Ints, Ints2, Singles, inline, kernel
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._lattice import X, Y, Z, step_x, step_y

_SERIOUS_SHARE = 0.15
"""A cupboard or a balcony that is out of reach is nothing to warn of."""

_FLOOR = 2


class Heightfield(NamedTuple):
    """The floors of all tiles, stripped to their heights and clues.

    ``tiles`` gives the number of each tile's first column in ``starts``, or NONE.
    """

    tiles: Ints2
    left: int
    bottom: int
    tile_columns: int
    tile_rows: int
    starts: Ints
    heights: Singles
    clues: Bytes


@inline
def nearest_floor(field: Heightfield, column: int, row: int, z: float) -> int:
    column, row = column - field.left, row - field.bottom
    across, up = column // field.tile_columns, row // field.tile_rows
    if not (0 <= up < field.tiles.shape[0] and 0 <= across < field.tiles.shape[1]):
        return NONE
    place = int(field.tiles[up, across])
    if place == NONE:
        return NONE
    place += (row - up * field.tile_rows - across) * field.tile_columns + column
    best, least = NONE, math.inf
    for index in range(field.starts[place], field.starts[place + 1]):
        if abs(field.heights[index] - z) < least:
            best, least = index, abs(field.heights[index] - z)
    return best


def cut_off(field: Heightfield, places: Floats2, areas: Floats, climb: float) -> Floats2:
    """Of a place on each island, those that only the body's width keeps from the largest."""
    order = np.argsort(-areas, kind="stable")
    places, areas = places[order], areas[order]
    joined = np.zeros(len(places), bool)
    if areas[1:].sum() >= _SERIOUS_SHARE * areas.sum():
        seen = np.zeros(len(field.heights), bool)
        flood(field, places, climb, seen, np.empty((len(seen), 3), np.int32), joined)
    serious = areas[joined][1:].sum() >= _SERIOUS_SHARE * areas[joined].sum()
    return places[joined][1:] if serious else places[:0]


@kernel
def flood(
    field: Heightfield, places: Floats2, climb: float, seen: Bools, queue: Ints2, joined: Bools
) -> None:
    """Mark the places that a body of no width could walk to from the first."""
    column, row = math.floor(places[0, X]), math.floor(places[0, Y])
    floor = nearest_floor(field, column, row, places[0, Z])
    queue[0, X], queue[0, Y], queue[0, _FLOOR], seen[floor] = column, row, floor, True
    taken, count = 0, 1
    while taken < count:
        z = field.heights[queue[taken, _FLOOR]]
        for direction in range(4):
            column, row = queue[taken, X] + step_x(direction), queue[taken, Y] + step_y(direction)
            floor = nearest_floor(field, column, row, z)
            if floor != NONE and not seen[floor] and abs(field.heights[floor] - z) <= climb:
                queue[count, X], queue[count, Y], queue[count, _FLOOR] = column, row, floor
                seen[floor] = True
                count += 1
        taken += 1
    for index in range(len(places)):
        column, row = math.floor(places[index, X]), math.floor(places[index, Y])
        joined[index] = seen[nearest_floor(field, column, row, places[index, Z])]
