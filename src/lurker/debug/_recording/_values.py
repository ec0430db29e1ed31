"""The arguments of inputs as plain data. What MessagePack lacks is a map with one ``$tag`` key."""

from __future__ import annotations

import dataclasses
import json
import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lurker._errors import BadValueError
from lurker.brains import Node
from lurker.levels._marker import Marker
from lurker.simulation.api._handle import core_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import Entity, Handle, entity_of
from lurker.simulation.profiles._profile import Profile, profile_from_data, profile_to_data
from lurker.simulation.saving import _values
from lurker.simulation.saving._reading import SaveReader
from lurker.simulation.saving._writing import SaveWriter
from lurker.simulation.systems.targets._footsteps import Footsteps

_PLAIN = frozenset({bool, float, str, type(None)})
_WIDEST = 2**63


def settled(value: Any) -> Any:
    """The value with its iterators run out, so that both the journal and the call can read it."""
    if type(value) in _PLAIN:
        return value
    if type(value) in (list, tuple):
        return value if _PLAIN.issuperset(map(type, value)) else type(value)(map(settled, value))
    if isinstance(value, Iterator):
        return tuple(map(settled, value))
    if isinstance(value, dict):
        return {key: settled(item) for key, item in value.items()}
    return value


class Encoder:
    """Adds an entry to the journal for each profile, and each handle that has gone, when met."""

    def __init__(self, world: World, entries: list[Any]) -> None:
        self._core, self._entries = core_of(world), entries
        self._profiles: dict[tuple[Profile, object], int] = {}
        self._gone: set[int] = set()

    def argument(self, value: Any) -> Any:
        """An engine's vector becomes a list, and any other object stands for its truth."""
        if type(value) in _PLAIN:
            return value
        if type(value) is tuple and _PLAIN.issuperset(map(type, value)):
            return value
        if isinstance(value, Handle):
            return {"$handle": self._id_of(entity_of(value))}
        if isinstance(value, Profile):
            return {"$profile": self._profile(value)}
        if isinstance(value, Node):
            name = self._core.brains.name_of(value)
            return {"$brain": [name, self._core.brains.find(name).digest]}
        if isinstance(value, Marker):
            return {"$marker": [value.position, value.points, bool(value.closed)]}
        if isinstance(value, Footsteps):
            return {"$footsteps": dataclasses.asdict(value)}
        return self._plain(value)

    def note(self, value: Any, where: str) -> str:
        """A blackboard's value, as a save would write it."""
        return json.dumps(_values.encode(value, where, self._id_of, self._core.events.classes))

    def _plain(self, value: Any) -> Any:
        if isinstance(value, str):
            return "".join(value)
        if isinstance(value, numbers.Integral) and abs(int(value)) < _WIDEST:
            return int(value)
        if isinstance(value, Mapping):
            return {"$dict": [[self.argument(part) for part in item] for item in value.items()]}
        if isinstance(value, set | frozenset) and all(isinstance(each, str) for each in value):
            value = sorted(value)
        if getattr(value, "ndim", None) == 0:
            return self.argument(value.item())
        if isinstance(value, Iterable) or hasattr(value, "__getitem__"):
            return [self.argument(each) for each in value]
        return float(value) if hasattr(value, "__float__") else bool(value)

    def _id_of(self, entity: Entity) -> int:
        if entity.space is not self._core.space:
            raise BadValueError(f"{entity!r} belongs to another world.")
        if not (entity.in_play or entity.id in self._gone):
            writer = SaveWriter(self._core)
            self._entries.append(
                ["$gone", json.dumps([writer.departed(entity), writer.profiles()])]
            )
            self._gone.add(entity.id)
        return entity.id

    def _profile(self, profile: Profile) -> int:
        if (key := (profile, profile.source)) not in self._profiles:
            self._entries.append(["$profile", json.dumps(profile_to_data(profile))])
            self._profiles[key] = len(self._profiles)
        return self._profiles[key]


class Decoder:
    """The reverse of `Encoder`, for the world that is being replayed."""

    def __init__(self, world: World) -> None:
        self._world, self._core = world, core_of(world)
        self._profiles: list[Profile] = []
        self._handles: dict[int, Handle] = {}
        self.meet(
            *world.enemies, *world.targets, *(it.handle for it in self._core.roster.others.values())
        )

    def meet(self, *things: object) -> None:
        """Keep handles, which `World.find` would not give once they have gone."""
        self._handles.update(
            (entity_of(each).id, each) for each in things if isinstance(each, Handle)
        )

    def add_profile(self, text: str) -> None:
        """Take a ``$profile`` entry."""
        self._profiles.append(profile_from_data(json.loads(text)))

    def add_gone(self, text: str) -> None:
        """Take a ``$gone`` entry."""
        data, profiles = json.loads(text)
        if data["id"] not in self._handles:
            self.meet(SaveReader(self._core, {"profiles": profiles}, {}).departed(data).handle)

    def handle(self, id: int) -> Any:
        """The handle with an id."""
        return self._world.find(id) or self._handles[id]

    def note(self, text: str) -> Any:
        """A blackboard's value."""
        return _values.decode(json.loads(text), self.handle, self._core.events.classes)

    def argument(self, data: Any) -> Any:
        """An argument. Every sequence comes back as a tuple."""
        match data:
            case list():
                return tuple(map(self.argument, data))
            case {"$handle": id}:
                return self.handle(id)
            case {"$profile": number}:
                return self._profiles[number]
            case {"$brain": [name, digest]}:
                self._core.brains.recall(name, digest)
                return name
            case {"$marker": parts}:
                position, points, closed = self.argument(parts)
                return Marker(position=position, points=points, closed=closed)
            case {"$footsteps": fields}:
                return Footsteps(**fields)
            case {"$dict": pairs}:
                return dict(self.argument(pairs))
        return data
