"""A tile cache of the level's picture for pygame. Tiles are rendered as they come into view."""

from __future__ import annotations

import itertools
import math
import weakref
from dataclasses import replace
from typing import NamedTuple

import pygame

from lurker.debug import View
from lurker.debug._view import Elevation
from lurker.levels._level import Level

_SIDE = 320
_SPARE = 96
"""How many squares that are out of sight are kept."""


class _Place(NamedTuple):
    zoom: float
    aspect: tuple[bool, bool]
    column: int
    row: int


class _Tile(NamedTuple):
    cut: float | None
    picture: pygame.Surface


_TILES: weakref.WeakKeyDictionary[Level, dict[_Place, _Tile]] = weakref.WeakKeyDictionary()


def paint_level(surface: pygame.Surface, view: View) -> None:
    """Cover the surface. A change of storey is spread over frames, one square in each."""
    tiles = _TILES.setdefault(view.level, {})
    left, top = round(view.offset[0]), round(view.offset[1])
    columns = range(left // _SIDE, math.ceil((left + surface.get_width()) / _SIDE))
    rows = range(top // _SIDE, math.ceil((top + surface.get_height()) / _SIDE))
    aspect = (True, view.turned) if isinstance(view, Elevation) else (False, view.y_up)
    places = [_Place(view.zoom, aspect, *spot) for spot in itertools.product(columns, rows)]
    middle = ((columns.start + columns.stop - 1) / 2, (rows.start + rows.stop - 1) / 2)
    renewed = False
    for place in sorted(places, key=lambda each: math.dist((each.column, each.row), middle)):
        tile = tiles.pop(place, None)
        if tile is None or (tile.cut != _cut_of(view) and not renewed):
            tile, renewed = _made(view, place), True
        tiles[place] = tile
        surface.blit(tile.picture, (place.column * _SIDE - left, place.row * _SIDE - top))
    if not renewed:
        # A frame with nothing else to make gets one square ahead of the camera.
        wider = (range(each.start - 1, each.stop + 1) for each in (columns, rows))
        ahead = (_Place(view.zoom, aspect, *spot) for spot in itertools.product(*wider))
        if missing := next((place for place in ahead if place not in tiles), None):
            tiles[missing] = _made(view, missing)
    while len(tiles) > len(places) + _SPARE:
        del tiles[next(iter(tiles))]


def _made(view: View, place: _Place) -> _Tile:
    from lurker.debug._backdrop import backdrop

    image = backdrop(
        replace(view, offset=(place.column * _SIDE, place.row * _SIDE)), (_SIDE, _SIDE)
    )
    picture = pygame.Surface(image.size)
    picture.blit(pygame.image.frombuffer(image.tobytes(), image.size, "RGB"), (0, 0))
    return _Tile(_cut_of(view), picture)


def _cut_of(view: View) -> float | None:
    return view.section if isinstance(view, Elevation) else view.storey
