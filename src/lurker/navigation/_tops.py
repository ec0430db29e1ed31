"""The tops of obstacles that can be stood on, as patches of ground for a dynamic mesh.

A top keeps a body's radius from its rim wherever there is a drop beyond. Where the floor or another
top is within a step, it runs right to the rim, and stitching joins the two. A mesh stops short of a
ledge, so where a top is set against one, an apron reaches over to that mesh.
"""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats, Floats2, Floats3, table
from lurker.geometry._collision_world import collision_world_of
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._rays import Hit
from lurker.geometry._shapes import Soup
from lurker.navigation._baked import BakedMesh
from lurker.navigation._cutters import Box, bounds_of, meets
from lurker.navigation._flat import convex_pieces
from lurker.navigation._mesh import Surface

ROUGH = 0.02
"""Metres by which a step may be higher than a body's ``climb``, as a bake is not exact."""

_SEAM = 0.01  # metres by which a top is grown, so that those which are set side by side overlap
_RIM_PIECE = 0.2  # metres of rim for each probe of what lies beyond it
_JUST_BEYOND, _STRAIGHT = 1e-4, 1e-9  # metres
_APRON, _APRON_BEYOND = 1.25, 0.05  # radii, and then metres: as far as a mesh keeps from a ledge
_ARC_STEPS = 3  # in a quarter of a circle


class Top(NamedTuple):
    """An obstacle's outline and heights, that outline with its seam, and that with its aprons."""

    outline: Floats2
    bottom: float
    height: float
    shape: shapely.Polygon
    extent: shapely.Polygon

    @property
    def rim(self) -> Floats2:
        """The corners of its extent."""
        return shapely.get_coordinates(self.extent.exterior)[:-1]

    def box(self, margin: float) -> Box:
        """Its bounds, grown by a margin."""
        west, south, east, north = self.extent.bounds
        return bounds_of([(west, south), (east, north)], margin + _SEAM)


class Tops:
    """One mesh's tops, by their obstacles' keys. Their ground depends only on those in force.

    Attributes:
        ground: Of each that has room for a body, as of the last `rebuild`.
    """

    def __init__(self, baked: BakedMesh) -> None:
        assert isinstance(baked.shape, Soup)
        self._baked, self._soup, self._size = baked, baked.shape, baked.size
        self._step = baked.size.climb + ROUGH
        self.by_key: dict[int, Top] = {}
        self.ground: dict[int, Surface] = {}
        self._changed: list[tuple[int, Box]] = []

    def put(self, key: int, outline: Floats2, bottom: float, height: float) -> Top:
        """Add or move one."""
        self.drop(key)
        grown = shapely.Polygon(outline).buffer(_SEAM, join_style="mitre", mitre_limit=2.0)
        shape = shapely.Polygon(grown.exterior)
        extent = self._with_aprons(shape, height)
        top = self.by_key[key] = Top(outline, bottom, height, shape, extent)
        self._changed.append((key, top.box(0.0)))
        return top

    def drop(self, key: int) -> None:
        """Remove one, if it is there."""
        if top := self.by_key.pop(key, None):
            self._changed.append((key, top.box(0.0)))

    def near(self, boxes: list[Box], margin: float) -> list[int]:
        """The keys of those within a margin of some boxes, in order."""
        return sorted(key for key, top in self.by_key.items() if meets(top.box(margin), boxes))

    def rebuild(self) -> dict[int, Box]:
        """Bring `ground` up to date. Returns a box round each top that may have changed."""
        if not self._changed:
            return {}
        near = self.near([box for _, box in self._changed], 0.0)
        boxes: dict[int, Box] = {}
        for key, box in [*self._changed, *((key, self.by_key[key].box(0.0)) for key in near)]:
            was = boxes.get(key, box)
            boxes[key] = bounds_of([box[:2], box[2:], was[:2], was[2:]], 0.0)
            self.ground.pop(key, None)
        for key in near:
            if len((surface := self._ground_of(key)).corners):
                self.ground[key] = surface
        self._changed = []
        return boxes

    def triangles_in(self, box: Box) -> Floats3:
        """The corners of the level's solid triangles that may reach into a box."""
        corners, low, high = self._triangles
        found: Floats3 = corners[((low <= box[2:]) & (high >= box[:2])).all(axis=1)]
        return found

    @functools.cached_property
    def _triangles(self) -> tuple[Floats3, Floats2, Floats2]:
        corners = self._soup.vertices[self._soup.triangles[self._soup.layers & IMPASSABLE != 0]]
        return corners, corners[:, :, :2].min(axis=1), corners[:, :, :2].max(axis=1)

    def _with_aprons(self, shape: shapely.Polygon, height: float) -> shapely.Polygon:
        pieces, out, probes = _rim_of(shape)
        reach, aprons = _APRON * self._size.radius + _APRON_BEYOND, []
        heights = self._floor_heights(probes, height)
        for row in np.flatnonzero(~np.isnan(heights)):
            x, y = probes[row].tolist()
            found = self._baked.queries().nearest((x, y, heights.item(row)), self._step)
            if found is None or math.dist(found[1][:2], (x, y)) > _JUST_BEYOND:
                inner, outer = pieces[row] - _SEAM * out[row], pieces[row] + reach * out[row]
                apron = shapely.Polygon([*inner, *outer[::-1]])
                aprons.append(apron.buffer(_JUST_BEYOND, join_style="mitre"))
        whole = shapely.simplify(shapely.union_all([shape, *aprons]), _STRAIGHT)
        return shapely.Polygon(shapely.get_exterior_ring(whole))

    def _floor_heights(self, points: Floats2, height: float) -> Floats:
        """The height of the level at each point where that is within a step of one. Else NaN."""
        high, hits = height + self._step, table(Hit, len(points))
        above, below = (np.insert(points, 2, z, axis=1) for z in (high, height - self._step))
        clear = collision_world_of(self._soup).cast_all(above, below, IMPASSABLE, hits)
        return np.where(clear, np.nan, high - 2 * self._step * hits["share"])

    def _ground_of(self, key: int) -> Surface:
        """The top itself, and each apron at the height of the ledge that it lies on."""
        top, room = self.by_key[key], self._room_on(key)
        inside = top.shape.buffer(2 * _JUST_BEYOND, join_style="mitre")
        parts = [(room.intersection(inside), top.height)]
        for apron in shapely.get_parts(room.difference(inside)):
            if not apron.is_empty:
                middle = shapely.get_coordinates(apron.representative_point())
                parts.append((apron, self._floor_heights(middle, top.height).item()))
        surfaces = [convex_pieces(part) for part, _ in parts]
        for surface, (_, height) in zip(surfaces, parts, strict=True):
            surface.vertices[:, 2] = top.height if math.isnan(height) else height
        return joined(surfaces)

    def _room_on(self, key: int) -> BaseGeometry:
        """Where a body's middle can be: off the drops, the level's walls, and any higher top."""
        top, size = self.by_key[key], self._size
        others = {each: self.by_key[each] for each in self.near([top.box(0.0)], 0.0) if each != key}
        pieces, _, probes = _rim_of(top.extent)
        drops = np.isnan(self._floor_heights(probes, top.height))
        for other in others.values():
            if abs(other.height - top.height) <= self._step:
                drops &= ~shapely.contains_xy(other.extent, probes[:, 0], probes[:, 1])
        low, high = top.height + self._step, top.height + size.height
        walls = _shadows(self.triangles_in(top.box(size.radius)), low, high)
        edges = np.concatenate([np.asarray(shapely.linestrings(pieces[drops])), walls])
        covers = [
            other.extent
            for each, other in others.items()
            if (other.height, each) > (top.height, key) and other.bottom < high
        ]
        margins = shapely.buffer(edges, size.radius + _SEAM, quad_segs=_ARC_STEPS)
        room = top.extent.difference(shapely.union_all([*margins, *covers]))
        return shapely.simplify(room, _STRAIGHT)


