"""From a Tiled map to a level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._errors import BadValueError
from lurker._jit import Bools2, Floats2
from lurker.geometry._layers import WALL
from lurker.levels import _conventions, _limits
from lurker.levels._choosing import is_marker, summary
from lurker.levels._drawing import MOVING, Drawing, Grid, Pair
from lurker.levels._files import Budget, shaped
from lurker.levels._parts import Piece
from lurker.levels._reading import FLAT_OPTIONS, Options, Reading, map_level
from lurker.levels._side_view_roles import roles_of
from lurker.levels._side_view_tracks import track_of
from lurker.levels._tiled._cells import Span, laid_out
from lurker.levels._tiled._content import Content, TileLayer
from lurker.levels._tiled._library import ID_BITS, Library
from lurker.levels._tiled._projection import cell_numbers, projection_of
from lurker.levels._tiled._schema import Map, Object
from lurker.levels._tiled._shapes import colliders, tile_contours

_LINE_WIDTH_IN_TILES = 1 / 16
_MOSTLY = 0.75


def read_tiled(file: Path, document: dict[str, Any], options: Options) -> Reading:
    """A map in the pixels that the editor shows it in."""
    options.allow("a Tiled map", *FLAT_OPTIONS, "arcade_offsets", "arcade_scaling")
    header = shaped(document, Map, "Tiled map")
    if options.side_view and header.orientation != "orthogonal":
        raise BadValueError(f"This map is {header.orientation}, so it cannot be a side view.")
    if not header.infinite:
        _limits.check_cells(header.width, header.height)
    budget = Budget()
    library = Library(file, header, budget, for_arcade=options.arcade_offsets is not None)
    content = Content(projection_of(header), library, budget, options.arcade_offsets)
    content.gather(header.layers, None, (0.0, 0.0))
    painter = _Painter(content)
    roles, notes = roles_of(content.pieces, options, painter.detect)
    role_of = dict(zip(content.pieces, roles, strict=True))

    markers = [one.marker for one in content.things if is_marker(one.piece, role_of[one.piece])]
    declared = Span(0, 0, max(header.width, 1), max(header.height, 1))
    height = content.projection.outline(painter.span if header.infinite else declared).bounds[3]
    if header.orientation == "orthogonal":
        height = header.height * header.tileheight  # As Arcade does, even for an infinite map.
    drawing, scaling = painter.draw(role_of), options.arcade_scaling or 1.0
    for thing in content.things:
        if role_of[thing.piece] == MOVING:
            box = shapely.MultiPoint(thing.marker.points).bounds
            drawing.tracks.append(track_of(thing.marker, box, painter.tile, height, scaling))
    level = map_level(drawing, markers, options, tile=painter.tile, height=height)
    rows, columns = painter.span.shape
    description = (
        f"Tiled map, {'infinite ' * header.infinite}{header.orientation}, "
        f"{columns} x {rows} tiles of {header.tilewidth} x {header.tileheight} pixels"
    )
    return Reading(level, description, summary(content.pieces, roles), painter.notes + notes)


class _Painter:
    """Turns pieces into the areas that they cover."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._projection = content.projection
        self._is_orthogonal = content.projection.header.orientation == "orthogonal"
        self.span = content.span()
        self.tile = float(content.projection.tile.min())
        self.notes: list[str] = []

    def detect(self, pieces: Sequence[Piece]) -> list[bool]:
        """Find walls by convention, but skip a tile layer that is only the art for wall objects."""
        is_wall = dict(zip(pieces, _conventions.detect(pieces), strict=True))
        things = [thing for thing in self._content.things if is_wall[thing.piece]]
        layers = self._content.tile_layers
        if not things or not any(is_wall[piece] for layer in layers for piece in layer.pieces):
            return list(is_wall.values())
        objects = shapely.STRtree([f.area(1.0) for thing in things for f in thing.solids])
        for layer in layers:
            walls = [piece for piece in layer.pieces if is_wall[piece]]
            if not walls or _conventions.stated_by_layers(walls[0].layer):
                continue
            if any(piece.has_collider or _conventions.stated(piece.properties) for piece in walls):
                continue
            gids = laid_out(layer.blocks, self.span, self._content.budget)
            boxes = self._boxes(np.isin(gids & ID_BITS, [p.number or 0 for p in walls]), layer)
            centres = shapely.points(boxes + self._projection.middle)
            covered = len(np.unique(objects.query(centres, "intersects")[0]))
            if covered >= _MOSTLY * len(boxes):
                is_wall |= dict.fromkeys(walls, False)
                self.notes.append(
                    f"Wall objects cover {covered} of the {len(boxes)} tiles of layer "
                    f"{walls[0].layer.name!r}, so it is taken as their picture. To make it solid "
                    "too, name both in walls= (--walls)."
                )
        return list(is_wall.values())

    def draw(self, role_of: dict[Piece, int]) -> Drawing:
        """Draw each piece as a wall, cover or a barrier, as its role says."""
        drawing = Drawing(self._projection.outline(self.span))
        layers = self._content.tile_layers
        if self._is_orthogonal:
            walled = [one for one in layers if any(role_of[p] == WALL for p in one.pieces)]
            empty = np.zeros(self.span.shape, dtype=np.bool_)
            drawing.grid = self._grid(empty, walled[0].offset if walled else (0.0, 0.0))
            drawing.outline = self._round(drawing.outline, walled)
        for layer in layers:
            for role in sorted({role_of[piece] for piece in layer.pieces} - {0}):
                pieces = [piece for piece in layer.pieces if role_of[piece] == role]
                self._draw_tiles(drawing, layer, pieces, role)
        for thing in self._content.things:
            if role := role_of[thing.piece]:
                width = self.tile * _LINE_WIDTH_IN_TILES
                drawing.add(role, [contour.area(width) for contour in thing.solids])
        return drawing

    def _round(self, outline: BaseGeometry, layers: list[TileLayer]) -> BaseGeometry:
        """The box round the map, and round any walls that an offset carries past its edge."""
        boxes = [
            _moved(self._projection.outline(block.span), layer.offset)
            for layer in layers
            if any(layer.offset)
            for block in layer.blocks
        ]
        return shapely.box(*shapely.total_bounds([outline, *boxes]))

    def _draw_tiles(
        self, drawing: Drawing, layer: TileLayer, pieces: list[Piece], role: int
    ) -> None:
        """A tile blocks with its collision shapes, or if it has none with its whole cell."""
        gids = laid_out(layer.blocks, self.span, self._content.budget)
        whole = np.isin(gids & ID_BITS, [piece.number or 0 for piece in pieces]) & (gids != 0)
        shaped_tiles = whole & np.isin(
            gids & ID_BITS, [p.number or 0 for p in pieces if self._is_shaped(p)]
        )
        for gid in np.unique(gids[shaped_tiles]).tolist():
            shapes = self._tile_shapes(gid)
            if not self._fills_cell(shapes):
                cells = gids == gid
                whole &= ~cells
                _limits.check_count(int(cells.sum()) * len(shapes), _limits.SHAPES, "wall shapes")
                for shape in shapes:
                    drawing.add(role, _copies(shape, self._boxes(cells, layer)))
        if self._is_orthogonal:
            drawing.add_cells(role, self._grid(whole, layer.offset))
        elif whole.any():
            areas = self._projection.areas(whole, self.span)
            drawing.add(role, [_moved(area, layer.offset) for area in areas])

    def _is_shaped(self, piece: Piece) -> bool:
        """Whether a tile may block something other than its cell. In Arcade, its sprite does."""
        return piece.has_collider or self._content.arcade_offsets is not None

    def _tile_shapes(self, gid: int) -> list[BaseGeometry]:
        """A tile's collision shapes, or else its picture, from the corner of its cell's box."""
        tile, cell = self._content.library.tile(gid), self._projection.tile
        size = cell if tile.tileset.tilerendersize == "grid" else np.array(tile.size, dtype=float)
        if not colliders(tile):
            tile = replace(tile, colliders=[Object(width=tile.size[0], height=tile.size[1])])
        contours = tile_contours(tile, gid, size, self._projection)
        width = self.tile * _LINE_WIDTH_IN_TILES
        return [contour.moved(self._projection.anchor).area(width) for contour in contours]

    def _fills_cell(self, shapes: list[BaseGeometry]) -> bool:
        cell = shapely.box(0, 0, *self._projection.tile)
        is_one = self._is_orthogonal and len(shapes) == 1
        return is_one and shapes[0].is_valid and shapes[0].equals(cell)

    def _boxes(self, cells: Bools2, layer: TileLayer) -> Floats2:
        return self._projection.boxes(cell_numbers(cells, self.span)) + layer.offset

    def _grid(self, cells: Bools2, offset: Pair) -> Grid:
        width, height = self._projection.tile.tolist()
        corner = (self.span.left * width + offset[0], self.span.top * height + offset[1])
        return Grid(cells, corner, (width, height))


def _moved(shape: BaseGeometry, offset: Pair) -> BaseGeometry:
    return shapely.transform(shape, lambda points: points + offset) if any(offset) else shape


def _copies(shape: BaseGeometry, offsets: Floats2) -> list[BaseGeometry]:
    corners = int(shapely.get_num_coordinates(shape))
    _limits.check_count(corners * len(offsets), _limits.TRIANGLES, "corners of walls")
    shifts = np.repeat(offsets, corners, axis=0)
    copies = np.full(len(offsets), shape, dtype=object)
    return list(shapely.transform(copies, lambda points: points + shifts))
