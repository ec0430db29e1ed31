"""The bake from end to end: triangles in, convex polygons with their true heights out."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lurker import _progress
from lurker._jit import Bools, Bools2, Floats2, Ints, Ints2, Singles, Table, prepare, table
from lurker.geometry._shapes import Soup
from lurker.navigation import _merge
from lurker.navigation._mesh import NONE, BodySize, DetailMesh, Surface
from lurker.navigation.voxels import _refusals
from lurker.navigation.voxels._clearance import measure_clearance
from lurker.navigation.voxels._detail_mesh import Ground, Patch, sample_detail
from lurker.navigation.voxels._facets import GENTLE, OFFSET_X, OFFSET_Y, bounds, describe, facets_of
from lurker.navigation.voxels._floors import find_floors, strip
from lurker.navigation.voxels._half_edge import HalfEdgeMesh, Vertex, link_twins
from lurker.navigation.voxels._heightfield import Heightfield, cut_off, flood
from lurker.navigation.voxels._lattice import body_in_cells
from lurker.navigation.voxels._march import Point, grade, march
from lurker.navigation.voxels._probes import pierce
from lurker.navigation.voxels._raster import rasterise
from lurker.navigation.voxels._simplify import simplify
from lurker.navigation.voxels._solids import CLUES, judge
from lurker.navigation.voxels._tiles import Baked, Tiler, Tiling

KERNELS = (
    describe,
    rasterise,
    find_floors,
    measure_clearance,
    strip,
    grade,
    march,
    link_twins,
    simplify,
    sample_detail,
    pierce,
    flood,
    *_merge.KERNELS,
)

_QUIET_SECONDS = 0.5
_TILES_SHARE = 0.7


class Bake(NamedTuple):
    """``cut_off`` has a point on each island that a thinner body could reach from the largest."""

    surface: Surface
    cut_off: Floats2


def bake_soup(soup: Soup, size: BodySize, cell: float, may_turn: bool = True) -> Bake:
    """Bake with columns ``cell`` metres wide, and again if the level proves to be inside out."""
    facets = facets_of(soup, size.slope, cell)
    gentle = facets["kind"] == GENTLE
    if not gentle.any():
        raise _refusals.no_ground(facets, size, cell)
    west, south, east, north = bounds(facets, gentle)
    extent = np.array([east - west, north - south]) * cell
    if extent.min() < 2 * size.radius:
        raise _refusals.no_ground(facets, size, cell)
    _refusals.check_extent(extent, np.abs(facets["normal_z"][gentle]).sum(), size, cell)
    body, tiling = body_in_cells(size, cell), Tiling.covering(west, south, east, north)
    tiler = Tiler(facets, body, tiling)
    count = int(tiler.wanted.sum())
    _refusals.check_columns(count * tiling.columns * tiling.rows, extent, size, cell)

    prepare(*KERNELS)
    with _progress_when_slow() as report:
        tiles = []
        for tile in tiler:
            tiles.append(tile)
            report(_TILES_SHARE * len(tiles) / count)
        points, triangles = _weld(tiles)
        if not len(triangles):
            raise _refusals.no_ground(facets, size, cell)
        field = _heightfield(tiles, tiling, tiler.wanted)
        tiles.clear()
        vertices, triangles = _simplified(points, triangles, body.radius)
        report(0.85)
        rings, starts, _ = _merge.merge_triangles(
            vertices, triangles, np.zeros(len(triangles), np.int32)
        )
        ground = Ground(
            vertices,
            rings,
            starts,
            _patches(vertices, rings, starts),
            np.zeros((len(starts) - 1, CLUES), np.int32),
            tolerance=cell / 8,
            leap=max(body.height, 2 * body.climb),
        )
        heights = _detail_heights(field, ground)
    plan = Surface(vertices, rings, starts)
    verdict = judge(plan, ground.votes, ground.patches["samples"], facets, body, cell)
    if verdict.backwards and may_turn:
        return bake_soup(replace(soup, triangles=soup.triangles[:, ::-1]), size, cell, False)
    if not verdict.kept.any():
        raise _refusals.no_ground(facets, size, cell)
    places = cut_off(field, verdict.places, verdict.areas, body.climb)
    return Bake(_surface(ground, heights, verdict.kept, cell), _in_metres(places, cell))


@contextlib.contextmanager
def _progress_when_slow() -> Iterator[Callable[[float], None]]:
    start, shown = time.monotonic(), False

    def report(done: float) -> None:
        nonlocal shown
        shown = shown or (done < 1 and time.monotonic() - start > _QUIET_SECONDS)
        if shown:
            _progress.report("baking the navmesh", done)

    try:
        yield report
    finally:
        report(1.0)


def _weld(tiles: list[Baked]) -> tuple[Table[Point], Ints2]:
    """Join the tiles' triangles by the vertices that they share on the seams."""
    keys = np.concatenate([tile.points["key"] for tile in tiles])
    distinct, numbers = np.unique(keys, return_inverse=True)
    points, triangles, first = table(Point, len(distinct)), [], 0
    for tile in tiles:
        own = numbers[first : first + len(tile.points)].astype(np.int32)
        np.put(points, own, tile.points)
        triangles.append(own[tile.triangles])
        first += len(own)
    return points, np.concatenate(triangles)


