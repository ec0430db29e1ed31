"""A planner's goals and steps, compiled: the cheapest plan for a goal, or why it has none."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lurker._errors import BadValueError
from lurker.brains._instance import Aborted, BrainInstance, Numbered
from lurker.brains._planning._facts import EMPTY, Facts, members, union
from lurker.brains._planning._parts import GoalSpec, StepSpec
from lurker.brains._planning._problem import Operator, Problem
from lurker.brains._planning._records import Plan, Refusal, new_plan

if TYPE_CHECKING:
    from lurker.brains._planning._search import Search

_SAME_COST = 1.0 + 1e-9  # allows for rounding in a sum


class Domain:
    """All that the agents who share a planner have in common.

    Attributes:
        problems: One for each goal.
        poll: The argument for `BrainInstance.poll_in`, or None if functions are not polled.
    """

    def __init__(
        self, goals: Sequence[GoalSpec], steps: Sequence[StepSpec], limit: int, poll: float | None
    ) -> None:
        self.goals, self.steps, self.poll = tuple(goals), tuple(steps), poll
        self.facts = Facts()
        self._limit = limit
        wants = [self.facts.terms(each.wants, f"The goal {each.name!r} wants") for each in goals]
        self._operators = [each for at in range(len(steps)) for each in self._operators_of(at)]
        self.problems = tuple(Problem(terms, self._operators) for terms in wants)
        self._costs = tuple(0.0 if callable(each.cost) else each.cost for each in steps)
        self._varying = sum(callable(each.cost) << at for at, each in enumerate(steps))
        self._phrases = [_phrase(*each) for each in zip(steps, self._costs, strict=True)]

    def _operators_of(self, at: int) -> list[Operator]:
        step = self.steps[at]
        gives, *others = self.facts.terms(step.gives, f"The step {step.name!r} gives")
        if others:
            raise BadValueError(
                f"The step {step.name!r} gives {step.gives.label}, but a step must have one "
                "outcome. Join its facts with &, and put ~ before single facts only."
            )
        needs = self.facts.terms(step.needs, f"The step {step.name!r} needs")
        return [Operator(at, term, gives) for term in needs]

    def searches(self) -> tuple[Search, ...]:
        """One for each goal. This loads the kernel, which a brain that never runs does not need."""
        from lurker.brains._planning._search import Search

        return tuple(Search(each, self._costs, self._limit) for each in self.problems)

    def plan(
        self,
        instance: BrainInstance,
        search: Search,
        nodes: Sequence[Numbered],
        old: Plan,
        barred: int,
        refusal: Refusal | None,
    ) -> Plan | Refusal:
        """The cheapest plan from ``old.state``, which is the old one if that will do as well.

        Args:
            search: The goal's, from `searches`.
            nodes: The goals' and then the steps' nodes, to blame for errors in costs.
            barred: The steps that have failed lately.
            refusal: Why the goal had no plan in the last think, if it had none.
        """
        goal, earlier, _, state, failed = old
        problem = self.problems[goal]
        if refusal and (refusal.state, refusal.barred) == (state, barred):
            return refusal
        varying, unusable = self._varying & problem.steps & ~barred, barred
        changes = dict.fromkeys(members(barred), math.inf) if barred else {}
        for step in members(varying) if varying else ():
            if instance.aborted:
                raise Aborted
            instance.current = nodes[len(self.goals) + step]
            changes[step] = self.steps[step].cost_for(instance.agent)
            unusable |= (changes[step] == math.inf) << step
        if not (refusal and (refusal.state, refusal.barred) == (state, unusable)):
            steps, cut_short = search.run(state, changes)
            costs = self._costs
            if changes:
                costs = tuple(map(changes.get, range(len(costs)), costs))
            found = new_plan((goal, steps, costs, state, failed))
            if earlier and _still_serves(old, problem):
                kept = old._replace(costs=costs)
                cost = sum(kept.prices())
                if cost < math.inf and (not steps or cost <= sum(found.prices()) * _SAME_COST):
                    return kept
            if steps:
                return found
            why = self._why_none(problem, state, barred, unusable, cut_short)
            refusal = Refusal(goal, why, state, unusable)
        if unusable != barred and self.poll is not None:
            instance.poll_in(self.poll)  # Nothing else would tell when a cost has come down.
        return refusal

    def _why_none(
        self, problem: Problem, state: int, failed: int, unusable: int, cut_short: bool
    ) -> str:
        ruled_out = {
            step: "failed" if failed >> step & 1 else "has an infinite cost"
            for step in members(unusable)
        }
        names = [each.name for each in self.steps]
        if obstacles := problem.obstacles(state, ruled_out, self.facts, names):
            return obstacles
        if cut_short:
            return f"the search reached its limit of {self._limit:,} states"
        left_out = [f"{names[step]} {why}" for step, why in ruled_out.items()]
        return "; ".join(["in any order, the steps undo what is needed", *left_out])

    def words(self, plan: Plan) -> str:
        """A plan's steps, each with its cost."""
        if not self._varying:  # Every new step needs this for its reason, and formatting is slow.
            return ", ".join(map(self._phrases.__getitem__, plan.steps))
        return ", ".join(map(_phrase, map(self.steps.__getitem__, plan.steps), plan.prices()))

    def links(self) -> list[tuple[int, int, str]]:
        """Each part that gives a fact to another, with that fact. Goals count first, then steps."""
        first_step = len(self.goals)
        needs = [union(each.wants) for each in self.problems] + [EMPTY] * len(self.steps)
        gives = [EMPTY] * len(self.steps)
        for step, needed, given in self._operators:
            needs[first_step + step] = needs[first_step + step].joined(needed)
            gives[step] = given
        return [
            (giver, taker, self.facts.words(shared))
            for giver, given in enumerate(gives, first_step)
            for taker, needed in enumerate(needs)
            if (shared := given.shared(needed)) != EMPTY
        ]


def _phrase(step: StepSpec, cost: float) -> str:
    return f"{step.name} ({cost:.4g})"


def _still_serves(plan: Plan, problem: Problem) -> bool:
    """Whether it would meet the goal, and needs its first step, which may be free but endless."""
    steps, state = plan.steps, plan.state
    return problem.is_plan(steps, state) and not problem.is_plan(steps[1:], state)
