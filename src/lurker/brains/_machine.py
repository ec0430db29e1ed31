"""State machines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from lurker._errors import BadValueError, suggest
from lurker.brains._arguments import matches
from lurker.brains._instance import BrainInstance
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, BaseNode, Node, Status
from lurker.brains._state import State
from lurker.brains._trace import Firing, Trace
from lurker.brains._transition import ANY, Rule, Transition
from lurker.brains._views import Arrow

# How a state's body has ended in this think, if it has. Tables go by position, since an enum is
# slow to hash.
_OUTCOMES = (None, SUCCESS, FAILURE)
_NOT_ENDED, _SUCCEEDED, _FAILED = range(3)

_Record: TypeAlias = tuple[int, tuple[float | None, ...]]


class _Exit:
    """A transition as seen from one state, with all that can be worked out beforehand.

    Attributes:
        timer: Its position among that state's timers.
        goal: The position of the state that it leads to, or the status that ends the machine.
        stays: Whether it is from any state to this one, and so keeps the machine where it is.
        reasons: Why it is taken without an event, by how the body has ended, if it has.
    """

    __slots__ = ("from_any", "goal", "reasons", "rule", "stays", "timer", "when")

    def __init__(self, rule: Rule, timer: int, source: str, places: dict[str, int]) -> None:
        self.rule, self.timer, self.when = rule, timer, rule.when
        self.goal = places[rule.goal] if isinstance(rule.goal, str) else rule.goal
        self.from_any = ANY in rule.sources
        self.stays = self.from_any and rule.goal == source and not rule.outcomes
        self.reasons = tuple(rule.reason(source, None, each) for each in _OUTCOMES)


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
        for rule in rules:
            self.listens += rule.events + (() if rule.when is None else rule.when.listens)
            self.polled += () if rule.when is None else rule.when.polled
        self._check_names()
        self._exits = [self._exits_from(state.name) for state in states]
        self._check_reach()
        self._eventless = [
            [[way for way in exits if way.rule.applies_after(each)] for each in _OUTCOMES]
            for exits in self._exits
        ]
        # All the agents in a state that has no timers share one record.
        self._untimed = [
            None if any(way.rule.after for way in exits) else (place, (None,) * len(exits))
            for place, exits in enumerate(self._exits)
        ]

    def _exits_from(self, name: str) -> list[_Exit]:
        rules = [rule for rule in self._rules if name in rule.sources or ANY in rule.sources]
        return [_Exit(rule, timer, name, self._places) for timer, rule in enumerate(rules)]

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
            for rule in (way.rule for way in self._exits[self._places[name]]):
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
        """Take transitions until a state's body is left running."""
        events, record = instance.events, instance.record_of[self.index]
        entered: tuple[int, ...] = ()
        if record is None:
            record = self._enter(instance, 0, self.children[0].reason(instance, instance.cause))
            entered = (0,)
        outcome, resumed, status = _NOT_ENDED, False, RUNNING
        while True:
            state = self.children[record[0]]
            way, event = self._on_event(instance, record) if instance.events else (None, None)
            if way is None:
                way = self._without_event(instance, record, outcome)
                if way is not None and way.goal in entered:
                    instance.poll_in()  # A cycle: the rest of it waits for the next think.
                    way = None
            if way is not None:
                record = self._take(instance, state, way, event, outcome)
                if not isinstance(record, tuple):
                    status = record
                    break
                outcome, entered = _NOT_ENDED, (*entered, record[0])
                continue
            if outcome == _NOT_ENDED:
                resumed = (
                    instance.record_of[state.index + 1] is not None if state.children else False
                )
                answer = state.step(instance)
            elif resumed:
                answer, resumed = state.children[0].tick(instance), False
            else:
                instance.poll_in()
                break
            if answer is RUNNING:
                break
            outcome = _SUCCEEDED if answer is SUCCESS else _FAILED
            instance.events = ()  # The body has seen them, and must not see them again.
        instance.events = events
        return status

    def _on_event(self, instance: BrainInstance, record: _Record) -> tuple[_Exit | None, object]:
        """The transition for the oldest event that has one. Events up to that one are used up."""
        place, ends = record
        for used, event in enumerate(instance.events, 1):
            for way in self._exits[place]:
                if (
                    matches(event, way.rule.events)
                    and ((end := ends[way.timer]) is None or instance.passed(end))
                    and (way.when is None or way.when.holds(instance))
                ):
                    instance.events = instance.events[used:]
                    return way, event
        return None, None

    def _without_event(
        self, instance: BrainInstance, record: _Record, outcome: int
    ) -> _Exit | None:
        """The first transition that is met without an event."""
        place, ends = record
        held = False
        for way in self._eventless[place][outcome]:
            if held and way.from_any:
                continue
            if (end := ends[way.timer]) is not None and not instance.passed(end):
                continue
            if way.when is not None and not way.when.holds(instance):
                continue
            if not way.stays:
                return way
            held = True  # It is already in the goal. Later rules from ANY must not take it out.
        return None

    def _take(
        self, instance: BrainInstance, state: State, way: _Exit, event: object, outcome: int
    ) -> _Record | Status:
        """Leave the state and enter the next, or else give the status that ends the machine."""
        rule, goal, later = way.rule, way.goal, instance.events
        if event is None:
            instance.events, reason = (), way.reasons[outcome]
        else:
            instance.events, reason = (event,), rule.reason(state.name, event, None)
        instance.halt(state)
        if instance.trace is not None:
            self._note(instance.trace, state, way, outcome, reason)
        if not isinstance(goal, int):
            instance.record_of[self.index] = None
            instance.cause = rule.because or reason
            return goal
        reason = rule.because or self.children[goal].reason(instance, reason)
        record = self._enter(instance, goal, reason)
        instance.events = later
        return record

    def _note(self, trace: Trace, left: State, way: _Exit, outcome: int, reason: str) -> None:
        if outcome != _NOT_ENDED:
            trace.ended(left.index, "success" if outcome == _SUCCEEDED else "failure", reason)
        target = self.children[way.goal].index if isinstance(way.goal, int) else way.goal.value
        number = self._rules.index(way.rule)
        trace.fired(Firing(trace.now, self.index, number, left.index, target, reason))

    def _enter(self, instance: BrainInstance, place: int, reason: str) -> _Record:
        state = self.children[place]
        instance.cause = reason
        if (trace := instance.trace) is not None:
            instance.entering(state)
            trace.started(state.index)
        state.enter(instance, reason)
        record: _Record | None = self._untimed[place]
        if record is None:
            record = place, self._start_timers(instance, place)
        instance.record_of[self.index] = record
        return record

    def _start_timers(self, instance: BrainInstance, place: int) -> tuple[float | None, ...]:
        state, timers = self.children[place], [way.rule.after for way in self._exits[place]]
        return tuple([None if each is None else each.end(instance, state) for each in timers])

    def encode(self, record: Any) -> Any:
        return [record[0], list(record[1])]

    def decode(self, instance: BrainInstance, data: Any) -> Any:
        place, ends = data
        if place < 0 or len(ends) != len(self._exits[place]):
            raise ValueError(f"the machine has no state {place} with {len(ends)} transitions")
        return place, tuple(None if end is None else float(end) for end in ends)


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
