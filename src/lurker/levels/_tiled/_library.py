"""The tilesets and templates that a map draws on."""

from __future__ import annotations

import bisect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lurker.levels._files import Budget, blaming, find_beside, parse_json, parse_xml, shaped
from lurker.levels._tiled._schema import (
    Map,
    Object,
    Template,
    Tile,
    Tileset,
    TilesetReference,
    properties_of,
)
from lurker.levels._tiled._xml import from_xml

ID_BITS = 0x0FFFFFFF

_SHAPES = ("point", "ellipse", "capsule", "polygon", "polyline", "text")


@dataclass(frozen=True, eq=False)
class TileType:
    """One tile of a tileset. ``colliders`` are in the pixels of its picture."""

    tileset: Tileset
    size: tuple[float, float]
    kind: str
    properties: dict[str, Any]
    colliders: list[Object]


@dataclass(frozen=True, eq=False)
class Placed:
    """An object with its template applied, and the tile that it shows, if any."""

    object: Object
    tile: TileType | None


class _Tiles:
    """A tileset's tiles by their local ids."""

    def __init__(self, tileset: Tileset, header: Map) -> None:
        self._tileset = tileset
        self._size = tileset.tilewidth or header.tilewidth, tileset.tileheight or header.tileheight
        tiles = tileset.tiles
        self._listed = tiles if isinstance(tiles, dict) else {tile.id: tile for tile in tiles}
        self._made: dict[int, TileType] = {}

    def __getitem__(self, number: int) -> TileType:
        if number not in self._made:
            tile = self._listed.get(number, Tile())
            width = tile.width or tile.imagewidth or self._size[0]
            height = tile.height or tile.imageheight or self._size[1]
            properties = self._tileset.tileproperties.get(number, {}) | properties_of(tile)
            shapes = tile.objectgroup.objects if tile.objectgroup else []
            colliders = shaped(shapes, list[Object], "tile collision shape")
            self._made[number] = TileType(
                self._tileset, (width, height), tile.kind, properties, colliders
            )
        return self._made[number]


class Library:
    """Looks up tiles and templates, reading each file once."""

    def __init__(self, file: Path, header: Map, budget: Budget) -> None:
        self._file, self._header, self._budget = file, header, budget
        self._tileset_files: dict[Path, _Tiles] = {}
        self._templates: dict[str, tuple[dict[str, Any], Placed]] = {}
        self._unknown = _Tiles(Tileset(), header)
        found = {}
        for values in header.tilesets:
            reference = shaped(values, TilesetReference, "Tiled tileset")
            if reference.source:
                found[reference.firstgid] = self._external(file, reference.source)
            else:
                found[reference.firstgid] = _Tiles(shaped(values, Tileset, "Tiled tileset"), header)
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
        """An object of the map. What it does not say itself comes from its template."""
        what = f"Tiled object (id {values.get('id', 'unknown')})"
        own = shaped(values, Object, what)
        tile = self.tile(own.gid) if own.gid else None
        if not values.get("template"):
            return Placed(own, tile)
        inherited, template = self._template(str(values["template"]))
        if any(values.get(shape) for shape in _SHAPES):
            inherited = {key: value for key, value in inherited.items() if key not in _SHAPES}
        merged = {
            "properties": properties_of(template.object) | properties_of(own),
            "class": own.kind or template.object.kind,
        }
        return Placed(shaped(inherited | values | merged, Object, what), tile or template.tile)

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
            self._tileset_files[file] = _Tiles(tileset, self._header)
        return self._tileset_files[file]

    def _document(self, file: Path) -> Any:
        text = self._budget.read_text(file)
        return from_xml(parse_xml(text)) if text.lstrip().startswith("<") else parse_json(text)
