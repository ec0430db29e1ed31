"""Vectors for kernels."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import inline


class Vec2(NamedTuple):
    """A point or offset on the ground plane. Build it from floats, never ints."""

    x: float
    y: float


class Vec3(NamedTuple):
    """A point or offset in space. Build it from floats, never ints."""

    x: float
    y: float
    z: float


@inline
def plus(a: Vec2, b: Vec2) -> Vec2:
    return Vec2(a.x + b.x, a.y + b.y)


@inline
def minus(a: Vec2, b: Vec2) -> Vec2:
    return Vec2(a.x - b.x, a.y - b.y)


@inline
def scaled(a: Vec2, factor: float) -> Vec2:
    return Vec2(a.x * factor, a.y * factor)


@inline
def dot(a: Vec2, b: Vec2) -> float:
    return a.x * b.x + a.y * b.y


@inline
def cross(a: Vec2, b: Vec2) -> float:
    """Positive when ``b`` points to the left of ``a``."""
    return a.x * b.y - a.y * b.x


@inline
def length(a: Vec2) -> float:
    return math.sqrt(a.x * a.x + a.y * a.y)


@inline
def distance(a: Vec2, b: Vec2) -> float:
    return length(minus(a, b))


@inline
def side(a: Vec2, b: Vec2, point: Vec2) -> float:
    """Twice the signed area of the triangle: positive when ``point`` is left of a to b."""
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)


@inline
def between(a: Vec2, b: Vec2, share: float) -> Vec2:
    return Vec2(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)


@inline
def nearest_share(a: Vec2, b: Vec2, point: Vec2) -> float:
    """How far along the segment a to b, from 0 to 1, its nearest point to ``point`` lies."""
    along = minus(b, a)
    square = dot(along, along)
    if square == 0.0:
        return 0.0
    return min(max(dot(minus(point, a), along) / square, 0.0), 1.0)
