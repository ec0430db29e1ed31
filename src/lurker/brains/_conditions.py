"""Conditions: leaves that answer yes or no, and their combinations."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any, TypeAlias, overload

from lurker._checks import text
from lurker._errors import BadValueError
from lurker.brains._arguments import (
    event_kind,
    event_label,
    matches,
    name_of,
    of_agent,
    polling,
)
from lurker.brains._instance import Aborted, BrainInstance
from lurker.brains._node import FAILURE, SUCCESS, BaseNode, Node, Status

Question: TypeAlias = Callable[[Any], object]
Alternatives: TypeAlias = list[list[tuple["BaseCondition", bool]]]

# Each | inside an & doubles the alternatives. Real conditions have a handful.
_MOST_ALTERNATIVES = 256


class Condition(Node):
    """A leaf that answers yes or no at once. Combine them with ``~``, ``&`` and ``|``."""

    def __invert__(self) -> Condition:
        raise NotImplementedError

    def __and__(self, other: Condition | Question) -> Condition:
        raise NotImplementedError

    def __or__(self, other: Condition | Question) -> Condition:
        raise NotImplementedError


class BaseCondition(BaseNode, Condition):
    """The implementation of `Condition`.

    Attributes:
        opposite: The label of its negation.
        identity: Equal for two conditions that a planner may take as the same fact.
    """

    def __init__(self, label: str, opposite: str = "") -> None:
        super().__init__("condition", label)
        self.opposite = opposite or f"not {label}"
        self.identity: object = self

    def __invert__(self) -> Condition:
        return _Not(self)

    def __and__(self, other: Condition | Question) -> Condition:
        return _Pair(self, as_condition(other, "The right side of &"), either=False)

    def __or__(self, other: Condition | Question) -> Condition:
        return _Pair(self, as_condition(other, "The right side of |"), either=True)

    def __bool__(self) -> bool:
        raise BadValueError(
            f"The condition {self.label} has no answer outside a brain. "
            f"Combine conditions with ~, & and |, in place of not, and and or."
        )

    def holds(self, instance: BrainInstance) -> bool:
        """Its answer in this think."""
        raise NotImplementedError

    def alternatives(self, answer: bool) -> Alternatives:
        """The ways in which it can have this answer, in disjunctive normal form."""
        return [[(self, answer)]]

    def tick(self, instance: BrainInstance) -> Status:
        if self.holds(instance):
            instance.cause = self.label
            return SUCCESS
        instance.cause = self.opposite
        return FAILURE


class Asked(BaseCondition):
    """A condition that calls a function, and is not polled."""

    def __init__(self, function: Question, name: str | None) -> None:
        self.function: Question = of_agent(function, "A condition")
        super().__init__(name_of(function) if name is None else text(name, "name"))
        self.identity = function
        self.__doc__ = function.__doc__

    def __repr__(self) -> str:
        return f"<asked {self.label!r}>"  # A brain's digest includes this, so it must not change.

    def holds(self, instance: BrainInstance) -> bool:
        if instance.aborted:
            raise Aborted
        instance.current = self
        answer = self.function(instance.agent)
        return answer if answer is False or answer is True else as_answer(answer)


class _Watched(Asked):
    """A condition that calls a function, and is polled."""

    def __init__(self, function: Question, name: str | None, interval: float) -> None:
        super().__init__(function, name)
        self.interval = interval
        self.polled = (self,)
        self._entries = ((self, False),), ((self, True),)  # for a watch; all agents share them

    def holds(self, instance: BrainInstance) -> bool:
        # This node may be a brain's numbered copy of the one that a poll asked.
        if instance.answers and instance.answers[0][0] is self.polled[0]:
            answer = instance.answers.pop(0)[1]
        else:
            due = instance.now + (self.interval or instance.poll)
            if due < instance.ask_at and not instance.aborted:
                instance.ask_at = due
            answer = Asked.holds(self, instance)
        instance.watch += self._entries[answer]
        return answer


def as_answer(answer: object) -> bool:
    """What a condition's function returned, as a bool."""
    if isinstance(answer, Status):
        raise BadValueError(f"A condition must return True or False, not {answer.name}.")
    return bool(answer)


def _asked(function: Question, name: str | None, poll: bool | float) -> Asked:
    interval = polling(poll)
    return Asked(function, name) if interval is None else _Watched(function, name, interval)


class _Not(BaseCondition):
    """The negation of a condition."""

    def __init__(self, inner: BaseCondition) -> None:
        super().__init__(inner.opposite, inner.label)
        self._inner = inner
        self.listens, self.polled = inner.listens, inner.polled

    def holds(self, instance: BrainInstance) -> bool:
        return not self._inner.holds(instance)

    def alternatives(self, answer: bool) -> Alternatives:
        return self._inner.alternatives(not answer)


class _Pair(BaseCondition):
    """Two conditions joined by ``|`` or ``&``. The right is asked only if it matters."""

    def __init__(self, left: BaseCondition, right: BaseCondition, *, either: bool) -> None:
        label = (" or " if either else " and ").join(
            f"({side.label})" if isinstance(side, _Pair) and side.either != either else side.label
            for side in (left, right)
        )
        super().__init__(label, f"not ({label})")
        self._left, self._right = left, right
        self.either: bool = either
        self.listens = left.listens + right.listens
        self.polled = left.polled + right.polled

    def holds(self, instance: BrainInstance) -> bool:
        if self.either:
            return self._left.holds(instance) or self._right.holds(instance)
        return self._left.holds(instance) and self._right.holds(instance)

    def alternatives(self, answer: bool) -> Alternatives:
        left, right = self._left.alternatives(answer), self._right.alternatives(answer)
        found = left + right if self.either == answer else [a + b for a in left for b in right]
        if len(found) > _MOST_ALTERNATIVES:
            raise BadValueError(
                f"A planner's condition may hold in at most {_MOST_ALTERNATIVES} ways, and "
                f"{reprlib.repr(self.label)} has more. Make part of it one function."
            )
        return found


class _Received(BaseCondition):
    """Holds in the think in which an event arrives."""

    def __init__(self, kind: str | type) -> None:
        super().__init__(f"received {event_label(kind)}")
        self.listens = self.identity = (kind,)

    def holds(self, instance: BrainInstance) -> bool:
        if any(matches(event, self.listens) for event in instance.events):
            instance.poll_in()  # The answer will have changed by the next think.
            return True
        return False


def as_condition(value: Condition | Question, where: str) -> BaseCondition:
    """``value`` as a condition; a plain function becomes a polled one."""
    if isinstance(value, BaseCondition):
        return value
    if isinstance(value, BaseNode):
        raise BadValueError(
            f"{where} must be a condition, and {value.label} is not. "
            f"Combine conditions with ~, & and |."
        )
    if isinstance(value, dict | list | tuple):
        raise BadValueError(
            f"{where} must be a function or a condition, not {reprlib.repr(value)}. "
            "Combine conditions with ~, & and |, as in armed & ~sees_target."
        )
    return _asked(of_agent(value, where), None, True)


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
        return lambda function: _asked(function, name, poll)
    return _asked(function, name, poll)


def received(event: str | type, /) -> Condition:
    """A condition that holds in the one think in which this event arrives.

    ``event`` is one of the world's event classes, or a name sent with ``enemy.send``. Since it
    holds so briefly, put it first in a sequence with memory.
    """
    return _Received(event_kind(event, "received()'s event"))
