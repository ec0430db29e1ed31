"""A root node made ready to run, as the world uses it."""

from __future__ import annotations

import functools
import hashlib
import math
import reprlib
from collections.abc import Sequence
from typing import Any, TypeAlias

from lurker._errors import BadValueError, BrainError, suggest
from lurker.brains import _views
from lurker.brains._arguments import matches, of_agent
from lurker.brains._conditions import as_answer
from lurker.brains._graph import Graph, graph_of
from lurker.brains._instance import NO_NODE, NO_STATE, SLACK, Aborted, BrainInstance, Polled
from lurker.brains._node import RUNNING, BaseNode, Node, as_node, tick_again
from lurker.brains._planning._planner import Planner
from lurker.brains._probes import probed
from lurker.brains._state import State
from lurker.brains._trace import Callback, Trace

_NEVER = math.inf
_States: TypeAlias = tuple[tuple[int, State, "_States"], ...]


def _states_in(nodes: Sequence[BaseNode]) -> _States:
    """The outermost states at or beneath some nodes: each one's number, itself, and those in it."""
    found: _States = ()
    for node in nodes:
        within = _states_in(node.children)
        found += ((node.index, node, within),) if isinstance(node, State) else within
    return found


def _next_poll(asked: Sequence[tuple[Polled, bool]], now: float, usual: float) -> float:
    return now + min([each.interval or usual for each, _ in asked])


def debugger(enemy: object) -> None:
    """The default breakpoint. In the debugger, ``enemy`` is who has entered the node."""
    breakpoint()
    return  # A line for the debugger to stop on, with ``enemy`` still in scope.


