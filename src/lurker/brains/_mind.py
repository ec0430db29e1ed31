"""One enemy's running state in a brain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lurker._checks import number

if TYPE_CHECKING:
    from lurker.brains._leaves import Asked
    from lurker.brains._node import Node

# Far less than a tick. It keeps rounding in sums of seconds from costing a timer a whole tick.
SLACK = 1e-6
NOBODY = -1
NO_STATE = "idle"
AT_START = "start"


class Aborted(BaseException):
    """Ends a think that was halted from inside, before any more of the user's code is called."""


class Run:
    """One run of an action, or one stay in a state, from its start to its finish or halt.

    An action or a hook that takes a second argument is handed this.

    Attributes:
        data: Scratch space, empty at the start. It is saved with the world, so it may hold
            whatever a blackboard may.
    """

    __slots__ = ("_alarm", "_began", "_mind", "_reason", "data")
    data: dict[str, Any]

    def __init__(self, mind: BrainInstance, reason: str = "") -> None:
        self._mind = mind
        self._began = mind.now
        self._alarm = math.inf
        self._reason = reason
        self.data = {}

    @property
    def now(self) -> float:
        """The world's time, in seconds."""
        return self._mind.now

    @property
    def elapsed(self) -> float:
        """Seconds since the run began."""
        return self._mind.now - self._began

    @property
    def events(self) -> tuple[object, ...]:
        """The events of this think. In ``enter`` and ``exit``, the one behind the transition."""
        return tuple(self._mind.events)

    @property
    def due(self) -> bool:
        """Whether the time last given to `wake_in` has passed."""
        return self._alarm <= self._mind.now + SLACK

    def wake_in(self, seconds: float) -> None:
        """Have the brain think after this long, even if nothing else happens; see `due`."""
        mind = self._mind
        self._alarm = mind.now + number(seconds, "wake_in's seconds", least=0)
        if self.due:  # No time at all means the next tick.
            mind.wake = mind.now

    def _to_data(self) -> dict[str, Any]:
        alarm = None if self._alarm == math.inf else self._alarm
        return {"began": self._began, "alarm": alarm, "reason": self._reason, "data": self.data}

    @classmethod
    def _from_data(cls, mind: BrainInstance, data: dict[str, Any]) -> Run:
        run = cls(mind, str(data["reason"]))
        run._began = float(data["began"])
        run._alarm = math.inf if data["alarm"] is None else float(data["alarm"])
        run.data = dict(data["data"])
        return run


class BrainInstance:
    """All that a brain remembers for one agent, and the context of the think in progress.

    Attributes:
        state: The innermost named state that is running.
        reason: Why that state was entered.
        since: When that state was entered.
        records: For each running node, by number, a `Run` or plain data of the node's own.
        cooling: For each cooldown, by number, when it is ready again.
        holder: The running node that gave the standing order.
        dropped: The last think or halt ended the holder and gave no new order, so the agent
            should stop.
        wake: When the whole brain must next think.
        watch: The polled conditions of the last think with their answers, if that think changed
            nothing. Until one answers otherwise, or ``wake`` comes, thinking again would change
            nothing either, so a poll asks only these.
    """

    __slots__ = (
        *("state", "reason", "since", "records", "cooling", "holder", "dropped", "watch"),
        *("agent", "now", "events", "poll", "wake", "nodes", "current", "cause", "rivals"),
        *("thinking", "doomed", "moved", "acted", "ask_at", "answers", "_claimant", "_closing"),
    )

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.state = NO_STATE
        self.reason = AT_START
        self.since = 0.0
        self.records: dict[int, Any] = {}
        self.cooling: dict[int, float] = {}
        self.holder = NOBODY
        self.dropped = False
        self.watch: tuple[tuple[Asked, bool], ...] = ()

        self.nodes = nodes
        self.agent: Any = None
        self.now = 0.0
        self.events: Sequence[object] = ()
        self.poll = 0.0
        self.wake = math.inf
        self.current = nodes[0]  # whose code is being called, to name in errors and to own orders
        self.cause = AT_START  # the latest thing to steer this think
        self.rivals: tuple[Node, ...] = ()  # running branches that the one being tried outranks
        self.thinking = False
        self.doomed = False  # halted from inside its own think
        self.moved = False  # a state was entered or left
        self.acted = False  # something was started or halted, or a state's update was called
        self.ask_at = math.inf  # when the polled conditions are next due
        self.answers: list[tuple[Asked, bool]] | None = None  # so that none is asked twice
        self._claimant = NOBODY
        self._closing = False

    @property
    def running(self) -> tuple[int, ...]:
        """The numbers of the running nodes, as in `Brain.outline`."""
        return tuple(sorted(self.records))

    def begin(self, agent: object, now: float, events: Sequence[object], poll: float) -> None:
        """Set the context for a think or a halt."""
        self.agent = agent
        self.now = now
        self.events = events
        self.poll = poll
        self.ask_at = math.inf
        self.thinking = True
        self.dropped = False
        self.cause = AT_START
        self._claimant = NOBODY

    def claim(self) -> bool:
        """Note that the agent is being given an order, and say whether to carry it out.

        A branch is halted after its rival has started. Refusing its parting order keeps a
        ``halt`` hook that stops the agent from undoing what the rival has just asked for.
        """
        if self._closing and self._claimant != NOBODY:
            return False
        self.dropped = False
        if self.thinking and not self._closing:
            self.holder = self._claimant = self.current._index
        else:
            self.holder = NOBODY
        return True

    def passed(self, time: float) -> bool:
        """Whether that time has come. If not, the brain will think when it does."""
        if time <= self.now + SLACK:
            return True
        if time < self.wake:
            self.wake = time
        return False

    def poll_in(self, seconds: float = 0.0) -> None:
        """Think again within that long; 0 means the agent's usual interval."""
        time = self.now + (seconds or self.poll)
        if time < self.wake:
            self.wake = time

    def halt(self, node: Node) -> None:
        """Halt whatever is running at or beneath ``node``, innermost first."""
        first, end, self.acted = node._index, node._end, True
        if first <= self.holder < end:
            self.holder = NOBODY
            self.dropped = True
        if first <= self._claimant < end:
            self._claimant = NOBODY
        self._closing, self.watch = True, ()
        try:
            for index in sorted(self.records, reverse=True):
                if first <= index < end:
                    self.nodes[index]._close(self, self.records.pop(index))
        finally:
            self._closing = False

    def to_data(self) -> dict[str, Any]:
        """The lasting part. It is JSON but for what actions have put in ``run.data``."""
        return {
            "state": self.state,
            "reason": self.reason,
            "since": self.since,
            "holder": self.holder,
            "wake": self.wake if self.watch and self.wake < math.inf else None,
            "watch": [[self.nodes[0]._polled.index(asked), answer] for asked, answer in self.watch],
            "cooling": [[index, time] for index, time in sorted(self.cooling.items())],
            "records": [
                [index, record._to_data() if isinstance(record, Run) else record]
                for index, record in sorted(self.records.items())
            ],
        }
