"""One agent's running state in a brain."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from lurker.brains._trace import Trace

# Far less than a tick. It keeps rounding in sums of seconds from costing a timer a whole tick.
SLACK = 1e-6
NO_NODE = -1
NO_STATE = "idle"
AT_START = "start"
_NOTHING: Mapping[int, Any] = {}  # Most instances never need a dict of their own.
_UNCHANGING = (tuple, int, float)  # kinds of record. The others are lists and runs.


class Aborted(BaseException):
    """Ends a think that was halted from inside, before any more of the user's code is called."""


class Polled(Protocol):
    """A condition that is asked again every ``interval`` seconds, or with 0 at the usual beat."""

    function: Callable[[Any], object]
    interval: float


class Numbered(Protocol):
    """What an instance needs of its brain's nodes. `BaseNode` describes each member."""

    index: int
    end: int
    innermost_first: tuple[int, ...]
    label: str
    polled: tuple[Polled, ...]

    def close(self, instance: BrainInstance, record: Any) -> None: ...

    def encode(self, record: Any) -> Any: ...

    def encode_memo(self, memo: Any) -> Any: ...


class BrainInstance:
    """All that a brain remembers for one agent, and the context of the think in progress.

    Attributes:
        state: The innermost named state that is running.
        reason: Why that state was entered.
        since: When that state was entered.
        record_of: Each node's running state by number, in a form of its own, or None if it is not
            running. A list is smaller and quicker than a dict whose keys keep changing.
        cooling: For each cooldown or failed step of a plan, by number, when it is ready again.
        memos: What nodes remember between their runs, by number. `remember` changes it.
        holder: The running node that gave the standing order.
        dropped: Whether the last think or halt ended the holder and gave no new order, so that
            the agent should stop.
        wake: When the whole brain must next think.
        watch: The polled conditions of the last think with their answers, if that think changed
            nothing. Until an answer differs or ``wake`` comes, another think would change nothing
            either, so a poll asks only these.
        trace: What its nodes last did, if `Brain.trace` has switched that on.
        aborted: Set it during a think to end that think and halt the brain.
    """

    __slots__ = (
        *("state", "reason", "since", "record_of", "cooling", "holder", "dropped", "watch"),
        *("memos", "trace", "agent", "now", "events", "poll", "wake", "nodes", "current"),
        *("cause", "rivals", "thinking", "aborted", "moved", "acted", "ask_at", "answers"),
        *("claimant", "_closing"),
    )

    def __init__(self, nodes: Sequence[Numbered]) -> None:
        self.state = NO_STATE
        self.reason = AT_START
        self.since = 0.0
        self.record_of: list[Any] = [None] * len(nodes)
        self.cooling: Mapping[int, float] = _NOTHING
        self.memos: Mapping[int, Any] = _NOTHING
        self.holder = NO_NODE
        self.dropped = False
        self.watch: tuple[tuple[Polled, bool], ...] = ()

        self.trace: Trace | None = None
        self.nodes = nodes
        self.agent: Any = None
        self.now = 0.0
        self.events: Sequence[object] = ()
        self.poll = 0.0
        self.wake = math.inf
        self.current = nodes[0]  # the node being run: errors name it, and orders belong to it
        self.cause = AT_START  # the latest result, as the reason for a state entered next
        self.rivals: tuple[Numbered, ...] = ()  # running branches that the one being tried outranks
        self.thinking = False
        self.aborted = False
        self.moved = False  # a state was entered or left
        self.acted = False  # something was started or halted, or a state's update was called
        self.ask_at = math.inf  # when the polled conditions are next due
        self.answers: list[tuple[Polled, bool]] | None = None  # a poll's, reused by the think
        self.claimant = NO_NODE  # the node that has given an order in this think
        self._closing = False

    @property
    def running(self) -> tuple[int, ...]:
        """The numbers of the running nodes, as in `Brain.outline`."""
        return tuple([index for index, each in enumerate(self.record_of) if each is not None])

    @property
    def records(self) -> dict[int, Any]:
        """The records of the running nodes, by number."""
        return {index: each for index, each in enumerate(self.record_of) if each is not None}

    def begin(self, agent: object, now: float, events: Sequence[object], poll: float) -> None:
        """Set the context for a think or a halt."""
        self.agent = agent
        self.now = now
        self.events = events
        self.poll = poll
        self.cause = AT_START
        if not self.thinking:  # Otherwise a poll has begun this think.
            self.thinking, self.dropped, self.claimant = True, False, NO_NODE

    def claim(self) -> bool:
        """Note that the agent is being given an order, and say whether to carry it out.

        A tree starts the new branch before it halts the old. If the new one has given an order,
        one from the old branch's ``halt`` hook is refused, since it would replace that.
        """
        if self._closing and self.claimant != NO_NODE:
            return False
        self.dropped = False
        if self.thinking and not self._closing:
            self.holder = self.claimant = self.current.index
        else:
            self.holder = NO_NODE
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

    def cool(self, index: int, until: float) -> None:
        """Keep a node from running until then."""
        self.cooling = {**self.cooling, index: until}

    def is_cooling(self, index: int) -> bool:
        """Whether a node must still wait. If so, the brain will think when it is ready."""
        if index not in self.cooling:
            return False
        if not self.passed(self.cooling[index]):
            return True
        self.cooling = {at: time for at, time in self.cooling.items() if at != index} or _NOTHING
        return False

    def entering(self, node: Numbered) -> None:
        """Call the breakpoint of a node that is about to start, if it has one."""
        if self.trace is not None and node.index in self.trace.breakpoints and not self.aborted:
            self.current = node
            self.trace.breakpoints[node.index](self.agent)

    def remember(self, index: int, memo: Any) -> None:
        """Set a node's memo, or drop it if the new one is None."""
        if self.memos.get(index) != memo:
            memos = {**self.memos, index: memo}
            self.memos = {at: each for at, each in memos.items() if each is not None} or _NOTHING

    def halt(self, node: Numbered) -> None:
        """Halt whatever is running at or beneath ``node``, innermost first."""
        first, end, self.acted = node.index, node.end, True
        if first <= self.holder < end:
            self.holder = NO_NODE
            self.dropped = True
        if first <= self.claimant < end:
            self.claimant = NO_NODE
        self._closing, self.watch = True, ()
        records = self.record_of
        try:
            for index in node.innermost_first:
                if (record := records[index]) is not None:
                    records[index] = None
                    self.nodes[index].close(self, record)
        finally:
            self._closing = False

    def frozen(self) -> BrainInstance | None:
        """A quick copy for `to_data` to read later, or None if it would have to be a deep one."""
        records = self.record_of.copy()
        for index in itertools.compress(itertools.count(), records):
            record = records[index]
            if not isinstance(record, _UNCHANGING):
                if type(record) is list or (record := record.frozen()) is None:
                    return None
                records[index] = record
        twin = object.__new__(BrainInstance)
        twin.state, twin.reason, twin.since = self.state, self.reason, self.since
        twin.holder, twin.wake, twin.watch = self.holder, self.wake, self.watch
        twin.cooling, twin.memos = self.cooling, self.memos  # These are replaced, never changed.
        twin.nodes, twin.record_of = self.nodes, records
        return twin

    def to_data(self) -> dict[str, Any]:
        """What a save stores. It is JSON, apart from what users have put in ``run.data``."""
        data = {
            "state": self.state,
            "reason": self.reason,
            "since": self.since,
            "holder": self.holder,
            "wake": self.wake if self.watch and self.wake < math.inf else None,
            "watch": [],
            "cooling": [*map(list, sorted(self.cooling.items()))] if self.cooling else [],
            "records": [
                [index, self.nodes[index].encode(record)]
                for index, record in enumerate(self.record_of)
                if record is not None
            ],
        }
        if self.watch:
            data["watch"] = [[self.nodes[0].polled.index(it), answer] for it, answer in self.watch]
        if self.memos:
            memos = sorted(self.memos.items())
            data["memos"] = [[index, self.nodes[index].encode_memo(memo)] for index, memo in memos]
        return data
