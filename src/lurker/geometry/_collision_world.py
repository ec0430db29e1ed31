"""The collision world: everything that can block a ray, behind one interface for 2D and 3D.

- A line that touches a wall is blocked, even at one corner or along a face. So nothing leaks
  through a seam, or between tiles that meet at a corner.
- A micrometre at each end is forgiven, so a point on a wall's face sees away from the wall.
- An eye inside a wall, cover, a door or an obstacle, or outside a 2D level, sees nothing and is
  seen by nothing. A mesh is only its surfaces, and cannot tell a closed solid from a closed room:
  there an eye sees nothing beyond the solid, and nothing beyond it sees the eye.
- Whether a line is clear is the same from both ends.
"""

from __future__ import annotations

import copy
import math
import struct
import threading
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lurker._jit import Bools, Bytes, Floats2, Ints2, Table, table
from lurker.geometry._frame import Inner
from lurker.geometry._outline import outline, sweep, through_origin
from lurker.geometry._plan_index import PlanIndex
from lurker.geometry._prisms import Prisms, trace_prisms
from lurker.geometry._rays import FORGIVEN, TOUCH, Hit, Rays
from lurker.geometry._shapes import Plan, Soup
from lurker.geometry._soup_index import SoupIndex

_laid_out = np.ascontiguousarray
_NO_HITS = table(Hit, 0)
_MASKS = list(np.arange(256, dtype=np.uint8).reshape(-1, 1))
_TWO_POINTS = struct.Struct("6d")
_COMPASS = np.linspace(-math.pi, math.pi, 5)
_STEP_OFF = 100 * FORGIVEN
_FARTHEST = 1e7


class _OneRay(threading.local):
    """Arrays for a single ray, with views to fill them by. Making them takes longer than a ray."""

    def __init__(self) -> None:
        ends, masks, clear = np.zeros((2, 3)), np.zeros(1, np.uint8), np.zeros(1, np.bool_)
        rays = Rays(ends[:1], ends[1:], masks, clear, _NO_HITS)
        self.parts = rays, ends.data, masks.data, clear.data


_ONE_RAY = _OneRay()


class RayHit(NamedTuple):
    """What a ray met first: how far along from 0 to 1, the unit normal facing it, and the layer."""

    share: float
    normal: Inner
    layer: int


