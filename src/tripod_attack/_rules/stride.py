"""How the mother's three feet keep up with her body: two stay planted while one swings."""

from __future__ import annotations

import math

import msgspec

from tripod_attack._village import plan
from tripod_attack._village.plan import Point
from tripod_attack._village.village import village

SPREAD = 10.5
STEP_SECONDS = 0.95
_LIFT = 3.6
_COMFORTABLE = 2.0  # a foot within this of where it belongs stays put


def _foothold(x: float, y: float, leg: int) -> Point:
    """A leg's place around a body, or the nearest to it that is not on somebody's roof."""
    angle = math.tau * (leg / 3 + 0.25)
    for spread in (SPREAD, 8.5, 6.5, 4.5):
        spot = x + spread * math.cos(angle), y + spread * math.sin(angle)
        if all(plot.gap(*spot) > 1.5 for plot in plan.PLOTS):
            break
    return village().ground.under(*spot)


class Stride(msgspec.Struct):
    """``planted`` is where each foot last stood. ``leg`` is ``share`` of its way to ``goal``."""

    planted: tuple[Point, Point, Point]
    goal: Point | None = None
    leg: int = 0
    share: float = 0.0

    @classmethod
    def standing(cls, x: float, y: float) -> Stride:
        """At rest around a place."""
        return cls((_foothold(x, y, 0), _foothold(x, y, 1), _foothold(x, y, 2)))

    @property
    def feet(self) -> list[Point]:
        """Where each foot is now."""
        feet = list(self.planted)
        if self.goal is not None:
            eased = self.share**2 * (3 - 2 * self.share)
            x, y, z = (a + (b - a) * eased for a, b in zip(feet[self.leg], self.goal, strict=True))
            feet[self.leg] = x, y, z + _LIFT * math.sin(math.pi * self.share**1.4)
        return feet

    def advance(
        self, at: tuple[float, ...], velocity: tuple[float, ...], dt: float
    ) -> Point | None:
        """Keep up with the body. Returns the place where a foot has just come down, if one has."""
        if self.goal is None:
            # By the middle of its time on the ground, the body will be over it.
            lead = 2 * STEP_SECONDS
            x, y = at[0] + velocity[0] * lead, at[1] + velocity[1] * lead
            self.leg = (self.leg + 1) % 3
            goal = _foothold(x, y, self.leg)
            if math.dist(goal, self.planted[self.leg]) > _COMFORTABLE:
                self.goal, self.share = goal, 0.0
            return None
        self.share += dt / STEP_SECONDS
        if self.share < 1:
            return None
        feet = list(self.planted)
        feet[self.leg] = landed = self.goal
        self.planted, self.goal = (feet[0], feet[1], feet[2]), None
        return landed
