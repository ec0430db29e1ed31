"""Rays for bullets."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lurker.geometry._frame import Inner, Point
from lurker.geometry._layers import SOLID
from lurker.geometry._vectors import Vec3
from lurker.senses._bodies import first_body
from lurker.simulation._body import Body, body_of
from lurker.simulation._enemy import Enemy

if TYPE_CHECKING:
    from lurker.simulation._world import World


@dataclass(frozen=True, slots=True, kw_only=True)
class RayHit:
    """What ``world.raycast`` met first.

    Attributes:
        point: Where.
        normal: The unit vector that points out of the surface there.
        distance: How far that is from the ray's start.
        body: The enemy or the target, or None for a wall, a door or an obstacle.
    """

    point: Point
    normal: Point
    distance: float
    body: Body | None


def cast(
    world: World, start: Inner, end: Inner, ignore: Iterable[Body] | Body, bodies: bool
) -> RayHit | None:
    """The nearer of the first wall and the first body."""
    skipped = ignore if isinstance(ignore, Iterable) else (ignore,)
    ignored = np.array([body_of(world, each, "ignore")._slot for each in skipped], np.int32)
    wall = world._terrain.scenery.cast(start, end, SOLID)
    slot, share = -1, math.inf
    if bodies:
        agents, slots, shown = world._crowd.agents, world._senses.bodies(), 1 - world._clock.ahead
        slot, share = first_body(agents, slots, ignored, Vec3(*start), Vec3(*end), shown)
    body = world._roster.body_at(slot)
    if wall is not None and wall.share <= share:
        body, share = None, wall.share
    x, y, z = (near + (far - near) * share for near, far in zip(start, end, strict=True))
    if body is not None:
        normal = _normal(body, (x, y, z))
    elif wall is not None:
        normal = wall.normal
    else:
        return None
    frame = world._frame
    return RayHit(
        point=frame.point_out(x, y, z),
        normal=frame.direction_out(*normal),
        distance=math.dist(start, end) * share * frame.units_per_metre,
        body=body,
    )


def _normal(body: Body, point: Inner) -> Inner:
    x, y, z = body._shown() if isinstance(body, Enemy) else body._place()
    out = math.hypot(point[0] - x, point[1] - y)
    if out < body._radius - 1e-6 and body._world._frame.up:
        return (0.0, 0.0, math.copysign(1.0, point[2] - z - body._height / 2))
    return ((point[0] - x) / out, (point[1] - y) / out, 0.0) if out else (1.0, 0.0, 0.0)
