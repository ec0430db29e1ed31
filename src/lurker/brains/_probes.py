"""A second copy of a brain's nodes that writes a `Trace`, so that the first need not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lurker.brains._instance import BrainInstance
from lurker.brains._node import RUNNING, SUCCESS, BaseNode, Status


class Probe(BaseNode):
    """Stands in for a node, and notes what it answers."""

    def __init__(self, inner: BaseNode) -> None:
        super().__init__(inner.kind, inner.label)
        self.index, self.end, self.polled = inner.index, inner.end, inner.polled
        self.innermost_first, self._inner = inner.innermost_first, inner

    def tick(self, instance: BrainInstance) -> Status:
        trace, entering = instance.trace, instance.record_of[self.index] is None
        if trace is None:  # It was switched off during this think.
            return self._inner.tick(instance)
        trace.now = instance.now
        if entering:
            instance.entering(self)
        status = self._inner.tick(instance)
        if status is not RUNNING:
            trace.ended(self.index, "success" if status is SUCCESS else "failure", instance.cause)
        elif entering:
            trace.started(self.index)
        return status

    def close(self, instance: BrainInstance, record: Any) -> None:
        if (trace := instance.trace) is not None:
            trace.now = instance.now
            trace.ended(self.index, "halted")
        self._inner.close(instance, record)

    def encode(self, record: Any) -> Any:
        return self._inner.encode(record)

    def encode_memo(self, memo: Any) -> Any:
        return self._inner.encode_memo(memo)


def probed(nodes: Sequence[BaseNode]) -> list[BaseNode]:
    """A probe round a copy of each of a brain's nodes, with the same numbers."""
    copies = [node.copy() for node in nodes]
    probes: list[BaseNode] = [Probe(node) for node in copies]
    for node in copies:
        # A machine enters its states itself, and tells the trace, in place of ticking them.
        source = copies if node.kind == "machine" else probes
        node.children = tuple(source[child.index] for child in node.children)
    return probes
