"""Resolving the tilesets, templates and classes that a map refers to."""

from __future__ import annotations

import bisect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from lurker.levels._conventions import is_solid_shape
from lurker.levels._files import Budget, blaming, find_beside, parse_json, parse_xml, shaped
from lurker.levels._tiled._classes import Classes, Properties, overlaid
from lurker.levels._tiled._schema import (
    Map,
    Object,
    Offset,
    Template,
    Tile,
    Tileset,
    TilesetReference,
)
from lurker.levels._tiled._xml import from_xml

ID_BITS = 0x0FFFFFFF

_SHAPES = ("point", "ellipse", "capsule", "polygon", "polyline", "text")


@dataclass(frozen=True, eq=False)
class TileType:
    """One tile of a tileset.

    Attributes:
        properties: Those set on the tile itself.
        tileset_properties: Those of its tileset, which count only in finding walls.
        colliders: Its solid collision shapes, in the pixels of its picture.
    """

    tileset: Tileset
    size: tuple[float, float]
    kind: str
    properties: Properties
    tileset_properties: Properties
    colliders: list[Object]


@dataclass(frozen=True, eq=False)
class Placed:
    """An object with its template applied, and the tile that it shows, if any."""

    object: Object
    tile: TileType | None


class _Tiles:
    """A tileset's tiles by their local ids."""

    def __init__(self, tileset: Tileset, header: Map, classes: Classes) -> None:
        self._tileset, self._classes = tileset, classes
        self._size = tileset.tilewidth or header.tilewidth, tileset.tileheight or header.tileheight
        self._properties = classes.resolved(tileset, tileset.class_ or "", "tileset")
        tiles = tileset.tiles
        self._listed = tiles if isinstance(tiles, dict) else {tile.id: tile for tile in tiles}
        self._made: dict[int, TileType] = {}

    def __getitem__(self, number: int) -> TileType:
        if number not in self._made:
            tile = self._listed.get(number, Tile())
            width = tile.width or tile.imagewidth or self._size[0]
            height = tile.height or tile.imageheight or self._size[1]
            own = self._tileset.tileproperties.get(number, {}) | self._classes.own(tile)
            self._made[number] = TileType(
                self._tileset, (width, height), tile.kind, own, self._properties, self._solids(tile)
            )
        return self._made[number]

    def _solids(self, tile: Tile) -> list[Object]:
        listed = tile.objectgroup.objects if tile.objectgroup else []
        return [
            shape
            for shape in shaped(listed, list[Object], "tile collision shape")
            if is_solid_shape(
                shape.name or "", shape.kind, self._classes.resolved(shape, shape.kind, "object")
            )
        ]


class Library:
    """Looks up tiles, templates and classes, reading each file once."""

    def __init__(self, file: Path, header: Map, budget: Budget, *, for_arcade: bool) -> None:
        self._file, self._header, self._budget = file, header, budget
        self._for_arcade = for_arcade
        self.classes = Classes(file, budget)
        self._tileset_files: dict[Path, _Tiles] = {}
        self._templates: dict[str, tuple[dict[str, Any], Placed]] = {}
        self._unknown = self._tiles(Tileset())
        found = {}
        for values in header.tilesets:
            reference = shaped(values, TilesetReference, "Tiled tileset")
            if reference.source:
                found[reference.firstgid] = self._external(file, reference.source)
            else:
                found[reference.firstgid] = self._tiles(shaped(values, Tileset, "Tiled tileset"))
        self._firsts = sorted(found)
        self._tilesets = found

    def tile(self, gid: int) -> TileType:
        """The tile with a global id, whatever its flips."""
        number = gid & ID_BITS
        index = bisect.bisect_right(self._firsts, number) - 1
        if index < 0:
            return self._unknown[0]
        return self._tilesets[self._firsts[index]][number - self._firsts[index]]

    def placed(self, values: dict[str, Any]) -> Placed:
        """Parse an object of the map, and fill in what it inherits from its template."""
        what = f"Tiled object (id {values.get('id', 'unknown')})"
        own = shaped(values, Object, what)
        tile = self.tile(own.gid) if own.gid else None
        if not values.get("template"):
            return Placed(own, tile)
        inherited, template = self._template(str(values["template"]))
        if any(values.get(shape) for shape in _SHAPES):
            inherited = {key: value for key, value in inherited.items() if key not in _SHAPES}
        merged = {
            "properties": overlaid(self.classes.own(own), self.classes.own(template.object)),
            "class": own.kind or template.object.kind,
        }
        return Placed(shaped(inherited | values | merged, Object, what), tile or template.tile)

    def tile_properties(self, tile: TileType) -> Properties:
        """All the properties of a painted tile, the innermost first."""
        defaults = self.classes.defaults(tile.kind, "tile")
        return overlaid(tile.properties, defaults, tile.tileset_properties)

    def object_properties(self, placed: Placed) -> Properties:
        """An object's properties, in Tiled's order: its own, its template's, tile's and class's."""
        found, tile = placed.object, placed.tile
        if tile is None:
            return self.classes.resolved(found, found.kind, "object")
        if found.kind in ("", tile.kind):
            defaults = self.classes.defaults(tile.kind, "object", "tile")
        else:
            defaults = self.classes.defaults(found.kind, "object")
        return overlaid(self.classes.own(found), tile.properties, defaults)

    def _tiles(self, tileset: Tileset) -> _Tiles:
        if self._for_arcade:
            # Arcade ignores all that a tileset says of where and how large its tiles are drawn.
            tileset = replace(
                tileset,
                tileoffset=Offset(),
                objectalignment="bottomleft",
                tilerendersize="tile",
                fillmode="stretch",
            )
        return _Tiles(tileset, self._header, self.classes)

    def _template(self, source: str) -> tuple[dict[str, Any], Placed]:
        if source not in self._templates:
            file = find_beside(self._file, source, "template")
            with blaming(file):
                template = shaped(self._document(file), Template, "Tiled template")
                base, tile = shaped(template.object, Object, "Tiled template"), None
                # A template numbers its tile by its own tileset, not by the map's.
                if base.gid and template.tileset and template.tileset.source:
                    tiles = self._external(file, template.tileset.source)
                    tile = tiles[(base.gid & ID_BITS) - template.tileset.firstgid]
            self._templates[source] = template.object, Placed(base, tile)
        return self._templates[source]

    def _external(self, holder: Path, source: str) -> _Tiles:
        if source.startswith((":/", "qrc:")):
            return self._unknown  # Built into the editor, for its automapping rules.
        file = find_beside(holder, source, "tileset")
        if file not in self._tileset_files:
            with blaming(file):
                tileset = shaped(self._document(file), Tileset, "Tiled tileset")
            self._tileset_files[file] = self._tiles(tileset)
        return self._tileset_files[file]

    def _document(self, file: Path) -> Any:
        text = self._budget.read_text(file)
        return from_xml(parse_xml(text)) if text.lstrip().startswith("<") else parse_json(text)
