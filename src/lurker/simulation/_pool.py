"""The manager: pools of reinforcements, and the reports that release and guide them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lurker._checks import text
from lurker.geometry._frame import Inner, Point
from lurker.senses._tables import NOBODY, Source
from lurker.simulation._body import Body, Handle
from lurker.simulation._enemy import Enemy
from lurker.simulation._profile import Profile

if TYPE_CHECKING:
    from lurker.simulation._world import World

_SPREAD = 1.5  # metres round the home within which members appear
_SHORTEST_BREAK = 1.0  # seconds without a report before a sighting counts as over
_LONG_AGO = -(2**40)


@dataclass(slots=True)
class PoolState:
    """A pool's settings and its tallies. Times are ticks, but for ``interval``."""

    size: int
    waiting: int
    burst: int
    interval: float
    released_by: tuple[str, ...]
    place: Inner
    enabled: bool = True
    reported_at: int = _LONG_AGO
    released_at: int = _LONG_AGO


def kinds_in(released_by: Iterable[Profile | str] | Profile | str) -> tuple[str, ...]:
    """The names that ``released_by`` stands for. They are sorted, since it may be a set."""
    several = isinstance(released_by, Iterable) and not isinstance(released_by, str)
    given: Any = released_by if several else (released_by,)
    names = (each.name if isinstance(each, Profile) else each for each in given)
    return tuple(sorted(text(name, "Each of released_by") for name in names))


class Pool(Handle):
    """Reinforcements that wait out of play, made by ``world.add_pool``.

    A member that despawns, or whose corpse is cleared away, goes back in and carries nothing over.
    """

    __slots__ = ("__weakref__", "_carrier", "_id", "_profile", "_state", "_world")

    def __init__(
        self, world: World, id: int, profile: Profile, state: PoolState, carrier: Enemy | None
    ) -> None:
        self._world = world
        self._id = id
        self._profile = profile
        self._state = state
        self._carrier = carrier

    def __repr__(self) -> str:
        return f"<Pool {self._id} ({self.waiting} of {self.size} {self._profile.name} waiting)>"

    @property
    def id(self) -> int:
        """A number that survives saving; see ``world.find``."""
        return self._id

    @property
    def profile(self) -> Profile:
        """Its members' profile."""
        return self._profile

    @property
    def size(self) -> int:
        """How many members it has, waiting or out."""
        return self._state.size

    @property
    def waiting(self) -> int:
        """How many are still inside."""
        return self._state.waiting

    @property
    def members(self) -> list[Enemy]:
        """Those that are out, in order of release."""
        return [enemy for enemy in self._world._roster.enemies.values() if enemy._pool is self]

    @property
    def position(self) -> Point:
        """Where its home is now. If that is an enemy who has gone, where it last stood."""
        return self._world._frame.point_out(*self._place())

    @property
    def enabled(self) -> bool:
        """Set it False to release no more. Members that are out carry on."""
        return self._state.enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._state.enabled = bool(enabled)

    def _place(self) -> Inner:
        return self._carrier._place() if self._carrier else self._state.place

    def _due(self, by_game: bool) -> int:
        """Note a report, and say how many it lets out."""
        state, clock = self._state, self._world._clock
        interval = max(clock.ticks(state.interval), 1)
        silence, state.reported_at = clock.tick - state.reported_at, clock.tick
        broken, all_in = silence > clock.ticks(_SHORTEST_BREAK), state.waiting == state.size
        afresh = (broken or by_game) if all_in and state.burst else (broken and silence > interval)
        if afresh:
            state.released_at = clock.tick
            return state.burst
        count = (clock.tick - state.released_at) // interval
        state.released_at += count * interval
        return count

    def _release(self, towards: Inner, *, by_game: bool = False) -> None:
        world, state = self._world, self._state
        count = min(self._due(by_game), state.waiting) if state.enabled else 0
        kind, home = world._kinds.of(self._profile), self._place()
        if count and kind.ground is not None:
            found = kind.ground.nearest(home, math.inf)
            home, count = (home, 0) if found is None else (found[1], count)
        turn = math.atan2(towards[1] - home[1], towards[0] - home[0])
        for _ in range(count):
            seed = world._chance._bits() >> 1
            place = kind.ground and kind.ground.random_point(home, 0.0, _SPREAD, seed, kind.costs)
            state.waiting -= 1
            world._roster.promised -= 1
            facing = (math.cos(turn), math.sin(turn))
            enemy = world._roster.spawn(self._profile, kind, place or home, facing)
            enemy._pool = self
            world._manager.tune_in(enemy)
            world._thinker.give_brain(enemy, self._profile.brain)


class Manager:
    """Carries reports to pools, and to the enemies that listen for them."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.pools: list[Pool] = []
        self.radios: dict[Enemy, None] = {}

    def make_ready(self, profile: Profile) -> None:
        """Find and bake all that a pool's members will need, so that a release cannot fail."""
        self._world._brains.check(profile)
        self._world._kinds.of(profile)

    def tune_in(self, enemy: Enemy) -> None:
        """Note whether reports reach an enemy."""
        if enemy._alive and (enemy._pool is not None or enemy._profile.hearing.reports):
            self.radios[enemy] = None
        else:
            self.radios.pop(enemy, None)

    def take_back(self, enemy: Enemy) -> None:
        """Note that an enemy is leaving play."""
        if enemy._pool is not None:
            enemy._pool._state.waiting += 1
            self._world._roster.promised += 1
        for pool in self.pools:
            if pool._carrier is enemy:
                pool._state.place, pool._carrier = enemy._place(), None

    def report(self, reporter: Enemy, target: Body | None, place: Inner) -> None:
        """Pass on what one enemy knows to its team."""
        names = {reporter._profile.name, reporter._brain_name}
        for pool in self.pools:
            if pool._profile.team == reporter._team and names.intersection(pool._state.released_by):
                pool._release(place)
        team = [each for each in self.radios if each._team == reporter._team]
        self.inform([each for each in team if each is not reporter], target, place)

    def alert(self, place: Inner, radius: float, team: str | None, target: Body | None) -> None:
        """Pass on the game's own word to every pool and every enemy within the radius."""
        for pool in self.pools:
            if team in (None, pool._profile.team) and math.dist(pool._place(), place) <= radius:
                pool._release(place, by_game=True)
        enemies = [
            enemy
            for enemy in self._world._roster.enemies.values()
            if team in (None, enemy._team)
            and (radius == math.inf or math.dist(enemy._place(), place) <= radius)
        ]
        self.inform(enemies, target, place)

    def inform(self, enemies: list[Enemy], target: Body | None, place: Inner) -> None:
        """Put a report in memory. Those who do not hunt the target learn only of the place."""
        world = self._world
        told: dict[int, list[int]] = {}
        for enemy in enemies:
            hunted = target and target._alive and world._kinds.hunts(enemy._kind, target._team)
            told.setdefault(target._slot if target and hunted else NOBODY, []).append(enemy._slot)
        for who, slots in told.items():
            world._senses.tell(
                np.array(slots, np.int32), who, place, Source.REPORT, world._clock.tick
            )
