"""A world from named fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lurker._errors import warn
from lurker.brains import Node
from lurker.geometry._frame import Inner
from lurker.levels._level import Level
from lurker.navigation._mesh import BodySize
from lurker.simulation._body import GONE
from lurker.simulation._combat import Swing
from lurker.simulation._enemy import Enemy
from lurker.simulation._fixtures import Fixture
from lurker.simulation._pace import Pace
from lurker.simulation._pool import Pool, PoolState
from lurker.simulation._profile import Profile
from lurker.simulation._route import Route
from lurker.simulation._target import Footsteps, Target
from lurker.simulation._world import World
from lurker.simulation.saving import _fields
from lurker.simulation.saving._archive import Arrays, Meta, within
from lurker.simulation.saving._values import Handle, decode


def restore(meta: Meta, arrays: Arrays, brains: Mapping[str, Node] | None, threads: int) -> World:
    """The reverse of ``capture``. Damaged data raises one of Python's own errors."""
    level = Level._from_data(meta["level"], within("level", arrays))
    world = World(
        level, seed=meta["seed"], brains=brains, tick_rate=meta["tick_rate"], threads=threads
    )
    world._chance._state = int(meta["chance"])
    world._clock.tick, world._clock.ahead = int(meta["tick"]), float(meta["ahead"])
    world._roster.next_id = int(meta["next_id"])
    world._thinker.usual = float(meta["usual_thinks"])
    world._senses.noises = [tuple(noise) for noise in meta["noises"]]
    world.ambient_light = meta.get("ambient_light", 1.0)

    reader = _Reader(world, meta)
    exact = reader.terrain(arrays)
    reader.bodies()
    world._crowd.restore(meta["crowd"], within("crowd", arrays), exact)
    _restore_senses(world, meta["slots"], arrays)
    reader.minds()
    if "stealth" in meta:
        world._stealth.restore(meta["stealth"], within("stealth", arrays))
    world._events = reader.value(meta["events"])
    return world


def _restore_senses(world: World, used: int, arrays: Arrays) -> None:
    """A field that an older save lacks keeps the value of a new body."""
    for table in _fields.SENSE_TABLES:
        columns = getattr(world._senses, table)
        for name, saved in within(table, arrays).items():
            if name in columns:
                columns[name][:used] = saved
    world._senses.reconsider()
    world._thinker.wake_at[:used] = arrays["wake_at"]


def _inner(numbers: list[float]) -> Inner:
    x, y, z = map(float, numbers)
    return x, y, z


