"""The queue of events, and the alarms that wake brains."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lurker._jit import Longs
from lurker.senses._tables import WAKE_NOW
from lurker.simulation.core._clock import Clock
from lurker.simulation.core._entities import BodyState

NEVER = 2**63 - 1


@functools.cache
def maker_of(kind: Any) -> Callable[..., Any]:
    """A function that makes a frozen dataclass with slots, from fields in order or by name.

    The class's own ``__init__`` pays for a call to get each field past the freeze. This fills in
    an unfrozen subclass and then changes its class, which is several times as quick.
    """
    thawed = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    scope = {"_kind": kind, "_new": object.__new__, "_draft": type("Draft", (kind,), thawed)}
    fields = dataclasses.fields(kind)
    names = [field.name for field in fields]
    body = "".join(f"_it.{name} = {name}; " for name in names)
    source = f"def make({', '.join(names)}): _it = _new(_draft); {body}_it.__class__ = _kind"
    exec(f"{source}; return _it", scope)  # as dataclasses itself does, from the fields' names
    make: Callable[..., Any] = scope["make"]
    make.__defaults__ = tuple(it.default for it in fields if it.default is not dataclasses.MISSING)
    return make


class EventQueue:
    """Events wait here until the step ends.

    Systems name an event's class instead of importing it, since the classes refer to the handles,
    and the handles to the systems.

    Attributes:
        classes: The public classes of events, and of other records that a save may hold, by name.
        listeners: Called with the body that an event concerns, and the event.
    """

    def __init__(self, clock: Clock, classes: Mapping[str, Any]) -> None:
        self._clock = clock
        self.classes = classes
        self.waiting: list[Any] = []
        self.listeners: list[Callable[[BodyState, object], None]] = []

    def emit(self, kind: str, concerned: BodyState | None, /, **fields: Any) -> None:
        """Hand an event to the game, and to the brain of the body that it concerns.

        Fields are as the game gets them: handles, and points in its own units.
        """
        self.post(maker_of(self.classes[kind])(self._clock.now, **fields), concerned)

    def maker(self, kind: str) -> Callable[..., Any]:
        """For events that come by the hundred: makes one from its fields in order, time first."""
        return maker_of(self.classes[kind])

    def post(self, event: object, concerned: BodyState | None) -> None:
        """`emit` for an event that is already made."""
        self.waiting.append(event)
        if concerned is not None:
            for listener in self.listeners:
                listener(concerned, event)

    def take(self) -> list[Any]:
        """Empty the queue."""
        events, self.waiting = self.waiting, []
        return events


class Alarms:
    """The tick at which each slot's brain next thinks. Kernels and systems all set them.

    Attributes:
        cells: The same as ``at``, but quicker for one number at a time.
    """

    def __init__(self) -> None:
        self.at: Longs = np.zeros(0, np.int64)
        self.cells = self.at.data

    def reserve(self, slots: int) -> None:
        """Make room for more bodies."""
        self.at = np.append(self.at, np.full(slots - len(self.at), NEVER))
        self.cells = self.at.data

    def wake(self, enemy: BodyState) -> None:
        """Have an enemy think in the next round."""
        if enemy.alive:
            self.cells[enemy.slot] = WAKE_NOW
