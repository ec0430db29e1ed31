"""Arithmetic on vectors in space, for kernels."""

from __future__ import annotations

import math

from lurker._jit import Floats2, inline
from lurker.geometry._vectors import Vec3

ZERO = Vec3(0.0, 0.0, 0.0)
UP = Vec3(0.0, 0.0, 1.0)


@inline
def add(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x + b.x, a.y + b.y, a.z + b.z)


@inline
def sub(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x - b.x, a.y - b.y, a.z - b.z)


@inline
def mul(a: Vec3, factor: float) -> Vec3:
    return Vec3(a.x * factor, a.y * factor, a.z * factor)


@inline
def moved(a: Vec3, way: Vec3, factor: float) -> Vec3:
    """``a + way * factor``."""
    return Vec3(a.x + way.x * factor, a.y + way.y * factor, a.z + way.z * factor)


@inline
def mix(a: Vec3, b: Vec3, share: float) -> Vec3:
    return Vec3(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)


@inline
def dot3(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@inline
def cross3(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@inline
def norm(a: Vec3) -> float:
    return math.sqrt(a.x * a.x + a.y * a.y + a.z * a.z)


@inline
def apart(a: Vec3, b: Vec3) -> float:
    """The distance between two points."""
    return norm(sub(a, b))


@inline
def unit(a: Vec3) -> Vec3:
    """The vector of length 1 along ``a``. Zero stays zero."""
    return mul(a, 1.0 / max(norm(a), 1e-150))


@inline
def capped(a: Vec3, most: float) -> Vec3:
    """``a``, shortened if it is longer than ``most``."""
    size = norm(a)
    return mul(a, most / size) if size > most else a


@inline
def point_at(rows: Floats2, row: int) -> Vec3:
    return Vec3(rows[row, 0], rows[row, 1], rows[row, 2])


@inline
def set_point(rows: Floats2, row: int, point: Vec3) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2] = point
