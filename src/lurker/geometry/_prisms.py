"""Doors and obstacles: upright prisms that come, go and move."""

from __future__ import annotations

import copy
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats2, Record, Table, grown, helper, inline, kernel, table, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._rays import (
    TOUCH,
    Line,
    Meeting,
    Rays,
    answer,
    ends_of,
    first_point,
    line_between,
    mask_of,
    meet_edge,
    no_meeting,
    parts,
)
from lurker.geometry._vectors import Vec2, Vec3


class Prism(Record):
    """A prism's box, and its run of corners.

    In a table sorted by ``left``, ``right_so_far`` is the greatest ``right`` up to this row.
    """

    left: float
    right: float
    front: float
    back: float
    bottom: float
    top: float
    right_so_far: float
    first: int
    stop: int
    layer: int
    key: int


class Sorted(NamedTuple):
    """Prisms from left to right. ``upright`` is 1, or 0 where heights are ignored."""

    prisms: Table[Prism]
    corners: Floats2
    upright: float


@inline
def first_reaching(prisms: Table[Prism], x: float) -> int:
    low, high = 0, len(prisms)
    while low < high:
        middle = (low + high) >> 1
        if prisms[middle].right_so_far < x:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _meet_prism(
    prism: Prism, corners: Floats2, whole: Line, height: float, rise: float, best: Meeting
) -> Meeting:
    """Cut the line to the prism's heights, and the rest is a question in the plane."""
    near, far = whole.near, whole.far
    if rise != 0.0:
        one, other = (prism.bottom - height) / rise, (prism.top - height) / rise
        near, far = max(near, min(one, other)), min(far, max(one, other))
    if near > far or (rise == 0.0 and not prism.bottom <= height <= prism.top):
        return best
    line = Line(whole.origin, whole.along, whole.touch, whole.per_square, near, far)
    start = first_point(line)
    outside = Vec2(prism.left - 1.0, start.y)
    inside = False
    a = Vec2(corners[prism.stop - 1, 0], corners[prism.stop - 1, 1])
    for index in range(prism.first, prism.stop):
        b = Vec2(corners[index, 0], corners[index, 1])
        inside ^= parts(a, b, outside, start)
        best = meet_edge(line, a, b, prism.layer, best)
        a = b
    if inside and near == whole.near:
        return Meeting(0.0, prism.layer, Vec3(line.along.x, line.along.y, rise))
    if inside and near < best.share:
        return Meeting(near, prism.layer, Vec3(0.0, 0.0, 1.0))
    return best


@kernel
def trace_prisms(things: Sorted, rays: Rays) -> None:
    """Narrow the rays' answers by the prisms."""
    for index in range(len(rays.starts)):
        if not (rays.clear[index] or len(rays.hits)):
            continue
        a, b = ends_of(rays, index)
        rise, mask = (b.z - a.z) * things.upright, mask_of(rays, index)
        line, met = line_between(a, b, rise), no_meeting()
        for row in range(first_reaching(things.prisms, min(a.x, b.x)), len(things.prisms)):
            prism = things.prisms[row]
            if prism.left > max(a.x, b.x):
                break
            beside = (prism.front > max(a.y, b.y)) | (prism.back < min(a.y, b.y))
            if prism.layer & mask and not beside and prism.right >= min(a.x, b.x):
                met = _meet_prism(prism, things.corners, line, a.z, rise, met)
        if met.layer:
            answer(rays, index, met)


class Prisms:
    """Prisms by key. Moving one rewrites its own rows, and the next query sorts them all once."""

    def __init__(self, *, flat: bool) -> None:
        self.row_of: dict[int, int] = {}
        self._flat = flat
        self._rows = table(Prism, 0)
        self._corners: Floats2 = np.zeros((0, 2))
        self._sorted: Sorted | None = None

    def fork(self) -> Prisms:
        """An independent copy."""
        return copy.deepcopy(self) if self.row_of else Prisms(flat=self._flat)

    def put(self, key: int, outline: Floats2, bottom: float, top: float, layer: int) -> None:
        """Add a prism, or move the one with this key."""
        first = self._room_for(key, len(outline))
        stop = first + len(outline)
        self._corners[first:stop] = outline
        xs, ys = outline.T.tolist()
        if self._flat:
            bottom, top = -np.inf, np.inf
        box = (min(xs) - TOUCH, max(xs) + TOUCH, min(ys) - TOUCH, max(ys) + TOUCH)
        heights = (min(bottom, top) - TOUCH, max(bottom, top) + TOUCH)
        self._rows[self.row_of[key]] = (*box, *heights, 0.0, first, stop, layer, key)
        self._sorted = None

    def drop(self, key: int) -> None:
        """Remove a prism, if it is there."""
        row = self.row_of.pop(key, None)
        if row is None:
            return
        rows = self._rows
        first, stop = rows["first"][row], rows["stop"][row]
        self._corners = np.concatenate([self._corners[:first], self._corners[stop:]])
        later = rows["first"] >= stop
        rows["first"][later] -= stop - first
        rows["stop"][later] -= stop - first
        if row < len(rows) - 1:
            rows[row] = rows[-1]
            self.row_of[int(rows["key"][row])] = row
        self._rows = rows[:-1]
        self._sorted = None

    def trace(self, rays: Rays) -> None:
        """Narrow the rays' answers."""
        unchecked(trace_prisms)(self.sorted(), rays)

    def sorted(self) -> Sorted:
        """The prisms as kernels read them. It is the same object until one changes."""
        if self._sorted is None:
            # Keys break ties, so that the order of edits leaves no trace.
            rows = self._rows.copy()
            self._rows.take(np.lexsort((rows["key"], rows["left"])), out=rows)
            np.maximum.accumulate(rows["right"], out=rows["right_so_far"])
            self._sorted = Sorted(rows, self._corners, 0.0 if self._flat else 1.0)
        return self._sorted

    def edges_near(self, eye: Inner, reach: float, mask: int) -> Floats2:
        """Rows of (ax, ay, bx, by) for the prisms within reach and level with the eye."""
        rows, (x, y, z) = self._rows, eye
        near = (rows["layer"] & mask != 0) & (rows["bottom"] <= z) & (rows["top"] >= z)
        near &= (rows["left"] <= x + reach) & (rows["right"] >= x - reach)
        near &= (rows["front"] <= y + reach) & (rows["back"] >= y - reach)
        first, stop = rows["first"][near], rows["stop"][near]
        ends = np.cumsum(stop - first)
        starts = np.repeat(stop - ends, stop - first)
        starts += np.arange(len(starts))
        following = starts + 1
        following[ends - 1] = first
        return np.hstack([self._corners[starts], self._corners[following]])

    def _room_for(self, key: int, corners: int) -> int:
        """Where the key's corners go: where they were, if there are as many."""
        if key in self.row_of:
            *_, first, stop, _, _ = self._rows.item(self.row_of[key])
            if stop - first == corners:
                return int(first)
            self.drop(key)
        self.row_of[key] = len(self._rows)
        # By bytes, since NumPy copies a table one field at a time.
        size = self._rows.itemsize
        self._rows = grown(self._rows.view(np.uint8), (len(self._rows) + 1) * size).view(
            self._rows.dtype
        )
        self._corners = grown(self._corners, len(self._corners) + corners)
        return len(self._corners) - corners
