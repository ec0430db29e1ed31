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
from lurker.simulation._pool import Pool
from lurker.simulation._profile import Profile
from lurker.simulation._target import Footsteps
from lurker.simulation._world import World
from lurker.simulation.saving import _values
from lurker.simulation.saving._reading import _Reader
from lurker.simulation.saving._values import Handle
from lurker.simulation.saving._writing import _Writer

_PLAIN = frozenset({bool, float, str, type(None)})
_WIDEST = 2**63


def settled(value: Any) -> Any:
    """The value with its iterators run out, so that both the journal and the call can read it."""
    if isinstance(value, Iterator):
        return tuple(map(settled, value))
    if type(value) in (list, tuple) and not _PLAIN.issuperset(map(type, value)):
        return type(value)(map(settled, value))
    if isinstance(value, dict):
        return {key: settled(item) for key, item in value.items()}
    return value


class Encoder:
    """Adds an entry to the journal for each profile, and each handle that has gone, when met."""

    def __init__(self, world: World, entries: list[Any]) -> None:
        self._world, self._entries = world, entries
        self._profiles: dict[tuple[Profile, object], int] = {}
        self._gone: set[int] = set()

    def argument(self, value: Any) -> Any:
        """An engine's vector becomes a list, and any other object stands for its truth."""
        if type(value) in _PLAIN:
            return value
        if type(value) is tuple and _PLAIN.issuperset(map(type, value)):
            return value
        if isinstance(value, Handle):
            return {"$handle": self._handle(value)}
        if isinstance(value, Profile):
            return {"$profile": self._profile(value)}
        if isinstance(value, Node):
            name = self._world._brains.name_of(value)
            return {"$brain": [name, self._world._brains.find(name).digest]}
        if isinstance(value, Marker):
            return {"$marker": [value.position, value.points, bool(value.closed)]}
        if isinstance(value, Footsteps):
            return {"$footsteps": dataclasses.asdict(value)}
        return self._plain(value)

    def note(self, value: Any, where: str) -> str:
        """A blackboard's value, as a save would write it."""
        return json.dumps(_values.encode(value, where, self._handle))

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

    def _handle(self, handle: Handle) -> int:
        if handle._world is not self._world:
            raise BadValueError(f"{handle!r} belongs to another world.")
        if not (isinstance(handle, Pool) or handle.in_play or handle.id in self._gone):
            writer = _Writer(self._world)
            data = writer.departed(handle)
            profiles = [profile._to_data() for profile, _ in writer.profiles]
            self._entries.append(["$gone", json.dumps([data, profiles])])
            self._gone.add(handle.id)
        return handle.id

    def _profile(self, profile: Profile) -> int:
        if (key := (profile, profile.source)) not in self._profiles:
            self._entries.append(["$profile", json.dumps(profile._to_data())])
            self._profiles[key] = len(self._profiles)
        return self._profiles[key]


class Decoder:
    """The reverse of `Encoder`, for the world that is being replayed."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._profiles: list[Profile] = []
        self._handles: dict[int, Handle] = {}
        self.meet(*world.enemies, *world.targets, *world._terrain.fixtures.values())

    def meet(self, *things: object) -> None:
        """Keep handles, which `World.find` would not give once they have gone."""
        self._handles.update((each.id, each) for each in things if isinstance(each, Handle))

    def add_profile(self, text: str) -> None:
        """Take a ``$profile`` entry."""
        self._profiles.append(Profile._from_data(json.loads(text)))

    def add_gone(self, text: str) -> None:
        """Take a ``$gone`` entry."""
        data, profiles = json.loads(text)
        if data["id"] not in self._handles:
            reader = _Reader(self._world, {"profiles": profiles})
            reader._departed(data)
            self.meet(reader._handles[data["id"]])

    def handle(self, id: int) -> Any:
        """The handle with an id."""
        return self._world.find(id) or self._handles[id]

    def note(self, text: str) -> Any:
        """A blackboard's value."""
        return _values.decode(json.loads(text), self.handle)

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
                self._world._brains.recall(name, digest)
                return name
            case {"$marker": parts}:
                position, points, closed = self.argument(parts)
                return Marker(position=position, points=points, closed=closed)
            case {"$footsteps": fields}:
                return Footsteps(**fields)
            case {"$dict": pairs}:
                return dict(self.argument(pairs))
        return data
