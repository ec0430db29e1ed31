"""Conditions, actions and waiting."""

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
    event_kind,
    event_label,
    hook,
    matches,
    name_of,
    of_agent,
    polling,
)
from lurker.brains._mind import NOBODY, Aborted, BrainInstance, Run
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Node, Status

Question: TypeAlias = Callable[[Any], object]
Deed: TypeAlias = Callable[[Any], Status | bool | None] | Callable[[Any, Run], Status | bool | None]


class Condition(Node):
    """A leaf that answers yes or no at once. Combine them with ``~``, ``&`` and ``|``."""

    def __init__(self, label: str, opposite: str = "") -> None:
        super().__init__(label)
        self._opposite = opposite or f"not {label}"

    def __invert__(self) -> Condition:
        return _Not(self)

    def __and__(self, other: Condition | Question) -> Condition:
        return _Pair(self, as_condition(other, "The right side of &"), either=False)

    def __or__(self, other: Condition | Question) -> Condition:
        return _Pair(self, as_condition(other, "The right side of |"), either=True)

    def __bool__(self) -> bool:
        raise BadValueError(
            f"The condition {self._label} has no answer outside a brain. "
            f"Combine conditions with ~, & and |, in place of not, and and or."
        )

    def _holds(self, mind: BrainInstance) -> bool:
        raise NotImplementedError

    def _tick(self, mind: BrainInstance) -> Status:
        if self._holds(mind):
            mind.cause = self._label
            return SUCCESS
        mind.cause = self._opposite
        return FAILURE


class Asked(Condition):
    """A condition that calls a function."""

    def __init__(self, function: Question, name: str | None, poll: bool | float) -> None:
        self._function = of_agent(function, "A condition")
        super().__init__(name_of(function) if name is None else text(name, "name"))
        self._poll = polling(poll)
        self._polled = () if self._poll is None else (self,)
        self.__doc__ = function.__doc__

    def _holds(self, mind: BrainInstance) -> bool:
        if self._poll is None:
            return self._ask(mind)
        original = self._polled[0]  # This node may be a brain's numbered copy of it.
        if mind.answers and mind.answers[0][0] is original:
            answer = mind.answers.pop(0)[1]
        else:
            answer = self._ask(mind)
        mind.watch += ((original, answer),)
        return answer

    def _ask(self, mind: BrainInstance) -> bool:
        if mind.doomed:
            raise Aborted
        mind.current = self
        if self._poll is not None:
            mind.ask_at = min(mind.ask_at, mind.now + (self._poll or mind.poll))
        answer = self._function(mind.agent)
        if answer is True or answer is False:
            return answer
        if isinstance(answer, Status):
            raise BadValueError(f"A condition must return True or False, not {answer.name}.")
        return bool(answer)


class _Not(Condition):
    def __init__(self, inner: Condition) -> None:
        super().__init__(inner._opposite, inner._label)
        self._inner = inner
        self._listens, self._polled = inner._listens, inner._polled

    def _holds(self, mind: BrainInstance) -> bool:
        return not self._inner._holds(mind)


class _Pair(Condition):
    def __init__(self, left: Condition, right: Condition, *, either: bool) -> None:
        label = (" or " if either else " and ").join(
            f"({side._label})"
            if isinstance(side, _Pair) and side._either != either
            else side._label
            for side in (left, right)
        )
        super().__init__(label, f"not ({label})")
        self._left, self._right = left, right
        self._either: bool = either
        self._listens = left._listens + right._listens
        self._polled = left._polled + right._polled

    def _holds(self, mind: BrainInstance) -> bool:
        if self._either:
            return self._left._holds(mind) or self._right._holds(mind)
        return self._left._holds(mind) and self._right._holds(mind)


class _Received(Condition):
    def __init__(self, kind: str | type) -> None:
        super().__init__(f"received {event_label(kind)}")
        self._listens = (kind,)

    def _holds(self, mind: BrainInstance) -> bool:
        if any(matches(event, self._listens) for event in mind.events):
            mind.poll_in()  # The answer will have changed by the next think.
            return True
        return False


