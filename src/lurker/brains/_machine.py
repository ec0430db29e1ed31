"""State machines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lurker._errors import BadValueError, suggest
from lurker.brains._arguments import matches
from lurker.brains._instance import BrainInstance
from lurker.brains._node import RUNNING, SUCCESS, BaseNode, Node, Status
from lurker.brains._state import State
from lurker.brains._trace import Firing, Trace
from lurker.brains._transition import ANY, Rule, Transition
from lurker.brains._views import Arrow


class Machine(BaseNode):
    """A state machine.

    Its record is the position of the present state among the children, and for each transition
    from that state the time at which its ``after`` is up, or None.
    """

    children: tuple[State, ...]

    def __init__(self, states: Sequence[State], rules: Sequence[Rule]) -> None:
        super().__init__("machine", "machine", states)
        self._rules = tuple(rules)
        self._places = {state.name: place for place, state in enumerate(states)}
        self._rules_from = [
            [rule for rule in rules if name in rule.sources or ANY in rule.sources]
            for name in (state.name for state in states)
        ]
        for rule in rules:
            self.listens += rule.events + (() if rule.when is None else rule.when.listens)
            self.polled += () if rule.when is None else rule.when.polled
        self._check_names()
        self._check_reach()

    def _check_names(self) -> None:
        for place, state in enumerate(self.children):
            if state.name == ANY:
                raise BadValueError(f"{ANY!r} means any state, so no state can be named that.")
            if self._places[state.name] != place:
                raise BadValueError(f"The machine has two states named {state.name!r}.")
        for rule in self._rules:
            for name in (*(source for source in rule.sources if source != ANY), rule.goal):
                if isinstance(name, str) and name not in self._places:
                    raise BadValueError(
                        f"A transition names the unknown state {name!r}. "
                        f"{suggest(name, self._places)}"
                    )
            for name in rule.sources:
                idle = name != ANY and not self.children[self._places[name]].children
                if idle and rule.outcomes and not rule.events:
                    raise BadValueError(
                        f"A transition waits for the state {name!r} to end, but that has no body, "
                        f"so it never will. Give the transition when=, after= or on=."
                    )

    def _check_reach(self) -> None:
        reached = [self.children[0].name]
        for name in reached:
            for rule in self._rules_from[self._places[name]]:
                if isinstance(rule.goal, str) and rule.goal not in reached:
                    reached.append(rule.goal)
        if missed := [repr(name) for name in self._places if name not in reached]:
            raise BadValueError(
                f"The machine starts in {reached[0]!r}, and from there {', '.join(missed)} is "
                f"unreachable. Add a transition that leads there, or remove it."
            )

    def arrows(self) -> list[Arrow]:
        return [
            Arrow(
                self._places.get(source),
                self._places[rule.goal] if isinstance(rule.goal, str) else rule.goal.value,
                rule.label,
                number,
            )
            for number, rule in enumerate(self._rules)
            for source in rule.sources
        ]

    def tick(self, instance: BrainInstance) -> Status:
        events = instance.events
        status = self._settle(instance)
        instance.events = events
        return status

    def _settle(self, instance: BrainInstance) -> Status:
        """Take transitions until a state's body is left running."""
        record = instance.records.get(self.index)
        entered: tuple[int, ...] = ()
        if record is None:
            record = self._enter(instance, 0, self.children[0].reason(instance, instance.cause))
            entered = (0,)
        outcome: Status | None = None
        resumed = False
        while True:
            state: State = self.children[record[0]]
            rule, event = self._on_event(instance, record) if instance.events else (None, None)
            if rule is None:
                rule = self._without_event(instance, record, outcome)
                if rule is not None and entered and self._place_of(rule) in entered:
                    instance.poll_in()  # A cycle: the rest of it waits for the next think.
                    rule = None
            if rule is not None:
                ended = self._take(instance, state, rule, event, outcome)
                if ended is not None:
                    return ended
                record, outcome = instance.records[self.index], None
                entered = (*entered, record[0])
                continue
            if outcome is None:
                resumed = state.index + 1 in instance.records
                outcome = state.step(instance)
            elif resumed:
                outcome, resumed = state.children[0].tick(instance), False
            else:
                instance.poll_in()
                return RUNNING
            if outcome is RUNNING:
                return RUNNING
            instance.events = ()  # The body has seen them, and must not see them again.

    def _place_of(self, rule: Rule) -> int | None:
        return self._places[rule.goal] if isinstance(rule.goal, str) else None

    def _on_event(self, instance: BrainInstance, record: list[Any]) -> tuple[Rule | None, object]:
        """The rule for the oldest event that has one. Events up to that one are used up."""
        for used, event in enumerate(instance.events, 1):
            for rule, end in zip(self._rules_from[record[0]], record[1], strict=True):
                if (
                    matches(event, rule.events)
                    and (end is None or instance.passed(end))
                    and (rule.when is None or rule.when.holds(instance))
                ):
                    instance.events = instance.events[used:]
                    return rule, event
        return None, None

    def _without_event(
        self, instance: BrainInstance, record: list[Any], outcome: Status | None
    ) -> Rule | None:
        """The first rule that is met without an event."""
        place: int = record[0]
        ends = record[1]
        held = False
        for at, rule in enumerate(self._rules_from[place]):
            if (rule.outcomes or rule.events) and outcome not in rule.outcomes:
                continue
            if held and ANY in rule.sources:
                continue
            if ends[at] is not None and not instance.passed(ends[at]):
                continue
            if rule.when is not None and not rule.when.holds(instance):
                continue
            if ANY in rule.sources and self._place_of(rule) == place and not rule.outcomes:
                held = True  # It is already in the goal. Later rules from ANY must not take it out.
                continue
            return rule
        return None

    def _take(
        self,
        instance: BrainInstance,
        state: State,
        rule: Rule,
        event: object,
        outcome: Status | None,
    ) -> Status | None:
        """Leave the state and enter the next, or else give the status that ends the machine."""
        reason = rule.reason(state.name, event, outcome)
        later, instance.events = instance.events, () if event is None else (event,)
        instance.halt(state)
        if instance.trace is not None:
            self._note(instance.trace, state, rule, outcome, reason)
        if isinstance(rule.goal, Status):
            del instance.records[self.index]
            instance.cause = rule.because or reason
            return rule.goal
        place = self._places[rule.goal]
        self._enter(instance, place, rule.because or self.children[place].reason(instance, reason))
        instance.events = later
        return None

    def _note(
        self, trace: Trace, left: State, rule: Rule, outcome: Status | None, reason: str
    ) -> None:
        if outcome is not None:
            trace.ended(left.index, "success" if outcome is SUCCESS else "failure", reason)
        goal = rule.goal
        target = goal.value if isinstance(goal, Status) else self.children[self._places[goal]].index
        number = self._rules.index(rule)
        trace.fired(Firing(trace.now, self.index, number, left.index, target, reason))

    def _enter(self, instance: BrainInstance, place: int, reason: str) -> list[Any]:
        state = self.children[place]
        instance.cause = reason
        if (trace := instance.trace) is not None:
            instance.entering(state)
            trace.started(state.index)
        state.enter(instance, reason)
        ends = [rule.after and rule.after.end(instance, state) for rule in self._rules_from[place]]
        record = instance.records[self.index] = [place, ends]
        return record


def machine(*parts: Node | Transition) -> Node:
    """A state machine, from its states and transitions. It starts in the first state.

    ::

        sentry = machine(
            state("idle"),
            state("chase", chase),
            transition("idle", "chase", when=sees_target),
            transition("chase", "idle", when=~sees_target),
        )

    A machine is a node, so it can be a state's body or a branch of a tree. At each think it takes
    transitions on events first, oldest event first, then the first other transition that is met,
    in the order written. A transition halts the old body, calls ``exit``, then calls ``enter``.
    When no more apply, the state's ``update`` and body run. Events aside, no state is entered
    twice in one think, so a cycle cannot hang the game.

    Raises:
        BadValueError: A state is unknown, unreachable or named twice.
    """
    for part in parts:
        if not isinstance(part, State | Rule):
            raise BadValueError(
                f"machine() takes states and transitions, not {part!r}. "
                f'Wrap a node as state("name", node).'
            )
    states = [part for part in parts if isinstance(part, State)]
    if not states:
        raise BadValueError("machine() needs at least one state.")
    return Machine(states, [part for part in parts if isinstance(part, Rule)])
