"""What all handles share: their way into the simulation, and the marker for recordings."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import Entity, Handle
from lurker.simulation.registry import Systems

F = TypeVar("F", bound=Callable[..., Any])

SETTER = "="
"""Put before a property's name in a recording's journal."""


class Delegating:
    """The world, or a handle: it holds no state but the simulation that it delegates to."""

    __slots__ = ()
    _core: Core
    _systems: Systems


class EntityHandle(Handle, Delegating):
    """The base of every handle but the world's."""

    __slots__ = ("_core", "_systems", "_world")

    def __init__(self, world: Any, state: Entity) -> None:
        self._world = world
        self._core, self._systems = core_of(world), systems_of(world)
        self._state = state

    @property
    def id(self) -> int:
        """A number that survives saving; see ``world.find``."""
        return self._state.id


def core_of(owner: Delegating) -> Core:
    """The core behind a world or a handle, for Lurker's own tools."""
    return owner._core  # noqa: SLF001


def systems_of(owner: Delegating) -> Systems:
    """The systems behind a world or a handle, for Lurker's own tools."""
    return owner._systems  # noqa: SLF001


def batched(method: F) -> F:
    """Mark, under `recorded`, an edit that reads no mesh, and so need not end a batch of edits."""
    vars(method)["batched"] = True
    return method


def recorded(method: F) -> F:
    """Mark a method that changes the world, so that a recording repeats the game's calls of it.

    Its name and its arguments' names are then part of the recording format.
    """
    name, settles = method.__name__, "batched" not in vars(method)

    @functools.wraps(method)
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        schedule = self._core.schedule
        if schedule.unsettled and settles:
            schedule.unsettled()
        witness = schedule.witness
        if witness is None or witness.busy:
            return method(self, *args, **kwargs)
        return witness.call(self, name, method, args, kwargs)

    vars(call)["recorded"] = True
    return cast(F, call)


def recorded_setter(setter: F) -> F:
    """`recorded`, for a property's setter. Every public setter needs it."""
    name, settles = SETTER + setter.__name__, "batched" not in vars(setter)

    @functools.wraps(setter)
    def call(self: Any, value: Any) -> None:
        schedule = self._core.schedule
        if schedule.unsettled and settles:
            schedule.unsettled()
        witness = schedule.witness
        if witness is None or witness.busy:
            setter(self, value)
        else:
            witness.call(self, name, setter, (value,), {})

    vars(call)["recorded"] = True
    return cast(F, call)


def recorded_call(kind: type, name: str) -> Callable[..., Any] | None:
    """The marked method or setter that a journal's name stands for. A file can call no other."""
    member = getattr(kind, name.removeprefix(SETTER), None)
    function = getattr(member, "fset", None) if name.startswith(SETTER) else member
    return function if getattr(function, "recorded", False) else None