class CollisionWorld:
    """A level's walls, and a world's doors and obstacles. Queries may run on several threads."""

    def __init__(self, shape: Plan | Soup) -> None:
        self._flat = isinstance(shape, Plan)
        self.fixed = PlanIndex(shape) if isinstance(shape, Plan) else SoupIndex(shape)
        self.prisms = Prisms(flat=self._flat)
        self.edits = 0  # An answer holds until this changes.
        self.kernels: tuple[Callable[..., Any], ...] = (*self.fixed.kernels, trace_prisms, sweep)

    def fork(self) -> CollisionWorld:
        """A cheap copy, which can be edited without changing this one."""
        twin = copy.copy(self)
        twin.prisms = self.prisms.fork()
        if isinstance(self.fixed, PlanIndex):
            twin.fixed = self.fixed.fork()
        return twin

    def clear(self, starts: Floats2, ends: Floats2, masks: int | Bytes) -> Bools:
        """Whether each line is free of the layers in its mask. Arrays are (n, 3)."""
        return self._trace(starts, ends, masks, _NO_HITS)

    def answer(self, rays: Rays) -> Bools:
        """Fill in ``rays.clear``. Nothing is checked, so each array must be just as declared."""
        self.fixed.trace(rays)
        if self.prisms.row_of:
            self.prisms.trace(rays)
        return rays.clear

    def cast_all(self, starts: Floats2, ends: Floats2, mask: int, hits: Table[Hit]) -> Bools:
        """`clear`, which also writes into ``hits`` what each blocked line met first."""
        return self._trace(starts, ends, mask, hits)

    def is_clear(self, a: Inner, b: Inner, mask: int) -> bool:
        """Whether one line is free of the layers in the mask."""
        rays, ends, masks, clear = _ONE_RAY.parts
        _TWO_POINTS.pack_into(ends, 0, *a, *b)
        masks[0] = mask
        self.fixed.trace(rays)
        if self.prisms.row_of:
            self.prisms.trace(rays)
        return clear[0] != 0

    def cast(self, a: Inner, b: Inner, mask: int) -> RayHit | None:
        """The first thing met on the way from a to b. From inside a wall that is at share 0."""
        ends, hits = np.array((a, b), np.float64), table(Hit, 1)
        if self._trace(ends[:1], ends[1:], mask, hits)[0]:
            return None
        share, layer, x, y, z = hits.item(0)
        size = math.hypot(x, y, z)
        if size == 0.0:
            return RayHit(share, (1.0, 0.0, 0.0), layer)
        if x * (b[0] - a[0]) + y * (b[1] - a[1]) + z * (b[2] - a[2]) > 0.0:
            size = -size
        return RayHit(share, (x / size + 0.0, y / size + 0.0, z / size + 0.0), layer)

    def meets_a_back(self, a: Inner, b: Inner, mask: int) -> bool:
        """Whether the first triangle of a 3D level on the way from a to b is met from behind."""
        ends, hits = np.array((a, b), np.float64), table(Hit, 1)
        if self._trace(ends[:1], ends[1:], mask, hits)[0]:
            return False
        return bool(np.dot(hits.item(0)[2:], ends[1] - ends[0]) > 0.0)

    def view_outline(
        self, eye: Inner, facing: tuple[float, float], angle: float, reach: float, mask: int
    ) -> Floats2:
        """A fan of what the eye sees at its own height: the eye, then corners anticlockwise.

        ``angle`` is the full angle in radians. An eye that sees nothing gives itself three times,
        which is still safe to draw.
        """
        if angle < 1e-6 or reach < _STEP_OFF:
            return np.array([eye] * 3, np.float64)
        reach = min(reach, _FARTHEST)
        edges = self.fixed.edges_near(eye, reach, mask)
        if self.prisms.row_of:
            edges = np.concatenate([edges, self.prisms.edges_near(eye, reach, mask)])
        edges = np.subtract(edges, eye[:2] * 2, order="C")
        touching = through_origin(edges)
        if touching.any():
            edges = np.concatenate([edges[~touching], self._blinkers(eye, edges[touching], mask)])
        elif not self.is_clear(eye, eye, mask):
            return np.array([eye] * 3, np.float64)
        corners = outline(edges, math.atan2(facing[1], facing[0]), min(angle, math.tau), reach)
        fan = np.full((max(len(corners) + 1, 3), 3), eye, np.float64)
        fan[1 : len(corners) + 1, :2] += corners
        return fan

    def put(self, key: int, outline: Floats2, bottom: float, top: float, layer: int) -> None:
        """Add an upright prism over an outline of shape (n, 2), or move the one with this key."""
        self.edits += 1
        self.prisms.put(key, outline, bottom, top, layer)

    def drop(self, key: int) -> None:
        """Remove the prism with this key, if there is one."""
        self.edits += 1
        self.prisms.drop(key)

    def set_cells(self, cells: Ints2, solid: bool) -> None:
        """Build on or dig out cells, given as rows of (column, row), of a level that has them."""
        if not isinstance(self.fixed, PlanIndex):
            raise TypeError("a 3D level has no cells")
        self.edits += 1
        self.fixed.set_cells(cells, solid)

    def _trace(self, starts: Floats2, ends: Floats2, masks: int | Bytes, hits: Table[Hit]) -> Bools:
        # Checking types at the call would take longer than a ray does, so they are made right here.
        each = _laid_out(masks, np.uint8) if isinstance(masks, np.ndarray) else _MASKS[masks]
        starts, ends = _laid_out(starts, np.float64), _laid_out(ends, np.float64)
        return self.answer(Rays(starts, ends, each, np.empty(len(starts), np.bool_), hits))

    def _blinkers(self, eye: Inner, touching: Floats2, mask: int) -> Floats2:
        """Tiny edges round an eye that is on a wall, across the directions that lead into it.

        The edges that touch the eye are seen end on, so they could hide nothing themselves.
        """
        ends = touching.reshape(-1, 2)
        ends = ends[np.hypot(*ends.T) > FORGIVEN]
        turns = np.array(sorted({*np.arctan2(ends[:, 1], ends[:, 0]).tolist(), *_COMPASS}))
        spokes = np.column_stack([np.cos(turns), np.sin(turns)])
        probes = np.full((len(spokes) - 1, 3), eye, np.float64)
        probes[:, :2] += (spokes[:-1] + spokes[1:]) * _STEP_OFF
        free = self.clear(np.full_like(probes, eye), probes, mask)
        return np.hstack([spokes[:-1] * TOUCH, spokes[1:] * TOUCH])[~free]


_BUILT: weakref.WeakKeyDictionary[Plan | Soup, CollisionWorld] = weakref.WeakKeyDictionary()


def collision_world_of(shape: Plan | Soup) -> CollisionWorld:
    """A level's own collision world, built at first use. Edit only a ``fork`` of it."""
    if shape not in _BUILT:
        _BUILT[shape] = CollisionWorld(shape)
    return _BUILT[shape]
