"""The shapes of objects and tiles, where the editor shows them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats, Floats2
from lurker.levels._tiled._library import Placed, TileType
from lurker.levels._tiled._projection import Isometric, Projection
from lurker.levels._tiled._schema import Map, Object

_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL, _TURN_120 = (1 << bit for bit in (31, 30, 29, 28))
_UNIT_BOX = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
_ELLIPSE_CORNERS = 32
# Enough to close the hairline gaps that rounding leaves between turned shapes.
_DECIMALS = 9


@dataclass(frozen=True)
class Contour:
    """A point, a polyline, or with ``closed`` a polygon."""

    points: Floats2
    closed: bool = False

    def moved(self, offset: Floats | tuple[float, float]) -> Contour:
        return replace(self, points=np.round(self.points + offset, _DECIMALS))

    def centre(self) -> Floats:
        """An area's centre of mass, or the middle of the box round a line."""
        middle: Floats = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        if self.closed and (polygon := shapely.Polygon(self.points - middle)).is_valid:
            return np.round(middle + polygon.centroid.coords[0], _DECIMALS)
        return middle

    def area(self, thickness: float) -> BaseGeometry:
        """The contour as a polygon. A polyline is widened to ``thickness``."""
        if self.closed:
            return shapely.Polygon(self.points)
        if len(self.points) < 2:
            return shapely.Polygon()
        line = shapely.LineString(self.points)
        return line.buffer(thickness / 2, cap_style="square", join_style="mitre", mitre_limit=2)


def object_contours(placed: Placed, projection: Projection) -> tuple[Contour, list[Contour]]:
    """An object's own contour, and the collision shapes of the tile that it shows."""
    thing, tile = placed.object, placed.tile
    if tile is None:
        return _shape(thing, projection), []
    size = np.array([thing.width or tile.size[0], thing.height or tile.size[1]])
    alignment = tile.tileset.objectalignment
    anchor = _anchor(projection.usual_alignment if alignment == "unspecified" else alignment)
    position = projection.on_screen(np.array([[thing.x, thing.y]]))[0]

    def place(contour: Contour) -> Contour:
        points = _turned(contour.points + (np.array([0, 1]) - anchor) * size, thing.rotation)
        return Contour(points, contour.closed).moved(position)

    offset = np.multiply((tile.tileset.tileoffset.x, tile.tileset.tileoffset.y), size / tile.size)
    box = Contour((_UNIT_BOX - (0, 1)) * size + offset, closed=True)
    return place(box), [place(shape) for shape in tile_contours(tile, thing.gid, size, projection)]


def tile_contours(tile: TileType, gid: int, size: Floats, projection: Projection) -> list[Contour]:
    """A tile's collision shapes, from the bottom left corner of the box that it is drawn in."""
    scale = size / tile.size
    if tile.tileset.fillmode == "preserve-aspect-fit":
        scale = np.full(2, scale.min())
    centre = size * (0.5, -0.5) + scale * (tile.tileset.tileoffset.x, tile.tileset.tileoffset.y)
    flips = (-1 if gid & _FLIP_X else 1, -1 if gid & _FLIP_Y else 1)
    contours = []
    for contour in colliders(tile):
        points = (contour.points - np.divide(tile.size, 2)) * scale
        if projection.header.orientation == "hexagonal":
            turn = 60 * bool(gid & _FLIP_DIAGONAL) + 120 * bool(gid & _TURN_120)
            points = _turned(points * flips, turn)
        elif gid & _FLIP_DIAGONAL:
            # An oblong tile keeps its bottom left corner when its sides are swapped.
            points = points[:, ::-1] * flips + (size[1] - size[0]) / 2
        else:
            points = points * flips
        contours.append(Contour(points, contour.closed).moved(centre))
    return contours


def colliders(tile: TileType) -> list[Contour]:
    """The collision shapes of a tile, from the top left corner of its picture."""
    if not tile.colliders:
        return []
    grid = tile.tileset.grid
    one_cell = Map(width=1, height=1, tilewidth=grid.width or 1, tileheight=grid.height or 1)
    projection, drop = Projection(one_cell), 0.0
    if grid.orientation == "isometric":
        projection, drop = Isometric(one_cell), tile.size[1] - grid.height
    contours = [_shape(shape, projection).moved((0.0, drop)) for shape in tile.colliders]
    return [contour for contour in contours if len(contour.points) > 1]


def _shape(thing: Object, projection: Projection) -> Contour:
    contour = _unturned(thing)
    position = np.array([[thing.x, thing.y]])
    pivot = projection.on_screen(position)[0]
    points = contour.points
    if not thing.text:  # Text stays upright on an isometric map.
        points = projection.on_screen(points + position) - pivot
    return Contour(_turned(points, thing.rotation), contour.closed).moved(pivot)


def _unturned(thing: Object) -> Contour:
    if corners := thing.polygon or thing.polyline:
        points = np.array([(corner.x, corner.y) for corner in corners])
        has_area = bool(thing.polygon) and shapely.MultiPoint(points).convex_hull.area > 0
        return Contour(points, closed=has_area)
    size = np.array([thing.width, thing.height])
    if thing.point or not size.any():
        return Contour(np.zeros((1, 2)))
    if not size.all():
        return Contour(np.array([(0.0, 0.0), size]))
    if thing.ellipse:
        angles = np.arange(_ELLIPSE_CORNERS) * math.tau / _ELLIPSE_CORNERS
        return Contour((np.column_stack([np.cos(angles), np.sin(angles)]) + 1) * size / 2, True)
    if thing.capsule:
        radius = np.abs(size).min() / 2
        inset = np.sign(size) * radius
        outline = shapely.LineString([inset, size - inset]).buffer(radius, _ELLIPSE_CORNERS // 4)
        return Contour(shapely.get_coordinates(outline)[:-1], closed=True)
    return Contour(_UNIT_BOX * size, closed=True)


def _anchor(alignment: str) -> Floats:
    """Where in its box a tile object's position lies, as shares of the box from its top left."""
    x = 0.0 if alignment.endswith("left") else 1.0 if alignment.endswith("right") else 0.5
    y = 0.0 if alignment.startswith("top") else 1.0 if alignment.startswith("bottom") else 0.5
    return np.array([x, y])


def _turned(points: Floats2, degrees: float) -> Floats2:
    """Points turned clockwise on the screen, about the origin."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))
