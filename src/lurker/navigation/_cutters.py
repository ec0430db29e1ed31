"""The shapes that edits cut out of a mesh or paint on it, as convex sets of half-planes."""

from __future__ import annotations

import bisect
import math
from typing import NamedTuple

import numpy as np
import shapely

from lurker._jit import (
    I32,
    Floats2,
    Ints,
    Record,
    Table,
    Table2,
    grown,
    helper,
    inline,
    kernel,
    table,
    table2,
    unchecked,
)
from lurker.navigation._flat import MOST_TURN, WIDEST, convex_pieces
from lurker.navigation._merge import MOST_CORNERS

BLOCKED = -1
"""In place of an area number."""

MOST_PLANES = MOST_CORNERS + math.ceil(math.tau / MOST_TURN)
_THINNEST = 1e-5

Box = tuple[float, float, float, float]
Ring = list[tuple[float, float]]


class Cutter(Record):
    """A convex shape that blocks or paints the ground between two heights."""

    west: float
    south: float
    east: float
    north: float
    low: float
    high: float
    rank: int  # lower ranks cut first
    key: int
    count: I32
    area: I32
    baked_only: bool


class Plane(Record):
    """The half-plane of the points p with p · (x, y) <= offset."""

    x: float
    y: float
    offset: float


class CutterTables(NamedTuple):
    """All the cutters, as kernels take them. Row n of ``planes`` belongs to cutter n."""

    cutters: Table[Cutter]
    planes: Table2[Plane]
    order: Ints


class Effect(NamedTuple):
    """What a shape does, and to ground at which heights."""

    area: int
    low: float
    high: float
    baked_only: bool = False


@inline
def _corner(ring: Floats2, way: int, index: int) -> int:
    """The row of a corner, counting backwards from the last if ``way`` is -1."""
    return (index if way > 0 else -1 - index) % len(ring)


@helper
def _normal(ring: Floats2, way: int, index: int) -> float:
    """The direction of the outward normal of the side before a corner."""
    before, here = _corner(ring, way, index - 1), _corner(ring, way, index)
    return math.atan2(ring[before, 0] - ring[here, 0], ring[here, 1] - ring[before, 1])


@inline
def _left_turn(before: float, after: float) -> float:
    return (after - before + 1e-9) % (2.0 * math.pi) - 1e-9


@kernel
def winding(ring: Floats2) -> int:
    """For a convex ring, 1 if it runs anticlockwise and -1 if clockwise. For any other, 0."""
    for index in range(len(ring)):
        if ring[index, 0] == ring[index - 1, 0] and ring[index, 1] == ring[index - 1, 1]:
            return 0
    for way in (1, -1):
        total = sharpest = 0.0
        for index in range(len(ring)):
            turn = _left_turn(_normal(ring, way, index), _normal(ring, way, index + 1))
            total, sharpest = total + turn, max(sharpest, turn)
        if sharpest < math.pi - 1e-9 and abs(total - 2.0 * math.pi) < 1e-6:
            return way
    return 0


@kernel
def write_planes(ring: Floats2, way: int, margin: float, planes: Table2[Plane], row: int) -> int:
    """The sides, and then the bevels that round the corners, which leaves the fattest pieces."""
    count, is_point = len(ring), ring[0, 0] == ring[1, 0] and ring[0, 1] == ring[1, 1]
    for index in range(len(ring)):
        normal, corner = _normal(ring, way, index), _corner(ring, way, index)
        turn = _left_turn(normal, _normal(ring, way, index + 1))
        if is_point:
            normal, turn = index * math.pi, math.pi
        steps = max(math.ceil(turn / MOST_TURN), 1) if margin else 1
        for step in range(steps):
            plane, angle = planes[row, count if step else index], normal + turn * step / steps
            plane.x, plane.y = math.cos(angle), math.sin(angle)
            plane.offset = plane.x * ring[corner, 0] + plane.y * ring[corner, 1] + margin
            count += step > 0
    return count


KERNELS = (winding, write_planes)


