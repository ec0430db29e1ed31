"""Where a body can be at rest: floors, ladders, and the stations of moving platforms."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I8, I32, Ints, Record, Table, helper, inline
from lurker.navigation.platforms._physique import clamp
from lurker.navigation.platforms._space import Space, cell_of

FLOOR, RUNGS, STATION = range(3)
"""The kinds of surface. A station is a moving platform, held still at one point of its track."""

WALL_END, OPEN_END, HAZARD_END = range(3)

NEAR = 0.6
"""The greatest tolerance with which a surface is looked up."""
NOWHERE = -1


class Piece(Record):
    """A straight stretch of a surface. A ladder has one, of no width."""

    left: float
    right: float
    z: float  # at the left
    slope: float
    surface: I32
    one_way: bool


class Surface(Record):
    """What a body gets all over without leaving it. Places on it go by x, or on a ladder by z."""

    low: float  # the places at its ends, where a box just overhangs a ledge
    high: float
    rest_low: float  # between these a body looks to stand firmly
    rest_high: float
    left: float
    right: float
    bottom: float
    top: float
    peak: float  # the place of its top
    anchor: float  # a station's middle
    first: I32  # its pieces, from left to right
    stop: I32
    first_node: I32  # its take-offs, in order of place
    stop_node: I32
    mover: I32  # the platform that it is a station of, or -1
    group: I32  # its strongly connected component
    kind: I8
    low_end: I8
    high_end: I8
    one_way: bool  # in part, at least
    usable: bool  # False for a station that is inside a wall, or where a rider could be hurt


class Ground(NamedTuple):
    """A body's space and its surfaces. ``cells`` lists fixed pieces as the space lists hulls."""

    space: Space
    pieces: Table[Piece]
    cells: Ints
    surfaces: Table[Surface]


class Spot(NamedTuple):
    """A place on a surface."""

    surface: int
    at: float


@helper
def piece_at(pieces: Table[Piece], surface: Surface, x: float) -> int:
    low, high = surface.first + 0, surface.stop - 1
    while low < high:
        middle = (low + high + 1) >> 1
        if pieces[middle].left <= x:
            low = middle
        else:
            high = middle - 1
    return low


@inline
def height_on(piece: Piece, x: float) -> float:
    return piece.z + piece.slope * (clamp(x, piece.left, piece.right) - piece.left)


@helper
def point_on(pieces: Table[Piece], surface: Surface, at: float) -> tuple[float, float]:
    """The x and z of a place, which is first kept between the surface's ends."""
    at = clamp(at, surface.low, surface.high)
    if surface.kind == RUNGS:
        return surface.left, at
    piece = pieces[piece_at(pieces, surface, at)]
    return clamp(at, piece.left, piece.right), height_on(piece, at)


@helper
def floor_at(ground: Ground, x: float, z: float, aside: float, off: float) -> int:
    """The nearest floor, at most ``aside`` to the left or right and ``off`` above or below."""
    cell, best, found = cell_of(ground.space.lattice, x, z), math.inf, NOWHERE
    for place in range(ground.cells[cell], ground.cells[cell + 1]):
        piece = ground.pieces[ground.cells[place]]
        across, up = max(piece.left - x, x - piece.right, 0.0), abs(height_on(piece, x) - z)
        if across <= aside and up <= off and across + up < best and piece.left < piece.right:
            best, found = across + up, piece.surface + 0
    return found


@helper
def ladder_at(ground: Ground, x: float, z: float, aside: float, off: float) -> int:
    """The nearest ladder, at most ``aside`` to the left or right and ``off`` past an end."""
    cell, best, found = cell_of(ground.space.lattice, x, z), aside, NOWHERE
    for place in range(ground.cells[cell], ground.cells[cell + 1]):
        number = ground.pieces[ground.cells[place]].surface + 0
        surface = ground.surfaces[number]
        beside = surface.kind == RUNGS and surface.low - off <= z <= surface.high + off
        if beside and abs(surface.left - x) <= best:
            best, found = abs(surface.left - x), number
    return found


@helper
def closest_on(pieces: Table[Piece], surface: Surface, x: float, z: float) -> tuple[float, float]:
    """The place of a surface that is level with a point, or its nearer end, and how far that is."""
    at = clamp(z if surface.kind == RUNGS else x, surface.low, surface.high)
    near_x, near_z = point_on(pieces, surface, at)
    return at, math.sqrt((near_x - x) ** 2 + (near_z - z) ** 2)


@helper
def nearest(ground: Ground, x: float, z: float) -> Spot:
    """The nearest place on any floor or ladder, walls or no."""
    best, found = math.inf, Spot(NOWHERE, 0.0)
    for number in range(len(ground.surfaces)):
        surface = ground.surfaces[number]
        if surface.kind != STATION and max(surface.left - x, x - surface.right) < best:
            at, distance = closest_on(ground.pieces, surface, x, z)
            if distance < best:
                best, found = distance, Spot(number, at)
    return found


@inline
def joined(surfaces: Table[Surface], one: int, other: int) -> bool:
    """Whether two surfaces are the same, or stations of the same platform."""
    mover = surfaces[one].mover
    return one == other or (mover >= 0 and mover == surfaces[other].mover)
