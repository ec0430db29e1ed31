"""Brains as text and as Mermaid."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol


class Arrow(NamedTuple):
    """A transition, between positions among the machine's children."""

    source: int | None  # None: any state
    goal: int | str  # a string: the status that ends the machine
    label: str
    rule: int  # its place among the machine's transitions


class Drawable(Protocol):
    """What the views need of a numbered node."""

    index: int
    label: str

    @property
    def children(self) -> Sequence[Drawable]: ...

    def arrows(self) -> list[Arrow]: ...

    def links(self) -> list[tuple[int, int, str]]: ...


class Line(NamedTuple):
    """One line of a brain's outline."""

    node: int  # -1 for a transition
    depth: int
    label: str


def outline(node: Drawable, depth: int = 0) -> list[Line]:
    """A numbered node and all beneath it, with each transition under its source."""
    arrows = node.arrows()

    def leaving(source: int | None) -> Iterable[str]:
        for arrow in arrows:
            if arrow.source == source:
                goal = arrow.goal
                name = goal if isinstance(goal, str) else node.children[goal].label
                yield f"-> {name.removeprefix('state ')} {arrow.label}"

    lines = [Line(node.index, depth, node.label)]
    lines += [Line(-1, depth + 1, f"any state {label}") for label in leaving(None)]
    for place, child in enumerate(node.children):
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


def mermaid(root: Drawable) -> str:
    """A numbered node and all beneath it as a flowchart."""
    return "\n    ".join(["flowchart TD", *_chart(root)])


def _chart(node: Drawable) -> Iterable[str]:
    name, arrows = f"n{node.index}", node.arrows()
    yield f"{name}[{_quoted(node.label)}]" if node.children else f"{name}({_quoted(node.label)})"
    for place, child in enumerate(node.children):
        yield from _chart(child)
        if not arrows:
            yield f"{name} --- n{child.index}"
        elif place == 0:
            yield f"{name} -->|start| n{child.index}"
    for giver, taker, facts in node.links():
        yield f"n{node.children[giver].index} -.->|{_quoted(facts)}| n{node.children[taker].index}"
    for source, goal, label, _ in arrows:
        tail = f'{name}any(["any state"])' if source is None else f"n{node.children[source].index}"
        if isinstance(goal, str):
            head = f'{name}{goal}(["{goal}"])'
        else:
            head = f"n{node.children[goal].index}"
        yield f"{tail} -->|{_quoted(label)}| {head}"


def _quoted(label: str) -> str:
    """Users' names stay text: all that Mermaid or HTML could read becomes a character code."""
    safe = "".join(c if c.isalnum() or c in " _,.()'-" else f"#{ord(c)};" for c in label)
    return f'"{safe}"'
