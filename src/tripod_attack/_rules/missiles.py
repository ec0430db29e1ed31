"""Stones and power cells in flight."""

from __future__ import annotations

import enum
import math

import msgspec
import numpy as np

import lurker
from tripod_attack._rules.player import Throwable, direction
from tripod_attack._village.plan import Point, point
from tripod_attack._village.village import village

SPEEDS: dict[Throwable, float] = {"stone": 17.0, "cell": 22.5}
LOBS: dict[Throwable, float] = {"stone": 9.0, "cell": 17.0}  # degrees above the crosshair
GRAVITY = 9.8
PULL = 8.0  # a cell that passes this near her hood flies to it
_HOOD = 4.0
_LONGEST_FLIGHT = 9.0


class Fate(enum.Enum):
    """What became of a missile in one moment."""

    FLYING = enum.auto()
    BOUNCED = enum.auto()
    STOPPED = enum.auto()
    STRUCK_HER = enum.auto()


class Missile(msgspec.Struct):
    """Something thrown."""

    kind: Throwable
    thrown_from: Point
    at: Point
    velocity: Point
    age: float = 0.0
    bounces: int = 0

    @classmethod
    def thrown(cls, kind: Throwable, eye: Point, heading: float, pitch: float) -> Missile:
        """As it leaves the hand of someone who looks that way."""
        aim = direction(heading, min(pitch + LOBS[kind], 88))
        return cls(kind, eye, eye, point([part * SPEEDS[kind] for part in aim]))

    def fly(self, dt: float, world: lurker.World, hood: Point) -> Fate:
        """Move on by a moment."""
        self.age += dt
        at, velocity = np.array(self.at), np.array(self.velocity)
        if self.kind == "cell" and (gap := math.dist(self.at, hood)) < PULL:
            if gap < _HOOD:
                return Fate.STRUCK_HER
            velocity = (hood - at) / gap * SPEEDS["cell"]
        end = at + (velocity - (0, 0, GRAVITY * dt / 2)) * dt
        velocity[2] -= GRAVITY * dt
        fate = Fate.FLYING
        if hit := world.raycast(self.at, point(end), bodies=False):
            normal = np.array(hit.normal) * (-1 if velocity @ hit.normal > 0 else 1)
            end = hit.point + normal * 0.05
            velocity = (velocity - 2 * (velocity @ normal) * normal) * 0.3
            self.bounces += 1
            fate = Fate.STOPPED if normal[2] > 0.6 and velocity @ velocity < 4 else Fate.BOUNCED
        self.at, self.velocity = point(end), point(velocity)
        gone = self.at[2] < village().ground.height(*self.at[:2]) - 1
        return Fate.STOPPED if gone or self.age > _LONGEST_FLIGHT else fate


def arc(missile: Missile, world: lurker.World, hood: Point) -> tuple[list[Point], Fate]:
    """Where a missile would go if nothing moved, up to the first thing that it meets."""
    points = []
    while (fate := missile.fly(0.07, world, hood)) is Fate.FLYING:
        points.append(missile.at)
    return [*points, missile.at], fate
