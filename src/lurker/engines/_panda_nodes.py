"""Placing enemies' nodes, for Panda3D and Ursina alike."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

from panda3d.core import NodePath, Quat, Vec3, look_at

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


def stand_up(node: Any, up: str, angle: float, extra: float) -> None:
    """Turn a node in a level whose up is not the engine's, where a heading alone will not do."""
    turned = math.radians(angle - extra if up == "y" else angle + extra)
    x, across, rotation = math.cos(turned), math.sin(turned), Quat()
    if up == "y":
        look_at(rotation, Vec3(x, 0, across), Vec3.unit_y())
    else:
        look_at(rotation, Vec3(x, across, 0), Vec3.unit_z())
    NodePath.set_quat(node, rotation)