def joined(surfaces: list[Surface]) -> Surface:
    """One surface with the polygons of several, in order, and no detail."""
    firsts = np.cumsum([0, *(len(each.vertices) for each in surfaces)])
    corners = [each.corners + first for each, first in zip(surfaces, firsts, strict=False)]
    counts = np.concatenate([[0], *(np.diff(each.starts) for each in surfaces)])
    vertices = np.concatenate([each.vertices for each in surfaces])
    return Surface(
        vertices, np.concatenate(corners, dtype=np.int32), np.cumsum(counts, dtype=np.int32)
    )


def _rim_of(shape: shapely.Polygon) -> tuple[Floats3, Floats2, Floats2]:
    """Short pieces of an outline, the way out from each, and a point just beyond each."""
    ring = shapely.orient_polygons(shape).exterior.segmentize(_RIM_PIECE)
    corners = shapely.get_coordinates(ring)
    pieces, along = np.stack([corners[:-1], corners[1:]], axis=1), np.diff(corners, axis=0)
    out = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1)[:, None]
    return pieces, out, pieces.mean(axis=1) + _JUST_BEYOND * out


def _shadows(triangles: Floats3, low: float, high: float) -> NDArray[np.object_]:
    """The part of each triangle that lies between two heights, seen from above."""
    heights = triangles[:, :, 2]
    a = triangles[(heights.max(axis=1) > low) & (heights.min(axis=1) < high)]
    if not len(a):
        return np.zeros(0, object)
    side, z = np.roll(a, -1, axis=1) - a, a[:, :, 2]
    points, kept = [a], [(z >= low) & (z <= high)]
    for level in (low, high):
        share = np.divide(level - z, side[:, :, 2], np.full_like(z, -1.0), where=side[:, :, 2] != 0)
        points.append(a + side * share[:, :, None])
        kept.append((share >= 0.0) & (share <= 1.0))
    rows, columns = np.nonzero(np.concatenate(kept, axis=1))
    corners = np.concatenate(points, axis=1)[rows, columns, :2]
    return np.asarray(shapely.convex_hull(shapely.multipoints(corners, indices=rows)))
