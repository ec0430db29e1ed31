"""A brain as a graph of plain data, for debuggers to draw. It survives JSON as nested lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lurker.brains._instance import NO_NODE
from lurker.brains._node import BaseNode


class Vertex(NamedTuple):
    """A node. Its place in `Graph.nodes` is its number, as in ``instance.running`` and a trace.

    Attributes:
        kind: The function that made it: "sequence", "state", "goal", "condition" and so on.
        name: A short caption.
        label: Its whole line in the outline.
        parent: The number of the node above, or -1 for the root.
    """

    kind: str
    name: str
    label: str
    parent: int


class Edge(NamedTuple):
    """A line between two nodes, by their numbers.

    Attributes:
        kind: "child", from each node to each of its children in order; "start", from a machine to
            its first state; "transition"; or "gives", from a step to a step or goal that needs it.
        owner: The node that it belongs to: the parent, machine or planner.
        source: For a transition from any state, the machine.
        target: For a transition that ends the machine, "success" or "failure".
        label: A transition's trigger, or the facts that a step gives.
        rule: A transition's place among its machine's, as a trace names it. Otherwise -1.
    """

    kind: str
    owner: int
    source: int
    target: int | str
    label: str = ""
    rule: int = -1


class Graph(NamedTuple):
    """All of a brain's nodes, parents first, and all the edges between them."""

    nodes: tuple[Vertex, ...]
    edges: tuple[Edge, ...]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> Graph:
        """A graph that has been through JSON."""
        nodes, edges = data
        return cls(tuple(Vertex(*each) for each in nodes), tuple(Edge(*each) for each in edges))


def graph_of(nodes: Sequence[BaseNode]) -> Graph:
    """The graph of a brain's numbered nodes."""
    parents = {child.index: node.index for node in nodes for child in node.children}
    return Graph(
        tuple(Vertex(n.kind, n.name, n.label, parents.get(n.index, NO_NODE)) for n in nodes),
        tuple(edge for node in nodes for edge in _edges(node)),
    )


def _edges(node: BaseNode) -> Iterator[Edge]:
    owner, children = node.index, [child.index for child in node.children]
    for child in children:
        yield Edge("child", owner, owner, child)
    if node.kind == "machine":
        yield Edge("start", owner, owner, children[0])
    for source, goal, label, rule in node.arrows():
        tail = owner if source is None else children[source]
        head = goal if isinstance(goal, str) else children[goal]
        yield Edge("transition", owner, tail, head, label, rule)
    for giver, taker, facts in node.links():
        yield Edge("gives", owner, children[giver], children[taker], facts)
