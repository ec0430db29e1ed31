"""Kernels that answer with a point: the nearest, a random one, the end of a slide."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, U64, Floats, Floats2, Ints, Table, helper, inline, kernel, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2, Vec3, between, distance, side
from lurker.navigation._heap import Slot
from lurker.navigation._locate import holds, nearest, nearest_in, spot_at
from lurker.navigation._mesh import (
    EVEN,
    NONE,
    Mesh,
    Spot,
    column_at,
    first_entry,
    left_end,
    plan_of,
    point_of,
    right_end,
    row_at,
    span,
)
from lurker.navigation._surface_raycast import slide

_STILL = (0.0, 0.0)
_NO_TRAIL = np.zeros(0, np.int32)
_DARTS = 48
_FIRST_DRAWS = 512
_LATER_DRAWS = 100_000


class _Ring(NamedTuple):
    """Where a random point may be."""

    centre: Vec3
    least: float
    most: float
    island: I32


@kernel
def snap_and_slide(
    mesh: Mesh,
    point: Inner,
    within: float,
    island: int,
    move: tuple[float, float],
    costs: Floats,
    trail: Ints,
) -> tuple[int, Inner]:
    """The ground nearest to a point, or where a move from there ends."""
    spot = nearest(mesh, Vec3(*point), within, island)
    if spot.polygon != NONE and (move[0] != 0.0 or move[1] != 0.0):
        spot = slide(mesh, spot, Vec2(spot.x + move[0], spot.y + move[1]), costs, trail).end
    return spot.polygon, (spot.x, spot.y, spot.z)


def nearest_ground(
    mesh: Mesh, point: Inner, within: float, island: int = NONE
) -> tuple[int, Inner] | None:
    """The nearest polygon and its nearest point, walls or no. It prefers the storey beneath."""
    found = unchecked(snap_and_slide)(mesh, point, within, island, _STILL, EVEN, _NO_TRAIL)
    return None if found[0] == NONE else found


def slide_from(mesh: Mesh, start: Inner, move: tuple[float, float]) -> Inner:
    """Where a move from a point of the mesh ends, sliding along the walls in its way."""
    return unchecked(snap_and_slide)(mesh, start, math.inf, NONE, move, EVEN, _NO_TRAIL)[1]


@helper
def _chance(seed: U64, draw: int) -> float:
    """The nth number from 0 to 1 of a seed's stream, by SplitMix64."""
    bits = np.uint64(seed) + np.uint64(draw + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inline
def _allows(mesh: Mesh, ring: _Ring, costs: Floats, polygon: int) -> bool:
    shape = mesh.polygons[polygon]
    return shape.count > 0 and shape.island == ring.island and bool(costs[shape.area] < math.inf)


@inline
def _in_range(ring: _Ring, spot: Spot) -> bool:
    apart = distance(plan_of(spot), Vec2(ring.centre.x, ring.centre.y))
    return apart >= ring.least and span(point_of(spot), ring.centre) <= ring.most


@inline
def _throw_dart(mesh: Mesh, ring: _Ring, costs: Floats, seed: U64, draw: int) -> Spot:
    """The ground at a random place in the ring and on a random storey, if there is any."""
    radius = math.sqrt(ring.least**2 + (ring.most**2 - ring.least**2) * _chance(seed, draw))
    angle = 2.0 * math.pi * _chance(seed, draw + 1)
    at = Vec2(ring.centre.x + radius * math.cos(angle), ring.centre.y + radius * math.sin(angle))
    storey = int(_chance(seed, draw + 2) * mesh.grid.storeys)
    entry = first_entry(mesh, column_at(mesh.grid, at.x), row_at(mesh.grid, at.y))
    while entry != NONE:
        polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
        if _allows(mesh, ring, costs, polygon) and holds(mesh, polygon, at):
            if storey == 0:
                return spot_at(mesh, polygon, at)
            storey -= 1
    return Spot(NONE, at.x, at.y, 0.0)


@inline
def _list_candidates(mesh: Mesh, ring: _Ring, costs: Floats, slots: Table[Slot]) -> int:
    """Note the polygons that reach into the ring, with a running total of their areas."""
    count, total, centre = 0, 0.0, Vec2(ring.centre.x, ring.centre.y)
    for polygon in range(len(mesh.polygons)):
        if _allows(mesh, ring, costs, polygon) and (
            distance(plan_of(nearest_in(mesh, polygon, centre)), centre) <= ring.most
        ):
            total += mesh.polygons[polygon].size
            slots[count].key, slots[count].node = total, polygon
            count += 1
    return count


@inline
def _draw_listed(mesh: Mesh, slots: Table[Slot], count: int, seed: U64, draw: int) -> Spot:
    """A point of the listed polygons, even by area."""
    low, high, wanted = 0, count - 1, _chance(seed, draw) * slots[count - 1].key
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if slots[middle].key < wanted else (low, middle)
    polygon, spare = slots[low].node, 2.0 * (slots[low].key - wanted)
    shape = mesh.polygons[polygon]
    apex = a = b = right_end(mesh.edges[shape.first])
    for edge in range(shape.first + 1, shape.first + shape.count - 1):
        if spare >= 0.0:
            a, b = right_end(mesh.edges[edge]), left_end(mesh.edges[edge])
            spare -= side(apex, a, b)
    at = between(apex, between(a, b, _chance(seed, draw + 1)), math.sqrt(_chance(seed, draw + 2)))
    return spot_at(mesh, polygon, at)


@kernel
def draw_points(
    mesh: Mesh,
    scratch: Table[Slot],
    around: Inner,
    home: int,
    ranges: tuple[float, float],
    costs: Floats,
    seed: U64,
    points: Floats2,
) -> int:
    """Fill ``points`` from the island of the polygon ``home``. Returns how many could be found."""
    ring = _Ring(Vec3(*around), ranges[0], ranges[1], mesh.polygons[home].island)
    slots, listed, draw, found, misses = scratch[1:], 0, 0, 0, 0
    bounded = ring.most < math.inf
    # Darts are quick where the ring is mostly ground, and a list of the ground is where it is not.
    while found < len(points) and misses < (_LATER_DRAWS if found else _FIRST_DRAWS):
        if bounded and (misses < _DARTS or misses % 2 == 0):
            spot = _throw_dart(mesh, ring, costs, seed, draw)
        else:
            listed = listed or _list_candidates(mesh, ring, costs, slots)
            if listed == 0:
                break
            spot = _draw_listed(mesh, slots, listed, seed, draw)
        draw, misses = draw + 3, misses + 1
        if spot.polygon != NONE and _in_range(ring, spot):
            points[found, 0], points[found, 1], points[found, 2] = spot.x, spot.y, spot.z
            found, misses = found + 1, 0
    return found


KERNELS = (snap_and_slide, draw_points)
