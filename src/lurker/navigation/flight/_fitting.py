"""Local moves of a ball: pushing it out of walls, sliding along them, and threading openings."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import Floats2, helper, inline
from lurker.geometry._space import (
    UP,
    ZERO,
    add,
    apart,
    capped,
    cross3,
    dot3,
    mix,
    moved,
    mul,
    norm,
    point_at,
    set_point,
    sub,
    unit,
)
from lurker.geometry._sweeps import (
    Ball,
    Solids,
    ball_passes,
    cast_ball,
    cast_triangles,
    nearest_surface,
)
from lurker.geometry._vectors import Vec3
from lurker.navigation.flight._regions import THREAD

SKIN = 0.005
"""Metres by which a body is grown for planning, so that it flies a path without touching."""
BENDS = 24
"""The most points that threading or sliding adds to one leg."""
ANKLE = 0.1
"""Metres by which a game's point may be sunk in the floor."""
ON_THE_FLOOR = 0.25
"""Metres above the ground within which a goal counts as standing on it."""

_BACK_OFF = 1e-4  # metres left before a contact, so that rounding never starts a cast inside
_PUSHES = 12
_EASED = 1.008  # sizes from a wall to which a bend is pushed, so that the legs beside it clear too
_SLIDES = 4
_LEAST_SLIDE = 0.01  # metres
_HEADROOM = 0.2  # metres kept under a ceiling when a body rises of its own accord
_RAY = Ball(THREAD, THREAD)


class Hull(NamedTuple):
    """A body's shape, and the layers that stop it."""

    ball: Ball
    mask: int


@inline
def short_of(a: Vec3, b: Vec3, share: float) -> Vec3:
    """The point just before a share of the way from a to b."""
    return mix(a, b, max(share - _BACK_OFF / max(apart(a, b), 1e-12), 0.0))


@inline
def without_prisms(solids: Solids) -> Solids:
    forks, sides, facets, triangles, prisms, corners, stack = solids
    return Solids(forks, sides, facets, triangles, prisms[:0], corners, stack)


@helper
def ray_share(solids: Solids, a: Vec3, b: Vec3, mask: int) -> float:
    """The share of the way from a to b that is free of the level's triangles."""
    return cast_triangles(solids, a, b, _RAY, mask, True).share


@helper
def fit_across(solids: Solids, hull: Hull, start: Vec3, axis: Vec3) -> tuple[Vec3, bool]:
    """Push a ball out of what it overlaps, at right angles to a unit axis unless that is zero.

    It is never pushed through a triangle. False means that it found no room.
    """
    at, widest = start, max(hull.ball)
    for _ in range(_PUSHES):
        near = nearest_surface(solids, at, hull.ball, _EASED, hull.mask)
        if near.sizes >= 1.0:
            return at, True
        across = moved(near.away, axis, -dot3(near.away, axis))
        if near.sizes == 0.0 or norm(across) == 0.0:
            break
        slant = dot3(near.away, near.away) / dot3(across, across)
        eased = _EASED if norm(axis) else 1.0 + _BACK_OFF
        push = mul(across, slant * (eased - near.sizes) / abs(near.sizes))
        to = add(at, capped(push, 0.5 * widest) if norm(axis) else push)
        if apart(to, start) > 2.0 * widest or ray_share(solids, at, to, hull.mask) < 1.0:
            break
        at = to
    return start, False


@inline
def fit(solids: Solids, hull: Hull, start: Vec3) -> tuple[Vec3, bool]:
    """``fit_across``, in any direction."""
    return fit_across(solids, hull, start, ZERO)


@helper
def thread_to(solids: Solids, hull: Hull, goal: Vec3, points: Floats2, count: int) -> int:
    """Extend a path to a goal by bisection. Gives the new count, or 0 if there is no way.

    The middle of a leg that is blocked is pushed sideways until the ball fits. That finds the way
    through an opening that is barely wide enough, if the leg goes anywhere inside its frame.
    """
    top = end = min(len(points), count + BENDS) - 1  # The points still to reach are a stack.
    set_point(points, top, goal)
    while count < top <= end:
        at, to = point_at(points, count - 1), point_at(points, top)
        if ball_passes(solids, at, to, hull.ball, hull.mask):
            set_point(points, count, to)
            count, top = count + 1, top + 1
            continue
        middle, fits = fit_across(solids, hull, mix(at, to, 0.5), unit(sub(to, at)))
        if not fits or ray_share(solids, at, to, hull.mask) < 1.0:
            return 0
        top -= 1
        set_point(points, top, middle)
    return count if top > end else 0


