"""Nodes that change how one child runs."""

from __future__ import annotations

from typing import Any, overload

from lurker._checks import whole
from lurker.brains._arguments import Duration, Seconds
from lurker.brains._conditions import Condition
from lurker.brains._instance import BrainInstance
from lurker.brains._node import (
    FAILURE,
    RUNNING,
    SUCCESS,
    BaseNode,
    Node,
    Status,
    as_node,
    tick_again,
)


class Invert(BaseNode):
    """Swaps success and failure."""

    def tick(self, instance: BrainInstance) -> Status:
        status = self.children[0].tick(instance)
        if status is RUNNING:
            instance.record_of[self.index] = 0
            return RUNNING
        instance.record_of[self.index] = None
        return FAILURE if status is SUCCESS else SUCCESS


@overload
def invert(child: Condition) -> Condition: ...
@overload
def invert(child: Node) -> Node: ...
def invert(child: Node) -> Node:
    """Succeed when the child fails, and fail when it succeeds."""
    if isinstance(child, Condition):
        return ~child
    return Invert("invert", "invert", [as_node(child, "invert()")])


class Loop(BaseNode):
    """A repeat or a retry: restarts its child on the status ``again``. Its record counts runs."""

    def __init__(self, kind: str, child: Node, times: int | None, again: Status) -> None:
        self._times = None if times is None else whole(times, f"{kind}()'s times", least=1)
        self._again = again
        label = kind if times is None else f"{kind} {times} times"
        super().__init__(kind, label, [as_node(child, f"{kind}()")])

    def tick(self, instance: BrainInstance) -> Status:
        child = self.children[0]
        runs = instance.record_of[self.index] or 0
        resumed = instance.record_of[child.index] is not None
        status = child.tick(instance)
        while status is self._again:
            runs += 1
            if runs == self._times:
                break
            if resumed:
                status, resumed = tick_again(child, instance), False
            else:  # A child that ends at once would otherwise hang the game.
                instance.poll_in()
                status = RUNNING
        if status is RUNNING:
            instance.record_of[self.index] = runs
        else:
            instance.record_of[self.index] = None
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


class _Timed(BaseNode):
    def __init__(self, kind: str, child: Node, seconds: Seconds) -> None:
        nodes = [as_node(child, f"{kind}()")]
        self._duration = Duration(seconds, f"{kind}()'s seconds")
        super().__init__(kind, f"{kind} {self._duration.label}", nodes)


class Cooldown(_Timed):
    """Fails for a time after its child has run."""

    def tick(self, instance: BrainInstance) -> Status:
        if instance.cooling and instance.is_cooling(self.index):
            return FAILURE
        status = self.children[0].tick(instance)
        if status is RUNNING:
            instance.record_of[self.index] = 0
        elif instance.record_of[self.index] is not None or status is SUCCESS:
            instance.record_of[self.index] = None
            self.close(instance, None)
        return status

    def close(self, instance: BrainInstance, record: Any) -> None:
        ready = self._duration.end(instance, self)
        instance.cool(self.index, ready)
        instance.passed(ready)


def cooldown(child: Node, seconds: Seconds) -> Node:
    """Run the child, then fail without running it until ``seconds`` have passed.

    The time runs from when the child ends or is halted, whether or not the branch is visited. A
    child that fails at once, as on a false condition, does not start it.
    """
    return Cooldown("cooldown", child, seconds)


class Timeout(_Timed):
    """Halts its child when the time is up. Its record is the deadline."""

    def tick(self, instance: BrainInstance) -> Status:
        end = instance.record_of[self.index]
        if end is not None and instance.passed(end):
            instance.halt(self)
            instance.cause = "time ran out"
            return FAILURE
        status = self.children[0].tick(instance)
        if status is not RUNNING:
            instance.record_of[self.index] = None
        elif end is None:
            end = instance.record_of[self.index] = self._duration.end(instance, self)
            instance.wake = min(instance.wake, end)
        return status


def timeout(child: Node, seconds: Seconds) -> Node:
    """Run the child, but halt it and fail if it has not ended within ``seconds``."""
    return Timeout("timeout", child, seconds)
