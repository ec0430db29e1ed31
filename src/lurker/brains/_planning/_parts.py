"""The goals and steps that a planner is made of."""

from __future__ import annotations

import math

from lurker._checks import number, text
from lurker.brains._arguments import Amount, amount, amount_label
from lurker.brains._conditions import Condition, Question, as_condition
from lurker.brains._instance import BrainInstance
from lurker.brains._node import RUNNING, BaseNode, Node, Status, as_node
from lurker.brains._state import State


class Goal:
    """Something that a `planner` tries to bring about; make one with `goal`."""


class Step:
    """Something that a `planner` can do; make one with `step`."""


class GoalSpec(Goal):
    """The implementation of `Goal`."""

    def __init__(
        self,
        name: str,
        wants: Condition | Question,
        when: Condition | Question | None,
        priority: Amount,
    ) -> None:
        self.name = text(name, "A goal's name")
        self.wants = as_condition(wants, f"What the goal {name!r} wants")
        self.when = None if when is None else as_condition(when, f"when= of the goal {name!r}")
        self._where = f"The priority of the goal {name!r}"
        self.priority = amount(priority, self._where)
        parts = [f"wants {self.wants.label}"]
        parts += [] if self.when is None else [f"when {self.when.label}"]
        parts += [f"priority {amount_label(self.priority)}"] if self.priority != 0 else []
        self.label = f"goal {name}: {', '.join(parts)}"

    def __repr__(self) -> str:
        return f"<{self.label}>"

    def priority_for(self, agent: object) -> float:
        """Its priority now."""
        given = self.priority
        return number(given(agent), self._where) if callable(given) else given


class StepSpec(Step):
    """The implementation of `Step`."""

    def __init__(
        self,
        name: str,
        body: Node,
        needs: Condition | Question | None,
        gives: Condition | Question,
        cost: Amount,
        interruptible: bool,
    ) -> None:
        self.name = text(name, "A step's name")
        self.body = as_node(body, f"The step {name!r}")
        self.needs = None if needs is None else as_condition(needs, f"needs= of the step {name!r}")
        self.gives = as_condition(gives, f"gives= of the step {name!r}")
        self._where = f"The cost of the step {name!r}"
        self.cost = amount(cost, self._where, least=0)
        self.interruptible = bool(interruptible)
        parts = [] if self.needs is None else [f"needs {self.needs.label}"]
        parts += [f"gives {self.gives.label}", f"costs {amount_label(self.cost)}"]
        parts += [] if interruptible else ["not interruptible"]
        self.label = f"step {name}: {', '.join(parts)}"

    def __repr__(self) -> str:
        return f"<{self.label}>"

    def cost_for(self, agent: object) -> float:
        """Its cost now, which is infinite if it cannot be done."""
        if not callable(self.cost):
            return self.cost
        cost = self.cost(agent)
        return math.inf if cost == math.inf else number(cost, self._where, least=0)


class GoalNode(BaseNode):
    """A goal in a brain. It runs while it is pursued, so that views can mark it."""

    def __init__(self, spec: GoalSpec) -> None:
        super().__init__("goal", spec.label)
        self.name = spec.name

    def tick(self, instance: BrainInstance) -> Status:
        instance.record_of[self.index] = 0
        return RUNNING


class StepNode(State):
    """A step in a brain: a state of the step's name, round its body."""

    def __init__(self, spec: StepSpec) -> None:
        super().__init__(spec.name, spec.body, None)
        self.kind, self.label = "step", spec.label


def goal(
    name: str,
    wants: Condition | Question,
    *,
    when: Condition | Question | None = None,
    priority: Amount = 0,
) -> Goal:
    """A goal for a `planner`.

    Args:
        wants: The facts to bring about: conditions joined with ``~``, ``&`` and ``|``.
        when: The goal counts only while this holds. It is asked before any of the goal's facts
            and costs, so those can rely on it.
        priority: A number, or a function of the enemy such as a `curve`. The highest goal that
            has a plan is pursued, and of equals the one written first.
    """
    return GoalSpec(name, wants, when, priority)


def step(
    name: str,
    body: Node,
    *,
    gives: Condition | Question,
    needs: Condition | Question | None = None,
    cost: Amount = 1,
    interruptible: bool = True,
) -> Step:
    """A step for a `planner`. While it runs, ``enemy.state`` is its name, as in a `state`.

    Args:
        body: Any node. The step is over when this ends, or when the facts call for another.
        gives: The facts that it is expected to bring about, joined with ``~`` and ``&``.
        needs: The facts that must hold for it to start and to go on. These may use ``|`` too.
        cost: Zero or more, or a function of the enemy, which is called when a plan is made. The
            function may return ``math.inf`` to rule the step out for now.
        interruptible: False lets the body run to its end whatever the facts and goals do, as for
            a throw that uses up the grenade that it needs.
    """
    return StepSpec(name, body, needs, gives, cost, interruptible)