def _heightfield(tiles: list[Baked], tiling: Tiling, wanted: Bools2) -> Heightfield:
    first = np.full(wanted.shape, NONE, np.int32)
    first[wanted] = np.arange(len(tiles)) * tiling.columns * tiling.rows
    starts = np.concatenate([np.zeros(1, np.int32), *(tile.counts for tile in tiles)])
    np.cumsum(starts, out=starts)
    heights = np.concatenate([tile.heights for tile in tiles])
    clues = np.concatenate([tile.clues for tile in tiles])
    return Heightfield(
        first, tiling.left, tiling.bottom, tiling.columns, tiling.rows, starts, heights, clues
    )


def _simplified(points: Table[Point], triangles: Ints2, radius: float) -> tuple[Floats2, Ints2]:
    """The vertices and triangles that are left, with the columns' centres at whole numbers."""
    vertices = table(Vertex, len(points))
    for name in ("x", "y", "z"):
        vertices[name][:] = points[name]
    for name in ("edge", "before", "after"):
        vertices[name][:] = NONE
    vertices["last"][:] = everyone = np.arange(len(points), dtype=np.int32)
    origins = triangles.ravel()
    mesh = HalfEdgeMesh(vertices, origins, *(np.empty_like(origins) for _ in range(3)))
    link_twins(mesh)
    simplify(mesh, points, radius, everyone)
    used, numbers = np.unique(origins[origins != NONE], return_inverse=True)
    left = vertices[used]
    places = np.column_stack([left["x"] - 0.5, left["y"] - 0.5, left["z"]])
    return places, numbers.astype(np.int32).reshape(-1, 3)


def _patches(vertices: Floats2, rings: Ints, starts: Ints) -> Table[Patch]:
    cells = np.floor(vertices[rings, :2]).astype(np.int64)
    low, high = np.minimum.reduceat(cells, starts[:-1]), np.maximum.reduceat(cells, starts[:-1])
    patches = table(Patch, len(low))
    patches["left"][:], patches["bottom"][:] = low.T
    patches["columns"][:], patches["rows"][:] = (high - low + 2).T
    return patches


def _detail_heights(field: Heightfield, ground: Ground) -> Singles:
    """The grids of heights of the polygons that are not planes, one after another."""
    patches = ground.patches
    largest = int((patches["columns"] * patches["rows"]).max())
    scratch, room = np.empty(largest, np.float32), np.empty(largest + (1 << 18), np.float32)
    ends = np.empty((patches["rows"].max(), 2), np.int32)
    done, parts = 0, []
    while done < len(patches):
        done, used = sample_detail(field, ground, done, scratch, ends, room)
        parts.append(room[:used].copy())
    return np.concatenate(parts)


def _in_metres(places: Floats2, cell: float) -> Floats2:
    """Points that count the columns' centres as whole numbers, in the level's own measure."""
    moved = places.astype(np.float64)
    moved[:, :2] = (moved[:, :2] + 0.5 - (OFFSET_X, OFFSET_Y)) * cell
    return moved


def _surface(ground: Ground, heights: Singles, kept: Bools, cell: float) -> Surface:
    """The polygons that are ``kept``."""
    patches, sides = ground.patches, np.diff(ground.starts)
    used, rings = np.unique(ground.corners[np.repeat(kept, sides)], return_inverse=True)
    vertices = _in_metres(ground.vertices[used], cell)
    shapes = np.column_stack([patches["columns"], patches["rows"]])
    shapes[patches["stride"] == 0] = 0
    detail = DetailMesh(
        shapes[kept].astype(np.int32),
        _in_metres(np.column_stack([patches["left"], patches["bottom"]])[kept], cell),
        np.maximum(patches["stride"][kept], 1) * cell,
        heights[np.repeat(kept, shapes.prod(axis=1))],
    )
    starts = np.concatenate([[0], np.cumsum(sides[kept])]).astype(np.int32)
    return Surface(vertices, rings.astype(np.int32), starts, detail)
