"""Nodes that change how one child runs."""

from __future__ import annotations

from typing import Any, overload

from lurker._checks import whole
from lurker.brains._arguments import Duration, Seconds
from lurker.brains._leaves import Condition
from lurker.brains._mind import BrainInstance
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Node, Status, as_node, tick_again


class Invert(Node):
    """Swaps success and failure."""

    def _tick(self, mind: BrainInstance) -> Status:
        status = self._children[0]._tick(mind)
        if status is RUNNING:
            mind.records[self._index] = 0
            return RUNNING
        mind.records.pop(self._index, None)
        return FAILURE if status is SUCCESS else SUCCESS


@overload
def invert(child: Condition) -> Condition: ...
@overload
def invert(child: Node) -> Node: ...
def invert(child: Node) -> Node:
    """Succeed when the child fails, and fail when it succeeds."""
    if isinstance(child, Condition):
        return ~child
    return Invert("invert", [as_node(child, "invert()")])


class Loop(Node):
    """Restarts its child while that answers ``again``. Its record counts the runs so far."""

    def __init__(self, kind: str, child: Node, times: int | None, again: Status) -> None:
        self._times = None if times is None else whole(times, f"{kind}()'s times", least=1)
        self._again = again
        label = kind if times is None else f"{kind} {times} times"
        super().__init__(label, [as_node(child, f"{kind}()")])

    def _tick(self, mind: BrainInstance) -> Status:
        child = self._children[0]
        runs = mind.records.get(self._index, 0)
        resumed = child._index in mind.records
        status = child._tick(mind)
        while status is self._again:
            runs += 1
            if runs == self._times:
                break
            if resumed:
                status, resumed = tick_again(child, mind), False
            else:  # A child that ends at once would otherwise hang the game.
                mind.poll_in()
                status = RUNNING
        if status is RUNNING:
            mind.records[self._index] = runs
        else:
            mind.records.pop(self._index, None)
        return status


def repeat(child: Node, times: int | None = None) -> Node:
    """Run the child again each time it succeeds: for ever, or ``times`` in all. Fail if it fails.

    The child starts at most once in each think.
    """
    return Loop("repeat", child, times, SUCCESS)


def retry(child: Node, times: int | None = None) -> Node:
    """Run the child again each time it fails: for ever, or ``times`` in all. Succeed if it does.

    The child starts at most once in each think.
    """
    return Loop("retry", child, times, FAILURE)


class _Timed(Node):
    def __init__(self, kind: str, child: Node, seconds: Seconds) -> None:
        nodes = [as_node(child, f"{kind}()")]
        self._duration = Duration(seconds, f"{kind}()'s seconds")
        super().__init__(f"{kind} {self._duration.label}", nodes)


class Cooldown(_Timed):
    """Fails for a time after its child has run."""

    def _tick(self, mind: BrainInstance) -> Status:
        if self._index in mind.cooling:
            if not mind.passed(mind.cooling[self._index]):
                return FAILURE
            del mind.cooling[self._index]
        status = self._children[0]._tick(mind)
        if status is RUNNING:
            mind.records[self._index] = 0
        elif mind.records.pop(self._index, None) is not None or status is SUCCESS:
            self._close(mind, None)
        return status

    def _close(self, mind: BrainInstance, record: Any) -> None:
        ready = mind.cooling[self._index] = self._duration.end(mind, self)
        mind.passed(ready)


def cooldown(child: Node, seconds: Seconds) -> Node:
    """Run the child, then fail without running it until ``seconds`` have passed.

    The time runs from when the child ends or is halted, whether or not the branch is visited. A
    child that fails at once, as on a false condition, does not start it.
    """
    return Cooldown("cooldown", child, seconds)


class Timeout(_Timed):
    """Its record is the deadline."""

    def _tick(self, mind: BrainInstance) -> Status:
        end = mind.records.get(self._index)
        if end is not None and mind.passed(end):
            mind.halt(self)
            mind.cause = "time ran out"
            return FAILURE
        status = self._children[0]._tick(mind)
        if status is not RUNNING:
            mind.records.pop(self._index, None)
        elif end is None:
            end = mind.records[self._index] = self._duration.end(mind, self)
            mind.wake = min(mind.wake, end)
        return status


def timeout(child: Node, seconds: Seconds) -> Node:
    """Run the child, but halt it and fail if it has not ended within ``seconds``."""
    return Timeout("timeout", child, seconds)
