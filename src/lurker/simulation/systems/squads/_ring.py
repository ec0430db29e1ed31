"""Places round a target, so that its attackers do not bunch."""

from __future__ import annotations

import cmath
import math

import numpy as np

from lurker.geometry._frame import Inner
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem

JOINS_WITHIN = 5.0
"""How near to the ring, in metres, an attacker makes for its own place in it."""
_ROOM = 2.6  # radii between neighbours
_STRIDE = math.radians(50)  # the most that one leg goes round, so as not to cross the middle


class Rings:
    """Works places out from where the attackers stand, so it has nothing to save."""

    def __init__(self, core: Core, movement: MovementSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._movement = movement
        self._perception = perception
        self.places: dict[int, dict[int, tuple[int, float]]] = {}
        """By target and then attacker, a rank and a bearing. They hold for one round of thinks."""

    def next_step(
        self, enemy: EnemyState, target: BodyState, centre: Inner, radius: float
    ) -> Inner:
        """Where an attacker should go to get to its place in the ring."""
        x, y, _ = enemy.place()
        bearing = math.atan2(y - centre[1], x - centre[0])
        if target.id not in self.places or not self._core.schedule.stepping:
            self.places[target.id] = self._share_out(target, centre, radius, enemy.radius)
        rank, wanted = self.places[target.id].get(enemy.id, (0, bearing))
        bearing += min(max(math.remainder(wanted - bearing, math.tau), -_STRIDE), _STRIDE)
        radius += rank * _ROOM * enemy.radius
        place = (
            centre[0] + radius * math.cos(bearing),
            centre[1] + radius * math.sin(bearing),
            centre[2],
        )
        return self._movement.mover_of(enemy).slide(enemy.archetype, centre, place)

    def _share_out(
        self, target: BodyState, centre: Inner, radius: float, width: float
    ) -> dict[int, tuple[int, float]]:
        """The nearest fill the first rank. In each, they keep their order and turn the least."""
        roster, records = self._core.roster, self._perception.senses.records
        slots = np.nonzero((records["who"] == target.slot) & records["seen"])[0].tolist()
        offsets = {
            enemy.id: complex(*enemy.place()[:2]) - complex(*centre[:2])
            for enemy in roster.enemies_at(slots)
            if enemy.profile.group.surround and self._perception.memories.target(enemy) is target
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
