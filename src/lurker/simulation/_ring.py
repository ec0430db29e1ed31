"""Places round a target, so that its attackers do not bunch."""

from __future__ import annotations

import cmath
import math
from typing import TYPE_CHECKING

import numpy as np

from lurker.geometry._frame import Inner
from lurker.simulation._body import Body

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._world import World

JOINS_WITHIN = 5.0
"""How near to the ring, in metres, an attacker makes for its own place in it."""
_ROOM = 2.6  # radii between neighbours
_STRIDE = math.radians(50)  # the most that one leg goes round, so as not to cross the middle


class Rings:
    """Works places out from where the attackers stand, so it has nothing to save."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.places: dict[int, dict[int, tuple[int, float]]] = {}
        """By target and then attacker, a rank and a bearing. They hold for one round of thinks."""

    def next_step(self, enemy: Enemy, target: Body, centre: Inner, radius: float) -> Inner:
        """Where an attacker should go to get to its place in the ring."""
        x, y, _ = enemy._place()
        bearing = math.atan2(y - centre[1], x - centre[0])
        if target._id not in self.places or not self._world._stepping:
            self.places[target._id] = self._share_out(target, centre, radius, enemy._radius)
        rank, wanted = self.places[target._id].get(enemy._id, (0, bearing))
        bearing += min(max(math.remainder(wanted - bearing, math.tau), -_STRIDE), _STRIDE)
        radius += rank * _ROOM * enemy._radius
        place = (
            centre[0] + radius * math.cos(bearing),
            centre[1] + radius * math.sin(bearing),
            centre[2],
        )
        return place if enemy._kind.ground is None else enemy._kind.ground.slide(centre, place)

    def _share_out(
        self, target: Body, centre: Inner, radius: float, width: float
    ) -> dict[int, tuple[int, float]]:
        """The nearest fill the first rank. In each, they keep their order and turn the least."""
        roster, traces = self._world._roster, self._world._senses.traces
        slots = np.nonzero((traces["who"] == target._slot) & traces["seen"])[0].tolist()
        offsets = {
            enemy._id: complex(*enemy._place()[:2]) - complex(*centre[:2])
            for enemy in roster.enemies_at(slots)
            if enemy._profile.group.surround and enemy.target is target
        }
        waiting = sorted(
            (id for id in offsets if abs(offsets[id]) <= radius + JOINS_WITHIN),
            key=lambda id: (abs(offsets[id]), id),
        )
        places: dict[int, tuple[int, float]] = {}
        rank, room = 0, max(_ROOM * width, 0.01)
        while waiting:
            fits = max(int(math.tau * (radius + rank * room) / room), 1)
            ring = sorted(waiting[:fits], key=lambda id: (cmath.phase(offsets[id]), id))
            spacing = math.tau / len(ring)
            turns = (cmath.phase(offsets[id]) - n * spacing for n, id in enumerate(ring))
            start = cmath.phase(sum(cmath.rect(1.0, turn) for turn in turns))
            places |= {id: (rank, start + n * spacing) for n, id in enumerate(ring)}
            waiting, rank = waiting[fits:], rank + 1
        return places
