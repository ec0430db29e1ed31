"""Lurker in Ursina."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from lurker._errors import BadValueError, missing_extra

try:
    from panda3d.core import NodePath
    from ursina import Entity, destroy, scene
except ImportError as error:
    raise missing_extra("lurker.engines.ursina", "ursina", "ursina") from error

from lurker.debug import DEFAULT_LAYERS, Shape
from lurker.engines._batch import batched
from lurker.engines._heading import on_ground
from lurker.engines._panda_levels import Survey, nodes_of
from lurker.engines._panda_nodes import nodes_under, placed, stand_up
from lurker.engines._panda_overlay import Plane, checked_plane, show, show_layers
from lurker.engines._sync import Hooks, checked_sprite, extra_turn, is_side_view
from lurker.geometry._frame import PointLike

if TYPE_CHECKING:
    from lurker import Enemy, Level, Marker, World

__all__ = ["draw", "draw_shapes", "heading", "level_from_entities", "sync"]

_Entities: TypeAlias = Entity | Iterable[Entity]


def level_from_entities(
    entities: _Entities | None = None,
    *,
    units_per_metre: float = 1.0,
    cover: _Entities = (),
    barriers: _Entities = (),
    ignore: _Entities = (),
    markers: Iterable[Marker] = (),
    plane: Plane | None = None,
    bounds: tuple[float, float, float, float] | None = None,
) -> Level:
    """A level from entities and their children, where they now stand.

    Each gives its collider if it has one, and otherwise its visible model.

    Args:
        entities: The floors and walls. By default, all in the scene that has a collider.
        cover: Entities that block only sight, such as bushes.
        barriers: Entities that block only movement.
        ignore: Entities to leave out, such as the player.
        plane: Make a 2D level in this plane, whose walls are the outlines of the entities.
        bounds: That level's floor, as (x, y, width, height). By default, the box round it all.
    """
    cover, barriers = nodes_of(cover, "cover"), nodes_of(barriers, "barriers")
    walls = nodes_of(scene if entities is None else entities, "entities")
    named = {*cover, *barriers, *(() if entities is None else walls)}

    def wanted(path: NodePath) -> bool:
        owner = path.get_net_python_tag("Entity")
        collider = getattr(owner, "collider", None)
        if not path.node().is_geom_node():
            return collider is not None
        is_named = not named.isdisjoint(path.get_ancestors())
        return is_named and collider is None and not path.is_hidden()

    survey = Survey(walls, cover, barriers, ignore, wanted)
    if survey.is_empty and bounds is None:
        raise BadValueError(
            "No enabled entity in the scene has a collider. Give the floors and walls one, such "
            "as collider='box', or pass them in a list."
            if entities is None
            else "None of these entities is enabled and has a collider or a visible model."
        )
    return survey.level(
        plane=plane, bounds=bounds, units_per_metre=units_per_metre, markers=markers
    )


def heading(facing: PointLike) -> float:
    """Degrees for ``rotation_y``, for a model that looks along +z.

    In a flat game it is ``rotation_z``, for art that points up.
    """
    return math.degrees(math.atan2(*on_ground(facing, 2)))


def sync(
    world: World,
    make: Callable[[Enemy], Entity | None],
    *,
    animate: Callable[[Any, Enemy], object] | None = None,
    remove: Callable[[Any], object] | None = None,
    turn: bool | float = True,
    plane: Plane = "xy",
    parent: NodePath = scene,
) -> dict[Enemy, Any]:
    """Keep an entity in the scene for each enemy: ``sync(world, make_entity)``.

    Call it once a frame, after ``world.step``. Returns the entities by enemy.

    Args:
        make: Called once for each new enemy. It returns an entity, or None to show nothing.
        animate: Called with each entity and its enemy, before it is placed.
        remove: Called, in place of ``destroy``, with the entity of an enemy that has left.
        turn: Whether to turn entities, as `heading` does. A number is degrees to add to that.
        plane: Where a 2D level lies. An entity keeps its own place on the third axis.
    """
    entities, extra = nodes_under(parent), extra_turn(turn, is_side_view(world))
    flat = checked_plane(plane) == "xy" and world.level.dimensions == 2

    def add(made: Any) -> Any:
        checked_sprite(made, Entity, "an Entity").parent = parent
        return made

    hooks = Hooks(make, add, animate, remove or _destroy)
    for entity, angle in placed(entities.follow(world, hooks), plane):
        if extra is not None and world.level.up == "z":
            stand_up(entity, "z", angle, extra)
        elif extra is not None:
            setattr(entity, "rotation_z" if flat else "rotation_y", 90 - angle + extra)
    return entities.by_enemy


def draw(
    subject: World | Level,
    *,
    layers: Iterable[str] = DEFAULT_LAYERS,
    enemies: Iterable[Enemy] | None = None,
    around: PointLike | None = None,
    radius: float | None = None,
    storey: float | None = None,
    plane: Plane = "xy",
    on_top: bool = False,
    parent: NodePath = scene,
) -> NodePath:
    """Show a world's debug layers in the scene: ``draw(world)``, in your ``update``.

    Each call replaces the last one's drawing under that parent, so ``layers=()`` clears it. The
    scene hides what is behind it, unless ``on_top``. A 2D level lies in ``plane``: "xy" faces the
    camera and "xz" is the ground. The rest is as for ``lurker.debug.shapes``.
    """
    choice = {"enemies": enemies, "around": around, "radius": radius, "storey": storey}
    return show_layers(parent, subject, layers, plane=plane, on_top=on_top, **choice)


def draw_shapes(
    shapes: Iterable[Shape],
    *,
    name: str = "shapes",
    plane: Plane = "xy",
    on_top: bool = False,
    parent: NodePath = scene,
) -> NodePath:
    """Show shapes of your own, in place of the last ones of this ``name`` under that parent."""
    return show(parent, name, batched(shapes), plane=plane, on_top=on_top)


def _destroy(entity: Entity) -> None:
    if not NodePath.is_empty(entity):  # The game may have cleared the scene.
        destroy(entity)
