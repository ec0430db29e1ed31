"""The planner node: it picks a goal, and carries out and repairs the plan for it."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lurker._checks import number, whole
from lurker._errors import BadValueError
from lurker.brains._arguments import Duration, Seconds, polling
from lurker.brains._instance import Aborted, BrainInstance
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, BaseNode, Node, Status, tick_again
from lurker.brains._planning._domain import Domain
from lurker.brains._planning._facts import Readings, members
from lurker.brains._planning._parts import Goal, GoalNode, GoalSpec, Step, StepNode, StepSpec
from lurker.brains._planning._records import Plan, Refusal, new_plan

if TYPE_CHECKING:
    from lurker.brains._planning._search import Search

_MET = "it is met already"
_HIGHEST_LIMIT = 5_000_000  # about half a gigabyte of scratch space


class _Think:
    """The bit sets of the steps that have run, started and failed so far in one think."""

    ran = started = failed = 0


class Planner(BaseNode):
    """Its children are its goals and then its steps.

    Its record is a `Plan`. Its memo has a `Refusal` for each goal that it last passed over.
    """

    def __init__(self, domain: Domain, margin: float, retry_after: Duration) -> None:
        children = [*map(GoalNode, domain.goals), *map(StepNode, domain.steps)]
        super().__init__("planner", "planner", children)
        self._domain, self._margin, self._retry_after = domain, margin, retry_after
        self.searches: tuple[Search, ...] = ()
        self._first_step = len(domain.goals)
        self._varying = len(domain.goals) > 1 and any(callable(g.priority) for g in domain.goals)
        fixed = [each.priority for each in domain.goals if not callable(each.priority)]
        self._order = _highest_first(fixed) if len(fixed) == len(domain.goals) else None
        guards = [each.when for each in domain.goals if each.when is not None]
        for condition in (*guards, *domain.facts.conditions):
            self.listens += condition.listens
            self.polled += condition.polled

    def prepare(self) -> None:
        """Get ready to plan, so that nothing is compiled in a think."""
        self.searches = self.searches or self._domain.searches()

    def tick(self, instance: BrainInstance) -> Status:
        # Each round but the last starts or ends a step, and none starts twice, so this ends.
        think, status = _Think(), None
        while status is None:
            held: Plan | None = instance.record_of[self.index]
            committed = held is not None and self._is_committed(instance, held)
            plan = held if held and committed else self._choose(instance, held, think)
            if not isinstance(plan, Plan):
                return self._end(instance, held, plan)
            status = self._carry_out(instance, held, plan, think)
            if status is FAILURE:
                status = None
                if not (committed and self._was_overtaken(instance, plan)):
                    think.failed |= 1 << plan.steps[0]
                    self._rest(instance, self.children[self._first_step + plan.steps[0]])
        return status

    def _was_overtaken(self, instance: BrainInstance, plan: Plan) -> bool:
        """Whether a step would have been halted had it been interruptible, and is not to blame."""
        domain = self._domain
        when, problem = domain.goals[plan.goal].when, domain.problems[plan.goal]
        if when is not None and not when.holds(instance):
            return True
        sensed = Readings().read(domain.facts, instance, problem.facts)
        return not problem.allows(plan.steps[0], sensed | plan.state & domain.facts.milestones)

    def _running(self, instance: BrainInstance, held: Plan | None) -> BaseNode | None:
        """The step that is under way, if one is."""
        if held is None or not held.steps:
            return None
        node = self.children[self._first_step + held.steps[0]]
        return node if instance.record_of[node.index] is not None else None

    def _is_committed(self, instance: BrainInstance, held: Plan) -> bool:
        running = self._running(instance, held) is not None
        return running and not self._domain.steps[held.steps[0]].interruptible

    def _choose(self, instance: BrainInstance, held: Plan | None, think: _Think) -> Plan | Status:
        """The plan for the highest goal that has one, or the status with which to end."""
        readings, refusals = Readings(), []
        barred = think.failed | self._resting(instance) if instance.cooling else think.failed
        for goal in self._ranked(instance, held):
            pursued = held if held is not None and held.goal == goal else None
            outcome = self._consider(instance, goal, pursued, readings, barred)
            if not isinstance(outcome, Refusal):
                break
            refusals.append(outcome)
            if instance.trace is not None:
                index, met = self.children[goal].index, outcome.why == _MET
                instance.trace.ended(index, "success" if met else "failure", outcome.why)
        if refusals or instance.memos:
            instance.remember(self.index, tuple(refusals) or None)
        return FAILURE if isinstance(outcome, Refusal) else outcome

    def _ranked(self, instance: BrainInstance, held: Plan | None) -> list[int]:
        """The goals from the highest priority down."""
        if instance.aborted:
            raise Aborted
        if self._order and (held is None or not self._margin):
            return self._order
        priorities = []
        for node, spec in zip(self.children, self._domain.goals, strict=False):
            instance.current = node
            priorities.append(spec.priority_for(instance.agent))
        if held is not None:
            priorities[held.goal] += self._margin
        if self._varying and self._domain.poll is not None:
            instance.poll_in(self._domain.poll)
        return _highest_first(priorities)

    def _resting(self, instance: BrainInstance) -> int:
        """The bit set of the steps that failed too lately to be tried again."""
        resting = 0
        for step, node in enumerate(self.children[self._first_step :]):
            resting |= instance.is_cooling(node.index) << step
        return resting

    def _consider(
        self,
        instance: BrainInstance,
        goal: int,
        held: Plan | None,
        readings: Readings,
        barred: int,
    ) -> Plan | Refusal | Status:
        """A plan for one goal, or why not. It is SUCCESS if the goal was pursued and is met."""
        domain = self._domain
        spec, problem, facts = domain.goals[goal], domain.problems[goal], domain.facts
        if spec.when is not None and not spec.when.holds(instance):
            return Refusal(goal, f"it counts only when {spec.when.label}")
        milestones = 0 if held is None else held.state & facts.milestones
        if problem.is_met(readings.read(facts, instance, problem.wanted) | milestones):
            return Refusal(goal, _MET) if held is None else SUCCESS
        state = readings.read(facts, instance, problem.facts) | milestones
        if held is None:
            old = new_plan((goal, (), (), state, 0))
        elif state == held.state and held.steps and not any(barred >> at & 1 for at in held.steps):
            return held
        else:
            old = held._replace(state=state)
        barred = (barred | old.failed) & problem.steps
        refusals = instance.memos.get(self.index)
        earlier = next((it for it in refusals if it.goal == goal), None) if refusals else None
        outcome = domain.plan(instance, self.searches[goal], self.children, old, barred, earlier)
        if isinstance(outcome, Refusal):
            for step in members(old.failed):  # Or it would go round its failed steps for ever.
                self._rest(instance, self.children[self._first_step + step])
        return outcome

    def _carry_out(
        self, instance: BrainInstance, held: Plan | None, plan: Plan, think: _Think
    ) -> Status | None:
        """Run a plan's first step. Returns None if it succeeded, and it is time to choose again."""
        step, running = plan.steps[0], held and self._running(instance, held)
        node, bit = self.children[self._first_step + step], 1 << step
        if node is running:
            running = None
        elif think.started & bit:  # A step that ends at once would otherwise hang the game.
            self._adopt(instance, held, plan, running, think)
            instance.poll_in()
            return RUNNING
        else:
            think.started |= bit
            name = self._domain.goals[plan.goal].name
            instance.cause = f"it planned {self._domain.words(plan)} for {name}"
        if running is None and not think.ran & bit:
            status = node.tick(instance)
        else:
            status = self._try(instance, node, running, again=bool(think.ran & bit))
        think.ran |= bit
        if status is FAILURE:
            return FAILURE
        self._adopt(instance, held, plan, running, think)
        if status is RUNNING:
            return RUNNING
        instance.record_of[self.index] = self._advanced(instance.record_of[self.index])
        return None

    def _try(
        self, instance: BrainInstance, node: BaseNode, running: BaseNode | None, *, again: bool
    ) -> Status:
        """As in a tree, a step is tried before the running one is halted, since it may fail."""
        rivals, holder = instance.rivals, instance.holder
        if running is not None:
            instance.rivals = (*rivals, running)
        status = tick_again(node, instance) if again else node.tick(instance)
        instance.rivals = rivals
        lost_order = running and running.index <= holder < running.end and instance.holder != holder
        if running is not None and lost_order:
            instance.halt(running)  # If it is to go on, it must start again to give its order.
        return status

    def _adopt(
        self,
        instance: BrainInstance,
        held: Plan | None,
        plan: Plan,
        displaced: BaseNode | None,
        think: _Think,
    ) -> None:
        """Make a plan the one that is pursued."""
        if displaced is not None:
            instance.halt(displaced)
        if held is None or held.goal != plan.goal:
            if held is not None:
                instance.halt(self.children[held.goal])
            self.children[plan.goal].tick(instance)
        if think.failed:
            plan = plan._replace(failed=plan.failed | think.failed)
        instance.record_of[self.index] = plan

    def _advanced(self, plan: Plan) -> Plan:
        """The rest of a plan whose first step has succeeded. Its end forgives the failed steps."""
        state = self._domain.problems[plan.goal].after(plan.steps[0], plan.state)
        rest = plan.steps[1:]
        return Plan(plan.goal, rest, plan.costs, state, plan.failed if rest else 0)

    def _rest(self, instance: BrainInstance, node: BaseNode) -> None:
        """Keep a step that has failed out of plans for a time."""
        ready = self._retry_after.end(instance, self)
        instance.cool(node.index, ready)
        if instance.passed(ready):
            instance.poll_in()

    def _end(self, instance: BrainInstance, held: Plan | None, status: Status) -> Status:
        refusals = instance.memos.get(self.index, ()) if status is FAILURE else ()
        if held is not None:
            instance.halt(self)
            instance.remember(self.index, refusals or None)
        if held is not None and status is SUCCESS:
            instance.cause = f"the goal {self._domain.goals[held.goal].name} was met"
            if instance.trace is not None:
                instance.trace.ended(self.children[held.goal].index, "success", instance.cause)
        else:
            blocked = [self._words(each) for each in refusals if each.state is not None]
            instance.cause = f"there was {blocked[0]}" if blocked else "no goal needed a plan"
        return status

    def close(self, instance: BrainInstance, record: Any) -> None:
        instance.remember(self.index, None)

    def report(self, instance: BrainInstance) -> list[str]:
        """A line for each goal that it last passed over, and one for its plan."""
        lines = [self._words(each) for each in instance.memos.get(self.index, ())]
        if (plan := instance.record_of[self.index]) is not None:
            name, steps = self._domain.goals[plan.goal].name, self._domain.words(plan)
            lines.append(f"plan for {name}: {steps}; {sum(plan.prices()):.4g} in all")
        return lines

    def _words(self, refusal: Refusal) -> str:
        return f"no plan for {self._domain.goals[refusal.goal].name}: {refusal.why}"

    def links(self) -> list[tuple[int, int, str]]:
        return self._domain.links()

    def encode(self, record: Any) -> Any:
        return record.to_data()

    def decode(self, instance: BrainInstance, data: Any) -> Any:
        plan = Plan.from_data(data, *self._sizes())
        if not all(self._domain.problems[plan.goal].steps >> step & 1 for step in plan.steps):
            raise ValueError("the plan has a step that does nothing for its goal")
        return plan

    def encode_memo(self, memo: Any) -> Any:
        return [refusal.to_data() for refusal in memo]

    def decode_memo(self, data: Any) -> Any:
        return tuple(Refusal.from_data(each, *self._sizes()) for each in data)

    def _sizes(self) -> tuple[int, int, int]:
        domain = self._domain
        return len(domain.goals), len(domain.steps), len(domain.facts.conditions)


