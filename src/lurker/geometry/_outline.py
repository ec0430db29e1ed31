"""The visibility polygon of an eye among edges, which may cross one another.

The view is split into sectors of a quarter turn at most. Within one, with x straight ahead, a
direction is its slope y / x, and an edge's nearness 1 / x is a straight line over the slope. The
outline is then the upper envelope of those lines, and needs no angles.
"""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Bools, Floats2, Record, Table, helper, inline, kernel, table
from lurker.geometry._rays import FORGIVEN
from lurker.geometry._vectors import Vec2, cross, distance, dot, minus

_CHORD = math.radians(2.0)
"""The far edge is made of chords this wide, which fall short of the arc by 0.015% at most."""
_HAIR = 1e-9
"""A gap narrower than this in slope is a seam, not a view."""


class Span(Record):
    """An edge seen from the eye: from slope ``first`` to ``last``, at ``base + tilt * slope``."""

    first: float
    last: float
    base: float
    tilt: float


@inline
def _nearness(span: Span, slope: float) -> float:
    return span.base + span.tilt * slope


@helper
def _project(edges: Floats2, ahead: Vec2, limit: float, spans: Table[Span]) -> int:
    """Fill ``spans`` with the edges between slopes of plus and minus ``limit``, and count them."""
    count = 0
    for index in range(len(edges)):
        a, b = Vec2(edges[index, 0], edges[index, 1]), Vec2(edges[index, 2], edges[index, 3])
        a, b = Vec2(dot(ahead, a), cross(ahead, a)), Vec2(dot(ahead, b), cross(ahead, b))
        if cross(a, b) < 0.0:
            a, b = b, a
        area, along = cross(a, b), minus(b, a)
        first = max(a.y / a.x, -limit) if a.x > 0.0 else -limit
        last = min(b.y / b.x, limit) if b.x > 0.0 else limit
        if max(a.x, b.x) > 0.0 and first < last and area > 1e-12 * distance(a, b):
            span = spans[count]
            span.first, span.last = first, last
            span.base, span.tilt = along.y / area, -along.x / area
            count += 1
    return count


@helper
def _nearest(spans: Table[Span], count: int, slope: float) -> int:
    best, most = 0, -math.inf
    for index in range(count):
        span = spans[index]
        if span.first <= slope <= span.last and _nearness(span, slope) > most:
            best, most = index, _nearness(span, slope)
    return best


@helper
def _hidden_from(spans: Table[Span], count: int, front: Span, slope: float) -> float:
    """The next slope at which ``front`` ends, or another edge comes before it."""
    until = front.last
    for index in range(count):
        span = spans[index]
        first, last = max(span.first, slope), min(span.last, until)
        if first < last:
            lead_first = _nearness(span, first) - _nearness(front, first)
            lead_last = _nearness(span, last) - _nearness(front, last)
            noise = 1e-11 * (abs(front.base) + abs(front.tilt))
            if lead_first > noise:
                until = first
            elif lead_last > noise:
                until = first + (last - first) * max(lead_first / (lead_first - lead_last), 0.0)
    return max(until, slope)


@kernel
def sweep(edges: Floats2, ahead: Vec2, limit: float, spans: Table[Span], out: Floats2) -> int:
    """Write the outline of one sector, from right to left, as pairs of points that end its sides.

    The eye is at the origin and edges must close the view. Returns how many points there are,
    which may be more than ``out`` could hold.
    """
    count = _project(edges, ahead, limit, spans)
    points, slope = 0, -limit
    while slope + _HAIR < limit:
        front = spans[_nearest(spans, count, slope + _HAIR)]
        until = _hidden_from(spans, count, front, slope + _HAIR)
        if until > slope + 2.0 * _HAIR:
            for end in (max(slope, front.first), until):
                depth = 1.0 / _nearness(front, end)
                if points < len(out):
                    out[points, 0] = (ahead.x - ahead.y * end) * depth
                    out[points, 1] = (ahead.y + ahead.x * end) * depth
                points += 1
        slope = until
    return points


def through_origin(edges: Floats2) -> Bools:
    """Which rows of (ax, ay, bx, by) pass through the origin, or end there."""
    a, b = edges.view(np.complex128).T
    product, slack = a.conj() * b, np.abs(b - a) * FORGIVEN
    through: Bools = np.maximum(np.abs(product.imag), product.real) <= slack
    return through


def outline(edges: Floats2, heading: float, angle: float, reach: float) -> Floats2:
    """The corners, anticlockwise, of the view from the origin among rows of (ax, ay, bx, by)."""
    start = heading - angle / 2
    turns = start + np.arange((chords := math.ceil(angle / _CHORD)) + 1) * (angle / chords)
    arc = np.column_stack([np.cos(turns), np.sin(turns)]) * reach
    edges = np.concatenate([edges, np.hstack([arc[:-1], arc[1:]])])
    spans = table(Span, len(edges))
    sectors = math.ceil(angle / (math.pi / 2))
    limit, sides = math.tan(angle / sectors / 2), []
    for sector in range(sectors):
        turn = start + angle * (sector + 0.5) / sectors
        ahead, out = Vec2(math.cos(turn), math.sin(turn)), np.empty((512, 2))
        while (count := sweep(edges, ahead, limit, spans, out)) > len(out):
            out = np.empty((count, 2))
        sides.append(out[:count])
    return _corners(np.concatenate(sides))


def _corners(points: Floats2) -> Floats2:
    """Drop points that repeat, or that lie in the middle of a straight wall."""
    path = points.view(np.complex128).ravel()
    keep = np.ones(len(path), bool)
    keep[1:] = np.abs(path[1:] - path[:-1]) > 1e-7
    path = path[keep]
    steps = path[1:] - path[:-1]
    keep = np.ones(len(path), bool)
    keep[1:-1] = np.abs(np.angle(steps[1:] / steps[:-1])) > 1e-9
    return path[keep].view(np.float64).reshape(-1, 2)