def as_condition(value: Condition | Question, where: str) -> Condition:
    """``value`` as a condition; a plain function becomes a polled one."""
    if isinstance(value, Condition):
        return value
    if isinstance(value, Node):
        raise BadValueError(
            f"{where} must be a condition, and {value._label} is not. "
            f"Combine conditions with ~, & and |."
        )
    return Asked(of_agent(value, where), None, True)


@overload
def condition(
    function: Question, /, *, name: str | None = None, poll: bool | float = True
) -> Condition: ...
@overload
def condition(
    *, name: str | None = None, poll: bool | float = True
) -> Callable[[Question], Condition]: ...
def condition(
    function: Question | None = None, /, *, name: str | None = None, poll: bool | float = True
) -> Condition | Callable[[Question], Condition]:
    """Make a leaf of a function that takes the enemy and answers yes or no.

    ::

        @condition
        def is_wounded(enemy: lurker.Enemy) -> bool:
            return enemy.health < 30

    Args:
        name: What to call it in diagrams and errors, in place of the function's name.
        poll: True asks again a few times a second while the answer matters, and a number sets
            the seconds between. False lets the brain sleep: use it when the answer changes only
            with something that wakes the enemy anyway, such as sight or an order ending.
    """
    if function is None:
        return lambda function: Asked(function, name, poll)
    return Asked(function, name, poll)


def received(event: str | type, /) -> Condition:
    """A condition that holds in the one think in which this event arrives.

    ``event`` is one of the world's event classes, or a name sent with ``enemy.send``. Since it
    holds so briefly, put it first in a sequence with memory.
    """
    return _Received(event_kind(event, "received()'s event"))


class Action(Node):
    """A leaf that runs a user's function until that succeeds or fails."""

    def __init__(
        self,
        function: Deed,
        start: Hook | None,
        halt: Hook | None,
        name: str | None,
        poll: bool | float,
    ) -> None:
        self._function = hook(function, "An action")
        super().__init__(name_of(function) if name is None else text(name, "name"))
        self._start = None if start is None else hook(start, "An action's start")
        self._halt = None if halt is None else hook(halt, "An action's halt")
        self._poll = polling(poll)
        self._succeeded = f"{self._label} succeeded"
        self._failed = f"{self._label} failed"
        self.__doc__ = function.__doc__

    def _tick(self, mind: BrainInstance) -> Status:
        if mind.doomed:
            raise Aborted
        mind.current = self
        run = mind.records.get(self._index)
        if run is None:
            run = mind.records[self._index] = Run(mind)
            mind.acted = True
            if self._start is not None:
                self._start(mind.agent, run)
                if mind.doomed:
                    raise Aborted
        answer: object = self._function(mind.agent, run)
        if answer is RUNNING:
            if self._poll is not None:
                mind.poll_in(self._poll)
            mind.passed(run._alarm)
            return RUNNING
        succeeded = answer is SUCCESS or (answer is not FAILURE and _as_success(answer))
        del mind.records[self._index]
        if mind.holder == self._index:
            mind.holder = NOBODY
        mind.cause = self._succeeded if succeeded else self._failed
        return SUCCESS if succeeded else FAILURE

    def _close(self, mind: BrainInstance, record: Any) -> None:
        if self._halt is not None:
            mind.current = self
            self._halt(mind.agent, record)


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
        def flee(enemy: lurker.Enemy) -> Status:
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


class Wait(Node):
    """A leaf that succeeds after a time."""

    def __init__(self, seconds: Seconds) -> None:
        self._duration = Duration(seconds, "wait()'s seconds")
        super().__init__(f"wait {self._duration.label}")

    def _tick(self, mind: BrainInstance) -> Status:
        end = mind.records.get(self._index)
        if end is None:
            end = mind.records[self._index] = self._duration.end(mind, self)
        if not mind.passed(end):
            return RUNNING
        del mind.records[self._index]
        mind.cause = "the wait was over"
        return SUCCESS


def wait(seconds: Seconds) -> Node:
    """Do nothing for a time, then succeed.

    Here and wherever a brain takes a time, give seconds of world time, a ``(least, most)`` range
    to draw from, or a function of the enemy that returns either.
    """
    return Wait(seconds)
