"""Flattening a map's tree of layers into lists of tile layers and objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from lurker.levels import _limits
from lurker.levels._drawing import Pair
from lurker.levels._files import Budget
from lurker.levels._marker import Marker
from lurker.levels._parts import Layer, Piece
from lurker.levels._tiled._cells import Block, Span, blocks_of
from lurker.levels._tiled._classes import overlaid
from lurker.levels._tiled._library import ID_BITS, Library, Placed
from lurker.levels._tiled._projection import Projection
from lurker.levels._tiled._schema import MapLayer
from lurker.levels._tiled._shapes import Contour, colliders, object_contours


@dataclass(frozen=True, eq=False)
class TileLayer:
    """A layer of tiles, with a piece for each different tile in it."""

    offset: Pair
    blocks: list[Block]
    pieces: list[Piece]


@dataclass(frozen=True, eq=False)
class Thing:
    """An object of the map. ``solids`` are the shapes that block, should it be a wall."""

    piece: Piece
    marker: Marker
    solids: list[Contour]


@dataclass
class Content:
    """All that a map holds, with the offsets of its groups applied.

    ``arcade_offsets``, if given, replaces the offsets in the file, which Arcade ignores.
    """

    projection: Projection
    library: Library
    budget: Budget
    arcade_offsets: Mapping[str, Pair] | None = None
    tile_layers: list[TileLayer] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)

    def gather(self, layers: list[MapLayer], parent: Layer | None, offset: Pair) -> None:
        """Add layers, and the layers within them."""
        for layer in layers:
            kind = layer.class_ or ""
            properties = self.library.classes.resolved(layer, kind, "layer")
            holder = Layer(layer.name, kind, properties, parent)
            _limits.check_count(len(holder.outwards()), _limits.NESTING, "groups within groups")
            shift = (offset[0] + layer.offsetx, offset[1] + layer.offsety)
            if self.arcade_offsets is not None:
                shift = self.arcade_offsets.get(layer.name, (0.0, 0.0))
                layer = replace(layer, x=0.0, y=0.0)
            if layer.type == "tilelayer" or layer.data or layer.chunks:
                self._add_tiles(layer, holder, shift)
            elif layer.type == "objectgroup" or layer.objects:
                self._add_objects(layer, holder, shift)
            self.gather(layer.layers, holder, shift)

    def span(self) -> Span:
        """The cells of the level. An infinite map's are those that its content reaches."""
        header = self.projection.header
        declared = Span(0, 0, max(header.width, 1), max(header.height, 1))
        used = [block.span for layer in self.tile_layers for block in layer.blocks]
        if header.infinite and self.things:
            # With tiles to mark the ground, an object that overhangs its edge adds nothing.
            markers = [thing.marker for thing in self.things]
            points = [p for m in markers for p in ((m.position,) if used else m.points)]
            cells = self.projection.cell_at(np.array(points))
            (left, top), (right, bottom) = np.floor(cells.min(axis=0)), np.ceil(cells.max(axis=0))
            used.append(Span(int(left), int(top), int(right), int(bottom)))
        span = used[0] if used else declared
        for other in used:
            span |= other
        if not header.infinite or span.meets(declared) or 0 in span.shape:
            span |= declared
        _limits.check_cells(*span.shape[::-1])
        return span

    def _add_tiles(self, layer: MapLayer, holder: Layer, offset: Pair) -> None:
        header = self.projection.header
        blocks = blocks_of(layer, header, self.budget)
        filled = [block.gids[block.gids != 0] & ID_BITS for block in blocks]
        numbers, counts = np.unique_counts(np.concatenate([np.zeros(0, np.uint32), *filled]))
        _limits.check_count(len(self.pieces) + len(numbers), _limits.SHAPES, "kinds of tile")
        fills_level = not header.infinite and counts.sum() >= header.width * header.height
        pieces = []
        for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
            tile = self.library.tile(number)
            pieces.append(
                Piece(
                    form="tiles",
                    layer=holder,
                    kind=tile.kind,
                    number=number,
                    properties=self.library.tile_properties(tile),
                    count=count,
                    has_collider=bool(colliders(tile)),
                    fills_level=bool(fills_level),
                )
            )
        self.tile_layers.append(TileLayer(offset, blocks, pieces))
        self.pieces += pieces or [Piece(form="tiles", layer=holder, count=0)]

    def _add_objects(self, layer: MapLayer, holder: Layer, offset: Pair) -> None:
        _limits.check_count(len(self.things) + len(layer.objects), _limits.MARKERS, "objects")
        things = [self._thing(self.library.placed(raw), holder, offset) for raw in layer.objects]
        self.things += things
        pieces = [thing.piece for thing in things]
        self.pieces += pieces or [Piece(form="object", layer=holder, count=0)]

    def _thing(self, placed: Placed, holder: Layer, offset: Pair) -> Thing:
        found, tile = placed.object, placed.tile
        contour, shapes = object_contours(placed, self.projection)
        contour, shapes = contour.moved(offset), [shape.moved(offset) for shape in shapes]
        marker = Marker(
            name=found.name or "",
            kind=found.kind or (tile.kind if tile else ""),
            position=tuple(contour.centre().tolist()),
            points=tuple(map(tuple, contour.points.tolist())),
            properties=self.library.object_properties(placed),
            layer=holder.name,
            closed=contour.closed,
            id=found.id,
        )
        piece = Piece(
            form="point" if len(contour.points) == 1 or found.text else "object",
            layer=holder,
            name=marker.name,
            kind=marker.kind,
            number=found.gid & ID_BITS or None,
            properties=overlaid(dict(marker.properties), tile.tileset_properties if tile else {}),
            # A tile object that was given a name is an actor or a prop, and its shapes a hit box.
            has_collider=bool(shapes) and not (found.name or found.kind),
        )
        return Thing(piece, marker, shapes or [contour])
