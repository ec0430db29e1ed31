"""What all ray kernels share: a batch of rays, and how a line meets an edge.

The rules are the same for every kind of wall. Touching blocks, so nothing slips through a seam or
between two corners. The two ends are forgiven, so a point on a wall's face still sees away from it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Bools, Bytes, Floats2, Record, Table, helper, inline
from lurker.geometry._vectors import Vec2, Vec3, cross, dot, minus, side

TOUCH = 1e-8
"""Metres within which a line touches a corner: more than a change of units can round by."""
FORGIVEN = 1e-6
"""Metres at each end of a line that may lie in a wall."""


class Hit(Record):
    """The first thing that a ray met. The normal has any length, and either sign."""

    share: float
    layer: int
    normal_x: float
    normal_y: float
    normal_z: float


class Rays(NamedTuple):
    """Questions and their answers. Each kernel narrows what the one before it left.

    ``masks`` has one entry for all rays, or one for each. ``hits`` is empty when it only matters
    whether a ray is clear.
    """

    starts: Floats2
    ends: Floats2
    masks: Bytes
    clear: Bools
    hits: Table[Hit]


class Line(NamedTuple):
    """A ray on the ground plane. Only the shares from ``near`` to ``far`` of ``along`` count."""

    origin: Vec2
    along: Vec2
    touch: float
    per_square: float
    near: float
    far: float


class Meeting(NamedTuple):
    """Where a line meets something, and the normal there. Layer 0 means that it meets nothing."""

    share: float
    layer: int
    normal: Vec3


@inline
def mask_of(rays: Rays, index: int) -> int:
    return int(rays.masks[min(index, len(rays.masks) - 1)])


@inline
def ends_of(rays: Rays, index: int) -> tuple[Vec3, Vec3]:
    """A ray's two ends: in a fixed order if order is no matter, so both ways round alike."""
    a = Vec3(rays.starts[index, 0], rays.starts[index, 1], rays.starts[index, 2])
    b = Vec3(rays.ends[index, 0], rays.ends[index, 1], rays.ends[index, 2])
    backwards = (a.x > b.x) | ((a.x == b.x) & ((a.y > b.y) | ((a.y == b.y) & (a.z > b.z))))
    if backwards & (len(rays.hits) == 0):
        return b, a
    return a, b


@inline
def no_meeting() -> Meeting:
    return Meeting(1.0, 0, Vec3(0.0, 0.0, 0.0))


@inline
def answer(rays: Rays, index: int, met: Meeting) -> None:
    """Note what blocks a ray, unless something nearer is known."""
    if len(rays.hits) and (rays.clear[index] or met.share < rays.hits[index].share):
        hit = rays.hits[index]
        hit.share, hit.layer = met.share, met.layer
        hit.normal_x, hit.normal_y, hit.normal_z = met.normal
    rays.clear[index] = False


@inline
def line_between(a: Vec3, b: Vec3, rise: float) -> Line:
    along = Vec2(b.x - a.x, b.y - a.y)
    square = dot(along, along)
    near = min(FORGIVEN / math.sqrt(square + rise * rise), 0.5)
    per_square = 1.0 / square if square > 1e-30 else 0.0
    return Line(Vec2(a.x, a.y), along, TOUCH * math.sqrt(square), per_square, near, 1.0 - near)


@inline
def first_point(line: Line) -> Vec2:
    return Vec2(line.origin.x + line.along.x * line.near, line.origin.y + line.along.y * line.near)


@helper
def meet_edge(line: Line, a: Vec2, b: Vec2, layer: int, best: Meeting) -> Meeting:
    """The meeting with the edge from a to b if that comes before ``best``, or else ``best``."""
    to_a, to_b = minus(a, line.origin), minus(b, line.origin)
    side_a, side_b = cross(line.along, to_a), cross(line.along, to_b)
    if min(side_a, side_b) > line.touch or max(side_a, side_b) < -line.touch:
        return best
    at_a, at_b = dot(line.along, to_a) * line.per_square, dot(line.along, to_b) * line.per_square
    if max(abs(side_a), abs(side_b)) <= line.touch:
        share = min(max(min(at_a, at_b), line.near), max(at_a, at_b))
        normal = Vec3(line.along.x, line.along.y, 0.0)
    else:
        share = at_a + (at_b - at_a) * min(max(side_a / (side_a - side_b), 0.0), 1.0)
        normal = Vec3(b.y - a.y, a.x - b.x, 0.0)
    if line.near <= share <= line.far and share < best.share:
        return Meeting(share, layer, normal)
    return best


@inline
def parts(a: Vec2, b: Vec2, one: Vec2, other: Vec2) -> bool:
    """Whether the edge from a to b lies between two points. A shared corner counts only once."""
    if (side(one, other, a) > 0.0) == (side(one, other, b) > 0.0):
        return False
    return (side(a, b, one) > 0.0) != (side(a, b, other) > 0.0)
