"""Single rays and cones, asked for by the game, by ``explain`` or by a debug layer."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable
from typing import Literal, NamedTuple

import numpy as np

from lurker._jit import prepare
from lurker.geometry import _layers
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._inner import between
from lurker.geometry._vectors import Vec3
from lurker.senses._bodies import first_body
from lurker.senses._senses import Senses
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.perception._spheres import first_touched, near_line

Blocker = Literal["wall", "cover", "barrier", "door", "obstacle", "enemy"]

BLOCKERS: dict[int, Blocker] = {
    _layers.COVER: "cover",
    _layers.BARRIER: "barrier",
    _layers.DOOR: "door",
    _layers.OBSTACLE: "obstacle",
    _layers.PLATFORM: "obstacle",
}


Part = Literal["head", "body"]
_NECK = 0.85  # of a body's height


def part_at(body: BodyState, point: Inner, flat: bool) -> Part:
    """Which part of a body a point on it is. Seen from above, there is no head."""
    return "head" if not flat and point[2] - body.shown()[2] >= _NECK * body.height else "body"


class Impact(NamedTuple):
    """What a shot met: where, the unit normal there, how far it went, and any body."""

    place: Inner
    normal: Inner
    distance: float
    body: BodyState | None


class Sightlines:
    """Rays against the level and against bodies together. Asking changes nothing."""

    def __init__(self, core: Core, collision: CollisionWorld, senses: Senses) -> None:
        self._core = core
        self._collision = collision
        self._senses = senses

    def shoot(
        self, start: Inner, end: Inner, ignore: Iterable[BodyState], bodies: bool = True
    ) -> Impact | None:
        """The nearer of the first wall and the first body, with bodies as they are shown."""
        core, ignored = self._core, np.array([each.slot for each in ignore], np.int32)
        wall = self._collision.cast(start, end, _layers.SOLID)
        slot, share = -1, math.inf
        if bodies:
            ray, shown = (Vec3(*start), Vec3(*end)), 1 - core.clock.ahead
            slot, share = first_body(core.space.table, self._senses.bodies(), ignored, *ray, shown)
        body = core.roster.body_at(slot)
        if wall is not None and wall.share <= share:
            place = between(start, end, wall.share)
            return Impact(place, wall.normal, math.dist(start, end) * wall.share, None)
        if body is None:
            return None
        place = between(start, end, share)
        return Impact(place, self._normal(body, place), math.dist(start, end) * share, body)

    def sweep(
        self,
        start: Inner,
        end: Inner,
        radius: float,
        mask: int,
        ignore: Container[BodyState] | None,
    ) -> Impact | None:
        """`shoot`, for a sphere. With None to ``ignore``, it passes through every body."""
        from lurker.geometry._sphere_cast import sphere_cast, sphere_kernel

        prepare(sphere_kernel(self._collision))
        core, wall = self._core, sphere_cast(self._collision, start, end, radius, mask)
        first: tuple[float, Inner, BodyState | None] | None = wall and (*wall[:2], None)
        if ignore is not None:
            slots = self._senses.bodies()
            near = near_line(core.space.table[slots], start, end, radius)
            bodies = (core.roster.body_at(slot) for slot in slots[near].tolist())
            heeded = (each for each in bodies if each is not None and each not in ignore)
            touch = first_touched(heeded, start, end, radius, not core.frame.has_heights)
            first = touch if touch and (first is None or touch[0] < first[0]) else first
        if first is None:
            return None
        share, normal, body = first
        x, y, z = np.subtract(between(start, end, share), np.multiply(normal, radius)).tolist()
        return Impact((x, y, z), normal, math.dist(start, end) * share, body)

    def blockage(
        self, enemy: EnemyState, other: BodyState, mask: int
    ) -> tuple[Inner, Blocker] | None:
        """Where the line from an enemy's eye to a body's chest is cut, and by what."""
        core, (x, y, z) = self._core, enemy.place()
        eye, chest = Vec3(x, y, z + enemy.eye_height()), Vec3(*other.chest())
        if hit := self._collision.cast(eye, chest, mask):
            return between(eye, chest, hit.share), BLOCKERS.get(hit.layer, "wall")
        if "enemies" not in enemy.profile.sight.blocked_by:
            return None
        a, b = (each._replace(z=0.0) if core.flat else each for each in (eye, chest))
        both = np.array([enemy.slot, other.slot], np.int32)
        _, share = first_body(core.space.table, self._senses.listeners(), both, a, b, 1.0)
        return (between(eye, chest, share), "enemy") if share <= 1.0 else None

    def _normal(self, body: BodyState, point: Inner) -> Inner:
        x, y, z = body.shown()
        out = math.hypot(point[0] - x, point[1] - y)
        if out < body.radius - 1e-6 and not self._core.flat:
            return (0.0, 0.0, math.copysign(1.0, point[2] - z - body.height / 2))
        return ((point[0] - x) / out, (point[1] - y) / out, 0.0) if out else (1.0, 0.0, 0.0)
