"""What a planner remembers for one agent, and how that is saved."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lurker.brains._planning._facts import members


class Plan(NamedTuple):
    """The record of a running planner. Goals and steps go by their numbers in it.

    Attributes:
        steps: Those still to do. The first is running, or about to.
        costs: What each step of the planner cost when the plan was made, by its number.
        state: The bit set of true facts from which the plan starts, milestones included.
        failed: The bit set of the steps that have failed in pursuit of this goal.
    """

    goal: int
    steps: tuple[int, ...]
    costs: Sequence[float] | Mapping[int, float]
    state: int
    failed: int

    def prices(self) -> list[float]:
        """The cost of each of its steps, in order."""
        return [self.costs[step] for step in self.steps]

    def to_data(self) -> dict[str, Any]:
        """What a save stores."""
        return {
            "goal": self.goal,
            "steps": list(self.steps),
            "costs": self.prices(),
            "facts": list(members(self.state)),
            "failed": list(members(self.failed)),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any], goals: int, steps: int, facts: int) -> Plan:
        """The reverse of `to_data`, for a planner with so many of each."""
        pairs = list(zip(data["steps"], data["costs"], strict=True))
        return cls(
            _below(data["goal"], goals),
            tuple(_below(step, steps) for step, _ in pairs),
            {step: float(cost) for step, cost in pairs},
            _bit_set(data["facts"], facts),
            _bit_set(data["failed"], steps),
        )


new_plan: Callable[[tuple[Any, ...]], Plan] = functools.partial(tuple.__new__, Plan)
"""A `Plan` from a tuple of its fields, in half the time that the class takes."""


class Refusal(NamedTuple):
    """Why a goal was passed over. If a search failed, it is not repeated while its inputs stand.

    Attributes:
        state: The facts from which the search began, or None if there was no need of one.
        barred: The bit set of the steps that it could not use.
    """

    goal: int
    why: str
    state: int | None = None
    barred: int = 0

    def to_data(self) -> dict[str, Any]:
        """What a save stores."""
        facts = None if self.state is None else list(members(self.state))
        barred = list(members(self.barred))
        return {"goal": self.goal, "why": self.why, "facts": facts, "barred": barred}

    @classmethod
    def from_data(cls, data: dict[str, Any], goals: int, steps: int, facts: int) -> Refusal:
        """The reverse of `to_data`, for a planner with so many of each."""
        state = None if data["facts"] is None else _bit_set(data["facts"], facts)
        barred = _bit_set(data["barred"], steps)
        return cls(_below(data["goal"], goals), str(data["why"]), state, barred)


def _below(number: Any, count: int) -> int:
    if type(number) is not int or not 0 <= number < count:
        raise ValueError(f"the planner has no goal, step or fact {number!r}")
    return number


def _bit_set(numbers: list[Any], count: int) -> int:
    return sum({1 << _below(number, count) for number in numbers})
