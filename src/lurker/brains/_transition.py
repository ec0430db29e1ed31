"""The transitions of a state machine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from lurker._checks import text
from lurker._errors import BadValueError
from lurker.brains._arguments import Duration, Seconds, event_kind, event_label
from lurker.brains._conditions import Condition, Question, as_condition
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Status

ANY = "*"
Trigger: TypeAlias = str | type | Status


class Transition:
    """A rule of a `machine`; make one with `transition`."""


class Rule(Transition):
    """The implementation of `Transition`."""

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
        self.sources = tuple(text(name, "A transition's source") for name in sources)
        triggers = [] if on is None else list(on) if isinstance(on, list | tuple) else [on]
        if goal is RUNNING or RUNNING in triggers:
            raise BadValueError("A transition can use SUCCESS and FAILURE, but not RUNNING.")
        self.goal = goal if isinstance(goal, Status) else text(goal, "A transition's goal")
        self.when = None if when is None else as_condition(when, "when=")
        self.after = None if after is None else Duration(after, "after=")
        self.events = tuple(event_kind(t, "on=") for t in triggers if not isinstance(t, Status))
        self.outcomes = tuple(t for t in triggers if isinstance(t, Status))
        if not triggers and when is None and after is None:
            self.outcomes = (SUCCESS, FAILURE)
        self.because = None if because is None else text(because, "because")

        names = [event_label(kind) for kind in self.events]
        names += ["finishing"] if len(self.outcomes) == 2 else [o.value for o in self.outcomes]
        parts = [f"on {' or '.join(names)}"] if names else []
        if self.after is not None:
            parts.append(f"after {self.after.label}")
        if self.when is not None:
            parts.append(f"when {self.when.label}")
        self.label = ", ".join(parts)

    def __repr__(self) -> str:
        return f"<transition from {', '.join(self.sources)} to {self.goal} {self.label}>"

    def applies_after(self, outcome: Status | None) -> bool:
        """Whether it can be taken with no event, once the body has ended so (None: has not)."""
        return outcome in self.outcomes or not (self.outcomes or self.events)

    def reason(self, left: str, event: object, outcome: Status | None) -> str:
        """Why it was taken, in words."""
        if event is not None:
            return f"received {event_label(event if isinstance(event, str) else type(event))}"
        if outcome is not None and self.outcomes:
            return f"{left} {'succeeded' if outcome is SUCCESS else 'failed'}"
        return f"the time in {left} was up" if self.when is None else self.when.label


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
    return Rule(source, goal, when, after, on, because)
