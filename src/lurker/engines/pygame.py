"""Lurker in pygame-ce."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from operator import methodcaller
from typing import TYPE_CHECKING, Any, cast

from lurker._checks import number
from lurker._errors import BadValueError, missing_extra

try:
    import pygame
except ImportError as error:
    raise missing_extra("lurker.engines.pygame", "pygame-ce", "pygame") from error

from lurker._jit import Floats2
from lurker.debug import DEFAULT_LAYERS, Shape, View
from lurker.debug._layers import checked_layers, level_of, shapes_in
from lurker.engines._flat_levels import box, each_of, flat_level
from lurker.engines._heading import on_ground
from lurker.engines._pygame_painter import paint
from lurker.engines._pygame_sprites import as_sprite, place, turn_image
from lurker.engines._pygame_tiles import paint_level
from lurker.engines._sync import Hooks, extra_turn, is_side_view, sprites_of
from lurker.geometry._frame import Frame, PointLike
from lurker.levels._drawing import side_of

if TYPE_CHECKING:
    from pygame.typing import RectLike

    from lurker import Enemy, Level, Marker, World

__all__ = ["draw", "draw_shapes", "heading", "level_from_rects", "sync"]

_PIXELS = Frame(None, 1.0)


def level_from_rects(
    walls: Iterable[RectLike],
    *,
    units_per_metre: float,
    bounds: RectLike | None = None,
    cover: Iterable[RectLike] = (),
    barriers: Iterable[RectLike] = (),
    markers: Iterable[Marker] = (),
    side_view: bool = False,
    one_way: Iterable[RectLike] | None = None,
    ladders: Iterable[RectLike] | None = None,
    hazards: Iterable[RectLike] | None = None,
) -> Level:
    """A level from rects, or from sprites that have them: a list, or a sprite group.

    ``units_per_metre`` is how many pixels make a metre; a person is about 0.6 m wide. ``bounds`` is
    the floor, such as ``screen.get_rect()``, and by default the box round all of the rects.
    ``cover`` blocks only sight, and ``barriers`` block only movement. With ``side_view`` it is a
    platformer's level with y down, and may have ``one_way`` platforms, ``ladders`` and ``hazards``.
    """
    parts = {"one_way": one_way, "ladders": ladders, "hazards": hazards}
    return flat_level(
        each_of(walls, "walls", "rects", _corners),
        each_of(cover, "cover", "rects", _corners),
        each_of(barriers, "barriers", "rects", _corners),
        bounds=bounds if bounds is None else _rect_of(bounds),
        units_per_metre=units_per_metre,
        markers=markers,
        side=side_of(side_view, y_up=False),
        parts={k: each_of(v, k, "rects", _corners) for k, v in parts.items() if v is not None},
    )


def heading(facing: PointLike) -> float:
    """Degrees for ``pygame.transform.rotate``, for art that points right.

    If it points up, subtract 90. ``Vector2.rotate`` turns the other way, and takes minus this.
    """
    x, y = on_ground(facing, 1)
    return math.degrees(math.atan2(-y, x))


def sync(
    group: pygame.sprite.AbstractGroup[Any],
    world: World,
    make: Callable[[Enemy], pygame.sprite.Sprite | pygame.Surface | None],
    *,
    animate: Callable[[Any, Enemy], object] | None = None,
    remove: Callable[[Any], object] | None = None,
    turn: bool | float = True,
    offset: tuple[float, float] | pygame.Vector2 = (0.0, 0.0),
    zoom: float = 1.0,
) -> dict[Enemy, Any]:
    """Keep a sprite in a group for each enemy: ``sync(group, world, lambda enemy: image)``.

    Call it once a frame, after ``world.step``. Returns the sprites by enemy.

    Args:
        make: Called once for each new enemy. It returns a sprite or an image, or None for nothing.
        animate: Called with each sprite and its enemy, before it is placed.
        remove: Called, in place of ``kill``, with the sprite of an enemy that has left.
        turn: Whether to turn images, which point right. A number is degrees to add to `heading`.
        offset: With ``zoom``, as for `draw`. Images are not scaled.
    """
    if not isinstance(group, pygame.sprite.AbstractGroup):
        raise BadValueError(f"group must be a pygame.sprite.Group, not a {type(group).__name__}.")
    side_view, zoom = is_side_view(world, needs_2d="pygame"), number(zoom, "zoom", above=0)
    (left, top, _), extra = _PIXELS.vector_in(offset, "offset"), extra_turn(turn, side_view)

    def add(made: Any) -> Any:
        group.add(sprite := as_sprite(made))
        return sprite

    sprites, hooks = sprites_of(group), Hooks(make, add, animate, remove or methodcaller("kill"))
    for sprite, (x, y), angle in sprites.follow(world, hooks):
        if extra is not None:
            turn_image(sprite, extra - angle)
        place(sprite, "midbottom" if side_view else "center", (x * zoom - left, y * zoom - top))
    return sprites.by_enemy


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


def _rect_of(thing: Any) -> Any:
    """An object's ``rect`` attribute, called if it is a method, or else the object itself."""
    rect = getattr(thing, "rect", thing)
    return rect() if callable(rect) else rect


def _corners(thing: Any, name: str) -> Floats2:
    return box(_rect_of(thing), name)