class CutterSet:
    """Shapes by name. A name is a rank and a key, and shapes cut in the order of their names."""

    def __init__(self) -> None:
        self._cutters, self._planes = table(Cutter, 0), table2(Plane, 0, MOST_PLANES)
        self._rows: dict[tuple[int, int], list[int]] = {}
        self._unused: list[int] = []
        self._order: Ints = np.zeros(0, np.int32)
        self._names: list[tuple[int, int]] = []  # of each row in that order

    def put(
        self, name: tuple[int, int], outline: Floats2, margin: float, effect: Effect
    ) -> list[Box]:
        """Add or replace an outline, grown by a margin. Returns the old bounds and the new."""
        rings = _convex_rings(np.ascontiguousarray(outline, np.float64))
        if not rings:
            rings, margin = _segments(outline), max(margin, _THINNEST)
        if len(rows := self._rows.get(name, [])) == len(rings):
            boxes = [self._cutters.item(row)[:4] for row in rows]
        else:
            boxes, rows = self.drop(name), self._enter(name, len(rings))
        area, low, high, baked_only = effect
        for row, (ring, way) in zip(rows, rings, strict=True):
            count = unchecked(write_planes)(ring, way, float(margin), self._planes, row)
            box = bounds_of(ring.tolist(), margin)
            self._cutters[row] = (*box, low, high, *name, count, area, baked_only)
        return [*boxes, box if len(rings) == 1 else bounds_of(outline.tolist(), margin)]

    def drop(self, name: tuple[int, int]) -> list[Box]:
        """Remove a shape, if there is one. Returns the bounds of its parts."""
        rows = self._rows.pop(name, [])
        if rows:
            first = bisect.bisect_left(self._names, name)
            del self._names[first : first + len(rows)]
            self._order = np.concatenate([self._order[:first], self._order[first + len(rows) :]])
            self._unused += rows
        return [self._cutters.item(row)[:4] for row in rows]

    def tables(self) -> CutterTables:
        """The present shapes. Their order does not depend on the order in which they were put."""
        return CutterTables(self._cutters, self._planes, self._order)

    def keys_in(self, rank: int, box: Box) -> list[int]:
        """The keys of one rank whose shapes may reach into a box."""
        if not self._names:
            return []
        cutters, (west, south, east, north) = self._cutters, box
        near = (cutters["west"] <= east) & (cutters["east"] >= west) & (cutters["rank"] == rank)
        near &= (cutters["south"] <= north) & (cutters["north"] >= south)
        return list(dict.fromkeys(cutters["key"][self._order[near[self._order]]].tolist()))

    def _enter(self, name: tuple[int, int], parts: int) -> list[int]:
        """Rows for a name that is not in use."""
        rows = self._rows[name] = [self._new_row() for _ in range(parts)]
        first = bisect.bisect(self._names, name)
        self._names[first:first] = [name] * parts
        added = np.array(rows, np.int32)
        self._order = np.concatenate([self._order[:first], added, self._order[first:]])
        return rows

    def _new_row(self) -> int:
        if not self._unused:
            rows = 2 * len(self._cutters) + 8
            self._unused += range(len(self._cutters), rows)
            self._cutters, self._planes = grown(self._cutters, rows), grown(self._planes, rows)
        return self._unused.pop()


def _convex_rings(outline: Floats2) -> list[tuple[Floats2, int]]:
    """Convex parts that make up an outline, each with its `winding`; none if it has no area."""
    if 3 <= len(outline) <= MOST_CORNERS and (way := unchecked(winding)(outline)):
        return [(outline, way)]
    ring = outline[(outline != np.roll(outline, 1, axis=0)).any(axis=1)]
    if len(ring) < 3:
        return []
    if len(ring) < len(outline):
        return _convex_rings(ring)
    vertices, corners, starts, _ = convex_pieces(shapely.make_valid(shapely.Polygon(ring)))
    parts = np.split(vertices[corners, :2], starts[1:-1]) if len(corners) else []
    return [(np.ascontiguousarray(part, np.float64), 1) for part in parts]


def _segments(outline: Floats2) -> list[tuple[Floats2, int]]:
    return [(np.array([outline[at - 1], outline[at]], float), 1) for at in range(len(outline))]


def meets(box: Box, others: list[Box]) -> bool:
    """Whether a box touches any of some others."""
    west, south, east, north = box
    return any(w <= east and e >= west and s <= north and n >= south for w, s, e, n in others)


def bounds_of(ring: Ring, margin: float) -> Box:
    """A box that holds a ring, grown by a margin."""
    xs, ys = zip(*ring, strict=True)
    reach = margin * WIDEST + _THINNEST
    return (min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach)
