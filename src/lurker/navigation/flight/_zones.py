"""A volume to keep to, such as water: the union of some prisms, closed in by triangles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2, Floats3
from lurker.geometry._frame import Inner
from lurker.geometry._layers import BARRIER
from lurker.geometry._shapes import Soup
from lurker.geometry._soup_index import SoupIndex
from lurker.geometry._sweeps import Ball
from lurker.navigation.flight._volume import FreeSpace

_SEAM = 1e-3  # Prisms that are nearer than this many metres are joined.


class Zone:
    """Some prisms, each an outline with a bottom and a top, and the free space within them."""

    def __init__(self, level: SoupIndex, prisms: Sequence[tuple[Floats2, float, float]]) -> None:
        shapes = [shapely.Polygon(each[0]).buffer(_SEAM, join_style="mitre") for each in prisms]
        heights = sorted({height for _, *span in prisms for height in span})
        self._slabs: list[tuple[BaseGeometry, float, float]] = []
        for bottom, top in itertools.pairwise(heights):
            within = [bottom >= low and top <= high for _, low, high in prisms]
            plan = shapely.union_all(list(itertools.compress(shapes, within)))
            self._slabs.append((plan, bottom, top))
        shell = self._shell()
        low, high = shell.min(axis=(0, 1)), shell.max(axis=(0, 1))
        near = ((level.corners.max(axis=1) >= low) & (level.corners.min(axis=1) <= high)).all(
            axis=1
        )
        corners = np.concatenate([level.corners[near], shell]).reshape(-1, 3)
        layers = np.append(level.surfaces.facets["layer"][near], [BARRIER] * len(shell))
        triangles = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
        soup = Soup(corners, triangles, layers.astype(np.uint8))
        self.space = FreeSpace(SoupIndex(soup), low, high)

    def holds(self, point: Inner) -> bool:
        """Whether a point is inside."""
        x, y, z = point
        return any(
            low <= z <= top and shapely.contains_xy(at, x, y) for at, low, top in self._slabs
        )

    def nearest(self, centre: Inner, ball: Ball) -> Inner | None:
        """The nearest centre at which a ball is well inside, if there is any."""
        found = []
        for plan, bottom, top in self._slabs:
            if not (inner := plan.buffer(-ball.radius)).is_empty:
                x, y = shapely.shortest_line(inner, shapely.Point(centre[:2])).coords[0]
                half = min(ball.half_height, (top - bottom) / 2)
                found.append((x, y, min(max(centre[2], bottom + half), top - half)))
        return min(found, key=lambda each: math.dist(each, centre), default=None)

    def _shell(self) -> Floats3:
        """Walls round each slab, and a lid wherever one does not continue into the next."""
        parts = []
        below: BaseGeometry = shapely.Polygon()
        for plan, bottom, top in self._slabs:
            parts.append(_lid(plan.symmetric_difference(below), bottom))
            for ring in shapely.get_rings(shapely.get_parts(plan)):
                low, high = (_at_height(shapely.get_coordinates(ring), z) for z in (bottom, top))
                parts.append(np.stack([low[:-1], low[1:], high[1:]], axis=1))
                parts.append(np.stack([low[:-1], high[1:], high[:-1]], axis=1))
            below = plan
        return np.concatenate([*parts, _lid(below, self._slabs[-1][2])])


def _at_height(points: Floats2, height: float) -> Floats2:
    return np.column_stack([points, np.full(len(points), height)])


def _lid(plan: BaseGeometry, height: float) -> Floats3:
    points = shapely.get_coordinates(shapely.constrained_delaunay_triangles(plan))
    return _at_height(points, height).reshape(-1, 4, 3)[:, :3]
