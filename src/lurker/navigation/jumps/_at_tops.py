"""Jumps on to and off the tops of obstacles, found on a small bake of what is round each."""

from __future__ import annotations

from typing import cast

import numpy as np
import shapely

from lurker._jit import Bools, Floats2, Floats3, Ints, Table, grown
from lurker.geometry._collision_world import collision_world_of
from lurker.geometry._layers import WALL
from lurker.geometry._shapes import Soup
from lurker.navigation._baked import BakedMesh
from lurker.navigation._cutters import Box
from lurker.navigation._flat import WIDEST
from lurker.navigation._mesh import BodySize, DetailMesh, Surface
from lurker.navigation._tops import ROUGH, Top, Tops, joined
from lurker.navigation.jumps._finding import Locality, find_jumps
from lurker.navigation.jumps._landings import longest_reach
from lurker.navigation.jumps._leap import Jump, Leap

_LEVEL = 1e-6  # metres


def jumps_at(key: int, tops: Tops, baked: BakedMesh, leap: Leap) -> Table[Jump]:
    """Those with an end on one top. A jump between two tops is found from the higher."""
    size, top = baked.size, tops.by_key[key]
    box = top.box(longest_reach(size, leap))
    near = {each: tops.by_key[each] for each in tops.near([box], 0.0)}
    grounds = [tops.ground[each] for each in near if each in tops.ground]
    corners = np.concatenate([tops.triangles_in(box), *map(_triangles_of, near.values())])
    numbers = np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)
    soup = Soup(corners.reshape(-1, 3), numbers, np.full(len(corners), WALL, np.uint8))

    def wanted(brinks: Floats2, landings: Floats2) -> Bools:
        from_a_top = np.any([_is_on(each, brinks) for each in near.values()], axis=0)
        kept = _is_on(top, brinks) | (_is_on(top, landings) & ~from_a_top)
        for each in near.values():
            kept &= ~(_is_blocked(each, size, brinks) | _is_blocked(each, size, landings))
        return cast(Bools, kept & ~_is_a_walk(soup, size, brinks, landings))

    ground = _joined(baked.surface, _polygons_in(baked.surface, box), grounds)
    return find_jumps(BakedMesh(ground, baked.frame, size, soup), leap, Locality(box, wanted))


def _is_on(top: Top, points: Floats2) -> Bools:
    x, y, z = points.T
    return cast(Bools, (np.abs(z - top.height) < _LEVEL) & shapely.intersects_xy(top.shape, x, y))


def _is_blocked(top: Top, size: BodySize, points: Floats2) -> Bools:
    """Whether an obstacle has taken the ground at each point away."""
    gaps, z = shapely.distance(top.shape, shapely.points(points[:, :2])), points[:, 2]
    margins = np.where(z < top.height - size.climb - ROUGH, size.radius * WIDEST, 0.0)
    return (gaps <= margins) & (z < top.height - _LEVEL) & (z > top.bottom - size.height)


def _is_a_walk(soup: Soup, size: BodySize, a: Floats2, b: Floats2) -> Bools:
    """Whether two places are within a step in height, with ground all the way between them."""
    step, world = np.array([0.0, 0.0, size.climb + ROUGH]), collision_world_of(soup)
    walk = np.abs(a - b)[:, 2] <= step[2]
    for share in np.linspace(0.1, 0.9, 9):
        between = a + (b - a) * share
        walk &= ~world.clear(between + step, between - step, WALL)
    return cast(Bools, walk)


def _triangles_of(top: Top) -> Floats3:
    """The corners of an obstacle's sides, top and bottom."""
    low, high = (np.insert(top.outline, 2, z, axis=1) for z in (top.bottom, top.height))
    next_low, next_high = np.roll(low, -1, axis=0), np.roll(high, -1, axis=0)
    pieces = shapely.constrained_delaunay_triangles(shapely.Polygon(top.outline))
    lid = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3]
    sides = np.stack([low, next_low, high], axis=1), np.stack([next_low, next_high, high], axis=1)
    return np.concatenate(
        [*sides, *(np.insert(lid, 2, z, axis=2) for z in (top.bottom, top.height))]
    )


def _polygons_in(surface: Surface, box: Box) -> Ints:
    corners, firsts = surface.vertices[surface.corners, :2], surface.starts[:-1]
    low, high = np.minimum.reduceat(corners, firsts), np.maximum.reduceat(corners, firsts)
    return np.flatnonzero(((low <= box[2:]) & (high >= box[:2])).all(axis=1)).astype(np.int32)


def _joined(baked: Surface, polygons: Ints, others: list[Surface]) -> Surface:
    """Some of a bake's polygons, and then all of some level surfaces'."""
    sizes, chosen = np.diff(baked.starts), np.zeros(len(baked.starts) - 1, np.bool_)
    chosen[polygons] = True
    used, corners = np.unique(baked.corners[np.repeat(chosen, sizes)], return_inverse=True)
    starts = np.cumsum([0, *sizes[chosen]], dtype=np.int32)
    surface = joined([Surface(baked.vertices[used], corners.astype(np.int32), starts), *others])
    if baked.detail is None:
        return surface
    (shapes, origins, steps, heights), count = baked.detail, len(surface.starts) - 1
    detail = DetailMesh(
        grown(shapes[chosen], count),
        grown(origins[chosen], count),
        grown(steps[chosen], count),
        heights[np.repeat(chosen, shapes.prod(axis=1))],
    )
    return surface._replace(detail=detail)
