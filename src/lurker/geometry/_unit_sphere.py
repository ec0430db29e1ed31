"""A sphere of radius 1 at the origin against one edge or triangle: first contact, nearest point.

Callers move and scale the triangle into this space, which also turns a spheroid into a sphere
(Fauerby's method). A sphere that starts in contact is stopped only if it is moving further in.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import helper, inline
from lurker.geometry._space import cross3, dot3, moved, mul, norm, sub
from lurker.geometry._vectors import Vec3

_PARALLEL = 1e-9  # A sphere that closes by less than this many radii is sliding along.


class Touch(NamedTuple):
    """The share of the move at which the sphere touches, and the way from there to its centre."""

    share: float
    normal: Vec3


@inline
def nearest_on_edge(a: Vec3, b: Vec3) -> Vec3:
    """The point of an edge that is nearest to the origin."""
    along = sub(b, a)
    return moved(a, along, min(max(-dot3(a, along) / max(dot3(along, along), 1e-300), 0.0), 1.0))


@inline
def _holds(a: Vec3, b: Vec3, c: Vec3, normal: Vec3, point: Vec3) -> bool:
    """Whether a point lies over a triangle that is anticlockwise about ``normal``."""
    to_a, to_b, to_c = sub(a, point), sub(b, point), sub(c, point)
    return (
        (dot3(cross3(to_a, to_b), normal) >= 0.0)
        & (dot3(cross3(to_b, to_c), normal) >= 0.0)
        & (dot3(cross3(to_c, to_a), normal) >= 0.0)
    )


@helper
def nearest_on_triangle(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """The point of a triangle that is nearest to the origin."""
    normal = cross3(sub(b, a), sub(c, a))
    square = dot3(normal, normal)
    if square > 0.0 and _holds(a, b, c, normal, Vec3(0.0, 0.0, 0.0)):
        return mul(normal, dot3(a, normal) / square)
    best, second, third = nearest_on_edge(a, b), nearest_on_edge(b, c), nearest_on_edge(c, a)
    if dot3(second, second) < dot3(best, best):
        best = second
    return third if dot3(third, third) < dot3(best, best) else best


@inline
def _entry(offset: Vec3, move: Vec3) -> float:
    """The share of a move at which a point comes within 1 of ``offset``, or infinity.

    It measures the miss itself, as the usual discriminant cancels badly over a long move.
    """
    square = dot3(move, move)
    if square == 0.0:
        return math.inf
    share = dot3(offset, move) / square
    miss = moved(offset, move, -share)
    depth = 1.0 - dot3(miss, miss)
    return share - math.sqrt(depth / square) if depth > 0.0 else math.inf


@helper
def touch_edge(a: Vec3, b: Vec3, move: Vec3, best: Touch) -> Touch:
    """The contact with an edge if that comes before ``best``, or else ``best``."""
    near = nearest_on_edge(a, b)
    if dot3(near, move) <= _PARALLEL:
        return best
    if dot3(near, near) <= 1.0:
        return Touch(0.0, mul(near, -1.0))
    along = sub(b, a)
    per_square = 1.0 / max(dot3(along, along), 1e-300)
    start, rate = -dot3(a, along) * per_square, dot3(move, along) * per_square
    across = moved(a, along, start)
    share = _entry(across, moved(move, along, -rate)) if dot3(across, across) > 1.0 else 0.0
    if not 0.0 <= share < best.share:
        return best
    # Where it enters the endless cylinder beyond an end, it can only touch that end first.
    place = start + rate * share
    point = moved(a, along, min(max(place, 0.0), 1.0))
    if not 0.0 <= place <= 1.0:
        share = max(_entry(point, move), 0.0)
    return Touch(share, sub(mul(move, share), point)) if share < best.share else best


@helper
def touch_triangle(a: Vec3, b: Vec3, c: Vec3, move: Vec3, best: Touch) -> Touch:
    """The contact with either side of a triangle if that comes before ``best``, or ``best``."""
    winding = cross3(sub(b, a), sub(c, a))
    size = norm(winding)
    if size > 0.0:
        normal = mul(winding, (-1.0 if dot3(a, winding) > 0.0 else 1.0) / size)
        height, closing = -dot3(a, normal), -dot3(move, normal)
        share = 0.0
        if height > 1.0:
            if height - 1.0 >= closing * best.share:
                return best
            share = (height - 1.0) / closing
        if _holds(a, b, c, winding, mul(move, share)):
            return Touch(share, normal) if closing > _PARALLEL else best
    return touch_edge(c, a, move, touch_edge(b, c, move, touch_edge(a, b, move, best)))
