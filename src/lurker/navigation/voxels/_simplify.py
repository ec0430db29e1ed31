"""Stage 5: edge collapses remove every inner vertex, and what the tolerances allow of the rest.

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
    HalfEdgeMesh,
    can_collapse,
    collapse,
    flip,
    following,
    gather_fan,
    make_delaunay,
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
def _fits(mesh: HalfEdgeMesh, leeway: Leeway, start: int, bend: Vec2, end: int) -> bool:
    """Whether the outline may run from ``start`` to ``end`` by way of ``bend`` alone."""
    a, b = position(mesh, start), position(mesh, end)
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
        if index == mesh.vertices[end].last:
            return anchored
        passed = passed or index == mesh.vertices[start].last
        index = mesh.vertices[index].successor


@inline
def _remove(mesh: HalfEdgeMesh, vertex: int, patient: bool, now: int) -> bool:
    """Collapse a vertex into a neighbour, first flipping edges away from it if it must."""
    before, after = mesh.vertices[vertex].before, mesh.vertices[vertex].after
    while True:
        count = gather_fan(mesh, vertex)
        if count > _BUSY and not patient:
            return False
        for index in range(count if after == NONE else 2):
            target = before if index else after
            if after == NONE:
                target = mesh.origins[following(mesh.fan[index])]
            if can_collapse(mesh, count, target):
                collapse(mesh, count, target, now)
                if patient:
                    make_delaunay(mesh, count)
                return True
        flipped = False
        for index in range(count):
            flipped = flipped or flip(mesh, mesh.fan[index])
        if not flipped:
            return False


@inline
def _height_near(
    mesh: HalfEdgeMesh, points: Table[Point], start: int, end: int, place: Vec2
) -> float:
    """The height of the nearest vertex in a stretch of the first outline."""
    z, least = 0.0, math.inf
    while start != end:
        gap = squared(Vec2(points[start].x, points[start].y), place)
        if gap < least:
            z, least = points[start].z, gap
        start = mesh.vertices[start].successor
    return z


@inline
def _mitre(mesh: HalfEdgeMesh, leeway: Leeway, vertex: int, now: int) -> bool:
    """Replace an edge of the outline by the point where the edges on either side would meet."""
    this = mesh.vertices[vertex]
    other = this.after
    that = mesh.vertices[other]
    a, b = position(mesh, this.before), position(mesh, vertex)
    c, d = position(mesh, other), position(mesh, that.after)
    if side(a, b, c) * side(b, c, d) <= 0:
        return False
    share = cross(minus(c, a), minus(d, c)) / cross(minus(b, a), minus(d, c))
    if not 1 < share < 1e4:
        return False
    meeting = between(a, b, share)
    x, y = math.floor(meeting.x * FINE + 0.5) / FINE, math.floor(meeting.y * FINE + 0.5) / FINE
    if not _fits(mesh, leeway, this.before, Vec2(x, y), that.after):
        return False
    this.x, this.y, that.x, that.y = x, y, x, y
    if can_collapse(mesh, gather_fan(mesh, vertex), other):
        count = gather_fan(mesh, other)
        if can_collapse(mesh, count, vertex):
            this.last = that.last
            this.z = _height_near(mesh, leeway.points, this.before, that.after, Vec2(x, y))
            collapse(mesh, count, vertex, now)
            make_delaunay(mesh, count)
            return True
    this.x, this.y, that.x, that.y = b.x, b.y, c.x, c.y
    return False


@inline
def _thin(mesh: HalfEdgeMesh, leeway: Leeway, vertex: int, patient: bool, now: int) -> bool:
    this = mesh.vertices[vertex]
    if this.after == NONE:
        removable = True
    elif mesh.vertices[this.after].after == this.before:
        return False
    else:
        removable = _fits(mesh, leeway, this.before, position(mesh, this.before), this.after)
    if removable:
        return _remove(mesh, vertex, patient, now)
    return patient and _mitre(mesh, leeway, vertex, now)


@kernel
def simplify(mesh: HalfEdgeMesh, points: Table[Point], radius: float, alive: Ints) -> None:
    """Thin the mesh. ``alive`` lists its vertices, and is used up."""
    count, now = len(alive), 0
    for stage in range(2 * len(_STAGES)):
        leeway, patient = Leeway(points, radius, _STAGES[stage // 2]), stage % 2 == 1
        start, changed = now, True
        while changed:
            now += 1
            kept, changed = 0, False
            for index in range(count):
                vertex = mesh.vertices[alive[index]]
                if vertex.edge == NONE:
                    continue
                # What failed before will fail again, unless its surroundings have changed.
                due = vertex.touched < now and (now == start + 1 or vertex.touched == now - 1)
                if due and _thin(mesh, leeway, alive[index], patient, now):
                    changed = True
                alive[kept] = alive[index]
                kept += 1
            count = kept
        if stage in (0, 2 * len(_STAGES) - 1):
            for edge in range(len(mesh.origins)):
                if mesh.origins[edge] != NONE:
                    mesh.doubtful[0] = edge
                    make_delaunay(mesh, 1)
