"""Placing enemies' nodes, for Panda3D and Ursina alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from panda3d.core import NodePath

from lurker.engines._panda_overlay import Plane, checked_node
from lurker.engines._sync import TAG, Sprites


def nodes_under(parent: Any) -> Sprites:
    """The enemies' nodes that a parent has been given."""
    node = checked_node(parent, "parent")
    if not node.has_python_tag(TAG):
        node.set_python_tag(TAG, Sprites())
    nodes: Sprites = node.get_python_tag(TAG)
    return nodes


def placed(
    poses: Iterable[tuple[Any, list[float], float]], plane: Plane
) -> Iterator[tuple[Any, float]]:
    """Put each node at its position, and give it with its angle. Skip any that the game removed."""
    for node, position, angle in poses:
        if NodePath.is_empty(node):
            continue
        if len(position) == 2:
            third = 2 if plane == "xy" else 1
            position.insert(third, NodePath.get_pos(node)[third])
        NodePath.set_pos(node, *position)
        yield node, angle
