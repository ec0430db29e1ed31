"""Lurker in Panda3D."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lurker._errors import missing_extra

try:
    from panda3d.core import NodePath
except ImportError as error:
    raise missing_extra("lurker.engines.panda3d", "panda3d", "panda3d") from error

from lurker.debug import DEFAULT_LAYERS, Shape
from lurker.engines._batch import batched
from lurker.engines._heading import on_ground
from lurker.engines._panda_overlay import Plane, show, show_layers
from lurker.geometry._frame import PointLike

if TYPE_CHECKING:
    from lurker import Enemy, Level, World

__all__ = ["draw", "draw_shapes", "heading"]


def heading(facing: PointLike) -> float:
    """Degrees for ``set_h``, for a model that looks along +y: ``set_h(heading(enemy.facing))``."""
    x, y = on_ground(facing, 1)
    return math.degrees(math.atan2(-x, y))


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
