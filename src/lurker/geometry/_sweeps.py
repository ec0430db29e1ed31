"""Sphere casts and nearest points, against triangles and the prisms of doors and obstacles.

The body is a ``Ball``: a sphere, or an upright spheroid for one that is tall or flat. Points are
its centre. One that starts in contact may move along or away from what it touches, but not
further in. One whose centre is inside a prism is stopped at once, as a ray is.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats2, Ints, Quad, Record, Table, Table2, helper, inline, kernel, quads
from lurker.geometry._bvh import WIDTH, leaf_run
from lurker.geometry._prisms import Prism, first_reaching
from lurker.geometry._rays import parts
from lurker.geometry._soup_rays import SIDES, Facet, Fork
from lurker.geometry._space import ZERO, dot3, mul, norm, sub, unit
from lurker.geometry._unit_sphere import (
    Touch,
    nearest_on_edge,
    nearest_on_triangle,
    touch_triangle,
)
from lurker.geometry._vectors import Vec2, Vec3

NO_PRISM = -1
_ROWS = len(SIDES)


class Triangle(Record):
    ax: float
    ay: float
    az: float
    bx: float
    by: float
    bz: float
    cx: float
    cy: float
    cz: float


class Solids(NamedTuple):
    """A 3D level's BVH and a world's prisms. ``stack`` is scratch, so each thread needs its own."""

    forks: Table2[Fork]
    sides: Floats2
    facets: Table[Facet]
    triangles: Table[Triangle]
    prisms: Table[Prism]
    corners: Floats2
    stack: Ints


class Ball(NamedTuple):
    """An upright spheroid, by its two half axes. Both are more than 0."""

    radius: float
    half_height: float


class Contact(NamedTuple):
    """What a cast met first. Layer 0 means nothing, and then the share is 1.

    ``normal`` is a unit vector out of the surface. ``prism`` is a row of the prisms, or NO_PRISM.
    """

    share: float
    layer: int
    normal: Vec3
    prism: int


class Nearest(NamedTuple):
    """The nearest surface: its distance in sizes of the ball, so that at 1 they touch.

    ``away`` leads from that surface to the ball's centre, in metres. In a prism the distance is
    negative, and ``away`` leads to the nearest way out.
    """

    sizes: float
    away: Vec3


@inline
def _four(value: float) -> Quad:
    return value, value, value, value


@inline
def _shrunk(x: float, y: float, z: float, origin: Vec3, scale: Vec2) -> Vec3:
    """A point in the space where the ball is a unit sphere at the origin."""
    return Vec3((x - origin.x) * scale.x, (y - origin.y) * scale.x, (z - origin.z) * scale.y)


@inline
def corners_of(triangle: Triangle, origin: Vec3, scale: Vec2) -> tuple[Vec3, Vec3, Vec3]:
    """A triangle as seen from a point, scaled by ``scale.x`` across and ``scale.y`` upwards."""
    return (
        _shrunk(triangle.ax, triangle.ay, triangle.az, origin, scale),
        _shrunk(triangle.bx, triangle.by, triangle.bz, origin, scale),
        _shrunk(triangle.cx, triangle.cy, triangle.cz, origin, scale),
    )


@inline
def _height_over(facet: Facet, point: Vec3) -> float:
    return facet.x * point.x + facet.y * point.y + facet.z * point.z + facet.offset


@inline
def _contact(touch: Touch, scale: Vec2, layer: int, prism: int) -> Contact:
    normal = Vec3(touch.normal.x * scale.x, touch.normal.y * scale.x, touch.normal.z * scale.y)
    return Contact(touch.share, layer, unit(normal), prism)


@inline
def _slab(sides: Floats2, row: int, origin: float, way: float, half: float) -> tuple[Quad, Quad]:
    """The shares at which a centre enters and leaves four boxes grown by ``half``, on one axis."""
    pace = _four(1.0 / way if abs(way) > 1e-30 else 1e30)
    low = quads.times(quads.minus(quads.quad_at(sides, row), _four(origin + half)), pace)
    high = quads.times(quads.minus(quads.quad_at(sides, row + 1), _four(origin - half)), pace)
    return quads.least(low, high), quads.most(low, high)


@helper
def cast_triangles(solids: Solids, a: Vec3, b: Vec3, ball: Ball, mask: int, first: bool) -> Contact:
    """Cast against the level alone. Unless ``first``, any contact will do, which is quicker."""
    sides, stack, way = solids.sides, solids.stack, sub(b, a)
    scale, widest = Vec2(1.0 / ball.radius, 1.0 / ball.half_height), max(ball)
    move, best, layer = _shrunk(b.x, b.y, b.z, a, scale), Touch(1.0, ZERO), 0
    stack[0], waiting = 0, 1
    while waiting > 0:
        waiting -= 1
        node = stack[waiting]
        if node >= 0:
            enter_x, leave_x = _slab(sides, node * _ROWS, a.x, way.x, ball.radius)
            enter_y, leave_y = _slab(sides, node * _ROWS + 2, a.y, way.y, ball.radius)
            enter_z, leave_z = _slab(sides, node * _ROWS + 4, a.z, way.z, ball.half_height)
            enter = quads.most(quads.most(enter_x, enter_y), quads.most(enter_z, _four(0.0)))
            leave = quads.least(quads.least(leave_x, leave_y), leave_z)
            entered = quads.not_above(enter, quads.least(leave, _four(best.share)))
            for slot in range(WIDTH):
                fork = solids.forks[node, slot]
                stack[waiting] = fork.child
                waiting += (entered >> slot) & (fork.layers & mask != 0)
            continue
        start, stop = leaf_run(node)
        for row in range(start, stop):
            facet = solids.facets[row]
            over_a, over_b = _height_over(facet, a), _height_over(facet, b)
            if max(min(over_a, over_b), -max(over_a, over_b)) < widest and facet.layer & mask:
                p, q, r = corners_of(solids.triangles[row], a, scale)
                touch = touch_triangle(p, q, r, move, best)
                if touch.share < best.share:
                    best, layer = touch, facet.layer
        if layer and not first:
            break
    return _contact(best, scale, layer, NO_PRISM)


@helper
def _over(prism: Prism, corners: Floats2, point: Vec2) -> bool:
    """Whether a point is within a prism's outline."""
    outside, inside = Vec2(prism.left - 1.0, point.y), False
    a = Vec2(corners[prism.stop - 1, 0], corners[prism.stop - 1, 1])
    for index in range(prism.first, prism.stop):
        b = Vec2(corners[index, 0], corners[index, 1])
        inside ^= parts(a, b, outside, point)
        a = b
    return inside


