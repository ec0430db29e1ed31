"""The animation system: what each enemy is doing, and which way it is drawn."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._system import System
from lurker.simulation.systems.animation._directions import Row
from lurker.simulation.systems.animation._gaits import Gaits
from lurker.simulation.systems.combat._system import CombatSystem
from lurker.simulation.systems.dash._system import DashSystem
from lurker.simulation.systems.movement._system import MovementSystem

Activity = Literal[
    "idle", "walk", "run", "wind_up", "recover", "dash",
    "jump", "fall", "climb", "fly", "stunned", "dead",
]  # fmt: skip

_GAITS: tuple[Activity, ...] = ("idle", "walk", "run")
_ON_LINKS: dict[str, Activity] = {"ladder": "climb", "climb": "climb", "drop": "fall"}


class AnimationSystem(System):
    """Takes no part in a tick. It works when it is asked, and nothing that it keeps is saved."""

    def __init__(
        self, core: Core, movement: MovementSystem, combat: CombatSystem, dash: DashSystem
    ) -> None:
        self._core = core
        self._movement = movement
        self._combat = combat
        self._dash = dash
        self._gaits: Gaits | None = None
        self._updated_in = -1
        self._rows: dict[BodyState, dict[int, Row]] = {}

    def activity(self, enemy: EnemyState) -> Activity:
        """What an enemy is doing."""
        gaits = self._gaits_now()
        return self._besides_walking(enemy) or _GAITS[gaits.by_slot[enemy.slot]]

    def activities(self) -> list[Activity]:
        """`activity`, for every enemy in order of spawning."""
        gaits, enemies = self._gaits_now(busy := self._busy()).by_slot, self._core.roster.enemies
        return [busy.get(enemy) or _GAITS[gaits[enemy.slot]] for enemy in enemies.values()]

    def direction(self, enemy: EnemyState, count: int) -> int:
        """Which of so many directions it faces, from the game's +x towards its other axis."""
        frame, now = self._core.frame, self._core.clock.now
        facing = frame.direction_out(*enemy.heading(), 0.0)
        angle = math.atan2(facing[2 if frame.up == "y" else 1], facing[0])
        rows = self._rows.setdefault(enemy, {}) if enemy.in_play else {}
        if count not in rows:
            rows[count] = Row(count)
        return rows[count].follow(angle, now)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if self._gaits:
            self._gaits.configure(enemy)
            self._updated_in = -1

    def on_remove(self, body: BodyState) -> None:
        self._rows.pop(body, None)

    def _gaits_now(self, busy: dict[EnemyState, Activity] | None = None) -> Gaits:
        roster, clock = self._core.roster, self._core.clock
        if self._gaits is None:
            self._gaits = Gaits()
            for enemy in roster.enemies.values():
                self._gaits.configure(enemy)
        if self._updated_in != clock.tick:
            self._updated_in, slots = clock.tick, roster.enemy_slots()
            ids = np.fromiter(roster.enemies, np.int32, len(slots))
            others = [each.slot for each in (self._busy() if busy is None else busy)]
            bodies, time = self._movement.crowd.bodies, clock.tick / clock.rate
            self._gaits.update(bodies, slots, ids, np.array(others, np.int32), time)
        return self._gaits

    def _busy(self) -> dict[EnemyState, Activity]:
        """Those that neither stand, walk nor run. A quick sieve spares most the whole question."""
        tick, walking = self._core.clock.tick, self._movement.walking
        fighting = {*(self._combat.engaged() or ()), *(self._dash.dashers() or ())}
        travels, aloft = self._movement.travels, walking.off_floor.aloft()
        return {
            enemy: activity
            for enemy in self._core.roster.enemies.values()
            if (
                (travel := travels[enemy]).link
                or travel.mover is not walking
                or enemy in fighting
                or enemy in aloft
                or not enemy.alive
                or enemy.stunned_until > tick
                or enemy.profile.movement.flies
            )
            and (activity := self._besides_walking(enemy))
        }

    def _besides_walking(self, enemy: EnemyState) -> Activity | None:
        if not enemy.alive:
            return "dead"
        if enemy.stunned():
            return "stunned"
        if self._dash.dashing(enemy):
            return "dash"
        if self._combat.attacking(enemy):
            return "wind_up"
        if self._combat.recovering(enemy):
            return "recover"
        return self._off_the_ground(enemy)

    def _off_the_ground(self, enemy: EnemyState) -> Activity | None:
        travel = self._movement.travels[enemy]
        if enemy.profile.movement.flies:
            return "fly"
        if doing := self._movement.walking.off_floor.activity(enemy):
            return doing
        if travel.link:
            return _ON_LINKS.get(travel.link.kind, "jump")
        if travel.mover.climbing(enemy):
            return "climb"
        if travel.mover.airborne(enemy):
            return "jump" if enemy.velocity()[2] > 0 else "fall"
        return None
