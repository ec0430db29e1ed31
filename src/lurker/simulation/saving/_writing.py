"""A world as named fields."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lurker._errors import BadValueError, warn
from lurker.levels._level import level_to_data
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._stored import Arrays, Meta, under
from lurker.simulation.core._system import System
from lurker.simulation.profiles._profile import Profile, profile_to_data
from lurker.simulation.saving import _format
from lurker.simulation.saving._values import encode

# The stored names of an enemy's plain fields, and its attributes that hold them.
_ENEMY_FIELDS = {
    "id": "id",
    "slot": "slot",
    "alive": "alive",
    "health": "health",
    "state": "state",
    "commanded": "commanded",
    "group": "group",
    "ready_at": "ready_at",
    "stunned_until": "stunned_until",
    "chance": "random.state",
}
_ENEMY_VALUES = operator.attrgetter(*_ENEMY_FIELDS.values(), "home", "route")
_POSE = ("x", "y", "z", "face_x", "face_y")


def capture(core: Core) -> tuple[Meta, Arrays]:
    """All that a save holds: the state, the level, and the meshes as edits have left them."""
    out = SaveWriter(core, warn)
    out.write_all()
    return out.finished()


def capture_state(core: Core) -> tuple[Meta, Arrays]:
    """Everything that changes, but for the events that wait for the next step."""
    out = SaveWriter(core)
    out.write_state(events=False)
    return out.assembled(_format.STATE)


class SaveWriter:
    """Collects the profiles in use, and the entities that are referred to though they have gone."""

    def __init__(self, core: Core, on_change: Callable[[str], None] | None = None) -> None:
        self._core = core
        self._on_change = on_change
        self.meta: Meta = {}
        self.arrays: Arrays = {}
        self._profiles: dict[tuple[Profile, object], int] = {}
        self._gone: dict[int, Entity] = {}
        self._later: dict[str, Callable[[], Arrays]] = {}
        self._enemies: Iterator[Meta] = iter(())

    def value(self, value: Any, where: str) -> Any:
        """A value that may hold handles and events, as JSON."""
        if value is None:
            return None
        return encode(value, where, self.id_of, self._core.events.classes, self._on_change)

    def deferred(self, value: Any, where: str, body: BodyState) -> Any:
        """`value`, for a field that every enemy has."""
        return self.value(value, where.format(body))

    def postponed(self, make: Callable[[], Any], where: str, body: BodyState) -> Any:
        """`deferred`, for a value that can be made later."""
        return self.deferred(make(), where, body)

    def after_bodies(self) -> None:
        """Every deferred value has been handed over."""

    def profile(self, profile: Profile) -> int:
        """The number under which a profile is stored."""
        return self._profiles.setdefault((profile, profile.source), len(self._profiles))

    def profiles(self) -> list[Meta]:
        """Those that have been numbered."""
        return [profile_to_data(profile) for profile, _ in self._profiles]

    def later(self, folder: str, arrays: Callable[[], Arrays]) -> None:
        """Store arrays that will not change."""
        self._later[folder] = arrays

    def write_all(self) -> None:
        """Take from the world all of a save that could change."""
        core = self._core
        self.write_state(events=True)
        self.meta["capacity"] = core.roster.capacity
        self.meta["prepared"] = [profile_to_data(each) for each in core.roster.prepared]
        for system in core.systems:
            system.save_derived(self)

    def finished(self, pause: Callable[[], None] = lambda: None) -> tuple[Meta, Arrays]:
        """The whole save, after `write_all`. It reads nothing of the world but its level."""
        self.meta["level"], level = level_to_data(self._core.level)
        self.arrays |= under("level", level)
        return self.assembled(_format.DOCUMENT, pause)

    def assembled(
        self, names: _format.Names, pause: Callable[[], None] = lambda: None
    ) -> tuple[Meta, Arrays]:
        """What has been written, in its stored order. ``pause`` is called after each enemy."""
        meta = _format.in_order(self.meta | {"enemies": []}, names)
        for record in self._enemies:
            meta["enemies"].append(record)
            pause()
        for folder, arrays in self._later.items():
            self.arrays |= under(folder, arrays())
            pause()
        return meta, self.arrays

    def write_state(self, events: bool) -> None:
        """Fill in the core's names, and have each system fill in its own."""
        core, roster, clock = self._core, self._core.roster, self._core.clock
        self.arrays["wake_at"] = core.alarms.at[: len(roster.bodies)]
        self.meta |= {
            "seed": core.seed,
            "chance": core.random.state,
            "tick_rate": clock.rate,
            "tick": clock.tick,
            "ahead": clock.ahead,
            "next_id": roster.next_id,
            "slots": len(roster.bodies),
            "targets": [self._target(each) for each in roster.targets.values()],
        }
        self._enemies = self._take_enemies()
        self.after_bodies()
        for system in core.systems:
            system.save(self)
        self.meta["blackboards"] = {
            group: self.value(notes, f"world.blackboard({group!r})")
            for group, notes in sorted(core.blackboards.items())
            if notes
        }
        self.meta["events"] = self.value(core.events.waiting if events else [], "An event")
        self.meta["departed"] = [self.departed(self._gone[id]) for id in sorted(self._gone)]
        self.meta["profiles"] = self.profiles()

    def departed(self, entity: Entity) -> Meta:
        """As much of something that has gone as its handle can still be asked for."""
        if isinstance(entity, TargetState):
            data: Meta = _format.in_order(self._target(entity), _format.TARGET)
            return data | {"type": "target"}
        if not isinstance(entity, EnemyState):
            return entity.record()
        return {
            "id": entity.id,
            "type": "enemy",
            "profile": self.profile(entity.profile),
            "place": entity.parting,
            "state": entity.state,
        }

    def id_of(self, entity: Entity) -> int:
        """The id to store for a handle."""
        if entity.space is not self._core.space:
            raise BadValueError(f"A blackboard holds {entity!r}, which belongs to another world.")
        if not entity.in_play:
            self._gone[entity.id] = entity
        return entity.id

    def _target(self, target: TargetState) -> Meta:
        data = {
            "id": target.id,
            "slot": target.slot,
            "place": target.place(),
            "alive": target.alive,
            "health": target.health,
            "max_health": target.max_health,
            "team": target.team,
            "radius": target.radius,
            "height": target.height,
            "standing": target.standing,
            "position": target.given,
        }
        if target.height != target.given_height:
            data["given_height"] = target.given_height
        for system in self._core.systems:
            data |= system.save_body(target, self)
        return data

    def _take_enemies(self) -> Iterator[Meta]:
        """Gather the enemies' fields now, column by column, and make their records when asked."""
        core = self._core
        enemies, slots = list(core.roster.enemies.values()), core.roster.enemy_slots()
        profiles = {id(each.profile): each.profile for each in enemies}
        numbers = {key: self.profile(profile) for key, profile in profiles.items()}
        return _records(
            list(map(_ENEMY_VALUES, enemies)),
            [numbers[id(each.profile)] for each in enemies],
            np.column_stack([core.space.table[name][slots] for name in _POSE]),
            [
                self.deferred(each.blackboard, "{!r}.blackboard", each) if each.blackboard else {}
                for each in enemies
            ],
            *(
                [system.save_body(each, self) or None for each in enemies]
                for system in core.systems
                if type(system).save_body is not System.save_body and not system.is_unused()
            ),
        )


def _records(*columns: Any) -> Iterator[Meta]:
    for (*plain, home, route), profile, pose, blackboard, *parts in zip(*columns, strict=True):
        x, y, z, *facing = pose.tolist()
        record: Meta = dict(zip(_ENEMY_FIELDS, plain, strict=True))
        record |= {"profile": profile, "place": [x, y, z], "facing": facing}
        record |= {"blackboard": blackboard, "home": {"$tuple": list(home)}}
        record["route"] = {"points": route.points, "neighbours": route.neighbours}
        for fields in filter(None, parts):
            record |= fields
        yield _format.in_order(record, _format.ENEMY)
