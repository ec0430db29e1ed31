"""Lurker in pygame-ce."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from lurker._errors import BadValueError, missing_extra

try:
    import pygame
except ImportError as error:
    raise missing_extra("lurker.engines.pygame", "pygame-ce", "pygame") from error

from lurker.debug import DEFAULT_LAYERS, Shape, View
from lurker.debug._layers import checked_layers, level_of, shapes_in
from lurker.engines._pygame_painter import paint
from lurker.engines._pygame_tiles import paint_level

if TYPE_CHECKING:
    from lurker import Enemy, Level, World

__all__ = ["draw", "draw_shapes"]


def draw(
    surface: pygame.Surface,
    subject: World | Level,
    *,
    layers: Iterable[str] = DEFAULT_LAYERS,
    enemies: Iterable[Enemy] | None = None,
    offset: tuple[float, float] | pygame.Vector2 = (0.0, 0.0),
    zoom: float = 1.0,
    y_up: bool = False,
    storey: float | None = None,
) -> View:
    """Draw a world's debug layers over a frame: ``draw(screen, world, offset=camera.topleft)``.

    A point lands on the pixel ``point * zoom - offset``. Add the layer "level" if the game draws
    no level of its own. Returns the view, which turns more points into pixels and back.
    """
    size, names = _checked(surface).get_size(), checked_layers(layers)
    view = View(level_of(subject), zoom=zoom, offset=cast(Any, offset), y_up=y_up, storey=storey)
    shapes = shapes_in(subject, view, size, names, enemies)
    if "level" in names:
        paint_level(surface, view)
    paint(surface, shapes, view)
    return view


def draw_shapes(surface: pygame.Surface, shapes: Iterable[Shape], view: View) -> None:
    """Draw shapes of your own, or some from ``lurker.debug.shapes``, in order."""
    if not isinstance(view, View):
        raise BadValueError("view must be a lurker.debug.View, such as the one that draw returns.")
    paint(_checked(surface), shapes, view)


def _checked(surface: pygame.Surface) -> pygame.Surface:
    if not isinstance(surface, pygame.Surface):
        raise BadValueError(
            f"surface must be a pygame.Surface, not a {type(surface).__name__}. "
            "The surface comes first: draw(screen, world)."
        )
    return surface
