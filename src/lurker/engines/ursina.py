"""Lurker in Ursina."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lurker._errors import missing_extra

try:
    from panda3d.core import NodePath
    from ursina import scene
except ImportError as error:
    raise missing_extra("lurker.engines.ursina", "ursina", "ursina") from error

from lurker.debug import DEFAULT_LAYERS, Shape
from lurker.engines._batch import batched
from lurker.engines._heading import on_ground
from lurker.engines._panda_overlay import Plane, show, show_layers
from lurker.geometry._frame import PointLike

if TYPE_CHECKING:
    from lurker import Enemy, Level, World

__all__ = ["draw", "draw_shapes", "heading"]


def heading(facing: PointLike) -> float:
    """Degrees for ``rotation_y``, for a model that looks along +z.

    In a flat game it is ``rotation_z``, for art that points up.
    """
    return math.degrees(math.atan2(*on_ground(facing, 2)))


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
