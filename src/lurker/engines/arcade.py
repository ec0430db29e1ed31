"""Lurker in Arcade."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterable
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

from lurker._checks import number
from lurker._errors import BadValueError, missing_extra

try:
    import arcade
except ImportError as error:
    if not isinstance(error, ModuleNotFoundError):
        raise  # Arcade is there, and says itself what it lacks, such as OpenGL.
    raise missing_extra("lurker.engines.arcade", "arcade", "arcade") from error

from lurker import debug
from lurker._jit import Floats2
from lurker.debug._layers import checked_layers, level_of
from lurker.engines._arcade_layers import layer_offsets
from lurker.engines._arcade_painter import painter
from lurker.engines._batch import batched, level_batch
from lurker.engines._flat_levels import each_of, flat_level, moved, with_tracks
from lurker.engines._heading import on_ground
from lurker.engines._sync import Hooks, checked_sprite, extra_turn, is_side_view, sprites_of
from lurker.geometry._frame import PointLike
from lurker.geometry._shapes import Track
from lurker.levels._drawing import side_of
from lurker.levels._load import read_level
from lurker.levels._parts import Choice
from lurker.levels._reading import Options
from lurker.levels._side_view_grids import need_side_view
from lurker.levels._side_view_tracks import ARCADE_KEYS, arcade_track

if TYPE_CHECKING:
    from lurker import Enemy, Level, Marker, World

__all__ = ["draw", "draw_shapes", "heading", "level_from_sprites", "level_from_tile_map", "sync"]

_Sprites = Iterable[arcade.BasicSprite | Iterable[arcade.BasicSprite]]


def level_from_sprites(
    walls: _Sprites,
    *,
    units_per_metre: float,
    bounds: arcade.Rect | tuple[float, float, float, float] | None = None,
    cover: _Sprites = (),
    barriers: _Sprites = (),
    markers: Iterable[Marker] = (),
    side_view: bool = False,
    one_way: _Sprites | None = None,
    ladders: _Sprites | None = None,
    hazards: _Sprites | None = None,
    platforms: _Sprites | None = None,
) -> Level:
    """A level from the hit boxes of a sprite list, or of several, as they now stand.

    ``units_per_metre`` is how many pixels make a metre; a person is about 0.6 m wide. ``bounds`` is
    the floor: a Rect or (left, bottom, width, height), and by default the box round the sprites.
    ``cover`` blocks only sight, and ``barriers`` block only movement.

    With ``side_view`` it is a platformer's level, and may have ``one_way`` platforms, ``ladders``,
    ``hazards``, and ``platforms`` that move by their ``change_x``, ``change_y`` and boundaries.
    """
    need_side_view(side_view, {"platforms": platforms})
    parts = {"one_way": one_way, "ladders": ladders, "hazards": hazards}
    level = flat_level(
        _hit_boxes(walls, "walls"),
        _hit_boxes(cover, "cover"),
        _hit_boxes(barriers, "barriers"),
        bounds=bounds,
        units_per_metre=units_per_metre,
        markers=markers,
        side=side_of(side_view, y_up=True),
        parts={name: _hit_boxes(each, name) for name, each in parts.items() if each is not None},
    )
    return level if platforms is None else with_tracks(level, _tracks(platforms, "platforms"))


def level_from_tile_map(
    tile_map: arcade.TileMap,
    *,
    walls: Choice | None = None,
    cover: Choice | None = None,
    barriers: Choice | None = None,
    units_per_metre: float | None = None,
    side_view: bool = False,
    one_way: Choice | None = None,
    ladders: Choice | None = None,
    hazards: Choice | None = None,
) -> Level:
    """The level of a loaded tile map, where Arcade draws it: with y up, its scaling and offset.

    Walls and markers are those that ``lurker.load_level`` finds in the map's file, but placed as
    Arcade places them, which is not always as Tiled does. A tile is by default a metre. For
    sprites that the game has since changed, use ``level_from_sprites``.
    """
    if not isinstance(tile_map, arcade.TileMap):
        raise BadValueError(
            f"tile_map must be what arcade.load_tilemap returns, not {reprlib.repr(tile_map)}. "
            "For a sprite list, use level_from_sprites."
        )
    source, scaling = tile_map.tiled_map, number(tile_map.scaling, "scaling", above=0)
    if source.orientation != "orthogonal":
        raise BadValueError(
            f"{source.map_file}: Arcade draws this {source.orientation} map on a square grid. "
            "Give its sprite lists to level_from_sprites, or the file to lurker.load_level."
        )
    if units_per_metre is not None:
        units_per_metre = number(units_per_metre, "units_per_metre", above=0) / scaling
    options = Options(
        walls=walls,
        cover=cover,
        barriers=barriers,
        y_up=True,
        units_per_metre=units_per_metre,
        side_view=bool(side_view),
        one_way=one_way,
        ladders=ladders,
        hazards=hazards,
        arcade_scaling=scaling,
        arcade_offsets=layer_offsets(tile_map),
    )
    level = read_level(source.map_file, options).level
    return moved(level, scaling, (tile_map.offset[0], tile_map.offset[1]))


def heading(facing: PointLike) -> float:
    """Degrees for ``sprite.angle``, for art that points up. If it points right, subtract 90."""
    return math.degrees(math.atan2(*on_ground(facing, 1)))


def sync(
    sprite_list: arcade.SpriteList[Any],
    world: World,
    make: Callable[[Enemy], arcade.Sprite | None],
    *,
    animate: Callable[[Any, Enemy], object] | None = None,
    remove: Callable[[Any], object] | None = None,
    turn: bool | float = True,
) -> dict[Enemy, Any]:
    """Keep a sprite in a list for each enemy: ``sync(sprite_list, world, make_sprite)``.

    Call it once a frame, after ``world.step``. Returns the sprites by enemy.

    Args:
        make: Called once for each new enemy. It returns a sprite, or None to show nothing.
        animate: Called with each sprite and its enemy, before it is placed.
        remove: Called, in place of ``kill``, with the sprite of an enemy that has left.
        turn: Whether to turn sprites, which point up. A number is degrees to add to `heading`.
    """
    if not isinstance(sprite_list, arcade.SpriteList):
        given = type(sprite_list).__name__
        raise BadValueError(f"sprite_list must be an arcade.SpriteList, not a {given}.")
    side_view = is_side_view(world, needs_2d="Arcade")
    extra = extra_turn(turn, side_view)

    def add(made: Any) -> Any:
        if checked_sprite(made, arcade.Sprite, "an arcade.Sprite") not in sprite_list:
            sprite_list.append(made)
        return made

    sprites = sprites_of(sprite_list)
    hooks = Hooks(make, add, animate, remove or methodcaller("kill"))
    for sprite, (x, y), angle in sprites.follow(world, hooks):
        sprite.position = (x, y + sprite.height / 2 if side_view else y)
        if extra is not None:
            sprite.angle = 90 - angle + extra
    return sprites.by_enemy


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


def _tracks(given: Any, name: str) -> list[Track]:
    if isinstance(given, arcade.BasicSprite):
        values = {k: v for k in ARCADE_KEYS if (v := getattr(given, k, None)) is not None}
        return [arcade_track((given.left, given.bottom, given.right, given.top), values)]
    return [track for part in each_of(given, name, "sprites", _tracks) for track in part]


def _hit_boxes(given: Any, name: str) -> list[Floats2]:
    if isinstance(given, arcade.BasicSprite):
        return [np.array(given.hit_box.get_adjusted_points(), np.float64)]
    return [outline for part in each_of(given, name, "sprites", _hit_boxes) for outline in part]
