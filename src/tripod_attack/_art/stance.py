"""How a chaser fits into the room that it has. It is drawn far longer and wider than its body."""

from __future__ import annotations

import math
from typing import NamedTuple

import lurker
from tripod_attack._art.martians import CHASER_NOSE, CHASER_TAIL
from tripod_attack._rules.player import direction
from tripod_attack._village.plan import Point, Spot

# Where each foot stands at ease: to its right, and ahead.
FEET: tuple[Spot, ...] = tuple(
    (side * out, ahead)
    for out, ahead in ((0.8, 0.95), (1.1, 0.0), (0.85, -0.95))
    for side in (-1, 1)
)
_LOOKS_AT = 0.6  # the height at which walls and furniture are felt for: above a stair's next tread
_SKIN = 0.08
_FROM_THE_EYES = 0.6  # nearer than this, it would swallow the camera
_MOST_HUNCHED = 0.4
_STOREY = 1.5


class Surroundings(NamedTuple):
    """All that a chaser at a place, with a heading, must keep out of."""

    world: lurker.World
    at: Point
    heading: float
    others: list[Point]
    player: Point

    def room(self, right: float, ahead: float) -> float:
        """The share of a step from its middle that is free. It leaves half of a gap to another."""
        (x, y, z), (north_x, north_y, _) = self.at, direction(self.heading)
        dx, dy = north_x * ahead + north_y * right, north_y * ahead - north_x * right
        length, share = math.hypot(dx, dy), 1.0
        felt = 1 + _SKIN / length
        start, end = (x, y, z + _LOOKS_AT), (x + dx * felt, y + dy * felt, z + _LOOKS_AT)
        if hit := self.world.raycast(start, end, bodies=False):
            share = (hit.distance - _SKIN) / length
        for other in (*self.others, self.player):
            east, north = other[0] - x, other[1] - y
            if (towards := east * dx + north * dy) > 0 and abs(other[2] - z) < _STOREY:
                gap = math.hypot(east, north)
                its_own = gap - _FROM_THE_EYES if other is self.player else gap / 2
                share = min(share, its_own * gap / towards)
        return min(max(share, 0.0), 1.0)

    def trunk(self) -> tuple[float, float]:
        """How far forward to draw its trunk, and the share of its length that it hunches to."""
        length = CHASER_NOSE + CHASER_TAIL
        ahead, behind = (length * self.room(0, way * length) for way in (1, -1))
        hunch = min(max((ahead + behind) / length, _MOST_HUNCHED), 1.0)
        return max(min(0.0, ahead - CHASER_NOSE * hunch), CHASER_TAIL * hunch - behind), hunch

    def foothold(self, right: float, ahead: float) -> Spot:
        """Where a foot goes that would like to be at a place."""
        share = self.room(right, ahead)
        return right * share, ahead * share
