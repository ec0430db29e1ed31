"""Segments made ready for measuring many points against, with no division or root."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import inline
from lurker.geometry._vectors import Vec2, dot, minus, plus, scaled


class Stroke(NamedTuple):
    """A segment. ``gauge`` turns an offset from its start into a share of its length."""

    start: Vec2
    along: Vec2
    gauge: Vec2


@inline
def stroke(start: Vec2, end: Vec2) -> Stroke:
    along = minus(end, start)
    return Stroke(start, along, scaled(along, 1 / max(dot(along, along), 1e-30)))


@inline
def squared(a: Vec2, b: Vec2) -> float:
    """The square of a distance."""
    return dot(minus(a, b), minus(a, b))


@inline
def nearest_on(line: Stroke, point: Vec2) -> Vec2:
    share = min(max(dot(minus(point, line.start), line.gauge), 0.0), 1.0)
    return plus(line.start, scaled(line.along, share))


@inline
def squared_to(line: Stroke, point: Vec2) -> float:
    return squared(nearest_on(line, point), point)
