"""What a debugger sees of one agent's brain: results, transitions and breakpoints."""

from __future__ import annotations

import collections
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

Outcome: TypeAlias = Literal["running", "success", "failure", "halted"]
Callback: TypeAlias = Callable[[Any], object]

_MOST_FIRINGS = 64  # A recording takes them each tick, and a live view shows the last few.


class Result(NamedTuple):
    """How a node last answered.

    Attributes:
        time: When it last ended or was halted. For one that is running, when it started.
        why: For a success or a failure, the cause, such as "not sees_target".
    """

    outcome: Outcome
    time: float
    why: str = ""


class Firing(NamedTuple):
    """A transition that was taken. ``machine`` and ``rule`` pick out its edges in the graph.

    Attributes:
        source: The number of the state that was left, even if the transition is from any state.
        target: The number of the state that was entered, or the status that ended the machine.
        why: What set it off, such as "received Hit", whatever any ``because=`` says.
    """

    time: float
    machine: int
    rule: int
    source: int
    target: int | str
    why: str


class Trace:
    """The latest that each node of one instance did. It changes no behaviour, and is not saved.

    Attributes:
        results: By node number, for the nodes that have run since tracing began.
        firings: The latest transitions, oldest first.
        breakpoints: By node number, what to call with the agent as that node is entered.
        now: The time of the latest think.
    """

    def __init__(self) -> None:
        self.results: dict[int, Result] = {}
        self.firings: collections.deque[Firing] = collections.deque(maxlen=_MOST_FIRINGS)
        self.breakpoints: dict[int, Callback] = {}
        self.now = 0.0
        self._changed: set[int] = set()
        self._new_firings = 0

    def ended(self, node: int, outcome: Outcome, why: str = "") -> None:
        """Note that a node has ended or been halted."""
        old = self.results.get(node)
        if old is None or old.outcome != outcome or old.why != why:
            self._changed.add(node)
        self.results[node] = Result(outcome, self.now, why)

    def started(self, node: int) -> None:
        """Note that a node has begun to run."""
        self._changed.add(node)
        self.results[node] = Result("running", self.now)

    def fired(self, firing: Firing) -> None:
        """Note that a transition was taken."""
        self.firings.append(firing)
        self._new_firings += 1

    def take_changes(self) -> tuple[dict[int, Result], list[Firing]]:
        """The results that differ in more than their time since the last call, and new firings."""
        results = {node: self.results[node] for node in sorted(self._changed)}
        firings = list(self.firings)[-self._new_firings :] if self._new_firings else []
        self._changed.clear()
        self._new_firings = 0
        return results, firings
