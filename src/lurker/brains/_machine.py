"""State machines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lurker._errors import BadValueError, suggest
from lurker.brains._arguments import matches
from lurker.brains._mind import BrainInstance
from lurker.brains._node import RUNNING, Node, Status
from lurker.brains._state import State
from lurker.brains._transition import ANY, Transition
from lurker.brains._views import Arrow


class Machine(Node):
    """Its record is the present state's place, then when each rule's timer from there is up."""

    _children: tuple[State, ...]

    def __init__(self, states: Sequence[State], rules: Sequence[Transition]) -> None:
        super().__init__("machine", states)
        self._rules = tuple(rules)
        self._places = {state._name: place for place, state in enumerate(states)}
        self._ways_out = [
            [rule for rule in rules if name in rule._sources or ANY in rule._sources]
            for name in (state._name for state in states)
        ]
        for rule in rules:
            self._listens += rule._events + (() if rule._when is None else rule._when._listens)
            self._polled += () if rule._when is None else rule._when._polled
        self._check_names()
        self._check_reach()

    def _check_names(self) -> None:
        for place, state in enumerate(self._children):
            if state._name == ANY:
                raise BadValueError(f"{ANY!r} means any state, so no state can be named that.")
            if self._places[state._name] != place:
                raise BadValueError(f"The machine has two states named {state._name!r}.")
        for rule in self._rules:
            for name in (*(source for source in rule._sources if source != ANY), rule._goal):
                if isinstance(name, str) and name not in self._places:
                    raise BadValueError(
                        f"A transition names the unknown state {name!r}. "
                        f"{suggest(name, self._places)}"
                    )
            for name in rule._sources:
                idle = name != ANY and not self._children[self._places[name]]._children
                if idle and rule._outcomes and not rule._events:
                    raise BadValueError(
                        f"A transition waits for the state {name!r} to end, but that has no body, "
                        f"so it never will. Give the transition when=, after= or on=."
                    )

    def _check_reach(self) -> None:
        reached = [self._children[0]._name]
        for name in reached:
            for rule in self._ways_out[self._places[name]]:
                if isinstance(rule._goal, str) and rule._goal not in reached:
                    reached.append(rule._goal)
        if missed := [repr(name) for name in self._places if name not in reached]:
            raise BadValueError(
                f"The machine starts in {reached[0]!r}, and from there {', '.join(missed)} is "
                f"unreachable. Add a transition that leads there, or remove it."
            )

    def _arrows(self) -> list[Arrow]:
        return [
            Arrow(
                self._places.get(source),
                self._places[rule._goal] if isinstance(rule._goal, str) else rule._goal.value,
                rule._label,
            )
            for rule in self._rules
            for source in rule._sources
        ]

    def _tick(self, mind: BrainInstance) -> Status:
        events = mind.events
        status = self._settle(mind)
        mind.events = events
        return status

    def _settle(self, mind: BrainInstance) -> Status:
        """Take transitions until a state's body is left running."""
        record = mind.records.get(self._index)
        entered: tuple[int, ...] = ()
        if record is None:
            record = self._enter(mind, 0, self._children[0]._reason(mind, mind.cause))
            entered = (0,)
        outcome: Status | None = None
        resumed = False
        while True:
            state: State = self._children[record[0]]
            rule, event = self._on_event(mind, record) if mind.events else (None, None)
            if rule is None:
                rule = self._on_its_own(mind, record, outcome)
                if rule is not None and entered and self._place_of(rule) in entered:
                    mind.poll_in()  # A cycle: the rest of it waits for the next think.
                    rule = None
            if rule is not None:
                reason = rule._reason(state._name, event, outcome)
                ended = self._take(mind, state, rule, event, reason)
                if ended is not None:
                    return ended
                record, outcome = mind.records[self._index], None
                entered = (*entered, record[0])
                continue
            if outcome is None:
                resumed = state._index + 1 in mind.records
                outcome = state._step(mind)
            elif resumed:
                outcome, resumed = state._children[0]._tick(mind), False
            else:
                mind.poll_in()
                return RUNNING
            if outcome is RUNNING:
                return RUNNING
            mind.events = ()  # The body has had them.

    def _place_of(self, rule: Transition) -> int | None:
        return self._places[rule._goal] if isinstance(rule._goal, str) else None

    def _on_event(self, mind: BrainInstance, record: list[Any]) -> tuple[Transition | None, object]:
        """The rule for the oldest event that has one. Events up to that one are used up."""
        for used, event in enumerate(mind.events, 1):
            for rule, end in zip(self._ways_out[record[0]], record[1], strict=True):
                if (
                    matches(event, rule._events)
                    and (end is None or mind.passed(end))
                    and (rule._when is None or rule._when._holds(mind))
                ):
                    mind.events = mind.events[used:]
                    return rule, event
        return None, None

    def _on_its_own(
        self, mind: BrainInstance, record: list[Any], outcome: Status | None
    ) -> Transition | None:
        """The first rule that is met without an event."""
        place: int = record[0]
        ends = record[1]
        held = False
        for at, rule in enumerate(self._ways_out[place]):
            if (rule._outcomes or rule._events) and outcome not in rule._outcomes:
                continue
            if held and ANY in rule._sources:
                continue
            if ends[at] is not None and not mind.passed(ends[at]):
                continue
            if rule._when is not None and not rule._when._holds(mind):
                continue
            if ANY in rule._sources and self._place_of(rule) == place and not rule._outcomes:
                held = True  # Already there, and later rules from any state rank below this one.
                continue
            return rule
        return None

    def _take(
        self, mind: BrainInstance, state: State, rule: Transition, event: object, reason: str
    ) -> Status | None:
        """Leave the state and enter the next, or else give the status that ends the machine."""
        later, mind.events = mind.events, () if event is None else (event,)
        mind.halt(state)
        if isinstance(rule._goal, Status):
            del mind.records[self._index]
            mind.cause = rule._because or reason
            return rule._goal
        place = self._places[rule._goal]
        self._enter(mind, place, rule._because or self._children[place]._reason(mind, reason))
        mind.events = later
        return None

    def _enter(self, mind: BrainInstance, place: int, reason: str) -> list[Any]:
        state = self._children[place]
        mind.cause = reason
        state._enter(mind, reason)
        ends = [rule._after and rule._after.end(mind, state) for rule in self._ways_out[place]]
        record = mind.records[self._index] = [place, ends]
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
        if not isinstance(part, State | Transition):
            raise BadValueError(
                f"machine() takes states and transitions, not {part!r}. "
                f'Wrap a node as state("name", node).'
            )
    states = [part for part in parts if isinstance(part, State)]
    if not states:
        raise BadValueError("machine() needs at least one state.")
    return Machine(states, [part for part in parts if isinstance(part, Transition)])
