"""The shapes that edits cut out of a mesh or paint on it, as convex sets of half-planes."""

from __future__ import annotations

import bisect
import math
from typing import NamedTuple

import numpy as np
import shapely

from lurker._jit import I32, Floats2, Ints, Record, Table, Table2, grown, table, table2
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


class CutterSet:
    """Shapes by name. A name is a rank and a key, and shapes cut in the order of their names."""

    def __init__(self) -> None:
        self._cutters, self._planes = table(Cutter, 0), table2(Plane, 0, MOST_PLANES)
        self._rows: dict[tuple[int, int], list[int]] = {}
        self._unused: list[int] = []
        self._order: Ints = np.zeros(0, np.int32)
        self._names: list[tuple[int, int]] = []  # of each row in that order

    def put(self, name: tuple[int, int], outline: Floats2, margin: float, effect: Effect) -> Box:
        """Add an outline grown by a margin, under a name that is not in use. Returns its bounds."""
        rings = _convex_rings(outline)
        if not rings:
            rings, margin = _segments(outline), max(margin, _THINNEST)
        rows = self._rows[name] = [self._new_row() for _ in rings]
        area, low, high, baked_only = effect
        for row, ring in zip(rows, rings, strict=True):
            planes = _planes(ring, margin)
            self._planes[row][: len(planes)] = planes
            box = bounds_of(ring, margin)
            self._cutters[row] = (*box, low, high, *name, len(planes), area, baked_only)
        first = bisect.bisect(self._names, name)
        self._names[first:first] = [name] * len(rows)
        parts = [self._order[:first], np.array(rows, np.int32), self._order[first:]]
        self._order = np.concatenate(parts)
        return bounds_of(outline.tolist(), margin)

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

    def _new_row(self) -> int:
        if not self._unused:
            rows = 2 * len(self._cutters) + 8
            self._unused += range(len(self._cutters), rows)
            self._cutters, self._planes = grown(self._cutters, rows), grown(self._planes, rows)
        return self._unused.pop()


def _convex_rings(outline: Floats2) -> list[Ring]:
    """Anticlockwise convex parts that make up an outline; none if it has no area."""
    points: Ring = list(map(tuple, outline.tolist()))
    ring = [point for index, point in enumerate(points) if point != points[index - 1]]
    if len(ring) < 3:
        return []
    if len(ring) <= MOST_CORNERS:
        for way in (ring, ring[::-1]):
            turns = [turn for _, turn in _turns(way)]
            if max(turns) < math.pi - 1e-9 and abs(sum(turns) - math.tau) < 1e-6:
                return [way]
    vertices, corners, starts, _ = convex_pieces(shapely.make_valid(shapely.Polygon(ring)))
    parts = np.split(vertices[corners, :2], starts[1:-1]) if len(corners) else []
    return [list(map(tuple, part.tolist())) for part in parts]


def _segments(outline: Floats2) -> list[Ring]:
    points: Ring = list(map(tuple, outline.tolist()))
    return [[points[index - 1], point] for index, point in enumerate(points)]


def _turns(ring: Ring) -> list[tuple[float, float]]:
    """For each corner, the direction of the outward normal before it, and the left turn there."""
    normals = [
        math.atan2(ring[index - 1][0] - x, y - ring[index - 1][1])
        for index, (x, y) in enumerate(ring)
    ]
    after = [*normals[1:], normals[0]]
    return [(a, (b - a + 1e-9) % math.tau - 1e-9) for a, b in zip(normals, after, strict=True)]


def _planes(ring: Ring, margin: float) -> list[tuple[float, float, float]]:
    """The sides, and then the bevels that round the corners, which leaves the fattest pieces."""
    sides: list[tuple[float, float, float]] = []
    bevels: list[tuple[float, float, float]] = []
    turns = _turns(ring) if ring[0] != ring[1] else [(0.0, math.pi), (math.pi, math.pi)]
    for (x, y), (normal, turn) in zip(ring, turns, strict=True):
        steps = max(math.ceil(turn / MOST_TURN), 1) if margin else 1
        for step in range(steps):
            angle = normal + turn * step / steps
            nx, ny = math.cos(angle), math.sin(angle)
            (bevels if step else sides).append((nx, ny, nx * x + ny * y + margin))
    return sides + bevels


def meets(box: Box, others: list[Box]) -> bool:
    """Whether a box touches any of some others."""
    west, south, east, north = box
    return any(w <= east and e >= west and s <= north and n >= south for w, s, e, n in others)


def bounds_of(ring: Ring, margin: float) -> Box:
    """A box that holds a ring, grown by a margin."""
    xs, ys = zip(*ring, strict=True)
    reach = margin * WIDEST + _THINNEST
    return (min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach)
