"""The protocol that the nodes of trees and machines share."""

from __future__ import annotations

import copy
import enum
import reprlib
from collections.abc import Iterable
from typing import Any, Final, Self

from lurker._errors import BadValueError
from lurker.brains import _views
from lurker.brains._instance import NO_NODE, BrainInstance, Polled


class Status(enum.Enum):
    """What a node answers each time that it runs."""

    SUCCESS = "success"
    FAILURE = "failure"
    RUNNING = "running"


SUCCESS: Final = Status.SUCCESS
"""The node has done what it set out to, or its condition holds."""
FAILURE: Final = Status.FAILURE
"""The node could not do it, or its condition does not hold."""
RUNNING: Final = Status.RUNNING
"""The node has more to do, and is to be run again."""


class Node:
    """Part of a brain, or the whole of one.

    A node never changes and holds no running state, so one can serve any number of enemies and
    appear at several places in a brain. ``print(node)`` shows it as text.
    """

    def mermaid(self) -> str:
        """The node and all beneath it as a Mermaid flowchart."""
        raise NotImplementedError


class BaseNode(Node):
    """The implementation of `Node`. Users see only that type, so these members are not public.

    A running node keeps a record, in a form of its own, in ``instance.record_of[self.index]``.
    `encode` and `decode` are the codec by which that is saved. What must outlast a run goes in a
    memo, which has a codec too.

    Attributes:
        kind: The name of the function that makes it, such as "sequence".
        label: Its line in an outline.
        name: The name of a state, a step or a goal. For other nodes, the label.
        origin: The node that the user made, of which this may be a numbered copy.
        index: Its number in a `Brain`, in reading order. Those beneath it follow, up to ``end``.
        innermost_first: Of those, the ones that can be running, in the order in which to halt them.
        listens: The events that it could react to.
        polled: The conditions that it polls. In a `Brain`, those of the nodes beneath it too.
    """

    def __init__(self, kind: str, label: str, children: Iterable[BaseNode] = ()) -> None:
        self.kind = kind
        self.label = self.name = label
        self.children = tuple(children)
        self.origin: Node = self
        self.index = self.end = NO_NODE
        self.innermost_first: tuple[int, ...] = ()
        self.listens: tuple[str | type, ...] = ()
        self.polled: tuple[Polled, ...] = ()

    def mermaid(self) -> str:
        return _views.mermaid(self.place([]))

    def __str__(self) -> str:
        return _views.text(_views.outline(self.place([])), ())

    def __repr__(self) -> str:
        return f"<{type(self).__name__.lower()} {self.label!r}>"

    def copy(self) -> Self:
        """A shallow copy. That of ``copy.copy`` has a real dict, which makes it slower to read."""
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value)
        return twin

    def place(self, nodes: list[BaseNode]) -> Self:
        """Append a numbered copy, so that a node used twice has a running state for each use."""
        placed = self.copy()
        placed.index = len(nodes)
        nodes.append(placed)
        placed.children = tuple(child.place(nodes) for child in self.children)
        placed.end = len(nodes)
        beneath = reversed(nodes[placed.index :])
        placed.innermost_first = tuple(each.index for each in beneath if each.kind != "condition")
        placed.polled += tuple(each for child in placed.children for each in child.polled)
        return placed

    def prepare(self) -> None:
        """Load any kernels that it needs. It is called whenever a brain with it starts."""

    def tick(self, instance: BrainInstance) -> Status:
        """Run once. Afterwards the node has a record if and only if it is RUNNING."""
        raise NotImplementedError

    def close(self, instance: BrainInstance, record: Any) -> None:
        """React to being halted. Its children have been halted already."""

    def encode(self, record: Any) -> Any:
        """Its record as the data that a save stores. By default the record is such data."""
        return record

    def decode(self, instance: BrainInstance, data: Any) -> Any:
        """The reverse of `encode`. Damaged data raises LookupError, TypeError or ValueError."""
        return copy.deepcopy(data)

    def encode_memo(self, memo: Any) -> Any:
        """Its memo as the data that a save stores."""
        raise NotImplementedError

    def decode_memo(self, data: Any) -> Any:
        """The reverse of `encode_memo`."""
        raise ValueError(f"the node {self.label!r} keeps no memo")

    def arrows(self) -> list[_views.Arrow]:
        """The transitions among its children."""
        return []

    def links(self) -> list[tuple[int, int, str]]:
        """For each child that gives facts to another: the positions of both, and the facts."""
        return []


def as_node(value: object, where: str) -> BaseNode:
    """``value``, if it is a node."""
    if isinstance(value, BaseNode):
        return value
    if callable(value):
        name = getattr(value, "__name__", "it")
        raise BadValueError(
            f"{where} was given the function {name}, but needs a node. "
            f"Mark it with @condition or @action, or call it if it builds a node."
        )
    if isinstance(value, list | tuple):
        raise BadValueError(f"{where} was given a list, but needs a node. Unpack it with *.")
    raise BadValueError(f"{where} needs a node, such as an action, not {reprlib.repr(value)}.")


def tick_again(node: BaseNode, instance: BrainInstance) -> Status:
    """Restart a node that has just ended, hiding the events that it has already seen."""
    events, instance.events = instance.events, ()
    status = node.tick(instance)
    instance.events = events
    return status
