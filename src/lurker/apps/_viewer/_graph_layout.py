"""Laying out a brain's graph: a tree from left to right, with a bus for each target of arrows.

A machine's states, or a planner's goals and steps, stand in a column under it. Each box lists the
arrows that leave it, so their labels can never overlap. All the arrows to one box share a lane to
the left of the column, so a machine needs as many lanes as it has states, and no more.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lurker.apps._viewer._ink import width_of, wrapped
from lurker.brains._graph import Edge, Graph

TITLE_SIZE, SMALL_SIZE = 13, 11
TITLE_ROW, SMALL_ROW = 15, 14
PADDING = 6

_NARROWEST, _WIDEST_TITLE, _WIDEST_EXIT = 108, 170, 310
_MOST_LINES = 3
_GAP_ACROSS, _GAP_DOWN = 18, 6
_LANE, _WIDEST_BUS = 9, 180
_PLANNED = ("goal", "step")
_COLUMNS = ("machine", "planner")


class Exit(NamedTuple):
    """A line in a box for a transition, or for a step's terms. ``y`` is from the box's top."""

    text: str
    y: float
    edges: list[Edge]


@dataclass(slots=True)
class Box:
    """A node. ``wildcard`` marks the extra box of a machine's transitions from any state."""

    node: int
    title: tuple[str, ...]
    wildcard: bool = False
    exits: list[Exit] = field(default_factory=list)
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0

    @property
    def port(self) -> float:
        """The height at which lines meet it."""
        return self.y + (PADDING + TITLE_ROW) / 2


class Layout:
    """Where everything goes, in pixels at full size.

    Attributes:
        boxes: By node number.
        wildcards: The "any state" boxes, by their machines' numbers.
        lanes: The x of the bus that leads to a node.
        branches: Each line of a tree, as its parent and its child.
        frames: For each machine and planner, the left, top, right and bottom of its column.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._children: dict[int, list[int]] = {}
        self._leaving: dict[tuple[int, bool], list[Edge]] = {}
        self._targets: set[int | str] = set()
        for edge in graph.edges:
            if edge.kind == "child":
                self._children.setdefault(edge.source, []).append(int(edge.target))
            elif edge.kind != "start":
                self._leaving.setdefault((edge.source, edge.source == edge.owner), []).append(edge)
                self._targets.add(edge.target)
        self.boxes: dict[int, Box] = {}
        self.wildcards: dict[int, Box] = {}
        self.lanes: dict[int, float] = {}
        self.branches: list[tuple[int, int]] = []
        self.frames: dict[int, tuple[float, float, float, float]] = {}
        self.height = self._place(self._box(0), 0.0, 0.0)
        self.width = max(box.x + box.width for box in self.boxes.values()) + PADDING

    def _place(self, box: Box, x: float, y: float) -> float:
        """Put a box and all beneath it at a corner, and return their bottom."""
        box.x, box.y = x, y
        if box.wildcard:
            return y + box.height
        children = [self._box(each) for each in self._children.get(box.node, ())]
        if self._graph.nodes[box.node].kind in _COLUMNS and children:
            return self._place_column(box, children)
        top = y
        for child in children:
            self.branches.append((box.node, child.node))
            top = self._place(child, x + box.width + _GAP_ACROSS, top) + _GAP_DOWN
        return max(top - _GAP_DOWN, y + box.height)

    def _place_column(self, head: Box, members: list[Box]) -> float:
        reached = [each.node for each in members if each.node in self._targets]
        pitch = min(_LANE, _WIDEST_BUS / max(len(reached), 1))
        left = head.x + pitch * len(reached) + 2 * _LANE
        self.lanes |= {node: head.x + _LANE + pitch * n for n, node in enumerate(reached)}
        if (head.node, True) in self._leaving:
            self.wildcards[head.node] = self._sized(Box(head.node, ("any state",), wildcard=True))
            members = [self.wildcards[head.node], *members]
        width, top = max(each.width for each in members), head.y + head.height + _GAP_DOWN
        for member in members:
            member.width = width
            top = self._place(member, left, top) + _GAP_DOWN
        head.width = max(head.width, left + width + PADDING - head.x)
        self.frames[head.node] = head.x, head.y, head.x + head.width, top
        return top

    def _box(self, node: int) -> Box:
        kind, name, label, _ = self._graph.nodes[node]
        terms: list[str] = []
        if kind in _PLANNED:
            terms = label.removeprefix(f"{kind} {name}").lstrip(": ").split(", ")
            label = name if kind == "step" else f"{kind} {name}"
        lines = wrapped(name if kind == "state" else label, _WIDEST_TITLE)
        title = lines if len(lines) <= _MOST_LINES else (*lines[: _MOST_LINES - 1], "…")
        self.boxes[node] = self._sized(Box(node, title), terms)
        return self.boxes[node]

    def _sized(self, box: Box, terms: Iterable[str] = ()) -> Box:
        rows: dict[str, list[Edge]] = {term: [] for term in terms if term}
        for edge in self._leaving.get((box.node, box.wildcard), ()):
            rows.setdefault(self._caption(edge, rows), []).append(edge)
        top = PADDING / 2 + TITLE_ROW * len(box.title) + SMALL_ROW * (not box.wildcard)
        box.exits = [
            Exit(text, top + (place + 0.5) * SMALL_ROW, edges)
            for place, (text, edges) in enumerate(rows.items())
        ]
        widths = [width_of(line, TITLE_SIZE) for line in box.title]
        widths += [width_of(text, SMALL_SIZE) for text in rows]
        box.width = max(min(max(widths), _WIDEST_EXIT) + 2 * PADDING, _NARROWEST)
        box.height = top + SMALL_ROW * len(rows) + PADDING / 2
        return box

    def _caption(self, edge: Edge, rows: Iterable[str]) -> str:
        if edge.kind == "gives":
            return next((row for row in rows if row.startswith("gives ")), f"gives {edge.label}")
        return f"to {target_name(self._graph, edge.target)} {edge.label}"


def target_name(graph: Graph, target: int | str) -> str:
    """A state's name, or the status that ends a machine."""
    return target if isinstance(target, str) else graph.nodes[target].name