@helper
def glide(solids: Solids, hull: Hull, at: Vec3, wanted: Vec3) -> Vec3:
    """Collide and slide: where a step ends once turned along what it meets, in one line."""
    step, before = wanted, ZERO
    for tries_left in range(3, -1, -1):
        met = cast_ball(solids, at, add(at, step), hull.ball, hull.mask)
        if not met.layer:
            break
        if not tries_left:
            return short_of(at, add(at, step), met.share)
        crease = cross3(before, met.normal)
        if dot3(before, met.normal) < 0.1 and norm(crease) > 0.3:
            step = mul(crease, dot3(wanted, crease) / dot3(crease, crease))
        else:
            depth = -dot3(step, met.normal) * (1.0 - met.share)
            step = moved(step, met.normal, depth + _BACK_OFF)
        before = met.normal
    return add(at, step)


@helper
def slide_to(
    solids: Solids, hull: Hull, goal: Vec3, points: Floats2, count: int
) -> tuple[int, bool]:
    """Extend a path towards a goal, by threading or else sliding. Gives the count, and success."""
    threaded = thread_to(solids, hull, goal, points, count)
    if threaded:
        return threaded, True
    at = point_at(points, count - 1)
    for _ in range(min(_SLIDES, (len(points) - count) // 2)):
        met = cast_ball(solids, at, goal, hull.ball, hull.mask)
        if not met.layer:
            set_point(points, count, goal)
            return count + 1, True
        at = short_of(at, goal, met.share)
        set_point(points, count, at)
        count += 1
        way = sub(goal, at)
        along = moved(way, met.normal, -dot3(way, met.normal))
        if norm(along) < _LEAST_SLIDE:
            break
        at = glide(solids, hull, at, along)
        set_point(points, count, at)
        count += 1
    return count, False


@helper
def altitude(solids: Solids, at: Vec3, most: float, mask: int) -> float:
    """How far a point is above the level's ground, up to ``most``."""
    return most * ray_share(solids, at, moved(at, UP, -most), mask)


@helper
def rise_from(solids: Solids, hull: Hull, at: Vec3, rise: float) -> float:
    """How much of a climb, or if negative a descent, leaves room beyond it."""
    sign = 1.0 if rise > 0.0 else -1.0
    span = abs(rise) + _HEADROOM
    met = cast_ball(solids, at, moved(at, UP, sign * span), hull.ball, hull.mask)
    return sign * max(span * met.share - _HEADROOM, 0.0)


@helper
def settle(
    solids: Solids, hull: Hull, feet: Vec3, side: Vec3, hover: float, below: float
) -> tuple[Vec3, bool]:
    """The centre of a body that has its feet at or near a point, and whether it fits there.

    From a point less than ``below`` above the ground, it rises to ``hover`` or to the ceiling. A
    point right on a wall's face is taken on the side that is towards ``side``.
    """
    half = hull.ball.half_height
    lean = mul(unit(sub(side, feet)), 2.0 * THREAD)
    ankle = moved(add(feet, lean), UP, min(ANKLE, half))
    centre = moved(feet, UP, half - SKIN)
    # Under a low table the centre would be above it, and be pushed out on the wrong side.
    share = ray_share(solids, ankle, Vec3(ankle.x, ankle.y, centre.z), hull.mask)
    if share < 1.0:
        centre = mix(ankle, centre, 0.5 * share)
    centre, fits = fit(solids, hull, centre)
    if not fits:
        centre, fits = fit(solids, hull, add(centre, lean))
    if fits and hover > 0.0:
        height = altitude(solids, centre, below + half + 1.0, hull.mask) - half
        if height < min(below, hover):
            centre = moved(centre, UP, rise_from(solids, hull, centre, hover - height))
    return centre, fits
