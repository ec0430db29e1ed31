"""The parts of Tiled's format that Lurker uses, under the names of its JSON form."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct, field

from lurker.levels._files import Count, Number, Size, Whole, damaged
from lurker.levels._parts import ObjectReference, PlainText

Complete = Callable[[str, dict[str, Any]], dict[str, Any]]
"""Adds the defaults of the named class to a value of that class."""


class Classed(Struct, kw_only=True):
    """Tiled 1.9 alone wrote an object's or a tile's class as ``class``, in place of ``type``."""

    type: str | None = None
    class_: str | None = field(name="class", default=None)
    properties: list[dict[str, Any]] | dict[str, Any] | None = None

    @property
    def kind(self) -> str:
        return self.class_ or self.type or ""


class Offset(Struct):
    x: Number = 0.0
    y: Number = 0.0


class Object(Classed, kw_only=True):
    id: int | None = None
    name: str | None = None
    x: Number = 0.0
    y: Number = 0.0
    width: Number = 0.0
    height: Number = 0.0
    rotation: Number = 0.0
    gid: Count = 0
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    text: Any = None
    polygon: list[Offset] | None = None
    polyline: list[Offset] | None = None


class Chunk(Struct, kw_only=True):
    x: Whole = 0
    y: Whole = 0
    width: Count | None = None
    height: Count | None = None
    data: str | list[Count] | None = None


class MapLayer(Classed, kw_only=True):
    name: str = ""
    x: Number = 0.0  # in tiles, but in pixels for an old image layer
    y: Number = 0.0
    width: Count | None = None
    height: Count | None = None
    offsetx: Number = 0.0
    offsety: Number = 0.0
    encoding: str | None = None
    compression: str | None = None
    data: str | list[Count] | None = None
    chunks: list[Chunk] | None = None
    objects: list[dict[str, Any]] = field(default_factory=list)
    layers: list[MapLayer] = field(default_factory=list)


class Tile(Classed, kw_only=True):
    id: Count = 0
    imagewidth: Count = 0
    imageheight: Count = 0
    width: Count = 0
    height: Count = 0
    objectgroup: MapLayer | None = None


class TileGrid(Struct):
    orientation: str = "orthogonal"
    width: Count = 1
    height: Count = 1


class Tileset(Classed, kw_only=True):
    tilewidth: Count = 0
    tileheight: Count = 0
    tileoffset: Offset = field(default_factory=Offset)
    grid: TileGrid = field(default_factory=TileGrid)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    # Before Tiled 1.2, JSON kept tiles in a table by id, with their properties in another.
    tiles: list[Tile] | dict[Count, Tile] = field(default_factory=list)
    tileproperties: dict[Count, dict[str, Any]] = field(default_factory=dict)


class TilesetReference(Struct):
    firstgid: Count = 1
    source: str | None = None


class Template(Struct):
    object: dict[str, Any]
    tileset: TilesetReference | None = None


class Map(Struct, kw_only=True):
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal", "oblique"] = (
        "orthogonal"
    )
    width: Count
    height: Count
    tilewidth: Size
    tileheight: Size
    infinite: bool = False
    skewx: Number = 0.0
    skewy: Number = 0.0
    hexsidelength: Count = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    tilesets: list[dict[str, Any]] = field(default_factory=list)
    layers: list[MapLayer] = field(default_factory=list)


def properties_of(holder: Classed, complete: Complete | None = None) -> dict[str, Any]:
    """Custom properties by name, from either of the forms that Tiled has written."""
    if not isinstance(holder.properties, list):
        return dict(holder.properties or {})
    return {str(one.get("name", "")): property_value(one, complete) for one in holder.properties}


def property_value(entry: dict[str, Any], complete: Complete | None = None) -> Any:
    """A property's value as the type that it declares, even if it was written as text."""
    kind, value = entry.get("type"), entry.get("value")
    if kind == "list" and isinstance(value, list):
        return [property_value(one, complete) if isinstance(one, dict) else one for one in value]
    if kind == "class" and isinstance(value, list):
        members = (one for one in value if isinstance(one, dict))
        value = {str(one.get("name")): property_value(one) for one in members}
    if kind == "class" and isinstance(value, dict) and complete:
        return complete(str(entry.get("propertytype", "")), value)
    if kind == "bool":
        return str(value).strip().lower() in ("true", "1")
    if kind in ("file", "color") and isinstance(value, str):
        return PlainText(value)
    if kind == "object":
        return ObjectReference(_number(entry))
    return _number(entry) if kind in ("int", "float") else value


def _number(entry: dict[str, Any]) -> float:
    kind, name, value = entry.get("type"), entry.get("name"), entry.get("value")
    try:
        return float(value or 0) if kind == "float" else int(float(value or 0))
    except (TypeError, ValueError, OverflowError):
        raise damaged(f"the {kind} property {name!r} is {reprlib.repr(value)}") from None
