"""Brains as text and as Mermaid."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lurker.brains._node import Node


class Arrow(NamedTuple):
    """A transition, by the places of the machine's children."""

    source: int | None  # None: any state
    goal: int | str  # a string: the status that ends the machine
    label: str


class Line(NamedTuple):
    """One line of a brain's outline."""

    node: int  # -1 for a transition
    depth: int
    label: str


def outline(node: Node, depth: int = 0) -> list[Line]:
    """A numbered node and all beneath it, with each transition under its source."""
    arrows = node._arrows()

    def leaving(source: int | None) -> Iterable[str]:
        for arrow in arrows:
            if arrow.source == source:
                goal = arrow.goal
                name = goal if isinstance(goal, str) else node._children[goal]._label
                yield f"-> {name.removeprefix('state ')} {arrow.label}"

    lines = [Line(node._index, depth, node._label)]
    lines += [Line(-1, depth + 1, f"any state {label}") for label in leaving(None)]
    for place, child in enumerate(node._children):
        lines += outline(child, depth + 1)
        lines += [Line(-1, depth + 2, label) for label in leaving(place)]
    return lines


def text(lines: Iterable[Line], running: Collection[int]) -> str:
    """An outline as indented text, with a star in the margin beside each running node."""
    margin = "  " if running else ""
    return "\n".join(
        ("* " if line.node in running else margin) + "  " * line.depth + line.label
        for line in lines
    )


def mermaid(root: Node) -> str:
    """A numbered node and all beneath it as a flowchart."""
    return "\n    ".join(["flowchart TD", *_chart(root)])


def _chart(node: Node) -> Iterable[str]:
    name, arrows = f"n{node._index}", node._arrows()
    yield f"{name}[{_quoted(node._label)}]" if node._children else f"{name}({_quoted(node._label)})"
    for place, child in enumerate(node._children):
        yield from _chart(child)
        if not arrows:
            yield f"{name} --- n{child._index}"
        elif place == 0:
            yield f"{name} -->|start| n{child._index}"
    for source, goal, label in arrows:
        tail = (
            f'{name}any(["any state"])' if source is None else f"n{node._children[source]._index}"
        )
        if isinstance(goal, str):
            head = f'{name}{goal}(["{goal}"])'
        else:
            head = f"n{node._children[goal]._index}"
        yield f"{tail} -->|{_quoted(label)}| {head}"


def _quoted(label: str) -> str:
    """Users' names stay text: all that Mermaid or HTML could read becomes a character code."""
    safe = "".join(c if c.isalnum() or c in " _,.()'-" else f"#{ord(c)};" for c in label)
    return f'"{safe}"'
