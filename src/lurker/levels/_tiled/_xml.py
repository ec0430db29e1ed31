"""Tiled's XML form, rewritten as its JSON form so that one reader serves both."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element

Values = dict[str, Any]

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


def from_xml(root: Element) -> Values:
    """A map, a tileset or a template."""
    values = _tileset(root) if root.tag == "tileset" else _plain(root)
    if root.tag == "map":
        values["tilesets"] = [_tileset(child) for child in root.findall("tileset")]
        values["layers"] = _layers(root)
    elif root.tag == "template":
        for child in root:
            values[child.tag] = _object(child) if child.tag == "object" else _plain(child)
    return values


def _plain(element: Element) -> Values:
    return {**element.attrib, "properties": _properties(element)}


def _properties(element: Element) -> list[Values]:
    return [_property(child) for child in element.findall("properties/property")]


def _property(element: Element) -> Values:
    if element.get("type") == "class":
        return {**element.attrib, "value": _properties(element)}
    if element.get("type") == "list":
        return {**element.attrib, "value": [_property(item) for item in element.findall("item")]}
    return {"value": element.text or "", **element.attrib}


def _tileset(element: Element) -> Values:
    values = _plain(element) | {"tiles": [_tile(child) for child in element.findall("tile")]}
    return values | {tag: c.attrib for tag in ("tileoffset", "grid") for c in element.findall(tag)}


def _tile(element: Element) -> Values:
    values = _plain(element)
    if (image := element.find("image")) is not None:
        values |= {"imagewidth": image.get("width", 0), "imageheight": image.get("height", 0)}
    if (shapes := element.find("objectgroup")) is not None:
        values["objectgroup"] = _layer(shapes)
    return values


def _layers(parent: Element) -> list[Values]:
    return [_layer(child) for child in parent if child.tag in _LAYER_TYPES]


def _layer(element: Element) -> Values:
    values = _plain(element) | {
        "type": _LAYER_TYPES[element.tag],
        "layers": _layers(element),
        "objects": [_object(child) for child in element.findall("object")],
    }
    if (data := element.find("data")) is not None:
        values |= {key: data.get(key) for key in ("encoding", "compression")}
        if chunks := data.findall("chunk"):
            values["chunks"] = [{**chunk.attrib, "data": _data(chunk)} for chunk in chunks]
        else:
            values["data"] = _data(data)
    return values


def _data(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""


def _object(element: Element) -> Values:
    values = _plain(element)
    for child in element:
        if child.tag in ("point", "ellipse", "capsule", "text"):
            values[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            values[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
    return values
