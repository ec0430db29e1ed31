"""Custom classes, whose default properties Tiled keeps in the project file and not in the map."""

from __future__ import annotations

import functools
import os
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from lurker._errors import LurkerError, warn
from lurker.levels._files import Budget, blaming, find_beside, parse_json, parse_xml, shaped
from lurker.levels._parts import PlainText
from lurker.levels._tiled._schema import Classed, properties_of, property_value

Use = Literal["property", "layer", "object", "tile", "tileset"]
Properties = dict[str, Any]

_SUFFIX = ".tiled-project"
# Classes that hold classes multiply, so each default counts against the level's limit.
_BYTES_FOR_A_DEFAULT = 256


class _Type(Struct, rename="camel"):
    name: str = ""
    type: str = "enum"
    use_as: tuple[str, ...] | None = None
    members: tuple[dict[str, Any], ...] = ()


class _Project(Struct, rename="camel"):
    folders: tuple[str, ...] = ()
    property_types: tuple[_Type, ...] = ()
    object_types_file: str = ""


class _ObjectType(Struct):
    name: str = ""
    properties: tuple[dict[str, Any], ...] = ()


class Classes:
    """The classes of the project that a map belongs to. The project is read at first need."""

    def __init__(self, map_file: Path, budget: Budget) -> None:
        self._map_file, self._budget = map_file, budget

    def defaults(self, name: str, *uses: Use) -> Properties:
        """The default properties of a class, if the project allows it one of these uses."""
        return self._completed(name, {}, uses, ())

    def own(self, holder: Classed) -> Properties:
        """The properties set on something. A value that is itself of a class gets its defaults."""
        return properties_of(holder, lambda name, given: self._completed(name, given))

    def resolved(self, holder: Classed, name: str, use: Use) -> Properties:
        """The properties set on something, over the defaults of its class."""
        return overlaid(self.own(holder), self.defaults(name, use))

    def _completed(
        self,
        name: str,
        given: Properties,
        uses: tuple[Use, ...] = ("property",),
        within: tuple[str, ...] = (),
    ) -> Properties:
        """``given``, with a default for each member that it lacks."""
        found = self._find(name, uses) if name and name not in within else None
        if found is None:
            return given
        self._budget.spend(_BYTES_FOR_A_DEFAULT * len(found.members))
        values = dict(given)
        for member in found.members:
            key, default = str(member.get("name", "")), property_value(member)
            if member.get("type") == "class":
                inner = _as_dict(default) | _as_dict(given.get(key))
                kind = str(member.get("propertyType", ""))
                values[key] = self._completed(kind, inner, within=(*within, name))
            else:
                values.setdefault(key, PlainText() if default == "" else default)
        return values

    def _find(self, name: str, uses: tuple[Use, ...]) -> _Type | None:
        for found in self._types.get(name, ()):
            if found.use_as is None or not set(found.use_as).isdisjoint(uses):
                return found
        return None

    @functools.cached_property
    def _types(self) -> dict[str, list[_Type]]:
        by_name: dict[str, list[_Type]] = {}
        for found in _project_classes(self._map_file, self._budget):
            by_name.setdefault(found.name, []).append(found)
        return by_name


def overlaid(*sources: Properties) -> Properties:
    """Properties merged so that earlier sources win, and come first in the result."""
    merged: Properties = {}
    for source in sources:
        for name, value in source.items():
            merged.setdefault(name, value)
    return merged


def _as_dict(value: object) -> Properties:
    return value if isinstance(value, dict) else {}


def _project_classes(map_file: Path, budget: Budget) -> list[_Type]:
    """The classes of the nearest project that holds the map. A map does not name its project."""
    home = Path(os.path.abspath(map_file)).parent
    for folder in (home, *home.parents):
        projects = _projects_in(folder, budget)
        holding = [file for file, project in projects.items() if _holds(file, project, home)]
        if chosen := holding or (list(projects) if folder == home else []):
            first, *others = (_classes_of(file, projects[file], budget) for file in chosen)
            if any(other != first for other in others):
                warn(
                    f"{map_file} lies in several Tiled projects whose classes differ: "
                    f"{', '.join(file.name for file in chosen)}. The first is used. Move the "
                    "others, or take the map's folder out of them."
                )
            return first
    return []


def _projects_in(folder: Path, budget: Budget) -> dict[Path, _Project]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return {}
    projects = {}
    for name in names:
        # macOS leaves a "._" twin of each file on drives and in archives.
        if name.lower().endswith(_SUFFIX) and not name.startswith("._"):
            try:
                with blaming(file := folder / name):
                    document = parse_json(budget.read_text(file))
                    projects[file] = shaped(document, _Project, "Tiled project")
            except LurkerError as error:
                _warn_unread(error)
    return projects


def _holds(file: Path, project: _Project, folder: Path) -> bool:
    roots = (file.parent / root.replace("\\", "/") for root in project.folders or (".",))
    return any(folder.is_relative_to(os.path.normpath(root)) for root in roots)


def _classes_of(file: Path, project: _Project, budget: Budget) -> list[_Type]:
    classes = [found for found in project.property_types if found.type != "enum"]
    if project.object_types_file:
        try:
            with blaming(file):
                types_file = find_beside(file, project.object_types_file, "object types file")
            with blaming(types_file):
                classes += _object_types(budget.read_text(types_file))
        except LurkerError as error:
            _warn_unread(error)
    return classes


def _object_types(text: str) -> list[_Type]:
    """Before Tiled 1.9, the classes of objects and tiles had a file of their own."""
    if text.lstrip().startswith("<"):
        document = [
            {
                "name": element.get("name", ""),
                "properties": [{"value": one.get("default", ""), **one.attrib} for one in element],
            }
            for element in parse_xml(text).findall("objecttype")
        ]
    else:
        document = parse_json(text)
    return [
        _Type(found.name, "class", ("object", "tile"), found.properties)
        for found in shaped(document, list[_ObjectType], "Tiled object types file")
    ]


def _warn_unread(error: LurkerError) -> None:
    """The map itself is sound, so it still loads."""
    warn(f"{error} Until then, the map's classes lack their default properties.")
