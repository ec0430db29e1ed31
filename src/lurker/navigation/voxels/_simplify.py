"""Stage 5: remove every inner vertex, and as many of the outline's as the tolerances allow.

Each round removes vertices that are not neighbours, so the work is linear, and the tolerances
grow from round to round, so the changes that matter least come first.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Ints, Table, helper, inline, kernel
from lurker.geometry._vectors import Vec2, between, cross, dot, minus, side
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._half_edge import (
    Web,
    can_collapse,
    collapse,
    fatten,
    flip,
    following,
    gather_fan,
    position,
)
from lurker.navigation.voxels._march import FINE, Point
from lurker.navigation.voxels._strokes import squared, squared_to, stroke

CLOSER = 0.08
"""The share of the radius by which simplifying may bring the outline nearer to an obstacle."""

FARTHER = 0.3
"""The share of the radius that it may give up, where there is room."""

_STAGES = (0.02, 0.15, 0.4, 0.7, 1.0)
_CHAMFER = 1.0
"""Cells that marching squares can cut off a square corner, which a mitre may put back."""

_BUSY = 10
"""Vertices with more edges than this wait, as their neighbours' going usually thins them."""


class Leeway(NamedTuple):
    """The first outline, the body's radius in cells, and the share of the tolerances in use."""

    points: Table[Point]
    radius: float
    share: float


@helper
def _fits(web: Web, leeway: Leeway, start: int, bend: Vec2, end: int) -> bool:
    """Whether the outline may run from ``start`` to ``end`` by way of ``bend`` alone."""
    a, b = position(web, start), position(web, end)
    farther, closer = leeway.radius * FARTHER, leeway.radius * CLOSER * leeway.share + 1 / FINE
    inward, outward = stroke(a, bend), stroke(bend, b)
    reach = farther * leeway.share
    if side(a, bend, b) > 0:
        # A sharp point may run on towards an obstacle that no vertex knows of.
        sharp = -dot(inward.along, outward.along) > cross(inward.along, outward.along) / 4
        reach = _CHAMFER / 4 if sharp else _CHAMFER
    anchored, passed, index = squared(a, bend) == 0, False, start
    while True:
        point = leeway.points[index]
        here, wall = Vec2(point.x, point.y), Vec2(point.wall_x, point.wall_y)
        clearance = max(point.clearance - closer, 0.0)
        if min(squared_to(inward, wall), squared_to(outward, wall)) < clearance * clearance:
            return False
        passed = passed and index != end
        if passed:
            first, second = squared_to(inward, here), squared_to(outward, here)
            lost = (side(a, bend, here) if first < second else side(bend, b, here)) < 0
            allowed = min(farther, point.width / 4) * leeway.share + 1 / FINE if lost else 1.0
            if min(first, second) > allowed * allowed:
                return False
            anchored = anchored or squared(here, bend) <= reach * reach
        if index == web.vertices[end].last:
            return anchored
        passed = passed or index == web.vertices[start].last
        index = web.vertices[index].successor


@inline
def _remove(web: Web, vertex: int, patient: bool, now: int) -> bool:
    """Collapse a vertex into a neighbour, first flipping edges away from it if it must."""
    before, after = web.vertices[vertex].before, web.vertices[vertex].after
    while True:
        count = gather_fan(web, vertex)
        if count > _BUSY and not patient:
            return False
        for index in range(count if after == NONE else 2):
            target = before if index else after
            if after == NONE:
                target = web.origins[following(web.fan[index])]
            if can_collapse(web, count, target):
                collapse(web, count, target, now)
                if patient:
                    fatten(web, count)
                return True
        flipped = False
        for index in range(count):
            flipped = flipped or flip(web, web.fan[index])
        if not flipped:
            return False


@inline
def _height_near(web: Web, points: Table[Point], start: int, end: int, place: Vec2) -> float:
    """The height of the nearest vertex in a stretch of the first outline."""
    z, least = 0.0, math.inf
    while start != end:
        gap = squared(Vec2(points[start].x, points[start].y), place)
        if gap < least:
            z, least = points[start].z, gap
        start = web.vertices[start].successor
    return z


@inline
def _mitre(web: Web, leeway: Leeway, vertex: int, now: int) -> bool:
    """Replace an edge of the outline by the point where the edges on either side would meet."""
    this = web.vertices[vertex]
    other = this.after
    that = web.vertices[other]
    a, b = position(web, this.before), position(web, vertex)
    c, d = position(web, other), position(web, that.after)
    if side(a, b, c) * side(b, c, d) <= 0:
        return False
    share = cross(minus(c, a), minus(d, c)) / cross(minus(b, a), minus(d, c))
    if not 1 < share < 1e4:
        return False
    meeting = between(a, b, share)
    x, y = math.floor(meeting.x * FINE + 0.5) / FINE, math.floor(meeting.y * FINE + 0.5) / FINE
    if not _fits(web, leeway, this.before, Vec2(x, y), that.after):
        return False
    this.x, this.y, that.x, that.y = x, y, x, y
    if can_collapse(web, gather_fan(web, vertex), other):
        count = gather_fan(web, other)
        if can_collapse(web, count, vertex):
            this.last = that.last
            this.z = _height_near(web, leeway.points, this.before, that.after, Vec2(x, y))
            collapse(web, count, vertex, now)
            fatten(web, count)
            return True
    this.x, this.y, that.x, that.y = b.x, b.y, c.x, c.y
    return False


@inline
def _thin(web: Web, leeway: Leeway, vertex: int, patient: bool, now: int) -> bool:
    this = web.vertices[vertex]
    if this.after == NONE:
        removable = True
    elif web.vertices[this.after].after == this.before:
        return False
    else:
        removable = _fits(web, leeway, this.before, position(web, this.before), this.after)
    if removable:
        return _remove(web, vertex, patient, now)
    return patient and _mitre(web, leeway, vertex, now)


@kernel
def simplify(web: Web, points: Table[Point], radius: float, alive: Ints) -> None:
    """Thin the web. ``alive`` lists its vertices, and is used up."""
    count, now = len(alive), 0
    for stage in range(2 * len(_STAGES)):
        leeway, patient = Leeway(points, radius, _STAGES[stage // 2]), stage % 2 == 1
        start, changed = now, True
        while changed:
            now += 1
            kept, changed = 0, False
            for index in range(count):
                vertex = web.vertices[alive[index]]
                if vertex.edge == NONE:
                    continue
                # What failed before will fail again, unless its surroundings have changed.
                due = vertex.touched < now and (now == start + 1 or vertex.touched == now - 1)
                if due and _thin(web, leeway, alive[index], patient, now):
                    changed = True
                alive[kept] = alive[index]
                kept += 1
            count = kept
        if stage in (0, 2 * len(_STAGES) - 1):
            for edge in range(len(web.origins)):
                if web.origins[edge] != NONE:
                    web.doubtful[0] = edge
                    fatten(web, 1)
