"""Fliers at the shut doors that they may open: hovering there, and opening them."""

from __future__ import annotations

import numpy as np

from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.core._stored import Meta
from lurker.simulation.systems.flight._flying import Flying
from lurker.simulation.systems.terrain._fixtures import DoorState
from lurker.simulation.systems.terrain._system import TerrainSystem

_EVERY = 3  # ticks between looks at the doors
_REACH = 1.0  # metres along its route at which a flier stops for a door


class DoorOpening:
    """A flier's route goes through such a door as if it were open, so this watches the routes.

    Attributes:
        shut: The shut doors that some profile may open, by id.
        under_way: For each door that is being opened, the opener's id and the tick it will be done.
    """

    def __init__(self, core: Core, terrain: TerrainSystem, flying: Flying) -> None:
        self._core = core
        self._terrain = terrain
        self._flying = flying
        self.shut: dict[int, DoorState] = {}
        self.under_way: dict[int, tuple[int, int]] = {}

    def note(self, door: DoorState) -> None:
        """Follow a door that has come, changed or gone."""
        self.under_way.pop(door.id, None)
        if door.in_play and door.opened_by and not door.open:
            self.shut[door.id] = door
        else:
            self.shut.pop(door.id, None)

    def let_go(self, enemy_id: int) -> None:
        """End whatever one enemy was opening."""
        self.under_way = {door: it for door, it in self.under_way.items() if it[0] != enemy_id}

    def tick(self, tick: int) -> None:
        """Hold up those who have come to a door, and open it when one has waited long enough."""
        if tick % _EVERY:
            return
        for _, door in sorted(self.shut.items()):
            waiting = {enemy.id: enemy for enemy in self._waiting_at(door)}
            for enemy in waiting.values():
                self._flying.flock.hover(enemy.slot, _EVERY + 1)
            opener, done_at = self.under_way.pop(door.id, (-1, 0))
            if not waiting:
                continue
            if opener not in waiting:
                opener, done_at = min(waiting), tick + self._core.clock.ticks(door.open_time)
            self.under_way[door.id] = opener, done_at
            if tick >= done_at:
                door.open, enemy = True, waiting[opener]
                self._terrain.update(door)
                self._core.events.emit("DoorOpened", enemy, enemy=enemy.handle, door=door.handle)

    def to_data(self) -> list[Meta]:
        """The openings under way."""
        return [
            {"door": door, "enemy": enemy, "done_at": done_at}
            for door, (enemy, done_at) in sorted(self.under_way.items())
        ]

    def restore(self, data: list[Meta]) -> None:
        """The reverse of `to_data`."""
        self.under_way = {int(it["door"]): (int(it["enemy"]), int(it["done_at"])) for it in data}

    def _waiting_at(self, door: DoorState) -> list[EnemyState]:
        poses, flying, footprint = self._core.space.table, self._flying, door.prism.footprint
        near, reach = np.ones(len(poses), bool), poses["radius"] + _REACH
        for axis, low, high in zip("xy", footprint.min(axis=0), footprint.max(axis=0), strict=True):
            near &= (poses[axis] > low - reach) & (poses[axis] < high + reach)
        return [
            enemy
            for slot in np.flatnonzero(near).tolist()
            if (enemy := flying.fliers.get(slot))
            and enemy.profile.name in door.opened_by
            and not enemy.stunned()
            and flying.flock.door_ahead(slot, _REACH) == door.id
        ]
