"""Ballistic arcs: choosing one between two places, and sweeping a body along it."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Bools, Floats2, Table, helper, inline, kernel
from lurker.geometry._layers import IMPASSABLE, WALL
from lurker.geometry._prisms import Prism, first_reaching
from lurker.geometry._sweeps import Ball, Solids, cast_prisms, cast_triangles
from lurker.geometry._vectors import Vec3
from lurker.navigation._mesh import BodySize
from lurker.navigation.jumps._leap import Jump, Leap

NO_ARC = -1.0
"""In place of an apex."""
ANKLE = 0.12
"""Metres by which feet may be under the true ground at an arc's ends, as the mesh may be."""

# A body is swept as three spheroids, with these shares of its radius. Its trunk is no wider than
# the gap that a 3D mesh keeps from walls, and the flat ones square off its two ends.
_TRUNK, _ENDS, _END_THICKNESS = 0.85, 0.7, 0.35
_SKIN = 0.02  # metres kept from the level, which is also the most that a chord strays from its arc
_CHORD = 2.0 * math.sqrt(_SKIN)  # in square roots of a metre of height
_LIP = 0.15  # metres by which a jump tops the ledge that it lands on
_NATURAL_RISE = 0.2  # of a jump's length
_FLAT_RISE = 1 / 6  # of its longest jump, for a body that has no jump height
_RUN_OFF = 2.0  # metres forward for the square root of each metre dropped: a run of 4.4 m/s


class Arc(NamedTuple):
    """As in a ``Jump``."""

    a: Vec3
    b: Vec3
    apex: float
    lead: float


@inline
def across(a: Vec3, b: Vec3) -> float:
    """The distance between two points, seen from above."""
    return math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2)


@inline
def raised(point: Vec3, height: float) -> Vec3:
    return Vec3(point.x, point.y, point.z + height)


@inline
def highest(leap: Leap) -> float:
    """How far a body's feet can rise."""
    return leap.height if leap.height > 0.0 else _FLAT_RISE * leap.distance


@inline
def _roots(arc: Arc) -> tuple[float, float]:
    """The square roots of the rise and the fall, to which their times are in proportion."""
    return math.sqrt(arc.apex), math.sqrt(max(arc.apex + arc.a.z - arc.b.z, 0.0))


@helper
def _chord_count(arc: Arc) -> int:
    up, down = _roots(arc)
    return max(int((up + down) / _CHORD) + 1, 3)


@helper
def _point_on(arc: Arc, share: float) -> Vec3:
    """Where the feet are, a share of the way through the time in the air."""
    up, down = _roots(arc)
    run = arc.lead / max(across(arc.a, arc.b), 1e-9)
    way, root = run + (1.0 - run) * share, share * (up + down) - up
    x, y = arc.a.x + (arc.b.x - arc.a.x) * way, arc.a.y + (arc.b.y - arc.a.y) * way
    return Vec3(x, y, arc.a.z + arc.apex - root * root)


@inline
def _end_ball(size: BodySize) -> Ball:
    return Ball(_ENDS * size.radius, min(_END_THICKNESS * size.radius, 0.2 * size.height))


@helper
def _clearance(solids: Solids, size: BodySize, feet: Vec3) -> float:
    """How far over the mesh the feet must be to clear the true ground, as on stairs."""
    ball, step = _end_ball(size), min(size.climb, 0.5 * size.height) + 2.0 * _SKIN
    low = raised(feet, ball.half_height)
    met = cast_triangles(solids, raised(low, step), low, ball, IMPASSABLE, True)
    return (1.0 - met.share) * step + _SKIN


@helper
def _sweep(solids: Solids, arc: Arc, ball: Ball, middle: float, lifts: tuple[float, float]) -> bool:
    """Whether a ball, ``middle`` above the feet and lifted at each end, clears the triangles."""
    count, here = _chord_count(arc), raised(arc.a, middle + lifts[0])
    for index in range(0 if arc.lead > 0.0 else 1, count + 1):
        lift = lifts[0] if index == 0 else lifts[1] if index == count else 0.0
        there = raised(_point_on(arc, index / count), middle + lift)
        if cast_triangles(solids, here, there, ball, IMPASSABLE, False).layer:
            return False
        here = there
    return True


