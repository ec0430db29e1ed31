"""A root node made ready to run, as the world uses it."""

from __future__ import annotations

import copy
import hashlib
import math
from collections.abc import Sequence
from typing import Any

from lurker._errors import BadValueError, BrainError
from lurker.brains import _views
from lurker.brains._arguments import matches
from lurker.brains._mind import NO_STATE, SLACK, Aborted, BrainInstance, Run
from lurker.brains._node import RUNNING, Node, as_node, tick_again
from lurker.brains._state import State


class Brain:
    """Immutable, and shared by every agent that runs it. Each of those has its own `BrainInstance`.

    Attributes:
        root: The node that it was made from.
        outline: A line for each node and transition, in reading order.
        digest: A hash of the outline, by which a save can tell that the brain was edited.
    """

    def __init__(self, root: Node) -> None:
        self.root = as_node(root, "A brain")
        self._nodes: list[Node] = []
        self._top = root._place(self._nodes)
        self._kinds = tuple(dict.fromkeys(kind for node in self._nodes for kind in node._listens))
        self._states = {node._index: node for node in self._nodes if isinstance(node, State)}
        self.outline = tuple(_views.outline(self._top))
        self.digest = hashlib.sha256(ascii((self.text(), self._top._polled)).encode()).hexdigest()[
            :16
        ]

    def start(self) -> BrainInstance:
        """A mind that has not thought yet."""
        return BrainInstance(self._nodes)

    def listens(self, event: object) -> bool:
        """Whether any node could react to this event."""
        return matches(event, self._kinds)

    def text(self, mind: BrainInstance | None = None) -> str:
        """The outline, with the mind's running branch marked."""
        return _views.text(self.outline, () if mind is None else mind.records)

    def mermaid(self) -> str:
        """The brain as a Mermaid flowchart."""
        return _views.mermaid(self._top)

    def think(
        self,
        mind: BrainInstance,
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
        mind.begin(agent, now, events, poll)
        try:
            try:
                if woken or not self._answers_stand(mind):
                    self._run(mind)
            except Aborted:
                mind.rivals = ()
            if mind.doomed:
                mind.halt(self._top)
        except BaseException as error:
            self._recover(mind, error)
            raise
        finally:
            self._finish(mind)
        return min(mind.wake, mind.ask_at)

    def _answers_stand(self, mind: BrainInstance) -> bool:
        if not mind.watch or mind.wake <= mind.now + SLACK:
            return False
        for place, (asked, answer) in enumerate(mind.watch):
            if asked._ask(mind) is not answer:
                mind.answers = [*mind.watch[:place], (asked, not answer)]
                return False
        return True

    def _run(self, mind: BrainInstance) -> None:
        top = self._top
        before = mind.records.copy() if top._polled else None
        mind.wake, mind.watch, mind.acted = math.inf, (), False
        resumed = 0 in mind.records
        if top._tick(mind) is not RUNNING and not (resumed and tick_again(top, mind) is RUNNING):
            mind.poll_in()
        if mind.watch and (mind.acted or mind.moved or mind.events or mind.records != before):
            mind.watch = ()

    def halt(self, mind: BrainInstance, agent: object, now: float) -> None:
        """Halt all that is running. Asked from inside the mind's own think, it follows that."""
        if mind.thinking:
            mind.doomed = True
            return
        mind.begin(agent, now, (), 0.0)
        try:
            mind.halt(self._top)
        except BaseException as error:
            self._recover(mind, error)
            raise
        finally:
            self._finish(mind)

    def _recover(self, mind: BrainInstance, error: BaseException) -> None:
        """Give every start its halt, then raise an error that names the node."""
        failure = BrainError(
            f"the node {mind.current._label!r} raised {type(error).__name__}: {error}"
        )
        mind.rivals = ()
        while True:
            try:
                mind.halt(self._top)  # A node that raises is out of the records by then.
                break
            except Exception as later:
                failure.add_note(f"Halting {mind.current._label!r} then raised {later!r}.")
        if isinstance(error, Exception):
            raise failure from error

    def _finish(self, mind: BrainInstance) -> None:
        mind.thinking = mind.doomed = False
        mind.agent = mind.answers = None
        mind.events = ()
        if mind.moved:
            mind.moved = False
            self._name_state(mind)

    def _name_state(self, mind: BrainInstance) -> None:
        """Find the innermost running state. Among parallel branches, the first has the say."""
        inner = None
        for index in sorted(mind.records):
            if index in self._states and (inner is None or index < inner._end):
                inner = self._states[index]
        name = NO_STATE if inner is None else inner._name
        if name != mind.state:
            mind.state, mind.since = name, mind.now
            mind.reason = mind.cause if inner is None else mind.records[inner._index]._reason

    def restore(self, data: dict[str, Any]) -> BrainInstance:
        """The instance whose `to_data` this is. It must come from a brain of the same digest."""
        mind = self.start()
        try:
            mind.state, mind.reason = str(data["state"]), str(data["reason"])
            mind.since, mind.holder = float(data["since"]), int(data["holder"])
            mind.cooling = {int(index): float(time) for index, time in data["cooling"]}
            mind.wake = math.inf if data["wake"] is None else float(data["wake"])
            mind.watch = tuple((self._top._polled[at], bool(said)) for at, said in data["watch"])
            for index, record in data["records"]:
                if index not in range(len(self._nodes)):
                    raise ValueError(f"there is no node {index}")
                is_run = isinstance(record, dict)
                mind.records[index] = (
                    Run._from_data(mind, record) if is_run else copy.deepcopy(record)
                )
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise BadValueError(f"A brain's saved state is damaged ({error!r}).") from error
        return mind