class Brain:
    """A numbered, immutable copy of a root node, shared by every agent that runs it.

    Each agent's running state is a `BrainInstance`.

    Attributes:
        root: The node that it was made from.
        outline: A line for each node and transition, in reading order.
        digest: A hash of the outline, by which a save can tell that the brain was edited.
        on_beat: None of its conditions is polled at an interval of its own.
    """

    def __init__(self, root: Node) -> None:
        self.root = root
        self._nodes: list[BaseNode] = []
        self._top = as_node(root, "A brain").place(self._nodes)
        self._kinds = tuple(dict.fromkeys(kind for node in self._nodes for kind in node.listens))
        self._states = _states_in([self._top])
        self._with_kernels = [it for it in self._nodes if type(it).prepare is not BaseNode.prepare]
        self._planners = [node for node in self._nodes if isinstance(node, Planner)]
        self.outline = tuple(_views.outline(self._top))
        self.on_beat = not any(each.interval for each in self._top.polled)
        structure = ascii((self.text(), self._top.polled))
        self.digest = hashlib.sha256(structure.encode()).hexdigest()[:16]

    def start(self) -> BrainInstance:
        """An instance that has not thought yet. The first loads its nodes' kernels."""
        for node in self._with_kernels:
            node.prepare()
        return BrainInstance(self._nodes)

    def listens(self, event: object) -> bool:
        """Whether any node could react to this event."""
        return bool(self._kinds) and matches(event, self._kinds)

    def text(self, instance: BrainInstance | None = None) -> str:
        """The outline, with the instance's running branch marked and its `plans` beneath."""
        if instance is None:
            return _views.text(self.outline, ())
        return "\n".join([_views.text(self.outline, instance.running), *self.plans(instance)])

    def plans(self, instance: BrainInstance) -> tuple[str, ...]:
        """Lines that give each planner's plan with its costs, and why other goals have none."""
        if not self._planners:
            return ()
        return tuple(line for planner in self._planners for line in planner.report(instance))

    def mermaid(self) -> str:
        """The brain as a Mermaid flowchart."""
        return _views.mermaid(self._top)

    def graph(self) -> Graph:
        """The brain as plain data, for a debugger to draw."""
        return graph_of(self._nodes)

    def trace(self, instance: BrainInstance) -> Trace:
        """The instance's trace, which this switches on if it was off."""
        if instance.trace is None:
            instance.trace, instance.nodes = Trace(), self._probes
            instance.trace.now = instance.now
            for index in instance.running:
                instance.trace.started(index)
        return instance.trace

    def stop_tracing(self, instance: BrainInstance) -> None:
        """Drop the instance's trace and its breakpoints."""
        instance.trace, instance.nodes = None, self._nodes

    def break_at(
        self, instance: BrainInstance, node: int | str | Node, call: Callback | None = debugger
    ) -> None:
        """Call a function with the agent each time that it enters a node. None stops that.

        ``node`` is a number, a name, a label or the node itself. The last three stand for every
        place where it is used. A goal is entered once its first step has started without failing.
        This switches the trace on.
        """
        numbers = self._numbers_of(node)
        if call is not None:
            of_agent(call, "A breakpoint")
            self.trace(instance).breakpoints.update(dict.fromkeys(numbers, call))
        elif instance.trace is not None:
            for number in numbers:
                instance.trace.breakpoints.pop(number, None)

    def _numbers_of(self, node: int | str | Node) -> list[int]:
        found = [n.index for n in self._nodes if node in (n.index, n.name, n.label, n.origin)]
        if not found:
            choices = suggest(node, {each.name for each in self._nodes})
            raise BadValueError(f"The brain has no node {reprlib.repr(node)}. {choices}")
        return found

    @functools.cached_property
    def _probes(self) -> list[BaseNode]:
        return probed(self._nodes)

    def think(
        self,
        instance: BrainInstance,
        agent: object,
        now: float,
        events: Sequence[object],
        poll: float,
        woken: bool = True,
    ) -> float:
        """Run the brain once, and return when to do so next unless the agent is woken first.

        ``woken`` is False if it is running only because that time has come.

        Raises:
            BrainError: A user's function raised. All that was running has been halted, and the
                next think starts afresh.
        """
        polling = not woken and instance.watch and instance.wake > now + SLACK
        if polling and self.poll(instance, agent, now):
            return min(instance.wake, _next_poll(instance.watch, now, poll))
        instance.begin(agent, now, events, poll)
        try:
            try:
                if answers := instance.answers:
                    instance.ask_at = _next_poll(answers, now, poll)
                if not answers or tuple(answers) != instance.watch[: len(answers)]:
                    self._run(instance)
            except Aborted:
                instance.rivals = ()
            if instance.aborted:
                instance.halt(self._top)
            return instance.wake if instance.wake < instance.ask_at else instance.ask_at
        except BaseException as error:
            self._recover(instance, error)
            raise
        finally:
            self._finish(instance)

    def poll(self, instance: BrainInstance, agent: object, now: float) -> bool:
        """Ask only the watched conditions, and say whether all is as it was.

        If not, `think` must follow at once, and does not ask them again. This is the hottest path
        of a large world, so it sets no more of the context than a condition could need.
        """
        instance.agent = agent
        instance.now = now
        instance.thinking = True
        instance.dropped = False
        instance.claimant = NO_NODE
        watch, same = instance.watch, 0
        try:
            for asked, answer in watch:
                instance.current = asked  # type: ignore[assignment]
                said: Any = asked.function(agent)
                if (
                    said is not answer and (said := as_answer(said)) is not answer
                ) or instance.aborted:
                    instance.answers = [*watch[:same], (asked, said)]
                    return False
                same += 1
        except BaseException as error:
            instance.begin(agent, now, (), 0.0)
            try:
                self._recover(instance, error)
            finally:
                self._finish(instance)
            raise
        instance.thinking = False
        instance.agent = None
        return True

    def _run(self, instance: BrainInstance) -> None:
        top, records = self._top if instance.trace is None else self._probes[0], instance.record_of
        before = records.copy() if top.polled else None
        instance.wake = _NEVER
        instance.watch = ()
        instance.acted = False
        resumed = records[0] is not None
        if top.tick(instance) is not RUNNING and not (
            resumed and tick_again(top, instance) is RUNNING
        ):
            instance.poll_in()
        if instance.watch and (
            instance.acted or instance.moved or instance.events or records != before
        ):
            instance.watch = ()

    def halt(self, instance: BrainInstance, agent: object, now: float) -> None:
        """Halt all that is running. Called during the instance's own think, it aborts that."""
        if instance.thinking:
            instance.aborted = True
            return
        instance.begin(agent, now, (), 0.0)
        try:
            instance.halt(self._top)
        except BaseException as error:
            self._recover(instance, error)
            raise
        finally:
            self._finish(instance)

    def _recover(self, instance: BrainInstance, error: BaseException) -> None:
        """Halt every running node after an error, then raise one that names the node at fault."""
        failure = BrainError(
            f"the node {instance.current.label!r} raised {type(error).__name__}: {error}"
        )
        instance.rivals = ()
        while True:
            try:
                instance.halt(self._top)  # A node that raises is out of the records by then.
                break
            except Exception as later:
                failure.add_note(f"Halting {instance.current.label!r} then raised {later!r}.")
        if isinstance(error, Exception):
            raise failure from error

    def _finish(self, instance: BrainInstance) -> None:
        instance.thinking = instance.aborted = False
        instance.agent = instance.answers = None
        instance.events = ()
        instance.poll = instance.ask_at = _NEVER  # so that it keeps no floats of its own
        if instance.moved:
            instance.moved = False
            self._name_state(instance)

    def _name_state(self, instance: BrainInstance) -> None:
        """Find the innermost running state. Of parallel branches, the first counts."""
        records, inner, candidates = instance.record_of, None, self._states
        while candidates:
            for index, state, within in candidates:
                if records[index] is not None:
                    inner, candidates = state, within
                    break
            else:
                break
        name = NO_STATE if inner is None else inner.name
        if name != instance.state:
            instance.state, instance.since = name, instance.now
            instance.reason = (
                instance.cause if inner is None else inner.reason_in(records[inner.index])
            )

    def restore(self, data: dict[str, Any]) -> BrainInstance:
        """The instance whose `to_data` this is. It must come from a brain of the same digest."""
        instance = self.start()
        try:
            instance.state, instance.reason = str(data["state"]), str(data["reason"])
            instance.since, instance.holder = float(data["since"]), int(data["holder"])
            for index, time in data["cooling"]:
                instance.cool(int(index), float(time))
            instance.wake = math.inf if data["wake"] is None else float(data["wake"])
            instance.watch = tuple((self._top.polled[at], bool(said)) for at, said in data["watch"])
            for index, record in data["records"]:
                instance.record_of[index] = self._node(index).decode(instance, record)
            for index, memo in data.get("memos", ()):
                instance.remember(index, self._node(index).decode_memo(memo))
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise BadValueError(f"A brain's saved state is damaged ({error!r}).") from error
        return instance

    def _node(self, index: int) -> BaseNode:
        if index not in range(len(self._nodes)):
            raise ValueError(f"there is no node {index}")
        return self._nodes[index]
