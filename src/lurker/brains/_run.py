"""One run of an action or one stay in a state, as hooks see it and as a save stores it."""

from __future__ import annotations

import math
from typing import Any

from lurker._checks import number
from lurker.brains._instance import SLACK, BrainInstance

_PLAIN = frozenset((float, int, bool, str, type(None)))


class Run:
    """One run of an action, or one stay in a state, from its start to its finish or halt.

    An action or a hook that takes a second argument is handed this.

    Attributes:
        data: Scratch space, empty at the start. It is saved with the world, so it may hold
            whatever a blackboard may.
    """

    __slots__ = ("data",)
    data: dict[str, Any]

    @property
    def now(self) -> float:
        """The world's time, in seconds."""
        raise NotImplementedError

    @property
    def elapsed(self) -> float:
        """Seconds since the run began."""
        raise NotImplementedError

    @property
    def events(self) -> tuple[object, ...]:
        """The events of this think. In ``enter`` and ``exit``, the one behind the transition."""
        raise NotImplementedError

    @property
    def due(self) -> bool:
        """Whether the time last given to `wake_in` has passed."""
        raise NotImplementedError

    def wake_in(self, seconds: float) -> None:
        """Have the brain think after this long, even if nothing else happens; see `due`."""
        raise NotImplementedError


class RunRecord(Run):
    """The implementation of `Run`.

    Attributes:
        alarm: When `wake_in` is up. It is infinite until that is called.
        reason: For a state, why it was entered.
    """

    __slots__ = ("_began", "_instance", "alarm", "reason")

    def __init__(self, instance: BrainInstance, reason: str = "") -> None:
        self._instance = instance
        self._began = instance.now
        self.alarm = math.inf
        self.reason = reason
        self.data = {}

    @property
    def now(self) -> float:
        return self._instance.now

    @property
    def elapsed(self) -> float:
        return self._instance.now - self._began

    @property
    def events(self) -> tuple[object, ...]:
        return tuple(self._instance.events)

    @property
    def due(self) -> bool:
        return self.alarm <= self._instance.now + SLACK

    def wake_in(self, seconds: float) -> None:
        instance = self._instance
        self.alarm = instance.now + number(seconds, "wake_in's seconds", least=0)
        if self.due:  # No time at all means the next tick.
            instance.wake = instance.now

    def frozen(self) -> RunRecord | None:
        """A copy for `to_data` to read later, if `data` is so plain that a shallow one will do."""
        twin = object.__new__(RunRecord)
        twin._began, twin.alarm, twin.reason = self._began, self.alarm, self.reason
        if type(self.data) is not dict:
            return None
        for key, value in self.data.items():
            if type(key) is not str or not (
                type(value) in _PLAIN
                or (type(value) is tuple and _PLAIN.issuperset(map(type, value)))
            ):
                return None
        twin.data = self.data.copy()
        return twin

    def to_data(self) -> dict[str, Any]:
        """What a save stores."""
        alarm = None if self.alarm == math.inf else self.alarm
        return {"began": self._began, "alarm": alarm, "reason": self.reason, "data": self.data}

    @classmethod
    def from_data(cls, instance: BrainInstance, data: dict[str, Any]) -> RunRecord:
        """The reverse of `to_data`."""
        run = cls(instance, str(data["reason"]))
        run._began = float(data["began"])
        run.alarm = math.inf if data["alarm"] is None else float(data["alarm"])
        run.data = dict(data["data"])
        return run
