"""How far Arcade has moved each layer of a tile map.

Arcade ignores the offsets in the file, and applies those in ``layer_options`` without keeping
them. So they are measured, by comparing the layer's sprites and shapes with its data.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import arcade
import numpy as np
import pytiled_parser
from pytiled_parser import tiled_object

from lurker.levels._drawing import Pair

_DECIMALS = 6

# Where things are in the file, in Tiled's pixels, and where Arcade has put them.
_Places = tuple[list[Any], list[Any]]


def layer_offsets(tile_map: arcade.TileMap) -> dict[str, Pair]:
    """By name, each layer's offset beyond the map's own, in Tiled's pixels with y down.

    A layer whose sprites do not all agree has been changed by the game, and is left out.
    """
    offsets = {}
    for layer in _leaves(tile_map.tiled_map.layers):
        if isinstance(layer, pytiled_parser.TileLayer):
            stored, drawn = _tiles(tile_map, layer)
        elif isinstance(layer, pytiled_parser.ObjectLayer):
            stored, drawn = _objects(tile_map, layer)
        else:
            continue
        if stored and len(stored) == len(drawn):
            unscaled = (np.array(drawn) - tuple(tile_map.offset)) / tile_map.scaling
            shifts = unscaled * (1, -1) + (0, tile_map.height * tile_map.tile_height) - stored
            if np.ptp(shifts, axis=0).max() < 10**-_DECIMALS:
                x, y = shifts[0].round(_DECIMALS).tolist()
                offsets[layer.name] = (x + 0.0, y + 0.0)
    return offsets


def _leaves(layers: Iterable[pytiled_parser.Layer]) -> Iterator[pytiled_parser.Layer]:
    for layer in layers:
        if isinstance(layer, pytiled_parser.LayerGroup):
            yield from _leaves(layer.layers or ())
        else:
            yield layer


def _tiles(tile_map: arcade.TileMap, layer: pytiled_parser.TileLayer) -> _Places:
    """The bottom left corner of each tile."""
    stored = [
        (column * tile_map.tile_width, (row + 1) * tile_map.tile_height)
        for row, gids in enumerate(layer.data or ())
        for column, gid in enumerate(gids)
        if gid
    ]
    return stored, [_corner(sprite) for sprite in tile_map.sprite_lists.get(layer.name, ())]


def _objects(tile_map: arcade.TileMap, layer: pytiled_parser.ObjectLayer) -> _Places:
    """The anchor of each tile object, or if there is none of each point and rectangle."""
    if tiles := [each for each in layer.tiled_objects if isinstance(each, tiled_object.Tile)]:
        sprites = tile_map.sprite_lists.get(layer.name, ())
        return [each.coordinates for each in tiles], [_corner(sprite) for sprite in sprites]
    # Arcade lists every object from the first that is not text, but scales only these two kinds.
    listed = itertools.dropwhile(
        lambda one: isinstance(one, tiled_object.Text), layer.tiled_objects
    )
    pairs = [
        (stored.coordinates, np.ravel(drawn.shape)[:2])
        for stored, drawn in zip(listed, tile_map.object_lists.get(layer.name, ()), strict=False)
        if isinstance(stored, tiled_object.Point | tiled_object.Rectangle)
    ]
    return [stored for stored, _ in pairs], [drawn for _, drawn in pairs]


def _corner(sprite: arcade.Sprite) -> Pair:
    """The bottom left corner of a sprite's picture, which turns with it."""
    x, y = arcade.math.rotate_point(-sprite.width / 2, -sprite.height / 2, 0, 0, sprite.angle)
    return sprite.center_x + x, sprite.center_y + y