def _highest_first(priorities: Sequence[float]) -> list[int]:
    return sorted(range(len(priorities)), key=priorities.__getitem__, reverse=True)


def planner(
    *parts: Goal | Step,
    limit: int = 10_000,
    retry_after: Seconds = 1.0,
    margin: float = 0.0,
    poll: bool | float = True,
) -> Node:
    """Goal-oriented action planning (GOAP), from goals and the steps that can meet them.

    ::

        gunner = planner(
            goal("kill", ~remembers_target),
            step("shoot", attack, needs=loaded & target_in_reach, gives=~remembers_target),
            step("close in", chase, gives=target_in_reach, cost=distance),
            step("reload", reload, gives=loaded, cost=2),
        )

    It takes the highest goal that is not met and has a plan, and runs the steps of the cheapest
    plan in turn. It plans again when a fact changes unexpectedly or a step fails. It succeeds when
    the goal that it was pursuing is met. It fails when it has nothing to do, so that in
    ``selector(gunner, patrol)`` the enemy patrols.

    Args:
        limit: The most states that one search may visit. Past that, the goal has no plan.
        retry_after: How long a step that has failed is left out of plans; see `wait` for its
            forms. It is also left out for as long as a way round it is being followed.
        margin: How far another goal's priority must exceed the pursued one's to take over.
        poll: As for `condition`. It applies to priorities that are functions, and to infinite
            costs that leave a goal with no plan. Each fact is polled as its condition says.

    Raises:
        BadValueError: Two goals, steps or facts have the same name, or a condition cannot be used.
    """
    for part in parts:
        if not isinstance(part, GoalSpec | StepSpec):
            raise BadValueError(
                f"planner() takes goals and steps, not {reprlib.repr(part)}. "
                'Wrap a node as step("name", node, gives=...), and unpack a list with *.'
            )
    goals = [part for part in parts if isinstance(part, GoalSpec)]
    steps = [part for part in parts if isinstance(part, StepSpec)]
    _check_names(goals, "goal")
    _check_names(steps, "step")
    domain = Domain(
        goals, steps, whole(limit, "limit", least=2, most=_HIGHEST_LIMIT), polling(poll)
    )
    return Planner(domain, number(margin, "margin", least=0), Duration(retry_after, "retry_after"))


def _check_names(parts: Sequence[GoalSpec | StepSpec], kind: str) -> None:
    if not parts:
        raise BadValueError(f"planner() needs at least one {kind}.")
    seen = set()
    for part in parts:
        if part.name in seen:
            raise BadValueError(f"The planner has two {kind}s named {part.name!r}.")
        seen.add(part.name)
