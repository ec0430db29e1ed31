"""Lurker in Panda3D."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from lurker._errors import BadValueError, missing_extra, suggest

try:
    from panda3d.core import NodePath
except ImportError as error:
    raise missing_extra("lurker.engines.panda3d", "panda3d", "panda3d") from error

from lurker.debug import DEFAULT_LAYERS, Shape
from lurker.engines._batch import batched
from lurker.engines._heading import on_ground
from lurker.engines._panda_levels import Survey, marker_of, nodes_of
from lurker.engines._panda_nodes import nodes_under, placed, stand_up
from lurker.engines._panda_overlay import Plane, checked_plane, show, show_layers
from lurker.engines._sync import Hooks, checked_sprite, extra_turn, is_side_view
from lurker.geometry._frame import PointLike
from lurker.levels._marker import listed_markers

if TYPE_CHECKING:
    from lurker import Enemy, Level, Marker, World

__all__ = ["draw", "draw_shapes", "heading", "level_from_node", "sync"]

_Nodes: TypeAlias = NodePath | Iterable[NodePath]
_GEOMETRY = ("all", "visible", "collision")


def level_from_node(
    node: _Nodes,
    *,
    geometry: Literal["all", "visible", "collision"] = "all",
    units_per_metre: float = 1.0,
    cover: _Nodes = (),
    barriers: _Nodes = (),
    ignore: _Nodes = (),
    markers: Iterable[Marker] = (),
    plane: Plane | None = None,
    bounds: tuple[float, float, float, float] | None = None,
) -> Level:
    """A level from all that is under a node path, or several, where it now stands in the scene.

    Args:
        geometry: Whether to use the visible triangles, the collision solids, or all of them.
        cover: Nodes that block only sight, such as ``scene.find_all_matches("**/bush*")``.
        barriers: Nodes that block only movement.
        ignore: Nodes to leave out, such as the sky or the player.
        markers: These follow the level's own, which are its empty nodes and those with tags.
        plane: Make a 2D level in this plane, whose walls are the outlines of the nodes.
        bounds: That level's floor, as (x, y, width, height). By default, the box round it all.
    """
    if geometry not in _GEOMETRY:
        raise BadValueError(f"There is no geometry {geometry!r}. {suggest(geometry, _GEOMETRY)}")

    def wanted(path: NodePath) -> bool:
        if path.node().is_geom_node():
            return geometry != "collision" and not path.is_hidden()
        return geometry != "visible" and not path.node().get_into_collide_mask().is_zero()

    survey = Survey(nodes_of(node, "node"), cover, barriers, ignore, wanted)
    if survey.is_empty and bounds is None:
        raise BadValueError(
            f"There are no triangles under {reprlib.repr(node)} with geometry={geometry!r}. "
            "Hidden and stashed nodes, actors, rays and intangible solids do not count."
        )
    found = [*(marker_of(path, plane) for path in survey.places), *listed_markers(markers)]
    return survey.level(plane=plane, bounds=bounds, units_per_metre=units_per_metre, markers=found)


def heading(facing: PointLike) -> float:
    """Degrees for ``set_h``, for a model that looks along +y: ``set_h(heading(enemy.facing))``."""
    x, y = on_ground(facing, 1)
    return math.degrees(math.atan2(-x, y))


def sync(
    parent: NodePath,
    world: World,
    make: Callable[[Enemy], NodePath | None],
    *,
    animate: Callable[[Any, Enemy], object] | None = None,
    remove: Callable[[Any], object] | None = None,
    turn: bool | float = True,
    plane: Plane = "xy",
) -> dict[Enemy, Any]:
    """Keep a node under a parent for each enemy: ``sync(render, world, make_model)``.

    Call it once a frame, after ``world.step``. Returns the nodes by enemy.

    Args:
        make: Called once for each new enemy. It returns a node or an actor, or None for nothing.
        animate: Called with each node and its enemy, before it is placed.
        remove: Called, in place of ``remove_node``, with the node of an enemy that has left.
        turn: Whether to turn nodes, which look along +y. A number is degrees to add to `heading`.
        plane: Where a 2D level lies. A node keeps its own place on the third axis.
    """
    nodes, extra = nodes_under(parent), extra_turn(turn, is_side_view(world))
    upright = checked_plane(plane) == "xz" and world.level.dimensions == 2

    def add(made: Any) -> Any:
        checked_sprite(made, NodePath, "a NodePath").reparent_to(parent)
        return made

    hooks = Hooks(make, add, animate, remove or _remove)
    for node, angle in placed(nodes.follow(world, hooks), plane):
        if extra is not None and upright:
            node.set_r(90 - angle + extra)
        elif extra is not None and world.level.up == "y":
            stand_up(node, "y", angle, extra)
        elif extra is not None:
            node.set_h(angle - 90 + extra)
    return nodes.by_enemy


def draw(
    parent: NodePath,
    subject: World | Level,
    *,
    layers: Iterable[str] = DEFAULT_LAYERS,
    enemies: Iterable[Enemy] | None = None,
    around: PointLike | None = None,
    radius: float | None = None,
    storey: float | None = None,
    plane: Plane = "xy",
    on_top: bool = False,
) -> NodePath:
    """Show a world's debug layers in the scene: ``draw(render, world)``, once in each frame.

    Each call replaces the last one's drawing under that parent, so ``layers=()`` clears it. The
    node that is returned can be hidden or removed. The scene hides what is behind it, unless
    ``on_top``. A 2D level lies in ``plane``. The rest is as for ``lurker.debug.shapes``.
    """
    choice = {"enemies": enemies, "around": around, "radius": radius, "storey": storey}
    return show_layers(parent, subject, layers, plane=plane, on_top=on_top, **choice)


def draw_shapes(
    parent: NodePath,
    shapes: Iterable[Shape],
    *,
    name: str = "shapes",
    plane: Plane = "xy",
    on_top: bool = False,
) -> NodePath:
    """Show shapes of your own, in place of the last ones of this ``name`` under that parent."""
    return show(parent, name, batched(shapes), plane=plane, on_top=on_top)


def _remove(node: NodePath) -> None:
    if not node.is_empty() and hasattr(node, "cleanup"):  # An actor needs this too.
        node.cleanup()
    node.remove_node()
