"""The 2D bake: shrink the floor by the body's radius, and cut what is left into convex polygons."""

from __future__ import annotations

import math
from typing import Any, cast

import numpy as np
import pythoncdt
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2, Ints2
from lurker.navigation._inside import inner_triangles
from lurker.navigation._merge import merge_triangles
from lurker.navigation._mesh import Surface

# A rounded corner is a polygon drawn round the true arc, turning at most this much at a time. So
# no point is nearer to a wall than the radius, and none is lost beyond 1 / cos(15°) = 1.035 radii.
MOST_TURN = math.radians(30.0) + 1e-6
WIDEST = 1.0 / math.cos(MOST_TURN / 2.0)
_SEED_SHARE = 1e-4
_NO_RADIUS = 1e-6
_FEW_HOLES = 200
_WELD = 1e-8
_NO_WIDTH = 1e-10


def bake_floor(floor: BaseGeometry, radius: float) -> Surface:
    """The polygons on which the centre of a body can stand."""
    if radius < _NO_RADIUS:
        return convex_pieces(floor)
    rooms, clutter = _set_clutter_apart(_polygons(floor), 2.0 * radius * WIDEST)
    return convex_pieces(np.concatenate([_offset(rooms, -radius), _offset(clutter, radius)]))


def shrunk(floor: BaseGeometry, radius: float) -> BaseGeometry:
    """The same ground as one shape."""
    if radius < _NO_RADIUS:
        return floor
    return cast(BaseGeometry, shapely.multipolygons(_polygons(_offset(_polygons(floor), -radius))))


def _offset(shapes: NDArray[Any], distance: float) -> NDArray[Any]:
    """Each shape grown, or shrunk by a negative distance, with corners rounded on the safe side."""
    if not len(shapes):
        return shapes
    # GEOS rounds corners with chords, which cut inside the arc. So give each corner a tiny arc of
    # our own first, and have GEOS extend that with mitres.
    seed = math.copysign(max(abs(distance) * _SEED_SHARE, 1e-7), distance)
    parts, owners = shapely.get_parts(shapes, return_index=True)
    seeded = shapely.multipolygons(_rounded(parts, seed), indices=owners)
    return np.asarray(shapely.buffer(seeded, distance - seed, join_style="mitre"))


