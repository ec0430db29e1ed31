"""The pool system: carries reports to spawn pools, and to the enemies that listen for them."""

from __future__ import annotations

import math

from lurker.geometry._frame import Inner
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Parts, entity_of
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.pools._pool import PoolState, Tally
from lurker.simulation.systems.thinking._system import ThinkingSystem

_SPREAD = 1.5  # metres round the home within which members appear
_STORED_TALLY = (
    *("size", "waiting", "burst", "interval", "released_by", "place", "enabled"),
    *("reported_at", "released_at"),
)


class PoolSystem(System):
    """Releases pools, and takes their members back."""

    def __init__(
        self,
        core: Core,
        movement: MovementSystem,
        perception: PerceptionSystem,
        thinking: ThinkingSystem,
    ) -> None:
        self._core = core
        self._movement = movement
        self._perception = perception
        self._thinking = thinking
        self._pools: list[PoolState] = []
        self._pool_of = Parts[PoolState]()
        self._listeners: dict[EnemyState, None] = {}

    def add(self, profile: Profile, tally: Tally, carrier: EnemyState | None) -> PoolState:
        """Add a new pool. One that stays put must be near where its members can stand."""
        archetype = self.make_ready(profile)
        if carrier is None:
            self._movement.mover_for(profile).snap(archetype, tally.place, "The pool's home")
        return self._enter(PoolState(self._core.space, profile, tally, carrier))

    def make_ready(self, profile: Profile) -> Archetype:
        """Find and bake all that a pool's members will need, so that a release cannot fail."""
        self._core.brains.check(profile)
        return self._core.roster.archetype(profile)

    def change_profile(self, pool: PoolState, profile: Profile) -> None:
        """Give the members that are still to come another profile."""
        roster = self._core.roster
        roster.hold(roster.archetype(profile))
        roster.release(roster.archetype(pool.profile))
        pool.profile = profile

    def pool_of(self, enemy: EnemyState) -> PoolState | None:
        """The pool that an enemy came from."""
        return self._pool_of.find(enemy)

    def report(self, reporter: EnemyState) -> None:
        """Pass on to its team where an enemy last knew its target to be."""
        memories, head = self._perception.memories, self._thinking.head(reporter)
        target, place = memories.target(reporter), memories.last_known(reporter)
        if place is None:
            return
        names = {reporter.profile.name, head and head.name}
        for pool in self._pools:
            if pool.profile.team == reporter.team and names.intersection(pool.tally.released_by):
                self._release(pool, place)
        team = (each for each in self._listeners if each.team == reporter.team)
        self._perception.inform([each for each in team if each is not reporter], target, place)

    def alert(self, place: Inner, radius: float, team: str | None) -> None:
        """Release, on the game's own word, every pool within a radius."""
        for pool in self._pools:
            if team in (None, pool.profile.team) and math.dist(pool.place(), place) <= radius:
                self._release(pool, place, by_game=True)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy.alive and (enemy.profile.hearing.reports or enemy in self._pool_of):
            self._listeners[enemy] = None
        else:
            self._listeners.pop(enemy, None)

    def on_death(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self._listeners.pop(body, None)

    def on_remove(self, body: BodyState) -> None:
        if home := self._pool_of.get(body):
            home.tally.waiting += 1
            self._core.roster.promised += 1
            self._pool_of.retire(body)
        for pool in self._pools:
            if pool.carrier is body:
                pool.tally.place, pool.carrier = body.place(), None

    def save(self, out: Writer) -> None:
        out.meta["pools"] = [
            {
                "id": pool.id,
                "profile": out.profile(pool.profile),
                "carrier": pool.carrier and pool.carrier.id,
                "state": {name: getattr(pool.tally, name) for name in _STORED_TALLY},
            }
            for pool in self._pools
        ]

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if not isinstance(body, EnemyState):
            return {}
        pool = self._pool_of.get(body)
        return {"pool": out.value(pool and pool.handle, "A pool")}

    def load(self, saved: Reader) -> None:
        for data in saved.meta["pools"]:
            profile, enemies = saved.profile(data["profile"]), self._core.roster.enemies
            tally = Tally(*(data["state"][name] for name in _STORED_TALLY))
            tally.released_by, tally.place = tuple(tally.released_by), inner(tally.place)
            carrier = None if data["carrier"] is None else enemies[data["carrier"]]
            self.make_ready(profile)
            self._enter(PoolState(self._core.space, profile, tally, carrier), data["id"])

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if isinstance(body, EnemyState) and data["pool"] is not None:
            self._join(body, entity_of(saved.value(data["pool"])))

    def _enter(self, pool: PoolState, id: int | None = None) -> PoolState:
        self._core.roster.promise(pool.tally.waiting)
        self._core.roster.hold(self._core.roster.archetype(pool.profile))
        self._pools.append(self._core.roster.enter(pool, id))
        return pool

    def _join(self, enemy: EnemyState, pool: PoolState) -> None:
        self._pool_of[enemy] = pool
        self.on_configure(enemy, None)

    def _release(self, pool: PoolState, towards: Inner, *, by_game: bool = False) -> None:
        roster, tally = self._core.roster, pool.tally
        count = min(pool.due(by_game), tally.waiting) if tally.enabled else 0
        archetype, mover = roster.archetype(pool.profile), self._movement.mover_for(pool.profile)
        if not count or (home := mover.nearest(archetype, pool.place())) is None:
            return
        turn = math.atan2(towards[1] - home[1], towards[0] - home[0])
        for _ in range(count):
            place = mover.random_point(archetype, home, 0.0, _SPREAD, self._core.random.seed())
            tally.waiting -= 1
            roster.promised -= 1
            enemy = roster.spawn(pool.profile, place or home, (math.cos(turn), math.sin(turn)))
            self._join(enemy, pool)
            self._thinking.start(enemy)
