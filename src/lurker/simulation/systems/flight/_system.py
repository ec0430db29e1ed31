"""The flight system: keeps fliers in line with the world, and saves and explains them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable

import numpy as np

from lurker._jit import Floats, Floats2, Ints
from lurker.geometry._layers import IMPASSABLE
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity
from lurker.simulation.core._stored import Reader, Writer, under, within
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.flight._doors import DoorOpening
from lurker.simulation.systems.flight._flying import Flying
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._fixtures import AreaState, DoorState, OutlinedState
from lurker.simulation.systems.terrain._system import TerrainSystem

_LOOK_DOWN = 1000.0  # metres


class FlightSystem(System):
    """Adds `Flying` to the ways of moving. In a top-down level a flier walks, on its own mesh."""

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        movement: MovementSystem,
        perception: PerceptionSystem,
    ) -> None:
        self._core = core
        self._terrain = terrain
        self.flying = Flying(movement.crowd, core, terrain)
        self.doors = DoorOpening(core, terrain, self.flying)
        movement.movers.append(self.flying)
        self._senses, perception.hears_in_flight = perception.senses, self.flying.suits

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        if not self.flying.suits(profile):
            return ()
        from lurker.navigation.flight._flock import KERNELS
        from lurker.navigation.flight._volume import BAKE_KERNELS

        return (*KERNELS, *BAKE_KERNELS)

    def prepare(self, archetype: Archetype) -> None:
        if self.flying.suits(archetype.profile):
            self._senses.flown = self._ways_round

    def on_archetype_dropped(self, archetype: Archetype) -> None:
        if self.flying.used:
            self.flying.skies.forget(archetype.profile)

    def reserve(self, slots: int) -> None:
        if self.flying.used:
            self.flying.flock.reserve()

    def resolve(self, tick: int) -> None:
        if self.flying.fliers and self.doors.shut:
            self.doors.tick(tick)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        self.on_death(enemy)

    def on_death(self, body: BodyState) -> None:
        if self.doors.under_way:
            self.doors.let_go(body.id)

    def on_spawn(self, enemy: EnemyState) -> None:
        if enemy.slot in self.flying.fliers:
            self.flying.flock.take_off(enemy.slot)

    def on_remove(self, body: BodyState) -> None:
        if self.flying.fliers:
            self.flying.flock.forget(body.slot)

    def on_level_changed(self, fixture: Entity | None) -> None:
        flying = self.flying
        if isinstance(fixture, DoorState):
            self.doors.note(fixture)
        if not (flying.used and isinstance(fixture, OutlinedState)):
            return
        if isinstance(fixture, AreaState) and flying.skies.note_area(fixture):
            for enemy in flying.fliers.values():
                if enemy.profile.movement.keep_to == fixture.name:
                    flying.rehome(enemy, refit=True)
        if isinstance(fixture, DoorState) and (names := flying.skies.note_doors()):
            for enemy in flying.fliers.values():
                if enemy.profile.name in names:
                    flying.rehome(enemy, refit=False)
        if flying.fliers:
            flying.flock.note_change()

    def save(self, out: Writer) -> None:
        if self.flying.fliers:
            debt, arrays = self.flying.flock.to_data()
            out.meta["flight"] = {"debt": debt, "door_openings": self.doors.to_data()}
            out.arrays |= under("flight", arrays)

    def load(self, saved: Reader) -> None:
        if self.flying.fliers:
            self.flying.flock.restore(saved.meta["flight"]["debt"], within("flight", saved.arrays))
            self.doors.restore(saved.meta["flight"]["door_openings"])

    def snapshot_body(self, body: BodyState) -> Facts:
        if (enemy := self.flying.fliers.get(body.slot)) is None:
            return {}
        return {"flies": (enemy.radius, enemy.height, enemy.profile.movement.keep_to)}

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        if self.flying.fliers.get(enemy.slot) is not enemy or not enemy.alive:
            return {}
        (x, y, z), area = enemy.place(), enemy.profile.movement.keep_to
        if enemy.slot not in self.flying.flock:
            return {"flight": f"stranded: it has no room in any area called {area!r}"}
        ground = self._terrain.collision.cast((x, y, z), (x, y, z - _LOOK_DOWN), IMPASSABLE)
        line = f"in {area!r}" if area else "in the air"
        line += f", {ground.share * _LOOK_DOWN:.1f} m above the ground" if ground else ""
        ahead, complete = self.flying.way(enemy)
        if left := sum(itertools.starmap(math.dist, itertools.pairwise([(x, y, z), *ahead]))):
            line += f", with {left:.1f} m to go"
        return {"flight": line if complete else f"{line}; no way to its goal is wide enough"}

    def _ways_round(self, slots: Ints, sounds: Floats2, limits: Floats) -> Floats:
        """Sound comes to a flier by the ways that it could fly, banned ones included."""
        lengths, skies = np.full(len(slots), np.inf), self.flying.skies
        for row, enemy in enumerate(self._core.roster.enemies_at(slots.tolist())):
            if sky := skies.sky(enemy.profile):
                trip = enemy.place(), sounds[row].tolist(), float(limits[row])
                wings = skies.wings(enemy.profile)
                wings = wings._replace(hull=wings.hull._replace(mask=IMPASSABLE))
                lengths[row] = sky.airspace.distance(wings, *trip)
        return lengths