def _set_clutter_apart(parts: NDArray[Any], gap: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Take out the groups of holes that are more than ``gap`` from everything else.

    GEOS takes time in the square of the number of holes to offset a polygon, but such a group can
    be grown by itself. Returns the polygons without them, and each group as a multipolygon.
    """
    rings, owners = shapely.get_rings(parts, return_index=True)
    if len(rings) - len(parts) < _FEW_HOLES:
        return parts, parts[:0]
    shells = np.flatnonzero(np.diff(owners, prepend=-1))
    holes = np.setdiff1d(np.arange(len(rings)), shells, assume_unique=True)
    west, south, east, north = shapely.bounds(rings[holes]).T
    boxes = np.asarray(shapely.box(west - gap, south - gap, east + gap, north + gap))
    near = holes[shapely.STRtree(rings[holes]).query(boxes)]
    # Each pair once, with the longer ring first, since GEOS indexes that one.
    rank = np.argsort(np.argsort(shapely.length(rings), kind="stable"))
    near = near[:, (owners[near[0]] == owners[near[1]]) & (rank[near[0]] > rank[near[1]])]
    shapely.prepare(rings)
    near = near[:, shapely.dwithin(rings[near[0]], rings[near[1]], gap)]
    ashore = holes[shapely.intersects(rings[shells[owners[holes]]], boxes)]
    ashore = ashore[shapely.dwithin(rings[shells[owners[ashore]]], rings[ashore], gap)]
    groups = _groups(len(rings), np.hstack([near, [ashore, shells[owners[ashore]]]]))

    kept = groups == shells[owners]
    apart = np.flatnonzero(~kept)[np.argsort(groups[~kept], kind="stable")]
    numbers = np.unique(groups[apart], return_inverse=True)[1]
    filled = np.asarray(shapely.polygons(rings[apart]))
    clutter = np.asarray(shapely.multipolygons(filled, indices=numbers))
    return np.asarray(shapely.polygons(rings[kept], indices=owners[kept])), clutter.ravel()


def _groups(count: int, pairs: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each item, the lowest one that a chain of pairs joins it to."""
    lowest = np.arange(count)
    while not np.array_equal(*(ends := lowest[pairs])):
        np.minimum.at(lowest, ends.max(axis=0), ends.min(axis=0))
        while not np.array_equal(lowest, lowest[lowest]):
            lowest = lowest[lowest]
    return lowest


def _polygons(shape: Any) -> NDArray[Any]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    is_polygon = shapely.get_type_id(parts) == shapely.GeometryType.POLYGON
    return np.asarray(parts[is_polygon & ~shapely.is_empty(parts)])


def _outlines(parts: NDArray[Any]) -> tuple[Floats2, NDArray[np.intp], NDArray[Any], NDArray[Any]]:
    """Each corner, with the inside on its left; the next corner; its ring; each ring's polygon."""
    rings, owners = shapely.get_rings(shapely.orient_polygons(parts), return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    moves = np.append((ring[1:] == ring[:-1]) & (points[1:] != points[:-1]).any(axis=1), False)
    points, ring = points[moves], ring[moves]
    firsts = np.flatnonzero(np.diff(ring, prepend=-1))
    after = np.arange(1, len(points) + 1)
    after[np.append(firsts[1:], len(points)) - 1] = firsts
    return points, after, ring, owners


def _rounded(parts: NDArray[Any], distance: float) -> NDArray[Any]:
    """Polygons offset by a distance so small that their outlines do not run into each other."""
    points, after, ring, owners = _outlines(parts)
    lines = points[after] - points
    heading = np.arctan2(lines[:, 1], lines[:, 0])
    arriving = np.empty_like(heading)
    arriving[after] = heading
    turn = (heading - arriving + math.pi) % math.tau - math.pi
    counts = np.maximum(np.ceil(turn * math.copysign(1.0, distance) / MOST_TURN), 1).astype(int)
    corner = np.repeat(np.arange(len(points)), counts)
    nth = np.arange(len(corner)) - (np.cumsum(counts) - counts)[corner]
    step = (turn / counts)[corner]
    outward = arriving[corner] + step * (nth + 0.5) - math.pi / 2.0
    reach = distance / np.maximum(np.cos(step / 2.0), 0.05)
    moved = points[corner] + reach[:, None] * np.column_stack([np.cos(outward), np.sin(outward)])
    return np.asarray(
        shapely.polygons(shapely.linearrings(moved, indices=ring[corner]), indices=owners)
    )


def convex_pieces(shape: BaseGeometry | NDArray[Any]) -> Surface:
    """What is inside an odd number of rings, as a surface. Parts that only touch are not joined."""
    vertices, triangles = _triangulate(_polygons(shape))
    corners, starts, _ = merge_triangles(vertices, triangles, np.zeros(len(triangles), np.int32))
    return Surface(vertices, corners, starts)


def _triangulate(parts: NDArray[Any]) -> tuple[Floats2, Ints2]:
    if not len(parts):
        return np.zeros((0, 3)), np.zeros((0, 3), np.int32)
    points, after, _, _ = _outlines(parts)
    # Where a gap is exactly as wide as the body, corners meet but for rounding.
    keys = np.round(points / _WELD)
    _, kept, number = np.unique(
        keys[:, 0] + 1j * keys[:, 1], return_index=True, return_inverse=True
    )
    if len(kept) < 3:
        return _triangulate(parts[:0])
    sides = np.column_stack([number, number[after]])[number != number[after]]
    mesher = pythoncdt.Triangulation(
        pythoncdt.VertexInsertionOrder.AUTO, pythoncdt.IntersectingConstraintEdges.TRY_RESOLVE, 0.0
    )
    mesher.insert_vertices(points[kept])
    mesher.insert_edges(sides.astype(np.uintc))
    plan, triangles = inner_triangles(mesher, sides)
    vertices = np.column_stack([plan["x"], plan["y"], np.zeros(len(plan))])
    corners = np.ascontiguousarray(triangles.T, np.intp)
    x, y = plan["x"][corners], plan["y"][corners]
    areas = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])
    # A corner that touches a wall leaves a triangle with no width, which must not be a way past.
    is_wide = areas > _NO_WIDTH * (np.ptp(x, axis=0) + np.ptp(y, axis=0))
    return vertices, triangles.compress(is_wide, axis=0)
