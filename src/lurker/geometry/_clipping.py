"""Sutherland-Hodgman clipping of a convex polygon by one half-plane.

A polygon is a run of rows in an array of (x, y), which also holds the result.
"""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import Floats2, helper, inline
from lurker.geometry._vectors import Vec2, between

_ON_LINE = 1e-7  # metres within which a corner counts as on the line, so that no slivers are cut


class HalfPlane(NamedTuple):
    """The points p with p · (x, y) <= offset. (x, y) is a unit vector."""

    x: float
    y: float
    offset: float


@inline
def point_in_row(points: Floats2, row: int) -> Vec2:
    return Vec2(points[row, 0], points[row, 1])


@inline
def distance_outside(half: HalfPlane, point: Vec2) -> float:
    """Negative inside a half-plane, and exactly 0 on its line."""
    outside = half.x * point.x + half.y * point.y - half.offset
    return outside if abs(outside) > _ON_LINE else 0.0


@inline
def other_half(half: HalfPlane) -> HalfPlane:
    return HalfPlane(-half.x, -half.y, -half.offset)


@inline
def box_of(points: Floats2, first: int, count: int) -> tuple[Vec2, Vec2]:
    """The lowest and highest corners of a polygon's bounding box."""
    low = high = point_in_row(points, first)
    for row in range(first + 1, first + count):
        x, y = point_in_row(points, row)
        low, high = Vec2(min(low.x, x), min(low.y, y)), Vec2(max(high.x, x), max(high.y, y))
    return low, high


@helper
def clip(points: Floats2, first: int, count: int, half: HalfPlane, to: int) -> int:
    """Write the part of a polygon inside a half-plane from row ``to`` on, and count its corners.

    That is at most one more than it had, or 0 if no area is left.
    """
    made, any_inside = 0, False
    for corner in range(count):
        a = point_in_row(points, first + corner)
        b = point_in_row(points, first + corner + 1 if corner + 1 < count else first)
        out_a, out_b = distance_outside(half, a), distance_outside(half, b)
        any_inside |= out_a < 0.0
        if out_a <= 0.0:
            points[to + made, 0], points[to + made, 1] = a
            made += 1
        if out_a * out_b < 0.0:
            points[to + made, 0], points[to + made, 1] = between(a, b, out_a / (out_a - out_b))
            made += 1
    return made if any_inside else 0