@helper
def _is_clear(solids: Solids, size: BodySize, arc: Arc, lifts: tuple[float, float]) -> bool:
    ends, trunk = _end_ball(size), Ball(_TRUNK * size.radius, 0.42 * size.height)
    return (
        _sweep(solids, arc, ends, ends.half_height - 0.5 * _SKIN, lifts)
        # The lifts forgive rough ground round the feet, but not a step in their very way.
        and _sweep(solids, arc, Ball(_SKIN, _SKIN), ANKLE + _SKIN, (0.0, 0.0))
        and _sweep(solids, arc, trunk, 0.55 * size.height, (0.0, 0.0))
        and _sweep(solids, arc, ends, size.height - ends.half_height + _SKIN, (0.0, 0.0))
    )


@helper
def fit_arc(solids: Solids, size: BodySize, leap: Leap, a: Vec3, b: Vec3) -> Arc:
    """The most natural arc that is clear: off the edge, an easy jump, a higher one, a flat one."""
    rise, length = b.z - a.z, across(a, b)
    lifts = _clearance(solids, size, a), _clearance(solids, size, b)
    if -rise > size.climb:
        for lead in (1.8 * size.radius + 0.05, 2.5 * size.radius + 0.15):
            arc = Arc(a, b, 0.0, min(lead, length))
            if length - lead <= _RUN_OFF * math.sqrt(-rise) and _is_clear(solids, size, arc, lifts):
                return arc
    if highest(leap) > 0.0:
        floor, lip = max(rise, 0.0), max(_LIP, 0.5 * size.radius)
        most, tried = max(highest(leap), floor + lip), NO_ARC
        easy = min(floor + max(lip, _NATURAL_RISE * length), most)
        for apex in (easy, 0.5 * (easy + most), most, floor + 0.5 * (easy - floor)):
            if apex != tried and _is_clear(solids, size, Arc(a, b, apex, 0.0), lifts):
                return Arc(a, b, apex, 0.0)
            tried = apex
    return Arc(a, b, NO_ARC, 0.0)


@kernel
def choose_arc(solids: Solids, size: BodySize, leap: Leap, a: Vec3, b: Vec3) -> tuple[float, float]:
    """The apex and the lead of ``fit_arc``, from Python."""
    arc = fit_arc(solids, size, leap, a, b)
    return arc.apex, arc.lead


@inline
def _is_near_a_prism(prisms: Table[Prism], arc: Arc, radius: float) -> bool:
    low, high = min(arc.a.y, arc.b.y) - radius, max(arc.a.y, arc.b.y) + radius
    for row in range(first_reaching(prisms, min(arc.a.x, arc.b.x) - radius), len(prisms)):
        if prisms[row].left > max(arc.a.x, arc.b.x) + radius:
            break
        if prisms[row].front <= high and prisms[row].back >= low:
            return True
    return False


@kernel
def clear_of_prisms(
    prisms: Table[Prism], corners: Floats2, size: BodySize, jumps: Table[Jump], clear: Bools
) -> None:
    """Note which jumps no door or obstacle is in the way of."""
    ball = Ball(max(_TRUNK * size.radius, 1e-3), 0.5 * size.height)
    for row in range(len(jumps)):
        jump = jumps[row]
        a, b = Vec3(jump.ax, jump.ay, jump.az), Vec3(jump.bx, jump.by, jump.bz)
        arc, clear[row] = Arc(a, b, jump.apex, jump.lead), True
        if _is_near_a_prism(prisms, arc, size.radius):
            count, here = _chord_count(arc), raised(a, ball.half_height)
            for index in range(count + 1):
                there = raised(_point_on(arc, index / count), ball.half_height)
                if cast_prisms(prisms, corners, here, there, ball, WALL).layer:
                    clear[row] = False
                    break
                here = there
