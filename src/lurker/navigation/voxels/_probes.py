"""Horizontal rays from a few places, which count the solids that each place is inside."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import I32, Bools, Floats, Floats2, Longs, Record, Table, inline, kernel, table
from lurker.geometry._vectors import Vec2, cross
from lurker.navigation.voxels._facets import Facet
from lurker.navigation.voxels._lattice import X, Y, Z

# Odd shifts keep rays from the middle of a box off its faces' diagonals.
_SHIFT = (0.0137, 0.0291, 0.00173)
TOUCHING = 0.01
"""Surfaces this few cells apart are at one place."""


class Ray(Record):
    """What a ray passes through. Distances are in cells."""

    wall: float  # the distance to the nearest surface
    shell: I32  # the shell's backs less its fronts. The fields below leave the shell out
    first: float
    second: float
    last_front: float
    last_back: float
    fronts: I32
    backs: I32
    slopes: I32  # the fronts less the backs of those that lean upwards, as open ground does


def look_around(facets: Table[Facet], places: Floats2) -> Table[Ray]:
    """Four rays for each place: east, west, north and south."""
    places = places + _SHIFT
    rays = table(Ray, 4 * len(places))
    for field in ("wall", "first", "second"):
        rays[field][:] = math.inf
    for along, across in ((X, Y), (Y, X)):
        order = np.argsort(places[:, across], kind="stable")
        pierce(facets, places, order, places[order, across], along, rays)
    return rays


def depths(rays: Table[Ray]) -> Longs:
    """How many solids each ray starts inside, if the winding is right."""
    # A ray that ends by entering a surface has left a room, and all round a room is solid.
    indoors = rays["last_front"] > rays["last_back"] + TOUCHING
    return np.asarray(rays["backs"] - rays["fronts"] + indoors, np.int64)


def may_be_deeper(rays: Table[Ray]) -> Bools:
    """Which rays went into a hillside and then on through solids, so that ``depths`` is one short.

    Ground is no closed solid, so nothing marks the way out of it. A ramp looks much the same.
    """
    ends_by_leaving = rays["last_front"] <= rays["last_back"] + TOUCHING
    return np.asarray((rays["slopes"] > 0) & ends_by_leaving)


@inline
def _first_from(values: Floats, least: float) -> int:
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < least else (low, middle)
    return low


@inline
def _note(ray: Ray, distance: float, is_back: bool, facet: Facet) -> None:
    ray.wall = min(ray.wall, distance)
    if facet.shell:
        ray.shell += 1 if is_back else -1
        return
    ray.first, ray.second = min(ray.first, distance), min(ray.second, max(ray.first, distance))
    if facet.facing > 0:
        ray.slopes += -1 if is_back else 1
    if is_back:
        ray.backs, ray.last_back = ray.backs + 1, max(ray.last_back, distance)
    else:
        ray.fronts, ray.last_front = ray.fronts + 1, max(ray.last_front, distance)


@kernel
def pierce(
    facets: Table[Facet], places: Floats2, order: Longs, lanes: Floats, along: int, rays: Table[Ray]
) -> None:
    """Send rays both ways along an axis. ``lanes`` is the other coordinate of each in ``order``."""
    for index in range(len(facets)):
        facet = facets[index]
        xs, ys = (facet.ax, facet.bx, facet.cx), (facet.ay, facet.by, facet.cy)
        ahead, aside, normal = (xs, ys, facet.normal_x) if along == X else (ys, xs, facet.normal_y)
        if normal == 0:
            continue
        for rank in range(_first_from(lanes, min(aside)), _first_from(lanes, max(aside))):
            place, lane, z = order[rank], lanes[rank], places[order[rank], Z]
            if not facet.low < z < facet.high:
                continue
            a, b = Vec2(aside[0] - lane, facet.az - z), Vec2(aside[1] - lane, facet.bz - z)
            c = Vec2(aside[2] - lane, facet.cz - z)
            u, v, w = cross(b, c), cross(c, a), cross(a, b)
            if min(u, v, w) > 0 or max(u, v, w) < 0:
                hit = (u * ahead[0] + v * ahead[1] + w * ahead[2]) / (u + v + w)
                offset = hit - places[place, along]
                ray = rays[4 * place + 2 * along + (offset < 0)]
                _note(ray, abs(offset), offset * normal > 0, facet)
