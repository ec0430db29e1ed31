"""A world as named fields."""

from __future__ import annotations

import dataclasses
from typing import Any

from lurker._errors import BadValueError
from lurker.simulation._body import Body
from lurker.simulation._enemy import Enemy
from lurker.simulation._fixtures import Fixture
from lurker.simulation._pool import Pool
from lurker.simulation._profile import Profile
from lurker.simulation._target import Target
from lurker.simulation._world import World
from lurker.simulation.saving import _fields
from lurker.simulation.saving._archive import Arrays, Meta, under
from lurker.simulation.saving._values import Handle, encode

_FIXTURE_NAMES: dict[type, str] = {kind: name for name, kind in _fields.FIXTURES.items()}


def capture(world: World) -> tuple[Meta, Arrays]:
    """All that a save holds: the state, the level, and the meshes as edits have left them."""
    meta, arrays = capture_state(world)
    meta["level"], level = world.level._to_data()
    arrays |= under("level", level)
    meta["areas"], meta["meshes"] = world._terrain.areas, []
    meta["capacity"] = world._roster.capacity
    for number, (size, ground) in enumerate(world._terrain.meshes().items()):
        about, mesh = ground.to_data()
        meta["meshes"].append({"size": size._asdict(), "mesh": about})
        arrays |= under(f"meshes/{number}", mesh)
    return meta, arrays


def capture_state(world: World, *, events: bool = True) -> tuple[Meta, Arrays]:
    """Everything that changes. ``events`` are those that wait for the next step."""
    writer, roster, clock = _Writer(world), world._roster, world._clock
    crowd, arrays = world._crowd.to_data()
    arrays = under("crowd", arrays)
    used = len(roster.bodies)
    for table in _fields.SENSE_TABLES:
        columns = getattr(world._senses, table)
        kept = {name: columns[name][:used] for name in columns if name not in _fields.NOT_SAVED}
        arrays |= under(table, kept)
    stealth, stealth_arrays = world._stealth.to_data()
    arrays |= under("stealth", stealth_arrays)
    arrays["wake_at"] = world._thinker.wake_at[:used]
    arrays["built_cells"] = world._terrain.changed_cells(True)
    arrays["dug_cells"] = world._terrain.changed_cells(False)
    meta = {
        "seed": world._seed,
        "chance": world._chance._state,
        "tick_rate": clock.rate,
        "tick": clock.tick,
        "ahead": clock.ahead,
        "next_id": roster.next_id,
        "slots": used,
        "usual_thinks": world._thinker.usual,
        "crowd": crowd,
        "ambient_light": world.ambient_light,
        "stealth": stealth,
        "noises": world._senses.noises,
        "fixtures": [writer.fixture(each) for each in world._terrain.fixtures.values()],
        "targets": [writer.target(each) for each in roster.targets.values()],
        "enemies": [writer.enemy(each) for each in roster.enemies.values()],
        "pools": [writer.pool(each) for each in world._manager.pools],
        "blackboards": {
            group: writer.value(notes, f"world.blackboard({group!r})")
            for group, notes in sorted(world._blackboards.items())
            if notes
        },
        "events": writer.value(world._events if events else [], "An event"),
    }
    meta["departed"] = [writer.departed(each) for each in writer.gone.values()]
    meta["profiles"] = [profile._to_data() for profile, _ in writer.profiles]
    return meta, arrays


class _Writer:
    """Collects the profiles in use, and the handles that are held though they have gone."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.profiles: dict[tuple[Profile, object], int] = {}
        self.gone: dict[int, Body | Fixture] = {}

    def value(self, value: Any, where: str) -> Any:
        return encode(value, where, self._handle)

    def _handle(self, handle: Handle) -> int:
        if handle._world is not self._world:
            raise BadValueError(f"A blackboard holds {handle!r}, which belongs to another world.")
        if not isinstance(handle, Pool) and not handle.in_play:
            self.gone[handle.id] = handle
        return handle.id

    def _profile(self, profile: Profile) -> int:
        return self.profiles.setdefault((profile, profile.source), len(self.profiles))

    def fixture(self, fixture: Fixture) -> Meta:
        kind = _FIXTURE_NAMES[type(fixture)]
        return {"id": fixture.id, "type": kind, "settings": fixture._settings()}

    def target(self, target: Target) -> Meta:
        steps = target._footsteps
        return {name: getattr(target, f"_{name}") for name in _fields.TARGET_NUMBERS} | {
            "id": target._id,
            "slot": target._slot,
            "position": target._given,
            "place": target._place(),
            "footsteps": steps and dataclasses.asdict(steps),
            "pace": dataclasses.asdict(target._pace),
        }

    def enemy(self, enemy: Enemy) -> Meta:
        data = {name: getattr(enemy, f"_{name}") for name in _fields.ENEMY_NUMBERS}
        for name in _fields.ENEMY_VALUES:
            data[name] = self.value(getattr(enemy, f"_{name}"), f"{enemy!r}.{name}")
        if enemy._brain is not None and enemy._mind is not None:
            mind = self.value(enemy._mind.to_data(), f"The run.data of {enemy!r}")
            data["brain"] = {"name": enemy._brain_name, "digest": enemy._brain.digest, "mind": mind}
        if enemy._swing is not None:
            data["swing"] = self.value(enemy._swing._asdict(), "An attack")
        return data | {
            "id": enemy._id,
            "slot": enemy._slot,
            "profile": self._profile(enemy._profile),
            "place": enemy._place(),
            "facing": enemy._heading(),
            "chance": enemy._random._state,
            "route": enemy._route._asdict(),
        }

    def pool(self, pool: Pool) -> Meta:
        return {
            "id": pool._id,
            "profile": self._profile(pool._profile),
            "carrier": pool._carrier and pool._carrier._id,
            "state": dataclasses.asdict(pool._state),
        }

    def departed(self, handle: Body | Fixture) -> Meta:
        if isinstance(handle, Fixture):
            return self.fixture(handle)
        if isinstance(handle, Target):
            return self.target(handle) | {"type": "target"}
        assert isinstance(handle, Enemy)
        profile, place = self._profile(handle._profile), handle._parting
        return {
            "id": handle._id,
            "type": "enemy",
            "profile": profile,
            "place": place,
            "state": handle._state,
        }
