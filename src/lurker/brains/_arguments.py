"""What users hand to nodes: functions, amounts, polling and events."""

from __future__ import annotations

import inspect
import math
import reprlib
from collections.abc import Callable
from typing import Any, TypeAlias

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.brains._instance import BrainInstance, Numbered
from lurker.brains._run import Run

Hook: TypeAlias = Callable[[Any], object] | Callable[[Any, Run], object]
Amount: TypeAlias = float | Callable[[Any], float]
Seconds: TypeAlias = float | tuple[float, float] | Callable[[Any], float | tuple[float, float]]


def name_of(function: object) -> str:
    """A function's name, the same in every process."""
    inner = getattr(function, "func", function)  # functools.partial
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _accepts(function: Callable[..., object], count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # Some built-ins have no signature.
        return count == 1
    return True


def of_agent(function: Any, where: str) -> Callable[[Any], Any]:
    """``function``, if it can be called with the agent alone."""
    _check_plain(function, where)
    if not _accepts(function, 1):
        raise BadValueError(
            f"{where} must take one argument, the enemy: {name_of(function)}(enemy)."
        )
    checked: Callable[[Any], Any] = function
    return checked


def takes_run(function: Any, where: str) -> bool:
    """Whether a hook wants the run as well as the agent."""
    _check_plain(function, where)
    if _accepts(function, 1):
        return False
    if not _accepts(function, 2):
        raise BadValueError(
            f"{where} must take (enemy) or (enemy, run), and {name_of(function)} does not."
        )
    return True


def hook(function: Any, where: str) -> Callable[[Any, Run], Any]:
    """``function`` as one of the agent and the run, whether or not it wants the run."""
    if not takes_run(function, where):
        return lambda agent, _: function(agent)
    checked: Callable[[Any, Run], Any] = function
    return checked


def _check_plain(function: object, where: str) -> None:
    if not callable(function):
        raise BadValueError(f"{where} must be a function, not {reprlib.repr(function)}.")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise BadValueError(
            f"{where} must be a plain function: a paused {name_of(function)} could not be saved. "
            f"Return RUNNING to go on later, and keep its progress in run.data."
        )


def amount(value: Any, where: str, least: float = -math.inf) -> Amount:
    """``value``, if it is a number or a function of the agent."""
    return of_agent(value, where) if callable(value) else number(value, where, least=least)


def amount_label(value: Amount) -> str:
    """How a number, or a function that gives one, is shown."""
    return name_of(value) if callable(value) else f"{value:g}"


def polling(poll: bool | float) -> float | None:
    """The argument for `BrainInstance.poll_in`, or None for a node that is not polled."""
    if isinstance(poll, bool):
        return 0.0 if poll else None
    return number(poll, "poll (True, False or seconds)", above=0)


def event_kind(value: object, where: str) -> str | type:
    """``value``, if events can be matched against it."""
    if isinstance(value, type) or (isinstance(value, str) and value):
        return value
    raise BadValueError(
        f'{where} must be an event class, such as lurker.Hit, or a name, such as "alarm", '
        f"not {reprlib.repr(value)}."
    )


def event_label(kind: str | type) -> str:
    """How a kind of event is shown."""
    return repr(kind) if isinstance(kind, str) else kind.__name__


def matches(event: object, kinds: tuple[str | type, ...]) -> bool:
    """Whether the event has one of these names or classes."""
    for kind in kinds:
        if isinstance(event, kind) if isinstance(kind, type) else kind == event:
            return True
    return False


class Duration:
    """A time given as seconds, as a range to draw from, or as a function that returns either."""

    def __init__(self, seconds: Seconds, where: str) -> None:
        self._where = where
        self._function = of_agent(seconds, where) if callable(seconds) else None
        self._range = (0.0, 0.0) if callable(seconds) else self._as_range(seconds)
        least, most = self._range
        if self._function:
            self.label = name_of(seconds)
        else:
            self.label = f"{least:g} s" if least == most else f"{least:g} to {most:g} s"

    def _as_range(self, seconds: object) -> tuple[float, float]:
        if isinstance(seconds, tuple | list) and len(seconds) == 2:
            least = number(seconds[0], self._where, least=0)
            return least, number(seconds[1], f"The upper end of {self._where}", least=least)
        exact = number(seconds, self._where, least=0)
        return exact, exact

    def end(self, instance: BrainInstance, owner: Numbered) -> float:
        """The time at which it is over, counted from now. A range is drawn from here."""
        instance.current = owner
        least, most = (
            self._as_range(self._function(instance.agent)) if self._function else self._range
        )
        if least == most:
            return instance.now + least
        share: float = instance.agent.random.random()
        return instance.now + least + (most - least) * share