class _Reader:
    """Makes every handle first, and fills them in afterwards, since they refer to one another."""

    def __init__(self, world: World, meta: Meta) -> None:
        self._world = world
        self._meta = meta
        self._profiles = [Profile._from_data(data) for data in meta["profiles"]]
        self._handles: dict[int, Handle] = {}

    def value(self, data: Any) -> Any:
        return decode(data, self._handles.__getitem__)

    def terrain(self, arrays: Arrays) -> bool:
        """Make the changes again, and say whether the meshes are numbered as they were."""
        terrain = self._world._terrain
        terrain.areas = list(self._meta["areas"])
        for name, solid in (("dug_cells", False), ("built_cells", True)):
            if len(arrays[name]):
                terrain.set_cells(arrays[name], solid)
        for data in self._meta["fixtures"]:
            terrain.add(self._fixture(data), data["id"])
        exact = True
        for number, data in enumerate(self._meta["meshes"]):
            ground = terrain.ground(BodySize(**data["size"]))
            exact &= ground.restore(data["mesh"], within(f"meshes/{number}", arrays))
        return exact

    def bodies(self) -> None:
        world, meta, roster = self._world, self._meta, self._world._roster
        roster.reserve(meta["capacity"])
        roster.bodies = [None] * min(meta["slots"], roster.capacity)
        for data in meta["targets"]:
            target = self._target(data)
            pace = target._pace
            roster.seat_target(target, _inner(data["place"]))
            target.footsteps, target._pace = target._footsteps, pace
        for data in meta["enemies"]:
            self._enemy(data)
        roster.find_free()
        for data in meta["pools"]:
            self._pool(data)
        for data in meta["departed"]:
            self._departed(data)
        for name, notes in meta["blackboards"].items():
            world._blackboards[name] = self.value(notes)

    def minds(self) -> None:
        world, edited = self._world, dict[str, int]()
        for data in self._meta["enemies"]:
            enemy = world._roster.enemies[data["id"]]
            for name in _fields.ENEMY_VALUES:
                setattr(enemy, f"_{name}", self.value(data[name]))
            world._manager.tune_in(enemy)
            if "swing" in data:
                enemy._swing = Swing(**self.value(data["swing"]))
                world._combat.book(enemy, enemy._swing.tick)
            if not enemy._alive:
                world._combat.book(enemy, enemy._remove_at)
            if "brain" in data and not self._brain(enemy, data["brain"]):
                edited[data["brain"]["name"]] = edited.get(data["brain"]["name"], 0) + 1
        for name, count in edited.items():
            warn(
                f"The brain {name!r} has changed since this game was saved, so it starts afresh "
                f"in {count} of the enemies. They keep their memories and blackboards."
            )

    def _brain(self, enemy: Enemy, data: Meta) -> bool:
        """Give an enemy its brain, and say whether that is as it was."""
        world = self._world
        world._brains.recall(data["name"], data["digest"])
        enemy._brain_name, enemy._brain = data["name"], world._brains.find(data["name"])
        if enemy._brain.digest == data["digest"]:
            enemy._mind = enemy._brain.restore(self.value(data["mind"]))
            return True
        enemy._mind = enemy._brain.start()
        if enemy._alive and not enemy._commanded:
            enemy._stand()
            world._thinker.wake(enemy)
        return False

    def _fixture(self, data: Meta) -> Fixture:
        fixture: Fixture = _fields.FIXTURES[data["type"]](self._world, **data["settings"])
        fixture._id = data["id"]
        self._handles[fixture._id] = fixture
        return fixture

    def _target(self, data: Meta) -> Target:
        target = self._handles[data["id"]] = Target(self._world, data["id"], data["slot"])
        for name in _fields.TARGET_NUMBERS:
            setattr(target, f"_{name}", data[name])
        target._given, target._parting = tuple(data["position"]), _inner(data["place"])
        target._footsteps = data["footsteps"] and Footsteps(**data["footsteps"])
        pace = data["pace"]
        marks = [(time, way) for time, way in pace["marks"]]
        target._pace = Pace(_inner(pace["place"]), marks, pace["until"])
        return target

    def _enemy(self, data: Meta) -> None:
        world, profile = self._world, self._profiles[data["profile"]]
        enemy = self._handles[data["id"]] = Enemy(world, data["id"], data["slot"])
        for name in _fields.ENEMY_NUMBERS:
            setattr(enemy, f"_{name}", data[name])
        enemy._random._state = int(data["chance"])
        route = data["route"]
        enemy._route = Route(
            tuple(map(tuple, route["points"])), tuple(map(tuple, route["neighbours"]))
        )
        place, (x, y) = _inner(data["place"]), data["facing"]
        world._roster.seat_enemy(enemy, profile, world._kinds.of(profile), place, (x, y))

    def _pool(self, data: Meta) -> None:
        world, profile = self._world, self._profiles[data["profile"]]
        state = PoolState(**data["state"])
        state.released_by, state.place = tuple(state.released_by), _inner(data["state"]["place"])
        carrier = None if data["carrier"] is None else world._roster.enemies[data["carrier"]]
        pool = self._handles[data["id"]] = Pool(world, data["id"], profile, state, carrier)
        world._manager.make_ready(profile)
        world._roster.promise(state.waiting)
        world._manager.pools.append(pool)

    def _departed(self, data: Meta) -> None:
        if data["type"] == "target":
            self._target(data)
        elif data["type"] == "enemy":
            enemy = self._handles[data["id"]] = Enemy(self._world, data["id"], GONE)
            profile = self._profiles[data["profile"]]
            enemy._wear(profile, self._world._kinds.of(profile))
            enemy._parting, enemy._state = _inner(data["place"]), data["state"]
            enemy._home = enemy.position
        else:
            self._fixture(data)
