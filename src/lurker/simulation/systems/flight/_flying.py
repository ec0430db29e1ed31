"""Flying: the flock, as a way of moving."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lurker._jit import prepare
from lurker.geometry._frame import Inner
from lurker.navigation._mesh import NONE
from lurker.navigation._path import Path, PathContext
from lurker.navigation.crowd import Crowd, Signal
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._mover import Mover
from lurker.simulation.systems.movement._walking import gait_of
from lurker.simulation.systems.terrain._system import TerrainSystem

if TYPE_CHECKING:
    from lurker.navigation.flight._flock import Flock
    from lurker.simulation.systems.flight._skies import Skies


class Flying(Mover):
    """Moves the enemies that fly in a 3D level. Nothing is imported or made until one does.

    Attributes:
        fliers: By slot. One whose area has gone is not in the flock, and waits where it is.
    """

    def __init__(self, crowd: Crowd, core: Core, terrain: TerrainSystem) -> None:
        super().__init__(crowd)
        self._core = core
        self._terrain = terrain
        self.fliers: dict[int, EnemyState] = {}
        self.used = False

    @functools.cached_property
    def skies(self) -> Skies:
        """Where profiles fly."""
        from lurker.navigation.flight._airspace import QUERY_KERNELS
        from lurker.simulation.systems.flight._skies import Skies

        prepare(*QUERY_KERNELS)
        self.used = True
        return Skies(self._core, self._terrain)

    @functools.cached_property
    def flock(self) -> Flock:
        """The fliers' tables."""
        from lurker.navigation.flight._flock import Flock

        return Flock(self.crowd, 1 / self._core.clock.rate)

    def suits(self, profile: Profile) -> bool:
        return profile.movement.flies and profile.movement.navmesh and bool(self._core.frame.up)

    def prepare(self, archetype: Archetype) -> None:
        self.skies.wings(archetype.profile)
        self.skies.sky(archetype.profile)

    def enter(self, enemy: EnemyState, old: Archetype | None) -> None:
        self.fliers[enemy.slot] = enemy
        self.crowd.carry(enemy.slot, gait_of(enemy.profile))
        self.rehome(enemy, old is not None)

    def rehome(self, enemy: EnemyState, refit: bool) -> None:
        """Put a flier in its profile's airspace, and if ``refit``, where it has room there."""
        profile, flock = enemy.profile, self.flock
        flock.reserve()
        sky, place = self.skies.sky(profile), enemy.place()
        found = self.skies.nearest(profile, place) if refit else place
        if sky is None or found is None:
            flock.remove(enemy.slot)
            self.crowd.warp(enemy.slot, place)
            return
        flock.add(
            enemy.slot, sky.airspace, self.skies.route_wings(profile), swims=sky.zone is not None
        )
        if refit and math.dist(found, place) > 0.01:
            self.warp(enemy, found)
        elif refit:
            flock.take_off(enemy.slot)

    def leave(self, enemy: EnemyState) -> None:
        del self.fliers[enemy.slot]
        self.flock.remove(enemy.slot)

    def tick(self, tick: int) -> Iterable[tuple[int, Signal, int]]:
        if not self.fliers:
            return ()
        return [(slot, signal, NONE) for slot, signal in self.flock.tick(tick)]

    def snap(self, archetype: Archetype, place: Inner, name: str) -> Inner:
        return self.skies.snap(archetype.profile, place, name)

    def nearest(self, archetype: Archetype, place: Inner) -> Inner | None:
        return self.skies.nearest(archetype.profile, place)

    def place(self, enemy: EnemyState, place: Inner) -> None:
        self.crowd.place(enemy.slot, self.snap(enemy.archetype, place, "position"))
        self.flock.displace(enemy.slot)

    def warp(self, enemy: EnemyState, place: Inner) -> None:
        self.crowd.warp(enemy.slot, place)
        if enemy.slot in self.flock:
            self.flock.halt(enemy.slot)
            self.flock.take_off(enemy.slot)

    def push(self, enemy: EnemyState, velocity: Inner) -> None:
        if enemy.slot in self.flock:
            self.flock.push(enemy.slot, velocity)

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        self.push(enemy, velocity)

    def way(self, enemy: EnemyState) -> tuple[list[Inner], bool]:
        """The points ahead of an enemy, and whether they get to its goal."""
        return self.flock.way(enemy.slot) if enemy.slot in self.flock else ([], False)

    def corners(self, enemy: EnemyState) -> list[Inner]:
        return self.way(enemy)[0]

    def path(self, enemy: EnemyState, goal: Inner) -> Path:
        ahead, complete = self.way(enemy)
        return self._path([enemy.place(), *ahead], complete)

    def plan(self, profile: Profile, start: Inner, goal: Inner) -> Path:
        wings, sky = self.skies.route_wings(profile), self.skies.sky(profile)
        if sky is None or (first := self.skies.nearest(profile, start)) is None:
            return self._path([start], False)
        flight = sky.airspace.plan(wings, first, goal)
        return self._path([*map(wings.feet, flight.centres.tolist())], flight.complete)

    def can_reach(self, enemy: EnemyState, place: Inner) -> bool:
        wings, sky = self.skies.route_wings(enemy.profile), self.skies.sky(enemy.profile)
        return sky is not None and sky.airspace.reachable(wings, enemy.place(), place)

    def random_point(
        self, archetype: Archetype, centre: Inner, least: float, most: float, seed: int
    ) -> Inner | None:
        return self._draw(archetype.profile, centre, centre, (least, most), seed)

    def wander_point(
        self, enemy: EnemyState, around: Inner | None, least: float, most: float
    ) -> Inner | None:
        here = enemy.place()
        return self._draw(enemy.profile, here, around or here, (least, most), enemy.random.seed())

    def slide(self, archetype: Archetype, start: Inner, to: Inner) -> Inner:
        wings, sky = self.skies.wings(archetype.profile), self.skies.sky(archetype.profile)
        return start if sky is None else sky.airspace.slide(wings, start, to)

    def _draw(
        self, profile: Profile, start: Inner, around: Inner, reach: tuple[float, float], seed: int
    ) -> Inner | None:
        wings, sky = self.skies.wings(profile), self.skies.sky(profile)
        return sky.airspace.random_point(wings, start, around, reach, seed) if sky else None

    def _path(self, points: list[Inner], complete: bool) -> Path:
        length = math.fsum(itertools.starmap(math.dist, itertools.pairwise(points)))
        rows = [(*point, 0, NONE) for point in points]
        return Path(PathContext(self._core.frame, None), rows, length, complete)
