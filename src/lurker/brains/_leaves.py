"""Leaves that take time: actions and waiting."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any, TypeAlias, overload

from lurker._checks import text
from lurker._errors import BadValueError
from lurker.brains._arguments import (
    Duration,
    Hook,
    Seconds,
    hook,
    name_of,
    polling,
    takes_run,
)
from lurker.brains._instance import NO_NODE, Aborted, BrainInstance
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, BaseNode, Node, Status
from lurker.brains._run import Run, RunRecord

Deed: TypeAlias = Callable[[Any], Status | bool | None] | Callable[[Any, Run], Status | bool | None]


class Action(BaseNode):
    """A leaf that runs a user's function until that succeeds or fails. Its record is a `Run`."""

    def __init__(
        self,
        function: Deed,
        start: Hook | None,
        halt: Hook | None,
        name: str | None,
        poll: bool | float,
    ) -> None:
        self._takes_run = takes_run(function, "An action")
        self._function: Callable[..., object] = function
        super().__init__("action", name_of(function) if name is None else text(name, "name"))
        self._start = None if start is None else hook(start, "An action's start")
        self._halt = None if halt is None else hook(halt, "An action's halt")
        self._poll = polling(poll)
        self._succeeded = f"{self.label} succeeded"
        self._failed = f"{self.label} failed"
        self.__doc__ = function.__doc__

    def tick(self, instance: BrainInstance) -> Status:
        if instance.aborted:
            raise Aborted
        instance.current = self
        run = instance.record_of[self.index]
        if run is None:
            run = instance.record_of[self.index] = RunRecord(instance)
            instance.acted = True
            if self._start is not None:
                self._start(instance.agent, run)
                if instance.aborted:
                    raise Aborted
        agent = instance.agent
        answer = self._function(agent, run) if self._takes_run else self._function(agent)
        if answer is RUNNING:
            if self._poll is not None:
                instance.poll_in(self._poll)
            if run.alarm < instance.wake:
                instance.passed(run.alarm)
            return RUNNING
        succeeded = answer is SUCCESS or (answer is not FAILURE and _as_success(answer))
        instance.record_of[self.index] = None
        if instance.holder == self.index:
            instance.holder = NO_NODE
        instance.cause = self._succeeded if succeeded else self._failed
        return SUCCESS if succeeded else FAILURE

    def close(self, instance: BrainInstance, record: Any) -> None:
        if self._halt is not None:
            instance.current = self
            self._halt(instance.agent, record)

    def encode(self, record: Any) -> Any:
        return record.to_data()

    def decode(self, instance: BrainInstance, data: Any) -> Any:
        return RunRecord.from_data(instance, data)


def _as_success(answer: object) -> bool:
    if answer is None:
        return True
    if answer in (True, False):  # By equality, for NumPy's booleans.
        return bool(answer)
    raise BadValueError(
        f"An action must return SUCCESS, FAILURE, RUNNING, a bool or None, "
        f"not {reprlib.repr(answer)}."
    )


@overload
def action(
    function: Deed,
    /,
    *,
    start: Hook | None = None,
    halt: Hook | None = None,
    name: str | None = None,
    poll: bool | float = True,
) -> Node: ...
@overload
def action(
    *,
    start: Hook | None = None,
    halt: Hook | None = None,
    name: str | None = None,
    poll: bool | float = True,
) -> Callable[[Deed], Node]: ...
def action(
    function: Deed | None = None,
    /,
    *,
    start: Hook | None = None,
    halt: Hook | None = None,
    name: str | None = None,
    poll: bool | float = True,
) -> Node | Callable[[Deed], Node]:
    """Make a leaf of a function that does something, over as many thinks as it needs.

    The function and its hooks take ``(enemy)`` or ``(enemy, run)``; see `Run`. It returns
    RUNNING to be called again, SUCCESS (or True, or None) or FAILURE (or False)::

        @action(start=lambda enemy: enemy.go_to(enemy.home))
        def go_back(enemy: lurker.Enemy) -> Status:
            return RUNNING if enemy.move_status == "moving" else SUCCESS

    Args:
        start: Called before the function's first call in each run.
        halt: Called if the run is cut short. Every start has exactly one finish or one halt.
            The order that a halted action gave is dropped whether or not it has this hook.
        name: What to call it in diagrams and errors, in place of the function's name.
        poll: True calls it a few times a second while it runs, and a number sets the seconds
            between. With False it is called only when the enemy is woken, or after `Run.wake_in`.
    """
    if function is None:
        return lambda function: Action(function, start, halt, name, poll)
    return Action(function, start, halt, name, poll)


class Wait(BaseNode):
    """A leaf that succeeds after a time. Its record is when that is up."""

    def __init__(self, seconds: Seconds) -> None:
        self._duration = Duration(seconds, "wait()'s seconds")
        super().__init__("wait", f"wait {self._duration.label}")

    def tick(self, instance: BrainInstance) -> Status:
        end = instance.record_of[self.index]
        if end is None:
            end = instance.record_of[self.index] = self._duration.end(instance, self)
        if not instance.passed(end):
            return RUNNING
        instance.record_of[self.index] = None
        instance.cause = "the wait was over"
        return SUCCESS


def wait(seconds: Seconds) -> Node:
    """Do nothing for a time, then succeed.

    Here and wherever a brain takes a time, give seconds of world time, a ``(least, most)`` range
    to draw from, or a function of the enemy that returns either.
    """
    return Wait(seconds)
