"""A world from named fields."""

from __future__ import annotations

from typing import Any

from lurker.levels._level import Level, level_from_data
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import GONE, BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._route import Route
from lurker.simulation.core._stored import Arrays, Meta, inner, within
from lurker.simulation.profiles._profile import Profile, profile_from_data
from lurker.simulation.saving import _format
from lurker.simulation.saving._values import decode


def level_in(meta: Meta, arrays: Arrays) -> Level:
    """The level that a save holds."""
    return level_from_data(meta["level"], within("level", arrays))


def restore(core: Core, meta: Meta, arrays: Arrays) -> None:
    """The reverse of ``capture``, into a new world. Damaged data raises one of Python's errors."""
    _format.check(meta)
    SaveReader(core, meta, arrays).read_state()


class SaveReader:
    """Makes every entity first, and fills them in afterwards, since they refer to one another."""

    def __init__(self, core: Core, meta: Meta, arrays: Arrays) -> None:
        self._core = core
        self.meta = meta
        self.arrays = arrays
        self._profiles = [profile_from_data(data) for data in meta["profiles"]]
        self._gone: dict[int, Entity] = {}

    def value(self, data: Any) -> Any:
        """A value that may hold handles and events."""
        return decode(data, self._handle, self._core.events.classes)

    def profile(self, number: int) -> Profile:
        """A stored profile."""
        return self._profiles[number]

    def read_state(self) -> None:
        """Take up the core's names, and have each system take up its own."""
        core, roster, meta = self._core, self._core.roster, self.meta
        core.random.state = meta["chance"]
        core.clock.tick, core.clock.ahead = int(meta["tick"]), float(meta["ahead"])
        roster.next_id, roster.loading = int(meta["next_id"]), True
        for system in core.systems:
            system.load_level(self)
        for data in meta.get("prepared", ()):
            roster.keep_prepared(profile_from_data(data))
        self._seat_bodies()
        for data in meta["departed"]:
            self.departed(data)
        core.alarms.at[: meta["slots"]] = self.arrays["wake_at"]
        for system in core.systems:
            system.load(self)
        for data in meta["targets"]:
            self._fill_in(roster.targets[data["id"]], data)
        for data in meta["enemies"]:
            enemy = roster.enemies[data["id"]]
            enemy.blackboard, enemy.home = self.value([data["blackboard"], data["home"]])
            self._fill_in(enemy, data)
        core.blackboards |= {name: self.value(notes) for name, notes in meta["blackboards"].items()}
        core.events.waiting = self.value(meta["events"])
        roster.loading = False
        for system in core.systems:
            system.after_load()

    def departed(self, data: Meta) -> Entity:
        """Make something that had gone."""
        entity: Entity
        if data["type"] == "target":
            self._fill_in(entity := self._target(data), data)
        elif data["type"] == "enemy":
            entity = enemy = self._new_enemy(data, GONE)
            enemy.parting = inner(data["place"])
            enemy.home = enemy.position()
        else:
            made = (system.load_departed(data) for system in self._core.systems)
            (found,) = (each for each in made if each)
            entity = self._core.roster.bind(found)
            entity.id = data["id"]
        self._gone[entity.id] = entity
        return entity

    def _handle(self, id: int) -> Any:
        return (self._core.roster.find(id) or self._gone[id]).handle

    def _seat_bodies(self) -> None:
        roster, meta = self._core.roster, self.meta
        roster.reserve(meta["capacity"])
        roster.bodies += [None] * min(meta["slots"], roster.capacity)
        for data in meta["targets"]:
            roster.seat(self._target(data), inner(data["place"]))
        for data in meta["enemies"]:
            x, y = data["facing"]
            roster.seat(self._enemy(data), inner(data["place"]), (x, y))
        roster.find_free()

    def _fill_in(self, body: BodyState, data: Meta) -> None:
        for system in self._core.systems:
            system.load_body(body, data, self)

    def _target(self, data: Meta) -> TargetState:
        target = self._core.roster.bind(TargetState(self._core.space, data["id"], data["slot"]))
        target.alive, target.team = data["alive"], data["team"]
        target.health, target.max_health = data["health"], data["max_health"]
        target.radius, target.height = data["radius"], data["height"]
        target.standing = data["standing"]
        target.given_height = data["given_height" if "given_height" in data else "height"]
        target.given, target.parting = tuple(data["position"]), inner(data["place"])
        return target

    def _new_enemy(self, data: Meta, slot: int) -> EnemyState:
        core, profile = self._core, self.profile(data["profile"])
        enemy = core.roster.bind(EnemyState(core.space, data["id"], slot, core.seed))
        enemy.take_profile(profile, core.roster.archetype(profile))
        enemy.state = data["state"]
        return enemy

    def _enemy(self, data: Meta) -> EnemyState:
        enemy, route = self._new_enemy(data, data["slot"]), data["route"]
        enemy.alive, enemy.health = data["alive"], data["health"]
        enemy.commanded, enemy.group = data["commanded"], data["group"]
        enemy.ready_at, enemy.stunned_until = data["ready_at"], data["stunned_until"]
        enemy.random.state = data["chance"]
        enemy.route = Route(
            tuple(map(tuple, route["points"])), tuple(map(tuple, route["neighbours"]))
        )
        return enemy