@helper
def _touch_prism(
    prism: Prism, corners: Floats2, a: Vec3, b: Vec3, scale: Vec2, best: Touch
) -> Touch:
    move = _shrunk(b.x, b.y, b.z, a, scale)
    if prism.bottom < a.z < prism.top and _over(prism, corners, Vec2(a.x, a.y)):
        return Touch(0.0, mul(move, -1.0))
    # In 2D a prism has no ends, so it is cut off beyond the ball's reach.
    low = max((prism.bottom - a.z) * scale.y, min(move.z, 0.0) - 2.0)
    high = min((prism.top - a.z) * scale.y, max(move.z, 0.0) + 2.0)
    if (high <= 0.0 and move.z < 0.0) or (low >= 0.0 and move.z > 0.0):
        share = max((max(low, -high) - 1.0) / abs(move.z), 0.0)
        spot = Vec2(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
        if share < best.share and _over(prism, corners, spot):
            return Touch(share, Vec3(0.0, 0.0, -move.z))
    p = _shrunk(corners[prism.stop - 1, 0], corners[prism.stop - 1, 1], a.z, a, scale)
    for index in range(prism.first, prism.stop):
        q = _shrunk(corners[index, 0], corners[index, 1], a.z, a, scale)
        foot, head = Vec3(p.x, p.y, low), Vec3(q.x, q.y, high)
        best = touch_triangle(foot, Vec3(q.x, q.y, low), head, move, best)
        best = touch_triangle(foot, head, Vec3(p.x, p.y, high), move, best)
        p = q
    return best


@inline
def _misses(prism: Prism, a: Vec3, b: Vec3, ball: Ball) -> bool:
    """Whether a prism's box is clear of the box round a cast."""
    return (
        (prism.right < min(a.x, b.x) - ball.radius)
        | (prism.front > max(a.y, b.y) + ball.radius)
        | (prism.back < min(a.y, b.y) - ball.radius)
        | (prism.bottom > max(a.z, b.z) + ball.half_height)
        | (prism.top < min(a.z, b.z) - ball.half_height)
    )


@helper
def cast_prisms(
    prisms: Table[Prism], corners: Floats2, a: Vec3, b: Vec3, ball: Ball, mask: int
) -> Contact:
    """Cast against the prisms alone."""
    scale = Vec2(1.0 / ball.radius, 1.0 / ball.half_height)
    best, layer, which = Touch(1.0, ZERO), 0, NO_PRISM
    for row in range(first_reaching(prisms, min(a.x, b.x) - ball.radius), len(prisms)):
        prism = prisms[row]
        if prism.left > max(a.x, b.x) + ball.radius:
            break
        if prism.layer & mask and not _misses(prism, a, b, ball):
            touch = _touch_prism(prism, corners, a, b, scale, best)
            if touch.share < best.share:
                best, layer, which = touch, prism.layer, row
    return _contact(best, scale, layer, which)


@helper
def cast_ball(solids: Solids, a: Vec3, b: Vec3, ball: Ball, mask: int) -> Contact:
    """The first thing of the layers in ``mask`` that a ball meets as it moves from a to b."""
    wall = cast_triangles(solids, a, b, ball, mask, True)
    prism = cast_prisms(solids.prisms, solids.corners, a, b, ball, mask)
    return prism if prism.share < wall.share else wall


@helper
def ball_passes(solids: Solids, a: Vec3, b: Vec3, ball: Ball, mask: int) -> bool:
    """Whether a ball can move from a to b."""
    if cast_triangles(solids, a, b, ball, mask, False).layer:
        return False
    return cast_prisms(solids.prisms, solids.corners, a, b, ball, mask).layer == 0


@inline
def _gaps(sides: Floats2, row: int, at: float, scale: float) -> Quad:
    """Minus the squares of a point's scaled distances from four boxes, on one axis."""
    before = quads.minus(quads.quad_at(sides, row), _four(at))
    beyond = quads.minus(_four(at), quads.quad_at(sides, row + 1))
    gap = quads.most(quads.most(before, beyond), _four(0.0))
    return quads.times(quads.times(gap, gap), _four(-scale * scale))


@inline
def box_distances(sides: Floats2, node: int, at: Vec3, scale: Vec2) -> Quad:
    """The squares of a point's scaled distances from a node's four boxes."""
    total = quads.minus(_four(0.0), _gaps(sides, node * _ROWS, at.x, scale.x))
    total = quads.minus(total, _gaps(sides, node * _ROWS + 2, at.y, scale.x))
    return quads.minus(total, _gaps(sides, node * _ROWS + 4, at.z, scale.y))


@helper
def nearest_triangle(solids: Solids, at: Vec3, ball: Ball, reach: float, mask: int) -> Nearest:
    """The nearest point of the level within ``reach`` sizes. With none, that is the distance."""
    scale, stack = Vec2(1.0 / ball.radius, 1.0 / ball.half_height), solids.stack
    least, near, per_widest = reach * reach, ZERO, 1.0 / max(ball)
    stack[0], waiting = 0, 1
    while waiting > 0:
        waiting -= 1
        node = stack[waiting]
        if node >= 0:
            squares, closest, top = box_distances(solids.sides, node, at, scale), least, waiting
            for slot in range(WIDTH):
                fork, square = solids.forks[node, slot], squares[slot]
                if square < least and fork.layers & mask:
                    stack[waiting] = fork.child
                    if square < closest:
                        closest, top = square, waiting
                    waiting += 1
            if top < waiting:  # The nearest box goes first, so that it rules out the others.
                stack[top], stack[waiting - 1] = stack[waiting - 1], stack[top]
            continue
        start, stop = leaf_run(node)
        for row in range(start, stop):
            facet = solids.facets[row]
            height = _height_over(facet, at) * per_widest
            if height * height < least and facet.layer & mask:
                p, q, r = corners_of(solids.triangles[row], at, scale)
                point = nearest_on_triangle(p, q, r)
                if dot3(point, point) < least:
                    least, near = dot3(point, point), point
    away = Vec3(-near.x * ball.radius, -near.y * ball.radius, -near.z * ball.half_height)
    return Nearest(math.sqrt(least), away)


@helper
def _nearest_of_prism(prism: Prism, corners: Floats2, at: Vec3, ball: Ball) -> Nearest:
    scale, side = Vec2(1.0 / ball.radius, 1.0 / ball.half_height), Vec3(1e150, 0.0, 0.0)
    p = _shrunk(corners[prism.stop - 1, 0], corners[prism.stop - 1, 1], at.z, at, scale)
    for index in range(prism.first, prism.stop):
        q = _shrunk(corners[index, 0], corners[index, 1], at.z, at, scale)
        point = nearest_on_edge(p, q)
        if dot3(point, point) < dot3(side, side):
            side = point
        p = q
    low, high = (prism.bottom - at.z) * scale.y, (prism.top - at.z) * scale.y
    over, rise, sign = _over(prism, corners, Vec2(at.x, at.y)), min(max(0.0, low), high), -1.0
    near = Vec3(0.0, 0.0, rise) if over else Vec3(side.x, side.y, rise)
    if over and rise == 0.0:  # Never out by the bottom, which is likely to be under the floor.
        near, sign = side if norm(side) < high else Vec3(0.0, 0.0, high), 1.0
    away = Vec3(near.x * ball.radius, near.y * ball.radius, near.z * ball.half_height)
    return Nearest(-sign * norm(near), mul(away, sign))


@helper
def nearest_surface(solids: Solids, at: Vec3, ball: Ball, reach: float, mask: int) -> Nearest:
    """The nearest triangle or prism within ``reach`` sizes. With none, that is the distance."""
    best, prisms = nearest_triangle(solids, at, ball, reach, mask), solids.prisms
    around = Ball(ball.radius * best.sizes, ball.half_height * best.sizes)
    for row in range(first_reaching(prisms, at.x - around.radius), len(prisms)):
        prism = prisms[row]
        if prism.left > at.x + around.radius:
            break
        if prism.layer & mask and not _misses(prism, at, at, around):
            near = _nearest_of_prism(prism, solids.corners, at, ball)
            if near.sizes < best.sizes:
                best = near
    return best


@kernel
def cast_in_space(solids: Solids, a: Vec3, b: Vec3, ball: Ball, mask: int) -> Contact:
    """``cast_ball``, from Python."""
    return cast_ball(solids, a, b, ball, mask)
