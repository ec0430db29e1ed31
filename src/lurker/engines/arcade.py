"""Lurker in Arcade."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from lurker._errors import missing_extra

try:
    import arcade  # noqa: F401
except ImportError as error:
    if not isinstance(error, ModuleNotFoundError):
        raise  # Arcade is there, and says itself what it lacks, such as OpenGL.
    raise missing_extra("lurker.engines.arcade", "arcade", "arcade") from error

from lurker import debug
from lurker._jit import Floats2
from lurker.debug._layers import checked_layers, level_of
from lurker.engines._arcade_painter import painter
from lurker.engines._batch import batched, level_batch
from lurker.engines._heading import on_ground
from lurker.geometry._frame import PointLike

if TYPE_CHECKING:
    from lurker import Enemy, Level, World

__all__ = ["draw", "draw_shapes", "heading"]


def heading(facing: PointLike) -> float:
    """Degrees for ``sprite.angle``, for art that points up. If it points right, subtract 90."""
    return math.degrees(math.atan2(*on_ground(facing, 1)))


def draw(
    subject: World | Level,
    *,
    layers: Iterable[str] = debug.DEFAULT_LAYERS,
    enemies: Iterable[Enemy] | None = None,
    storey: float | None = None,
) -> None:
    """Draw a world's debug layers over a frame: ``draw(world)``, in ``on_draw``.

    It draws through the camera that is in use, as sprites do, and skips what that cannot see. Add
    the layer "level" if the game draws no level of its own. A 3D level is seen from above.
    """
    view, names = debug.View(level_of(subject), y_up=True, storey=storey), checked_layers(layers)

    def flatten(points: Floats2) -> Floats2:
        return view.to_pixels(points) * (1, -1)

    brush = painter()
    corners = brush.seen() * (1, -1)
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    around, radius = view.to_point(middle), float(np.linalg.norm(corners - middle, axis=1).max())
    shapes = debug.shapes(
        subject, layers=names, enemies=enemies, around=around, radius=radius, storey=storey
    )
    if "level" in names:
        brush.paint(level_batch(view.level), flatten)
    brush.paint(batched(shapes), flatten)


def draw_shapes(shapes: Iterable[debug.Shape]) -> None:
    """Draw shapes of your own through the camera that is in use: fans, lines, dots, then labels."""
    painter().paint(batched(shapes), lambda points: points[:, :2])
