"""The protocol that the nodes of trees and machines share."""

from __future__ import annotations

import copy
import enum
import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final, Self

from lurker._errors import BadValueError
from lurker.brains import _views

if TYPE_CHECKING:
    from lurker.brains._leaves import Asked
    from lurker.brains._mind import BrainInstance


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

    # In a Brain, a node and all beneath it have the numbers from _index up to _end.
    _index = -1
    _end = -1
    _listens: tuple[str | type, ...] = ()
    _polled: tuple[Asked, ...] = ()  # in a Brain, those of all the nodes beneath too

    def __init__(self, label: str, children: Iterable[Node] = ()) -> None:
        self._label = label
        self._children = tuple(children)

    def mermaid(self) -> str:
        """The node and all beneath it as a Mermaid flowchart."""
        return _views.mermaid(self._place([]))

    def __str__(self) -> str:
        return _views.text(_views.outline(self._place([])), ())

    def __repr__(self) -> str:
        return f"<{type(self).__name__.lower()} {self._label!r}>"

    def _place(self, nodes: list[Node]) -> Self:
        """A numbered copy, so that a node used twice has a running state for each use."""
        placed = copy.copy(self)
        placed._index = len(nodes)
        nodes.append(placed)
        placed._children = tuple(child._place(nodes) for child in self._children)
        placed._end = len(nodes)
        placed._polled += tuple(each for child in placed._children for each in child._polled)
        return placed

    def _tick(self, mind: BrainInstance) -> Status:
        """Run once. Afterwards the node is in ``mind.records`` if and only if it is RUNNING."""
        raise NotImplementedError

    def _close(self, mind: BrainInstance, record: Any) -> None:
        """React to being halted. Its children have been halted already."""

    def _arrows(self) -> list[_views.Arrow]:
        """The transitions among its children."""
        return []


def as_node(value: object, where: str) -> Node:
    """``value``, if it is a node."""
    if isinstance(value, Node):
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


def tick_again(node: Node, mind: BrainInstance) -> Status:
    """Start a node that has just ended. It has had this think's events already."""
    events, mind.events = mind.events, ()
    status = node._tick(mind)
    mind.events = events
    return status
