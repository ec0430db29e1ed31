"""The ways out of a machine's states."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from lurker._checks import text
from lurker._errors import BadValueError
from lurker.brains._arguments import Duration, Seconds, event_kind, event_label
from lurker.brains._leaves import Condition, Question, as_condition
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Status

ANY = "*"
Trigger: TypeAlias = str | type | Status


class Transition:
    """A rule of a `machine`; make one with `transition`."""

    def __init__(
        self,
        source: str | Sequence[str],
        goal: str | Status,
        when: Condition | Question | None,
        after: Seconds | None,
        on: Trigger | Sequence[Trigger] | None,
        because: str | None,
    ) -> None:
        sources = source if isinstance(source, list | tuple) and source else [source]
        self._sources = tuple(text(name, "A transition's source") for name in sources)
        triggers = [] if on is None else list(on) if isinstance(on, list | tuple) else [on]
        if goal is RUNNING or RUNNING in triggers:
            raise BadValueError("A transition can use SUCCESS and FAILURE, but not RUNNING.")
        self._goal = goal if isinstance(goal, Status) else text(goal, "A transition's goal")
        self._when = None if when is None else as_condition(when, "when=")
        self._after = None if after is None else Duration(after, "after=")
        self._events = tuple(event_kind(t, "on=") for t in triggers if not isinstance(t, Status))
        self._outcomes = tuple(t for t in triggers if isinstance(t, Status))
        if not triggers and when is None and after is None:
            self._outcomes = (SUCCESS, FAILURE)
        self._because = None if because is None else text(because, "because")

        names = [event_label(kind) for kind in self._events]
        names += ["finishing"] if len(self._outcomes) == 2 else [o.value for o in self._outcomes]
        parts = [f"on {' or '.join(names)}"] if names else []
        if self._after is not None:
            parts.append(f"after {self._after.label}")
        if self._when is not None:
            parts.append(f"when {self._when._label}")
        self._label = ", ".join(parts)

    def __repr__(self) -> str:
        return f"<transition from {', '.join(self._sources)} to {self._goal} {self._label}>"

    def _reason(self, left: str, event: object, outcome: Status | None) -> str:
        """Why it was taken, in words."""
        if event is not None:
            return f"received {event_label(event if isinstance(event, str) else type(event))}"
        if outcome is not None and self._outcomes:
            return f"{left} {'succeeded' if outcome is SUCCESS else 'failed'}"
        return f"the time in {left} was up" if self._when is None else self._when._label


def transition(
    source: str | Sequence[str],
    goal: str | Status,
    *,
    when: Condition | Question | None = None,
    after: Seconds | None = None,
    on: Trigger | Sequence[Trigger] | None = None,
    because: str | None = None,
) -> Transition:
    """A rule that takes a `machine` from one state to another.

    All of ``when``, ``after`` and ``on`` that are given must be met. With none of them, it is
    taken when the state's body ends, either way.

    Args:
        source: A state's name, a list of names, or ``"*"`` for any state.
        goal: A state's name. SUCCESS or FAILURE ends the whole machine with that status.
        when: A condition, or a function of the enemy.
        after: The time since the state was entered; see `wait` for its forms.
        on: An event class such as ``lurker.Hit``, a name sent with ``enemy.send``, SUCCESS or
            FAILURE for how the state's body ended, or a list of these.
        because: The reason that ``enemy.explain`` gives for having come this way.
    """
    return Transition(source, goal, when, after, on, because)
